#include "signature/corrections.h"

#include "base/text.h"

namespace wd {
namespace {

std::string corrected(const KernelSignature& kernel, const SignatureRow& row) {
    const CField* declared = kernel.declaredIn(row);
    const bool hasNames = std::ranges::count(kernel.prototype->params, "", &CField::name) == 0;
    const std::string name = declared ? declared->name : hasNames ? fmt::format("arg{}", row.actual.value_or(0)) : "";
    return CField{name, {.spelling = row.verdict.betterType}}.declaration();
}

std::string correctedPrototype(const KernelSignature& kernel, const SignatureRow& faulty) {
    std::vector<std::string> params;
    for (const SignatureRow& row : kernel.rows) {
        if (&row == &faulty && row.actual)
            params.push_back(corrected(kernel, row));
        else if (&row != &faulty && row.declared)
            params.push_back(kernel.declaredIn(row)->declaration());
    }
    return params.empty() ? "void" : join(params, ", ");
}

/// Sets the quick fix's text and range. Returns false if the parameter has no place of its own in the source.
bool placeInSource(QuickFix& quickFix, const KernelSignature& kernel, const SignatureRow& row) {
    const CField* before = nullptr;
    const CField* after = nullptr;
    for (const SignatureRow& other : kernel.rows) {
        if (&other < &row && other.declared) before = kernel.declaredIn(other);
        if (&other > &row && other.declared && !after) after = kernel.declaredIn(other);
    }
    const auto replace = [&](const Location& begin, const Location& end, std::string text) {
        std::tie(quickFix.begin, quickFix.end, quickFix.value) = std::tuple(begin, end, std::move(text));
        return true;
    };
    const CField* declared = kernel.declaredIn(row);
    if (!declared && before) return replace(before->end, before->end, ", " + corrected(kernel, row));
    if (!declared) return after && replace(after->where, after->where, corrected(kernel, row) + ", ");
    // One macro may make several parameters.
    if ((before && before->where == declared->where) || (after && after->where == declared->where) ||
        declared->where == declared->end)
        return false;
    if (row.actual) return replace(declared->where, declared->end, corrected(kernel, row));
    return before ? replace(before->end, declared->end, "")
                  : replace(declared->where, after ? after->where : declared->end, "");
}

} // namespace

std::vector<QuickFix> correctionsFor(const KernelSignature& kernel, const SignatureRow& row) {
    if (!kernel.prototype || !row.verdict.code || (row.actual && row.verdict.betterType.empty())) return {};
    QuickFix quickFix{.label = !row.actual ? "Remove " + kernel.declaredIn(row)->declaration()
                                           : (row.declared ? "Change to " : "Add ") + corrected(kernel, row)};
    if (kernel.prototype->where.file.empty())
        quickFix.value = correctedPrototype(kernel, row);
    else if (!placeInSource(quickFix, kernel, row))
        return {};
    return {quickFix};
}

} // namespace wd
