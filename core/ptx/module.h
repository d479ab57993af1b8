#pragma once

#include "base/geometry.h"
#include "ptx/types.h"

#include <map>
#include <string>
#include <vector>

namespace wd::ptx {

enum class Linkage : std::uint8_t { Private, Visible, Weak, Common, Extern };

/// Byte offsets into the module's text.
struct TextRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// An address inside a variable's initialiser.
struct Relocation {
    std::uint64_t positionBytes = 0;
    std::uint32_t sizeBytes = 8;
    std::string symbol;
    std::int64_t addend = 0;
    bool generic = false;
    std::uint32_t shiftBits = 0; ///< For the form 0xFF00(symbol), which picks one byte of the address.
};

/// A declaration in any state space, parameters included.
struct Variable {
    std::string name;
    Space space = Space::Global;
    Linkage linkage = Linkage::Private;
    Type type = Type::B8;
    std::uint32_t vectorWidth = 1;
    std::vector<std::uint64_t> dimensions; ///< 0 stands for [].
    std::uint32_t alignBytes = 1;
    bool isPointer = false; ///< A parameter marked .ptr.
    Bytes initialBytes;     ///< May be shorter than the variable; the rest is zero.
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
        Register, ///< `index` into Function::registers.
        Variable, ///< `index` into Function::variables; `bits` is an offset.
        Label,    ///< `index` into Function::labels.
        Symbol,   ///< `name` of a special register, or of a variable or function of the module; `bits` is an offset.
        Integer,  ///< `bits`.
        Float32,  ///< `bits`.
        Float64,  ///< `bits`.
        Sink,     ///< _
        Address,  ///< [items], plus the offset `bits`; no items for an absolute address.
        Vector,   ///< {items}
        List,     ///< (items), in a call.
        Pair,     ///< items[0]|items[1]
    };

    Kind kind = Kind::Integer;
    bool negated = false; ///< !p, or -r in a video instruction.
    std::uint32_t index = 0;
    std::uint64_t bits = 0;
    std::string name; ///< For a register, any selector after its name, such as "b0".
    std::vector<Operand> items;
};

/// A place in the program that the PTX was compiled from; `file` is a key of Module::files.
struct SourcePosition {
    int file = 0;
    int line = 0;
    int column = 0;

    auto operator<=>(const SourcePosition&) const = default;
};

struct Instruction {
    std::string opcode; ///< With its modifiers: "ld.global.f32".
    std::vector<Operand> operands;
    std::optional<Operand> guard;
    int line = 0; ///< In the PTX.
    /// From .loc, then each call that it was inlined at. An index into Function::inlineChains.
    std::uint32_t inlineChain = 0;

    /// "ld".
    std::string_view name() const { return std::string_view(opcode).substr(0, opcode.find('.')); }
    /// "global", "f32".
    std::vector<std::string_view> modifiers() const;
    bool has(std::string_view modifier) const;
    std::vector<Type> types() const;
    /// The first state space that it names.
    Space space() const;
    /// The registers that it sets, as indices into Function::registers.
    std::vector<std::uint32_t> writtenRegisters() const;
};

struct Label {
    std::string name;
    std::size_t position = 0;     ///< The instruction that follows it.
    std::vector<Operand> targets; ///< Of a .branchtargets or .calltargets list.
};

struct Function {
    std::string name;
    Linkage linkage = Linkage::Private;
    bool isEntry = false;
    bool hasBody = false;
    int line = 0;
    TextRange range;

    /// Results, then parameters, then what the body declares outside registers.
    std::vector<Variable> variables;
    std::size_t resultCount = 0;
    std::size_t paramCount = 0;
    std::vector<Register> registers; ///< Those that the body uses. Each nested scope has its own.
    std::vector<Label> labels;
    std::vector<Instruction> instructions;
    std::vector<std::vector<SourcePosition>> inlineChains{{}};
    /// Tuning directives by name: "maxntid", "reqntid", "minnctapersm".
    std::map<std::string, std::vector<std::uint32_t>, std::less<>> directives;

    std::span<const Variable> results() const { return std::span(variables).first(resultCount); }
    std::span<const Variable> params() const { return std::span(variables).subspan(resultCount, paramCount); }
    std::optional<Dim3> blockDirective(std::string_view directive) const;
    /// How many operands read each register.
    std::vector<std::uint32_t> countReads() const;
};

struct Version {
    int major = 0;
    int minor = 0;

    auto operator<=>(const Version&) const = default;
    void serialize(auto& archive) { archive(major, minor); }
};

/// A .section of debug information, left unparsed.
struct Section {
    std::string name;
    TextRange range;
};

struct Module {
    std::string name; ///< What findings call it.
    Version version;
    std::vector<std::string> targets; ///< "sm_90", "debug".
    std::optional<int> addressBits;
    std::string producer; ///< The compiler, as the opening comment names it.
    std::vector<Variable> variables;
    std::vector<Function> functions; ///< One for each name: the definition, where there is one.
    std::map<int, std::string> files;
    std::vector<Section> sections;

    const Function* findFunction(std::string_view symbol) const;
    const Variable* findVariable(std::string_view symbol) const;
    std::vector<const Function*> entries() const;
    int targetNumber() const;

    /// The source line of an instruction, taken outside the toolkit's headers; failing that, its line in the PTX.
    Location locate(const Function& function, const Instruction& instruction) const;

    /// What a function can reach by calls and through addresses in variables, starting with itself.
    struct Reach {
        std::vector<const Function*> functions;
        std::vector<const Variable*> variables;
        std::vector<std::string_view> specialRegisters;

        bool reads(std::string_view specialRegister) const;
        /// Cooperative groups find the grid's barrier through an environment register.
        bool maySyncGrid() const { return reads("%envreg2"); }
    };
    Reach reachFrom(const Function& root) const;
};

/// The bits of a literal where a value of `type` is wanted.
std::uint64_t constantBits(const Operand& literal, Type type);
/// 90 for sm_90, sm_90a and compute_90; 0 for what is no architecture.
int architectureNumber(std::string_view architecture);
std::string toText(Version version);
/// ".u64", or ".align 8 .b8[24]".
std::string typeText(const Variable& variable);

/// Calls `visit` for an operand and for all that it holds.
template <class SomeOperand, class Visit> void forEachOperand(SomeOperand& operand, const Visit& visit) {
    visit(operand);
    for (SomeOperand& item : operand.items) forEachOperand(item, visit);
}

} // namespace wd::ptx
