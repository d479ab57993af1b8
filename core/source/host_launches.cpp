#include "source/host_launches.h"

#include "base/text.h"
#include "source/host_expression.h"

#include <algorithm>
#include <map>

namespace wd {
namespace {

using host::Expression;
using host::Tokens;

constexpr std::size_t kMaxLaunches = 64;
constexpr int kMaxDepth = 24;

class LaunchReader {
public:
    LaunchReader(Tokens tokens, std::size_t chevrons) : m_tokens(tokens), m_chevrons(chevrons) {}

    HostLaunch read() {
        readName();
        const Tokens rest = m_tokens.subspan(m_chevrons + 1);
        const auto length = static_cast<std::size_t>(std::ranges::find(rest, ">>>") - rest.begin());
        if (length + 1 >= rest.size()) return {};
        std::vector<Tokens> sizes = host::splitList(rest.first(length));
        sizes.resize(3);
        m_launch.block = extent(sizes[1], true);
        m_launch.grid = extent(sizes[0], false);
        m_launch.sharedBytes = textOf(sizes[2]);
        for (const Tokens argument : host::splitList(host::insideBrackets(rest.subspan(length + 1)))) {
            const std::optional<Tokens> allocated = argument.empty() ? std::nullopt : allocationOf(argument.back());
            m_launch.arguments.push_back(allocated ? HostLaunch::Argument{"", textOf(*allocated)}
                                                   : HostLaunch::Argument{textOf(argument)});
        }
        return std::move(m_launch);
    }

private:
    std::size_t placeOf(Tokens part) const { return static_cast<std::size_t>(part.data() - m_tokens.data()); }

    void readName() {
        std::size_t name = m_chevrons;
        for (int depth = 0; name > 0 && (name == m_chevrons || depth > 0 || m_tokens[name] == "<");) {
            const std::string_view token = m_tokens[--name];
            depth += token == ">" ? 1 : token == ">>" ? 2 : token == "<" ? -1 : 0;
        }
        m_launch.kernel = m_tokens[name];
        if (name + 2 >= m_chevrons) return;
        // A name among the arguments may be a type.
        const auto spell = [&](Tokens argument) {
            const bool isNumber = argument.size() == 1 && definitionOf(argument.front(), m_chevrons);
            return isNumber ? textOf(argument) : join(argument, " ");
        };
        m_launch.kernel +=
            "<" + join(host::splitList(m_tokens.subspan(name + 2, m_chevrons - name - 3)), ", ", spell) + ">";
    }

    std::optional<Expression> translate(Tokens tokens) {
        if (tokens.empty() || m_depth == kMaxDepth) return std::nullopt;
        ++m_depth;
        const std::optional<Expression> expression =
            host::translate(tokens, [&](const std::string& name) { return variable(name, placeOf(tokens)); });
        --m_depth;
        return expression;
    }

    std::string textOf(Tokens tokens) { return translate(tokens).value_or(Expression{}).text; }

    /// Calls `visit(place)` for each token before `place`, the nearest first, outside blocks that have been closed.
    void walkBack(std::size_t place, auto visit) const {
        for (int closed = 0; place-- > 0;) {
            closed = std::max(0, closed + (m_tokens[place] == "}") - (m_tokens[place] == "{"));
            if (closed == 0 && visit(place)) return;
        }
    }

    /// Returns what follows the last `name =`, `dim3 name` or `#define name` before `place`. A name may be "block.x".
    std::optional<Tokens> definitionOf(std::string_view name, std::size_t place) const {
        const std::vector<std::string_view> parts = split(name, '.');
        std::optional<Tokens> found;
        walkBack(place, [&](std::size_t at) {
            const std::size_t next = at + 2 * parts.size() - 1;
            if (m_tokens[at] != parts.front() || at == 0 || next + 1 >= place || m_tokens[next - 1] != parts.back())
                return false;
            const std::string_view before = m_tokens[at - 1];
            if (before == "." || before == "->") return false;
            if (before == "#define")
                found = host::upTo(m_tokens.subspan(next), {"\n"});
            else if (m_tokens[next] == "=")
                found = host::upTo(m_tokens.subspan(next + 1), {";", ","});
            else if ((m_tokens[next] == "(" || m_tokens[next] == "{") &&
                     isDeclaredAs(at, {"dim3", "int", "size_t", "unsigned"}))
                found = m_tokens.subspan(next, host::insideBrackets(m_tokens.subspan(next)).size() + 2);
            // A definition that contains the launch does not count.
            if (found && placeOf(*found) + found->size() > place) found.reset();
            return found.has_value();
        });
        return found;
    }

    /// Tells whether the statement around `place` starts with one of these types.
    bool isDeclaredAs(std::size_t place, std::initializer_list<std::string_view> types) const {
        for (; place > 0 && m_tokens[place - 1] != ";" && m_tokens[place - 1] != "=" && m_tokens[place - 1] != "\n";
             --place) {
            if (std::ranges::count(types, m_tokens[place - 1]) > 0) return true;
            if (m_tokens[place - 1] == "{") break;
        }
        return false;
    }

    /// Returns the sizes in `dim3(16, 16)`, `{16, 16}` or `256`.
    static std::vector<Tokens> componentsOf(Tokens tokens) {
        if (!tokens.empty() && tokens.front() == "dim3") tokens = tokens.subspan(1);
        const bool isList = !tokens.empty() && host::insideBrackets(tokens).size() + 2 == tokens.size();
        return isList ? host::splitList(host::insideBrackets(tokens)) : std::vector{tokens};
    }

    std::optional<Expression> variable(const std::string& name, std::size_t place) {
        if (const auto known = m_known.find(name); known != m_known.end()) return known->second;
        std::optional<Expression> value;
        std::optional<Tokens> definition;
        // An assignment that cannot be translated, such as `n = atoi(argv[1])`, leaves the previous value.
        for (std::size_t before = place; !value && (definition = definitionOf(name, before));
             before = placeOf(*definition) - 1) {
            value = translate(componentsOf(*definition).empty() ? Tokens() : componentsOf(*definition).front());
            if (value && m_tokens[placeOf(*definition) - 1] == "=" &&
                isDeclaredAs(placeOf(*definition) - 1, {"float", "double"}))
                value->isInteger = false;
        }
        if (const std::size_t dot = name.find('.'); !value && dot != std::string::npos && dot + 2 == name.size()) {
            const std::size_t axis = std::string_view("xyz").find(name.back());
            if (const std::optional<Tokens> whole = definitionOf(name.substr(0, dot), place); whole && axis < 3)
                value = axis < componentsOf(*whole).size() ? translate(componentsOf(*whole)[axis]) : Expression{"1"};
        }
        if (std::ranges::count(m_launch.constants, name, &HostLaunch::Constant::name) == 0)
            m_launch.constants.push_back({name, value ? value->text : ""});
        return m_known[name] = {name, !value || value->isInteger};
    }

    /// Other sizes are often computed from the block's, which therefore become constants.
    std::string extent(Tokens tokens, bool isBlock) {
        std::vector<std::string> sizes;
        const std::optional<Tokens> definition =
            tokens.size() == 1 ? definitionOf(tokens.front(), m_chevrons) : std::nullopt;
        const std::size_t count = definition ? componentsOf(*definition).size() : 0;
        const auto axisName = [&](std::size_t axis) { return fmt::format("{}.{}", tokens.front(), "xyz"[axis]); };
        if (tokens.size() == 1 && (count > 1 || (definition && isDeclaredAs(placeOf(*definition) - 1, {"dim3"})) ||
                                   definitionOf(axisName(0), m_chevrons))) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const bool isAssigned = definitionOf(axisName(axis), m_chevrons).has_value();
                if (axis >= count && !isAssigned) break;
                sizes.push_back(isBlock || isAssigned ? variable(axisName(axis), m_chevrons)->text
                                                      : textOf(componentsOf(*definition)[axis]));
            }
        } else {
            for (const Tokens size : componentsOf(tokens)) sizes.push_back(textOf(size));
        }
        return std::ranges::count(sizes, "") > 0 ? "" : join(sizes, ", ");
    }

    /// Returns the size in `cudaMalloc((void **)&name, size)`.
    std::optional<Tokens> allocationOf(std::string_view name) const {
        std::optional<Tokens> size;
        walkBack(m_chevrons, [&](std::size_t at) {
            if (m_tokens[at] != "cudaMalloc" && m_tokens[at] != "cudaMallocManaged" &&
                m_tokens[at] != "cudaMallocAsync")
                return false;
            const std::vector<Tokens> arguments = host::splitList(host::insideBrackets(m_tokens.subspan(at + 1)));
            if (arguments.size() >= 2 && std::ranges::count(arguments[0], name) > 0) size = arguments[1];
            return size.has_value();
        });
        return size;
    }

    Tokens m_tokens;
    std::size_t m_chevrons;
    HostLaunch m_launch;
    std::map<std::string, Expression> m_known;
    int m_depth = 0;
};

} // namespace

std::vector<HostLaunch> findHostLaunches(std::string_view source) {
    std::vector<HostLaunch> launches;
    if (!contains(source, "<<<")) return launches;
    const std::vector<std::string_view> tokens = host::tokenize(source);
    for (std::size_t i = 1; i < tokens.size() && launches.size() < kMaxLaunches; ++i)
        if (tokens[i] == "<<<")
            if (HostLaunch launch = LaunchReader(tokens, i).read(); !launch.kernel.empty())
                launches.push_back(std::move(launch));
    return launches;
}

} // namespace wd
