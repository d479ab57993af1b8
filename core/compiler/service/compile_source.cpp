#include "compiler/service/compile_source.h"

#include "base/text.h"
#include "compiler/nvrtc.h"
#include "compiler/precompiled_header.h"
#include "source/device_only_source.h"
#include "source/outline.h"

#include <algorithm>
#include <chrono>
#include <mutex>

namespace fs = std::filesystem;

namespace wd {
namespace {

/// Once the host code is gone, what has no execution space is constexpr, or a declaration in a library's header.
constexpr const char* kDefaultDeviceOption = "--device-as-default-execution-space";
/// NVRTC reports an error in a name expression in this file.
constexpr std::string_view kInstanceFile = "__nv_name_map";
/// A small kernel compiles in a quarter of this time.
constexpr std::chrono::milliseconds kSlowCompile{120};
constexpr int kMostHeadersToTry = 6;

/// CompileHints come from earlier compiles of a source. They affect only the speed, never the result.
struct CompileHints {
    bool needsView = false;
    bool precompiles = false;
    bool wouldGain = false;
    bool wasPrepared = false; ///< Headers were precompiled, but no compile has used them yet.
    std::vector<std::string> unreadableHeaders;
};

class CompileHintCache {
public:
    static CompileHints of(const std::string& path) {
        const std::scoped_lock lock(instance().m_mutex);
        return instance().m_byPath[path];
    }
    static void record(const std::string& path, CompileHints hints) {
        const std::scoped_lock lock(instance().m_mutex);
        instance().m_byPath[path] = std::move(hints);
    }

private:
    static CompileHintCache& instance() {
        static CompileHintCache hintCache;
        return hintCache;
    }

    std::mutex m_mutex;
    std::map<std::string, CompileHints> m_byPath;
};

Finding note(std::string message, std::string fix, Location where) {
    return {Code::CompileWarning, Severity::Note, std::move(message), std::move(fix), std::move(where)};
}

bool isCompileError(const Finding& finding) {
    return finding.code == Code::CompileError;
}

/// Returns the name in `identifier "name" is undefined`.
std::string undefinedName(const Finding& finding) {
    const std::vector<std::string_view> parts = split(finding.message, '"');
    return parts.size() >= 3 && parts[0] == "identifier " && parts[2].starts_with(" is undefined")
               ? std::string(parts[1])
               : "";
}

/// NVRTC does not declare the part of the runtime that device code may call.
bool isAboutDeviceRuntime(const Finding& finding) {
    constexpr std::array kPrefixes{"cudaMalloc", "cudaFree", "cudaStream", "cudaEvent", "cudaGraph",
                                   "cudaMem",    "cudaGet",  "cudaDevice", "cudaPeek"};
    const std::string name = undefinedName(finding);
    return finding.message.starts_with("device-side kernel launch") ||
           std::ranges::any_of(kPrefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

class SourceCompiler {
public:
    explicit SourceCompiler(const Sources& source)
        : m_source(source), m_file(source.files.front()), m_hints(CompileHintCache::of(m_file.path)) {}

    Compilation compile() {
        const Result<Toolkit> toolkit = chooseToolkit(m_source.options);
        if (!toolkit || !toolkit->hasUsableNvrtc() || m_source.options.backend == Backend::Nvcc)
            return compileFile(m_file, m_source);
        Compilation result = compileWithNvrtc();
        const bool isPrecompiledNow = isPrecompiled(result);
        m_hints.wasPrepared &= !isPrecompiledNow;
        m_hints.wouldGain = m_wasSlow && !isPrecompiledNow && !m_hints.wasPrepared;
        CompileHintCache::record(m_file.path, m_hints);
        for (Finding& finding : result.findings)
            if (isAboutDeviceRuntime(finding))
                finding.fix =
                    "Device code that launches kernels or calls the CUDA runtime needs nvcc with -rdc=true, and "
                    "runs only in a program that links cudadevrt.";
        if (!m_view) return result;

        addInputs(result.inputs, m_view->inputs);
        const std::string reason = m_source.options.backend == Backend::Automatic ? whyNvcc(result) : "";
        explain(result);
        return reason.empty() ? result : fallBack(std::move(result), reason);
    }

    void precompile() {
        if (!m_hints.wouldGain) return;
        m_hints.precompiles = includesToolkit(m_file, m_source);
        m_hints.wouldGain = false;
        m_hints.wasPrepared = m_hints.precompiles;
        if (m_hints.precompiles && isPrecompiled(compileWithNvrtc())) m_hints.wasPrepared = false;
        CompileHintCache::record(m_file.path, m_hints);
    }

private:
    Compilation run(const TextFile& file, Sources sources, std::vector<std::string> options) {
        if (m_hints.precompiles) options.emplace_back(kPrecompileOption);
        sources.options.extra.insert(sources.options.extra.end(), options.begin(), options.end());
        const auto start = std::chrono::steady_clock::now();
        Compilation result = compileFile(file, sources);
        m_wasSlow = std::chrono::steady_clock::now() - start > kSlowCompile;
        // The command is nvcc's, which knows neither option.
        for (const std::string& option : options) std::erase(result.command, option);
        return result;
    }

    /// Most kernels compile as they are, and then libclang is not waited for.
    Compilation compileWithNvrtc() {
        std::optional<Compilation> plain;
        if (!m_hints.needsView && m_source.unsavedHeaders.empty()) {
            plain = run(m_file, m_source, {});
            if (std::ranges::none_of(plain->findings, isCompileError)) return std::move(*plain);
            // This is the usual typing error. With large headers, libclang would need seconds to confirm it.
            if (m_hints.precompiles && !contains(plain->log, "JIT mode") && !contains(plain->log, "source file") &&
                !contains(plain->log, "\"std\""))
                return std::move(*plain);
        }
        m_view = makeDeviceOnlySource(m_file, m_source, m_hints.unreadableHeaders);
        if (plain && !m_view->hasHostCode && !contains(plain->log, "JIT mode") && !unreadableHeaderIn(*plain))
            return std::move(*plain);

        Compilation result = compileView();
        for (int tries = 0; tries < kMostHeadersToTry; ++tries)
            if (!skipUnreadableHeader(result)) break;
        if (!m_view->instances.empty() && std::ranges::any_of(result.findings, isInInstance))
            dropLaunchedInstances(result);
        // A half-typed line before an #include breaks that header too, so only a success proves one unreadable.
        if (hasErrors(result.findings)) m_hints.unreadableHeaders = CompileHintCache::of(m_file.path).unreadableHeaders;
        m_hints.needsView = m_view->hasHostCode || m_wasSlow || m_hints.precompiles;
        result.instanceEntries.resize(std::min(result.instanceEntries.size(), m_source.instances.size()));
        return result;
    }

    Compilation compileView() {
        Sources sources{{}, m_view->headers, m_source.instances, m_source.options};
        sources.instances.insert(sources.instances.end(), m_view->instances.begin(), m_view->instances.end());
        return run(m_view->file, std::move(sources), {kDefaultDeviceOption});
    }

    static bool isInInstance(const Finding& finding) {
        return isCompileError(finding) && finding.where.file == kInstanceFile;
    }

    /// An argument may be a type that only a host function can name.
    void dropLaunchedInstances(Compilation& result) {
        const std::vector<std::string> launched = std::exchange(m_view->instances, {});
        for (const std::string& instance : launched) {
            if (!contains(result.log, instance)) {
                m_view->instances.push_back(instance);
                continue;
            }
            m_view->missesInstances = true;
            m_view->warnings.push_back(
                note(fmt::format("{} is launched, but NVRTC cannot name it outside the function that launches it.",
                                 instance),
                     "Declare its template arguments outside any function, or compile with nvcc.", {m_file.path}));
        }
        if (m_view->instances != launched) result = compileView();
    }

    /// Returns the user's #include of a toolkit header in which the first error lies. An error there can also be the
    /// user's own, met while a template is instantiated.
    std::optional<std::string> unreadableHeaderIn(const Compilation& result) const {
        const auto first = std::ranges::find_if(result.findings, isCompileError);
        if (first == result.findings.end() ||
            (contains(result.log, "detected during") && !contains(first->message, "JIT mode")))
            return std::nullopt;
        const auto origin = m_view->origins.find(fs::path(first->where.file).lexically_normal().string());
        if (origin == m_view->origins.end() || origin->second.empty() ||
            std::ranges::count(m_hints.unreadableHeaders, origin->second) > 0)
            return std::nullopt;
        return origin->second;
    }

    bool skipUnreadableHeader(Compilation& result) {
        const std::optional<std::string> header = unreadableHeaderIn(result);
        if (!header) return false;
        m_hints.unreadableHeaders.push_back(*header);
        m_view = makeDeviceOnlySource(m_file, m_source, m_hints.unreadableHeaders);
        result = compileView();
        return true;
    }

    /// Returns nothing where nvcc would only find the same slip, more slowly.
    std::string whyNvcc(const Compilation& result) const {
        if (!hasErrors(result.findings))
            return m_view->missesInstances ? "a launch of a template kernel needs the host's headers" : "";
        if (std::ranges::none_of(result.findings, isCompileError)) return {};
        const bool skipsHostsHeader =
            std::ranges::any_of(m_view->skippedHeaders, [](const DeviceOnlySource::SkippedHeader& header) {
                std::error_code ignored;
                return header.isMissing && (fs::exists("/usr/include/" + header.name, ignored) ||
                                            fs::exists("/usr/local/include/" + header.name, ignored));
            });
        for (const Finding& finding : result.findings) {
            if (!isCompileError(finding)) continue;
            if (m_view->needsHostCompiler || contains(finding.message, "namespace \"std\"") ||
                (skipsHostsHeader && !undefinedName(finding).empty()))
                return "its device code needs more of the host's headers than NVRTC has";
            if (contains(finding.message, "JIT mode")) return "its host code cannot be told apart from its device code";
        }
        return {};
    }

    /// Where nvcc cannot run, NVRTC's errors stand.
    Compilation fallBack(Compilation nvrtcResult, const std::string& reason) const {
        Sources whole = m_source;
        whole.options.backend = Backend::Nvcc;
        Compilation result = compileFile(m_file, whole);
        addInputs(result.inputs, nvrtcResult.inputs);
        nvrtcResult.inputs = result.inputs;
        const auto failure = std::ranges::find(result.findings, Severity::Error, &Finding::severity);
        if (failure == result.findings.end() || (isCompileError(*failure) && hasErrors(nvrtcResult.findings))) {
            result.findings.push_back(note(
                fmt::format("{} was given to nvcc, because {}.", fileNameOf(m_file.path), reason), {}, {m_file.path}));
            return result;
        }
        nvrtcResult.findings.push_back(note(fmt::format("{} needs nvcc, because {}. nvcc failed: {}",
                                                        fileNameOf(m_file.path), reason, failure->message),
                                            failure->fix, {m_file.path}));
        return nvrtcResult;
    }

    /// Says what was left out, above all where that is the cause of an error.
    void explain(Compilation& result) const {
        for (Finding& finding : result.findings) {
            if (finding.where.file == kInstanceFile) finding.where = {};
            const std::string name = undefinedName(finding);
            if (const auto host = m_view->hostNames.find(name); !name.empty() && host != m_view->hostNames.end())
                finding.fix =
                    fmt::format("{} is host code ({}:{}). Declare it __device__, or pass its value to the kernel.",
                                name, fileNameOf(host->second.file), host->second.line);
            else if (contains(finding.message, "namespace \"std\""))
                finding.fix = "NVRTC has only a part of the standard library. Use cuda::std, or compile with nvcc.";
        }
        const bool failed = hasErrors(result.findings);
        for (const DeviceOnlySource::SkippedHeader& header : m_view->skippedHeaders) {
            if (!failed && !header.testedMacro.empty()) {
                // A library's header seldom sets the user's own macros, and nvcc may know where it is.
                result.findings.push_back(
                    {header.isQuoted ? Code::CompileError : Code::CompileWarning,
                     header.isQuoted ? Severity::Error : Severity::Warning,
                     fmt::format("{} was not found, and the device code depends on whether it defines {}.", header.name,
                                 header.testedMacro),
                     fmt::format("Name its folder with -I. Or settle the macro with -D{0}=VALUE or --option=-U{0}.",
                                 header.testedMacro),
                     header.where});
                if (header.isQuoted) result.ptx.clear();
                continue;
            }
            const std::string what = fmt::format("{} {} and was skipped", header.name,
                                                 header.isMissing ? "was not found" : "needs a host compiler");
            result.findings.push_back(failed
                                          ? note(what + ".",
                                                 header.isMissing ? "If device code needs it, name its folder with -I."
                                                                  : "If device code needs it, compile with nvcc.",
                                                 header.where)
                                          : note(what + "; the device code compiles without it.", {}, header.where));
        }
        append(result.findings, m_view->warnings);
    }

    const Sources& m_source;
    const TextFile& m_file;
    CompileHints m_hints;
    std::optional<DeviceOnlySource> m_view;
    bool m_wasSlow = false;
};

} // namespace

Compilation compileSource(const Sources& source) {
    return SourceCompiler(source).compile();
}

bool wouldGainFromPrecompiling(const std::string& path) {
    return CompileHintCache::of(path).wouldGain;
}

void precompileSource(const Sources& source) {
    SourceCompiler(source).precompile();
}

} // namespace wd
