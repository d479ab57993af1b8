#include "project/host_guess.h"

#include "base/text.h"
#include "project/constants.h"

#include <numeric>
#include <ranges>

namespace wd {
namespace {

std::string bareKernelName(std::string_view kernel) {
    kernel = kernel.substr(0, kernel.find('<'));
    return std::string(kernel.substr(kernel.rfind(':') + 1));
}

std::string templateArguments(std::string kernel) {
    std::erase(kernel, ' ');
    return kernel.substr(std::min(kernel.find('<'), kernel.size()));
}

void rename(std::string& text, const std::string& from, const std::string& to) {
    const std::string old = text;
    const std::vector<NameUse> uses = namesIn(old);
    for (const auto& use : std::views::reverse(uses))
        if (use.name == from) text.replace(static_cast<std::size_t>(use.name.data() - old.data()), from.size(), to);
}

class HostGuesser {
public:
    HostGuesser(Project guess, const KernelSignature& kernel, HostLaunch host)
        : m_project(std::move(guess)), m_kernel(kernel), m_params(kernel.launchParams()), m_host(std::move(host)) {
        m_host.arguments.resize(m_params.size());
        renameClashes();
    }

    /// Tells whether the host's template arguments evaluate to those of the kernel.
    bool isSameInstance() const { return m_isSameInstance; }

    Project guess() {
        // A variable of unknown value that is passed to the kernel takes the guess for that parameter.
        for (std::size_t i = 0; i < m_params.size(); ++i)
            for (auto& [name, text] : m_host.constants)
                if (const std::string* guessed = m_project.constants.find(m_params[i].name);
                    guessed && text.empty() && name == m_host.arguments[i].value)
                    text = attempt([&] { return Constants(m_project).literal(*guessed); }).value_or("");
        for (const auto& [name, text] : m_host.constants)
            if (!text.empty()) m_known.constants.set(name, text);

        for (std::size_t i = 0; i < m_params.size(); ++i)
            if (const std::string& name = m_params[i].name;
                m_project.constants.find(name) && take(m_host.arguments[i].value) && m_host.arguments[i].value != name)
                m_project.constants.set(name, m_host.arguments[i].value);
        ProjectLaunch& launch = m_project.launches.front();
        if (take(m_host.block)) launch.block = m_host.block;
        if (take(m_host.grid)) launch.grid = m_host.grid;
        if (take(m_host.sharedBytes)) launch.sharedBytes = m_host.sharedBytes;
        takeTemplateArguments(launch);
        for (std::size_t i = 0; i < m_params.size(); ++i)
            if (ProjectBuffer* buffer = findNamed(m_project.buffers, m_params[i].name))
                takeSize(*buffer, m_params[i].type.element().sizeBytes, m_host.arguments[i].sizeBytes);
        return m_project;
    }

private:
    /// A host variable may have a built-in name, or the name of a parameter that it is not passed as.
    void renameClashes() {
        std::set<std::string> names{"step", "pi", "inf", "nan"};
        for (std::size_t i = 0; i < m_params.size(); ++i)
            if (m_host.arguments[i].value != m_params[i].name) names.insert(m_params[i].name);
        for (const std::string& name : names) {
            const auto inText = [&](std::string& text) { rename(text, name, "host_" + name); };
            for (std::string* text : {&m_host.grid, &m_host.block, &m_host.sharedBytes, &m_host.kernel}) inText(*text);
            for (auto& [value, sizeBytes] : m_host.arguments) inText(value), inText(sizeBytes);
            for (auto& [constant, text] : m_host.constants) inText(constant), inText(text);
        }
    }

    /// Where the text can be computed, adds the constants that it uses.
    bool take(const std::string& text) {
        if (text.empty() || !attempt([&] { require(evaluateList(text, Constants(m_known).variablesFor(text))); }))
            return false;
        for (const auto& [name, isIndexed] : namesIn(text))
            if (const std::string* value = m_known.constants.find(name); value && take(*value))
                m_project.constants.set(std::string(name), *value);
        return true;
    }

    void takeTemplateArguments(ProjectLaunch& launch) {
        const std::size_t bracket = m_host.kernel.find('<');
        if (bracket == std::string::npos) return;
        const std::string written = m_host.kernel.substr(bracket);
        m_isSameInstance =
            templateArguments(attempt([&] { return Constants(m_known).substitute(written); }).value_or("")) ==
            templateArguments(m_kernel.name);
        if (!m_isSameInstance) return;
        for (const auto& [name, isIndexed] : namesIn(written)) take(std::string(name));
        launch.kernel = m_kernel.name.substr(0, m_kernel.name.find('<')) + written;
    }

    /// The guessed shape may have rows and columns, so it stays where it comes to the size that the host allocates.
    void takeSize(ProjectBuffer& buffer, std::uint64_t elementBytes, const std::string& sizeBytes) {
        const Result<std::uint64_t> allocated = attempt([&] { return Constants(m_known).size(sizeBytes); });
        if (!allocated || elementBytes == 0 || *allocated % elementBytes != 0) return;
        const auto shape = attempt([&] { return Constants(m_project).sizes(buffer.shape); });
        if (shape && std::accumulate(shape->begin(), shape->end(), elementBytes, saturatingProduct) == *allocated)
            return;
        const std::string factor = fmt::format(" * {}", elementBytes);
        const bool isProduct =
            splitOutsideBrackets(sizeBytes, '+').size() + splitOutsideBrackets(sizeBytes, '-').size() == 2;
        take(sizeBytes);
        buffer.shape = elementBytes == 1 ? sizeBytes
                       : isProduct && sizeBytes.ends_with(factor)
                           ? sizeBytes.substr(0, sizeBytes.size() - factor.size())
                       : isProduct ? fmt::format("{} / {}", sizeBytes, elementBytes)
                                   : fmt::format("({}) / {}", sizeBytes, elementBytes);
    }

    Project m_project;
    const KernelSignature& m_kernel;
    std::vector<CField> m_params;
    HostLaunch m_host;
    Project m_known; ///< This holds the host's constants that have a value.
    bool m_isSameInstance = false;
};

} // namespace

void followHostCode(Project& guess, const KernelSignature& kernel, std::span<const HostLaunch> hostLaunches) {
    std::optional<Project> best;
    for (const HostLaunch& host : hostLaunches) {
        if (bareKernelName(host.kernel) != bareKernelName(kernel.name) ||
            host.arguments.size() > kernel.launchParams().size())
            continue;
        HostGuesser guesser(guess, kernel, host);
        Project next = guesser.guess();
        if (!best || guesser.isSameInstance()) best = std::move(next);
        if (guesser.isSameInstance()) break;
    }
    if (best) guess = std::move(*best);
}

} // namespace wd
