#include "classroom/answer_signature.h"

#include "base/text.h"
#include "launch/packing.h"

namespace wd {
namespace {

bool adaptType(CType& answer, const CType& task);

bool adaptFields(std::vector<CField>& answers, const std::vector<CField>& tasks, bool matchesByName) {
    if (answers.size() != tasks.size()) return false;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const CField& task = matchesByName ? *findNamed(tasks, answers[i].name) : tasks[i];
        answers[i].name = task.name;
        if (!adaptType(answers[i].type, task.type)) return false;
    }
    return true;
}

bool adaptType(CType& answer, const CType& task) {
    if (answer.kind != task.kind) return false;
    switch (task.kind) {
    case CType::Kind::Pointer: answer = task; return true;
    case CType::Kind::Array: return adaptType(answer.inner.front(), task.element());
    case CType::Kind::Record:
        // Putting a struct's fields in another order is a way to remove its padding.
        return adaptFields(answer.fields, task.fields,
                           std::ranges::is_permutation(answer.fields, task.fields, {}, &CField::name, &CField::name));
    default: return true;
    }
}

} // namespace

KernelSignature adaptKernel(const KernelSignature& answer, const KernelSignature& task) {
    KernelSignature adapted = answer;
    bool fits = false;
    if (answer.prototype && task.prototype) {
        adapted.prototype->params = answer.launchParams();
        fits = adaptFields(adapted.prototype->params, task.launchParams(), false);
    } else {
        std::tie(adapted.prototype, adapted.rows, adapted.ptxParams) =
            std::tie(task.prototype, task.rows, task.ptxParams);
        fits = std::ranges::equal(answer.ptxParams, task.ptxParams, {}, &PtxParam::sizeBytes, &PtxParam::sizeBytes);
    }
    if (fits) return adapted;
    const auto spelled = [](const KernelSignature& kernel) {
        return join(kernel.launchParams(), ", ", &CField::declaration);
    };
    raise(answer.ptxParams.size() == task.ptxParams.size() ? Code::ParamKind : Code::ParamCount,
          fmt::format("{} takes ({}), but the task calls it with ({}).", answer.name, spelled(answer), spelled(task)),
          "Declare the task's parameters, in the same order. Their names are up to you.",
          answer.prototype ? answer.prototype->where : answer.where);
}

std::vector<Symbol> adaptSymbols(std::vector<Symbol> answers, std::span<const Symbol> tasks, const Project& project) {
    std::vector<std::string> names;
    std::ranges::transform(project.symbols, std::back_inserter(names), &ProjectBuffer::name);
    std::ranges::transform(project.expectations, std::back_inserter(names), &Expectation::buffer);
    for (const std::string& name : names) {
        const Result<const Symbol*> task = findSymbol(name, tasks);
        if (!task || findNamed(project.buffers, name)) continue;
        Symbol& answer = answers[static_cast<std::size_t>(require(findSymbol(name, answers)) - answers.data())];
        if (answer.type.sizeBytes != (*task)->type.sizeBytes)
            raise(Code::ArgType,
                  fmt::format("{} is of type {}, but the task's is {}.", name, answer.type.spelling,
                              (*task)->type.spelling),
                  "Declare it as the task does.");
        answer.type = (*task)->type;
    }
    return answers;
}

} // namespace wd
