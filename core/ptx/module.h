#pragma once

#include "base/geometry.h"
#include "ptx/types.h"

#include <map>
#include <string>
#include <vector>

namespace wd::ptx {

enum class Linkage : std::uint8_t { Private, Visible, Weak, Common, Extern };

/// A TextRange holds byte offsets into the module's text.
struct TextRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A Relocation is an address inside a variable's initialiser.
struct Relocation {
    std::uint64_t positionBytes = 0;
    std::uint32_t sizeBytes = 8;
    std::string symbol;
    std::int64_t addend = 0;
    bool generic = false;
    std::uint32_t shiftBits = 0; ///< The form 0xFF00(symbol) shifts the address to pick one of its bytes.
};

/// A Variable is a declaration in any state space, including a parameter.
struct Variable {
    std::string name;
    Space space = Space::Global;
    Linkage linkage = Linkage::Private;
    Type type = Type::B8;
    std::uint32_t vectorWidth = 1;
    std::vector<std::uint64_t> dimensions; ///< A dimension of 0 stands for [].
    std::uint32_t alignBytes = 1;
    bool isPointer = false; ///< The parameter is marked .ptr.
    Bytes initialBytes;     ///< These may be shorter than the variable, and the rest is then zero.
    std::vector<Relocation> relocations;
    int line = 0;
    TextRange range;

    bool isArray() const { return !dimensions.empty(); }
    std::uint64_t sizeBytes() const;
    bool isDynamicShared() const { return space == Space::Shared && linkage == Linkage::Extern; }
};

struct Register {
    std::string name;
    Type type = Type::B32;
};

struct Operand {
    enum class Kind : std::uint8_t {
        Register, ///< `index` refers to Function::registers.
        Variable, ///< `index` refers to Function::variables, and `bits` is an offset.
        Label,    ///< `index` refers to Function::labels.
        Symbol,   ///< `name` is a special register, or a module's variable or function, and `bits` is an offset.
        Integer,  ///< The value of each of these three is in `bits`.
        Float32,
        Float64,
        Sink,    ///< The operand is `_`.
        Address, ///< The operand is `[items + bits]`. An absolute address has no items.
        Vector,  ///< The operand is `{items}`.
        List,    ///< The operand is `(items)`, in a call.
        Pair,    ///< The operand is `items[0]|items[1]`.
    };

    Kind kind = Kind::Integer;
    bool negated = false; ///< The operand is `!p`, or `-r` in a video instruction.
    std::uint32_t index = 0;
    std::uint64_t bits = 0;
    std::string name; ///< A register keeps its selector here, such as "b0".
    std::vector<Operand> items;
};

/// A SourcePosition is a place in the source of the PTX. Its `file` is a key of Module::files.
struct SourcePosition {
    int file = 0;
    int line = 0;
    int column = 0;

    auto operator<=>(const SourcePosition&) const = default;
};

struct Instruction {
    std::string opcode; ///< The opcode includes its modifiers: "ld.global.f32".
    std::vector<Operand> operands;
    std::optional<Operand> guard;
    int line = 0; ///< This is the line in the PTX.
    /// This indexes Function::inlineChains. A chain holds the .loc, and then each call that the code was inlined at.
    std::uint32_t inlineChain = 0;

    /// For "ld.global.f32", the name is "ld", and the modifiers are "global" and "f32".
    std::string_view name() const { return std::string_view(opcode).substr(0, opcode.find('.')); }
    std::vector<std::string_view> modifiers() const;
    bool has(std::string_view modifier) const;
    std::vector<Type> types() const;
    bool callsThroughPointer() const;
    /// Returns the first state space among the modifiers.
    Space space() const;
    /// Returns indices into Function::registers.
    std::vector<std::uint32_t> writtenRegisters() const;
};

struct Label {
    std::string name;
    std::size_t position = 0;     ///< This is the index of the instruction that follows the label.
    std::vector<Operand> targets; ///< Only a .branchtargets or .calltargets list has targets.
};

struct Function {
    std::string name;
    Linkage linkage = Linkage::Private;
    bool isEntry = false;
    bool hasBody = false;
    int line = 0;
    TextRange range;

    /// The results come first, then the parameters, and then the body's variables other than registers.
    std::vector<Variable> variables;
    std::size_t resultCount = 0;
    std::size_t paramCount = 0;
    std::vector<Register> registers; ///< Only registers that the body uses are listed. Each nested scope has its own.
    std::vector<Label> labels;
    std::vector<Instruction> instructions;
    std::vector<std::vector<SourcePosition>> inlineChains{{}};
    /// The keys are the names of tuning directives, such as "maxntid", "reqntid" and "minnctapersm".
    std::map<std::string, std::vector<std::uint32_t>, std::less<>> directives;

    std::span<const Variable> results() const { return std::span(variables).first(resultCount); }
    std::span<const Variable> params() const { return std::span(variables).subspan(resultCount, paramCount); }
    std::optional<Dim3> blockDirective(std::string_view directive) const;
    /// Counts the operands that read each register.
    std::vector<std::uint32_t> countReads() const;
};

struct Version {
    int major = 0;
    int minor = 0;

    auto operator<=>(const Version&) const = default;
    void serialize(auto& archive) { archive(major, minor); }
};

/// A Section is a .section of debug information, which the parser skips.
struct Section {
    std::string name;
    TextRange range;
};

struct Module {
    std::string name; ///< Findings use this as the file's name.
    Version version;
    std::vector<std::string> targets; ///< These are the words after .target, such as "sm_90" and "debug".
    std::optional<int> addressBits;
    std::string producer; ///< The producer is the compiler that the opening comment names.
    std::vector<Variable> variables;
    std::vector<Function> functions; ///< Each name occurs once, and a definition replaces a declaration.
    std::map<int, std::string> files;
    std::vector<Section> sections;

    const Function* findFunction(std::string_view symbol) const;
    const Variable* findVariable(std::string_view symbol) const;
    std::vector<const Function*> entries() const;
    int targetNumber() const;

    /// Returns an instruction's source line outside the toolkit's headers, or else its line in the PTX.
    Location locate(const Function& function, const Instruction& instruction) const;

    /// A Reach lists a function, and then all that it can reach by calls and through addresses in variables.
    struct Reach {
        std::vector<const Function*> functions;
        std::vector<const Variable*> variables;
        std::vector<std::string_view> specialRegisters;

        bool reads(std::string_view specialRegister) const;
        /// Cooperative groups find the grid's barrier through an environment register.
        bool maySyncGrid() const { return reads("%envreg2"); }
    };
    /// `others` names functions that count as reached in any case.
    Reach reachFrom(const Function& root, std::span<const std::string_view> others = {}) const;
    /// A pointer may come from an earlier launch. So if `root` can call through one, this adds every function whose
    /// address is taken anywhere in the module.
    Reach reachThroughPointersFrom(const Function& root) const;
};

/// Returns the bits of a literal that is used as a value of `type`.
std::uint64_t constantBits(const Operand& literal, Type type);
/// Returns 90 for sm_90, sm_90a and compute_90, and 0 for text that is not an architecture.
int architectureNumber(std::string_view architecture);
std::string toText(Version version);
/// Returns text such as ".u64" or ".align 8 .b8[24]".
std::string typeText(const Variable& variable);

/// Calls `visit` for an operand and for every operand nested in it.
template <class SomeOperand, class Visit> void forEachOperand(SomeOperand& operand, const Visit& visit) {
    visit(operand);
    for (SomeOperand& item : operand.items) forEachOperand(item, visit);
}

} // namespace wd::ptx
