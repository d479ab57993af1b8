#include "base/text.h"
#include "ptx/grammar.h"

#include <unordered_map>

namespace wd::ptx {
namespace {

using Kind = Operand::Kind;

/// Finds the declaration of `name` in one scope, either by that name or as %r7 is found in %r<8>.
const Scope::Registers* findRegister(const Scope& scope, std::string_view name) {
    if (const auto plain = scope.registers.find(name); plain != scope.registers.end() && plain->second.count == 0)
        return &plain->second;
    for (std::size_t stem = name.find_last_not_of("0123456789") + 1; stem < name.size(); ++stem) {
        const auto family = scope.registers.find(name.substr(0, stem));
        if (family != scope.registers.end() &&
            parseNumber<std::uint32_t>(name.substr(stem)).value_or(UINT32_MAX) < family->second.count)
            return &family->second;
    }
    return nullptr;
}

class Binder {
public:
    Binder(Function& function, const Scopes& scopes)
        : m_function(function), m_scopes(scopes), m_indices(scopes.all.size()) {}

    void bindAll(Operand& whole, std::size_t scope) {
        forEachOperand(whole, [&](Operand& operand) {
            for (std::optional at = scope; at && operand.kind == Kind::Symbol; at = m_scopes.all[*at].parent)
                bindIn(*at, operand);
        });
    }

private:
    void bindIn(std::size_t at, Operand& operand) {
        const Scope& scope = m_scopes.all[at];
        const std::string_view stem = std::string_view(operand.name).substr(0, operand.name.find('.'));
        if (const Scope::Registers* declared = findRegister(scope, stem)) {
            const std::string selector = operand.name.substr(std::min(stem.size() + 1, operand.name.size()));
            Operand bound = bindRegister(at, std::string(stem), selector, *declared);
            bound.negated = operand.negated;
            bound.bits = operand.bits;
            operand = std::move(bound);
        } else if (const auto variable = scope.variables.find(operand.name); variable != scope.variables.end()) {
            operand.kind = Kind::Variable;
            operand.index = variable->second;
        } else if (const auto label = scope.labels.find(operand.name); label != scope.labels.end()) {
            operand.kind = Kind::Label;
            operand.index = label->second;
        }
    }

    /// Each element of a vector register becomes a register of its own.
    Operand bindRegister(std::size_t at, const std::string& stem, const std::string& selector,
                         const Scope::Registers& declared) {
        if (declared.vectorWidth == 1)
            return {.kind = Kind::Register, .index = indexOf(at, stem, declared.type), .name = selector};
        Operand vector{.kind = Kind::Vector};
        for (std::uint32_t i = 0; i < declared.vectorWidth; ++i) {
            Operand element{.kind = Kind::Register, .index = indexOf(at, fmt::format("{}.{}", stem, i), declared.type)};
            if (i < 4 && selector.size() == 1 && (selector[0] == "xyzw"[i] || selector[0] == "rgba"[i])) return element;
            vector.items.push_back(std::move(element));
        }
        return vector;
    }

    std::uint32_t indexOf(std::size_t at, const std::string& name, Type type) {
        const auto [known, isNew] = m_indices[at].try_emplace(name, m_function.registers.size());
        if (isNew) m_function.registers.push_back({name, type});
        return known->second;
    }

    Function& m_function;
    const Scopes& m_scopes;
    std::vector<std::unordered_map<std::string, std::uint32_t>> m_indices;
};

} // namespace

void bindNames(Function& function, const Scopes& scopes) {
    Binder binder(function, scopes);
    for (std::size_t i = 0; i < function.instructions.size(); ++i) {
        Instruction& instruction = function.instructions[i];
        if (instruction.guard) binder.bindAll(*instruction.guard, scopes.ofInstruction[i]);
        for (Operand& operand : instruction.operands) binder.bindAll(operand, scopes.ofInstruction[i]);
    }
    for (std::size_t i = 0; i < function.labels.size(); ++i)
        for (Operand& target : function.labels[i].targets) binder.bindAll(target, scopes.ofLabel[i]);
}

} // namespace wd::ptx
