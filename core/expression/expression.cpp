#include "expression/expression.h"

#include "base/text.h"

#include <deque>
#include <numbers>

namespace wd {
namespace {

bool isDecimalDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_' || letter == '.';
}

/// Text that is pasted from a page has no-break spaces.
std::string_view withoutLeadingSpaces(std::string_view text) {
    while (!text.empty() && (std::isspace(static_cast<unsigned char>(text.front())) || text.starts_with("\u00a0")))
        text.remove_prefix(text.starts_with("\u00a0") ? 2 : 1);
    return text;
}

/// Reads `42`, `42u`, `0xff`, `1e-3` or `0.1f`.
std::optional<Number> parseLiteral(std::string_view word) {
    const std::string lower = lowercase(word);
    const std::string_view digits = std::string_view(lower).substr(0, lower.find_last_not_of("ul") + 1);
    if (digits.starts_with("0x")) return parseNumber<std::uint64_t>(digits.substr(2), 16);
    if (digits.ends_with('f')) return parseNumber<float>(digits.substr(0, digits.size() - 1));
    if (!std::ranges::all_of(digits, isDecimalDigit)) return parseNumber<double>(digits);
    Number whole;
    for (const char digit : digits) whole = add(multiply(whole, 10), digit - '0');
    return whole.isInteger() ? whole : Number(parseNumber<double>(digits).value_or(INFINITY), whole.kind());
}

} // namespace

/// Each instruction reads its operands where they lie, so a literal or a variable needs no instruction.
struct Formula::Program {
    struct Instruction {
        enum class Action : std::uint8_t { Apply, Index, Jump, JumpIfZero };

        Action action = Action::Apply;
        const Number* a = nullptr;
        const Number* b = nullptr;
        Number* result = nullptr;
        NumberOperation apply = nullptr;
        const Array* array = nullptr;
        std::size_t target = 0;
    };

    void run() const {
        const Instruction* const first = instructions.data();
        for (const Instruction *next = first, *const end = first + instructions.size(); next != end;) {
            const Instruction& now = *next++;
            // Constructing the result in place saves a copy, which would take longer than most operations do.
            if (now.action == Instruction::Action::Apply)
                new (now.result) Number(now.apply(*now.a, *now.b));
            else if (now.action == Instruction::Action::Index)
                new (now.result) Number((*now.array)(*now.a));
            else if (now.action == Instruction::Action::Jump || now.a->real() == 0)
                next = first + now.target;
        }
    }

    std::string text;
    std::vector<Instruction> instructions;
    std::deque<Number> slots; ///< These hold the literals and the instructions' results.
    std::vector<const Number*> results;
};

/// Each parse function adds the instructions for a part of the text, and returns where that part's value will lie.
class Formula::Parser {
public:
    Parser(Program& program, const Variables& variables, Dialect dialect, const Arrays* arrays)
        : m_program(program), m_variables(variables), m_dialect(dialect), m_arrays(arrays) {
        m_rest = withoutLeadingSpaces(program.text);
    }

    void parse() {
        m_program.results = parseList();
        if (!m_rest.empty()) rejectNext("an operator");
    }

private:
    using Instruction = Program::Instruction;
    using Action = Instruction::Action;
    using Operand = const Number*;

    static constexpr int kMaxNesting = 256;

    [[noreturn]] void reject(const std::string& why, const std::string& fix = "") const {
        const std::string names = join(m_variables, ", ", &Variables::value_type::first);
        raise(Code::ArgType, fmt::format("\"{:.200}\" cannot be computed: {:.200}.", m_program.text, why),
              !fix.empty() ? fix
              : m_dialect == Dialect::C
                  ? "Write it as in C, such as: threadIdx.x == 3 && blockIdx.x > 0"
                  : fmt::format("Use numbers, + - * / % ^, and functions such as ceil, floor, min, max and sin{}{}.",
                                names.empty() ? "" : ", with these names: ", names));
    }

    [[noreturn]] void rejectNext(std::string_view wanted) const {
        if (m_rest.starts_with('=')) reject("an expression cannot assign with =", "Write == to compare two values.");
        reject(fmt::format("{} is missing {}", wanted,
                           m_rest.empty() ? "at the end" : fmt::format("before \"{:.20}\"", m_rest)));
    }

    std::string_view take(std::size_t length) {
        return std::exchange(m_rest, withoutLeadingSpaces(m_rest.substr(length))).substr(0, length);
    }

    bool accept(char sign) { return m_rest.starts_with(sign) && !take(1).empty(); }

    void expect(char sign) {
        if (!accept(sign)) rejectNext(fmt::format("\"{}\"", sign));
    }

    Number* slot(const Number& value = {}) { return &m_program.slots.emplace_back(value); }

    std::size_t emit(const Instruction& instruction) {
        m_program.instructions.push_back(instruction);
        return m_program.instructions.size() - 1;
    }

    Operand apply(NumberOperation operation, Operand a, Operand b) {
        return m_program.instructions[emit({Action::Apply, a, b, slot(), operation})].result;
    }

    /// Only the chosen side is evaluated, so that a condition can guard an index or a division.
    Operand choose(Operand condition, const std::function<Operand()>& ifTrue, const std::function<Operand()>& ifFalse) {
        Number* result = slot();
        const auto keep = [&](Operand value) {
            emit({Action::Apply, value, value, result, [](const Number& a, const Number&) { return a; }});
        };
        const std::size_t test = emit({Action::JumpIfZero, condition});
        keep(ifTrue());
        const std::size_t leave = emit({Action::Jump});
        m_program.instructions[test].target = leave + 1;
        keep(ifFalse());
        m_program.instructions[leave].target = m_program.instructions.size();
        return result;
    }

    std::vector<Operand> parseList() {
        std::vector<Operand> operands{parseExpression()};
        while (accept(',')) operands.push_back(parseExpression());
        return operands;
    }

    /// Takes the operators of at least the given precedence. `a ? b : c` has the lowest, 0.
    Operand parseExpression(int precedence = 0) {
        if (++m_nesting > kMaxNesting) reject(fmt::format("it nests more than {} deep", kMaxNesting), "Flatten it.");
        const Operator* prefix = findPrefixOperator(m_rest);
        if (prefix) take(prefix->spelling.size());
        Operand left = prefix ? parseExpression(kPrefixPrecedence) : parseValue();
        if (prefix) left = apply(prefix->apply, left, left);
        for (const Operator* infix = nullptr;
             (infix = findInfixOperator(m_rest, m_dialect)) && infix->precedence >= precedence;)
            left = parseRightSide(*infix, left);
        if (precedence == 0 && accept('?'))
            left = choose(
                left, [&] { return parseExpression(); },
                [&] {
                    expect(':');
                    return parseExpression();
                });
        --m_nesting;
        return left;
    }

    Operand parseRightSide(const Operator& infix, Operand left) {
        take(infix.spelling.size());
        // Powers group from the right, and all other operators from the left.
        const int precedence = infix.precedence + (infix.apply == power ? 0 : 1);
        if (infix.apply) return apply(infix.apply, left, parseExpression(precedence));
        const auto truthOfRight = [&] {
            const Operand right = parseExpression(precedence);
            return apply([](const Number& a, const Number&) { return Number(a.real() != 0); }, right, right);
        };
        return infix.spelling == "&&" ? choose(left, truthOfRight, [&] { return slot(0); })
                                      : choose(left, [&] { return slot(1); }, truthOfRight);
    }

    Operand parseValue() {
        if (accept('(')) {
            const Operand inner = parseExpression();
            expect(')');
            return inner;
        }
        if (m_rest.empty() || !isNameLetter(m_rest.front())) rejectNext("a name or a number");
        const bool isNumber = isDecimalDigit(m_rest.front()) || m_rest.front() == '.';
        const auto isSignOfExponent = [&](std::size_t at) {
            return isNumber && contains("+-", m_rest.substr(at, 1)) && contains("eE", m_rest.substr(at - 1, 1)) &&
                   lowercase(m_rest.substr(0, 2)) != "0x";
        };
        std::size_t length = 1;
        while (length < m_rest.size() && (isNameLetter(m_rest[length]) || isSignOfExponent(length))) ++length;
        const std::string word(take(length));
        if (!isNumber && accept('(')) return parseCall(word);
        if (!isNumber && accept('[')) return parseIndex(word);
        if (const auto variable = m_variables.find(word); !isNumber && variable != m_variables.end())
            return &variable->second;
        const std::optional<Number> value = isNumber ? parseLiteral(word) : builtInConstant(word);
        if (!value) reject(word + (isNumber ? " is not a number" : " has no value here"));
        return slot(*value);
    }

    Operand parseCall(const std::string& name) {
        const MathFunction* function = findFunction(name);
        if (!function) reject("there is no function " + name);
        const std::vector<Operand> arguments = parseList();
        expect(')');
        if (function->argumentCount != MathFunction::kAnyCount && std::ssize(arguments) != function->argumentCount)
            reject(fmt::format("{} takes {}", name, counted(function->argumentCount, "argument")));
        Operand result = arguments.front();
        if (function->applyToQuotient && !m_program.instructions.empty())
            if (Instruction& last = m_program.instructions.back(); last.result == result && last.apply == divide) {
                last.apply = function->applyToQuotient;
                return result;
            }
        if (function->argumentCount == 1) return apply(function->apply, result, result);
        for (std::size_t i = 1; i < arguments.size(); ++i) result = apply(function->apply, result, arguments[i]);
        return result;
    }

    Operand parseIndex(const std::string& name) {
        if (!m_arrays || !m_arrays->contains(name)) reject(name + " cannot be indexed here");
        const Operand index = parseExpression();
        expect(']');
        Number* result = slot();
        emit({.action = Action::Index, .a = index, .result = result, .array = &m_arrays->at(name)});
        return result;
    }

    Program& m_program;
    const Variables& m_variables;
    Dialect m_dialect;
    const Arrays* m_arrays;
    std::string_view m_rest;
    int m_nesting = 0;
};

Formula::Formula(const std::string& text, const Variables& variables, Dialect dialect, const Arrays* arrays)
    : m_program(new Program{text}) {
    Parser(*m_program, variables, dialect, arrays).parse();
}

Formula::Formula(Formula&&) noexcept = default;
Formula::~Formula() = default;

std::vector<Number> Formula::values() const {
    m_program->run();
    std::vector<Number> all;
    for (const Number* result : m_program->results) all.push_back(*result);
    return all;
}

const Number& Formula::value() const {
    if (m_program->results.size() != 1)
        raise(Code::ArgType, fmt::format("\"{:.200}\" is a list, not one number.", m_program->text),
              "Write the decimal mark as a point, and no thousands separators.");
    m_program->run();
    return *m_program->results.front();
}

Result<std::vector<Number>> evaluateList(const std::string& text, const Variables& variables) {
    return attempt([&] { return Formula(text, variables).values(); });
}

Result<std::vector<std::uint64_t>> evaluateSizes(const std::string& text, const Variables& variables) {
    return attempt([&] {
        std::vector<std::uint64_t> sizes;
        for (const Number& value : Formula(text, variables).values()) {
            if (!(value.real() >= 0) || compare(value, UINT64_MAX) > 0 || value.real() != std::trunc(value.real()))
                raise(Code::ArgRange, fmt::format("\"{}\" comes to {}, which is not a size.", text, value.text()),
                      "Give a whole number; ceil(n / 256) rounds up.");
            sizes.push_back(value.toBits(ScalarType::U64));
        }
        return sizes;
    });
}

std::optional<Number> builtInConstant(std::string_view name) {
    if (name == "true" || name == "false") return name == "true";
    if (name == "pi") return std::numbers::pi;
    if (name == "inf" || name == "nan") return name == "inf" ? INFINITY : NAN;
    return std::nullopt;
}

std::vector<NameUse> namesIn(std::string_view text) {
    std::vector<NameUse> uses;
    for (auto start = text.begin(); (start = std::find_if(start, text.end(), isNameLetter)) != text.end();) {
        const auto end = std::find_if_not(start, text.end(), isNameLetter);
        const std::string_view after = withoutLeadingSpaces({end, text.end()});
        if (!isDecimalDigit(*start) && *start != '.' && !after.starts_with('('))
            uses.push_back({{start, end}, after.starts_with('[')});
        start = end;
    }
    return uses;
}

} // namespace wd
