#include "compiler/program_object.h"

#include "base/text.h"
#include "compiler/nvcc.h"
#include "compiler/program_msvc_log.h"
#include "compiler/program_paths.h"
#include "compiler/staging.h"
#include "os/file_system.h"
#include "os/tool.h"

#include <atomic>
#include <thread>

namespace fs = std::filesystem;

namespace wd {
namespace {

constexpr std::uintmax_t kMaxCacheBytes = std::uintmax_t{512} << 20;

bool isSameFile(const fs::path& one, const fs::path& other) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(one, ignored), ignored) ==
           fs::weakly_canonical(fs::absolute(other, ignored), ignored);
}

/// A StagedCompiler runs nvcc on one source, in a view of the disk that has the given texts.
class StagedCompiler {
public:
    StagedCompiler(const ObjectRequest& request, const TextFile& source, std::span<const TextFile> texts)
        : m_request(request) {
        for (const TextFile& text : texts) m_staging.overlay(text);
        m_source = m_staging.filePath(source);
        NvccOptions options = request.options;
        options.compile = stagedOptions(options.compile, m_staging);
        // nvcc goes by the name, which staging may have changed.
        if (extensionOf(m_source) != extensionOf(source.path) && std::ranges::count(options.compile, "-x") == 0)
            options.compile.insert(options.compile.end(), {"-x", extensionOf(source.path) == ".c" ? "c" : "c++"});
        m_command = programCompiler(request.toolkit, options, request.architecture);
    }

    /// Returns whether nvcc would read a file of the user's by another path.
    bool hasAliases() const { return contains(m_source + join(m_command, " "), m_staging.folder().generic_string()); }

    /// Runs only the preprocessor.
    CompiledObject listInputs(const std::stop_token& stop) { return run({"-M", "-o", rule().generic_string()}, stop); }

    CompiledObject compile(const fs::path& object, const std::stop_token& stop) {
        return run({"-c", "-o", object.generic_string(), "-MD", "-MF", rule().generic_string()}, stop);
    }

private:
    fs::path rule() const { return m_staging.folder() / "inputs.d"; }

    CompiledObject run(const CommandLine& phase, const std::stop_token& stop) {
        CommandLine command = m_command;
        command.insert(command.end(), phase.begin(), phase.end());
        command.push_back(m_source);
        const fs::file_time_type start = fs::file_time_type::clock::now();
        std::vector<std::string> variables = m_staging.variables();
        variables.emplace_back(kOnWindows ? kEnglishMessages : "LC_ALL=C");
        const ProgramOutput output = runTool(command, variables, stop);
        CompiledObject result{output.succeeded, m_staging.restoreLog(output.text)};
        addInputs(result.inputs,
                  fingerprintDependencies(rule(), m_staging, m_request.toolkit.real, m_request.texts, start));
        return result;
    }

    const ObjectRequest& m_request;
    Staging m_staging;
    std::string m_source;
    CommandLine m_command;
};

/// An ObjectCache has a folder for each source and its options. That holds an object and a log for each set of inputs.
class ObjectCache {
public:
    ObjectCache(const ObjectRequest& request, const TextFile& source) {
        std::error_code ignored;
        CommandLine key = programCompiler(request.toolkit, request.options, request.architecture);
        key.insert(key.end(), {source.path, source.text, fs::current_path(ignored).generic_string(),
                               environmentVariable("NVCC_PREPEND_FLAGS"), environmentVariable("NVCC_APPEND_FLAGS"),
                               environmentVariable("NVCC_CCBIN")});
        const std::string& named = request.options.hostCompiler;
        for (const fs::path& compiler :
             {request.toolkit.real.nvcc, findOnPath(named.empty() ? "gcc" : named).value_or(named)})
            key.push_back(std::to_string(fs::last_write_time(compiler, ignored).time_since_epoch().count()));
        m_folder = cacheFolder() / "objects" / nameFor(key);
    }

    bool mayHaveObject() const { return !listFolder(m_folder).empty(); }

    /// Returns the log, or nothing where there is no such object.
    std::optional<std::string> fetch(const InputFiles& inputs, const fs::path& object) const {
        std::error_code failure;
        const Result<TextFile> log = readTextFile(entry(inputs, ".log"));
        if (log) copyFile(entry(inputs, ".o"), object, failure);
        if (!log || failure) return std::nullopt;
        fs::last_write_time(m_folder, fs::file_time_type::clock::now(), failure);
        return log->text;
    }

    /// A cache that cannot be written only costs time.
    void store(const CompiledObject& compiled, const fs::path& object) const {
        if (std::ranges::count(compiled.inputs, InputFile::kUnknown, &InputFile::fingerprint) > 0) return;
        std::error_code ignored;
        fs::create_directories(m_folder, ignored);
        const Result<TextFile> bytes = readTextFile(object);
        if (bytes && writeFile(entry(compiled.inputs, ".o"), bytes->text) &&
            writeFile(entry(compiled.inputs, ".log"), compiled.log))
            removeOldest();
    }

private:
    static std::string nameFor(const CommandLine& key) {
        return fmt::format("{:016x}", fingerprintText({{}, join(key, std::string_view("\0", 1))}).fingerprint);
    }

    fs::path entry(const InputFiles& inputs, const char* extension) const {
        CommandLine key;
        for (const InputFile& input : inputs) key.push_back(fmt::format("{} {}", input.fingerprint, input.path));
        return m_folder / (nameFor(key) + extension);
    }

    void removeOldest() const {
        std::error_code ignored;
        std::multimap<fs::file_time_type, fs::path, std::greater<>> newestFirst;
        for (const fs::path& folder : listFolder(m_folder.parent_path()))
            newestFirst.emplace(fs::last_write_time(folder, ignored), folder);
        std::uintmax_t totalBytes = 0;
        for (const auto& [time, folder] : newestFirst) {
            for (const fs::path& file : listFolder(folder))
                if (std::error_code failure; const std::uintmax_t sizeBytes = fs::file_size(file, failure))
                    totalBytes += failure ? 0 : sizeBytes;
            if (totalBytes > kMaxCacheBytes) removeAll(folder);
        }
    }

    fs::path m_folder;
};

bool isUsersFile(const InputFile& input, const ProgramToolkit& toolkit) {
    if (kOnWindows && isMicrosoftSource(input.path)) return false;
    return !isInside(input.path, "/usr/include") && !isInside(input.path, "/usr/lib") &&
           !isInside(input.path, toolkit.standIn);
}

/// Staging begins each text that differs from the disk with a #line directive. So with these texts the object's line
/// tables, and __FILE__, name the user's files and not their aliases.
std::vector<TextFile> textsThatKeepPaths(const ObjectRequest& request, const InputFiles& inputs) {
    std::vector<TextFile> texts;
    for (const InputFile& input : inputs) {
        if (!isUsersFile(input, request.toolkit)) continue;
        const auto given = std::ranges::find_if(
            request.texts, [&](const TextFile& text) { return isSameFile(text.path, input.path); });
        texts.push_back(given != request.texts.end() ? *given : require(readTextFile(input.path)));
        texts.back().text += "\n";
    }
    return texts;
}

/// The time of the compile is in the object, so no other compile gives the same.
bool usesTimeMacro(const InputFiles& inputs, const ObjectRequest& request) {
    return std::ranges::any_of(textsThatKeepPaths(request, inputs), [](const TextFile& file) {
        return contains(file.text, "__TIME") || contains(file.text, "__DATE__");
    });
}

CompiledObject compileOrFetch(const ObjectRequest& request, const TextFile& source, const fs::path& object,
                              const std::stop_token& stop) {
    const ObjectCache cache(request, source);
    std::optional<StagedCompiler> compiler(std::in_place, request, source, request.texts);
    if (compiler->hasAliases() || cache.mayHaveObject()) {
        CompiledObject listed = compiler->listInputs(stop);
        if (!listed.succeeded) return listed;
        if (std::optional<std::string> log = cache.fetch(listed.inputs, object))
            return {true, std::move(*log), std::move(listed.inputs)};
        if (compiler->hasAliases()) {
            std::vector<TextFile> texts = request.texts;
            std::ranges::move(textsThatKeepPaths(request, listed.inputs), std::back_inserter(texts));
            compiler.emplace(request, source, texts);
        }
    }
    CompiledObject compiled = compiler->compile(object, stop);
    if (compiled.succeeded && !usesTimeMacro(compiled.inputs, request)) cache.store(compiled, object);
    return compiled;
}

} // namespace

CompiledObject compileObject(const ObjectRequest& request, const TextFile& source, const fs::path& object,
                             const std::stop_token& stop) {
    CompiledObject compiled = compileOrFetch(request, source, object, stop);
    std::erase_if(compiled.inputs, [&](const InputFile& input) { return !isUsersFile(input, request.toolkit); });
    addInputs(compiled.inputs, {fingerprintText(source)});
    return compiled;
}

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::vector<Result<void>> outcomes(count);
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> threads(std::min<std::size_t>(count, std::max(1U, std::thread::hardware_concurrency())));
    for (std::jthread& thread : threads)
        thread = std::jthread([&, root = temporaryRoot()] {
            setTemporaryRoot(root);
            for (std::size_t i = next++; i < count; i = next++) outcomes[i] = attempt([&] { work(i); });
        });
    threads.clear();
    for (Result<void>& outcome : outcomes) require(std::move(outcome));
}

} // namespace wd
