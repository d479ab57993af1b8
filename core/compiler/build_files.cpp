#include "compiler/build_files.h"

#include "base/text.h"
#include "compiler/makefile.h"
#include "os/command_text.h"
#include "os/platform.h"

#include <nlohmann/json.hpp>

#include <mutex>

namespace fs = std::filesystem;

namespace wd {
namespace {

/// Splits at blanks outside quotes. A backslash takes the next character as it is, except between single quotes.
/// On Windows it also separates folders, and so escapes only a double quote or a space.
CommandLine splitShellWords(std::string_view text) {
    CommandLine words(1);
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (letter == '\\' && quote != '\'' && i + 1 < text.size() &&
            (!kOnWindows || contains("\" ", text.substr(i + 1, 1))))
            words.back() += text[++i];
        else if (quote ? letter == quote : letter == '"' || letter == '\'')
            quote = quote ? '\0' : letter;
        else if (!quote && std::isspace(static_cast<unsigned char>(letter)))
            words.emplace_back();
        else
            words.back() += letter;
    }
    std::erase(words, "");
    return words;
}

/// Returns the value of the option at `words[at]`, given as "-Ivalue", "-I=value" or "-I value".
std::optional<std::string> valueOf(const CommandLine& words, std::size_t at, std::string_view option) {
    if (!words[at].starts_with(option)) return std::nullopt;
    if (words[at] == option) return at + 1 < words.size() ? std::optional(words[at + 1]) : std::nullopt;
    return words[at].substr(option.size() + (words[at][option.size()] == '=' ? 1 : 0));
}

/// Returns a target such as "sm_90a", whose instructions no other target has. Any other follows the device.
std::string specificTargetIn(std::string_view word) {
    for (const std::string_view prefix : {"compute_", "sm_"}) {
        const std::size_t start = word.find(prefix);
        if (start == std::string_view::npos) continue;
        const std::string_view rest = word.substr(start + prefix.size());
        const std::size_t digits = rest.find_first_not_of("0123456789");
        if (digits > 0 && digits < rest.size() && (rest[digits] == 'a' || rest[digits] == 'f'))
            return fmt::format("sm_{}", rest.substr(0, digits + 1));
    }
    return {};
}

/// Picks the options that decide what a source means. Relative folders start at `folder`.
std::vector<InferredOption> pickOptions(const CommandLine& words, const fs::path& folder, const fs::path& origin) {
    std::vector<InferredOption> options;
    const auto add = [&](const std::string& option) { options.push_back({option, origin.generic_string()}); };
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        for (const std::string_view flag : {"-I", "-isystem"})
            if (const std::optional<std::string> name = valueOf(words, i, flag)) {
                std::error_code ignored;
                const fs::path path = fs::weakly_canonical(folder / *name, ignored);
                // The toolkit that compiles brings its own headers.
                if (fs::is_directory(path, ignored) && !fs::exists(path / "cuda_runtime.h", ignored) &&
                    !fs::exists(path / "stdio.h", ignored) && !fs::exists(path / "../cuda_runtime.h", ignored))
                    add(std::string(flag) + path.generic_string());
            }
        if (const auto macro = valueOf(words, i, "-D"); macro && macro->find_first_of("$`\n") == std::string::npos)
            add("-D" + *macro);
        for (const std::string_view flag : {"-std", "--std"})
            if (const auto standard = valueOf(words, i, flag);
                standard && standard->starts_with("c++2") && isMadeOf(*standard, "+"))
                add("-std=" + *standard);
        if (isMadeOf(word, "-_") && (word.ends_with("-relaxed-constexpr") || word.ends_with("-extended-lambda") ||
                                     word.ends_with("-use_fast_math")))
            add(word);
        if (const std::string target = specificTargetIn(word); !target.empty()) add("-arch=" + target);
    }
    return options;
}

/// A large database takes longer to parse than a kernel to compile, so the last one is kept.
std::shared_ptr<const nlohmann::json> parseDatabase(const TextFile& file, const InputFile& input) {
    static std::mutex mutex;
    static InputFile parsed;
    static std::shared_ptr<const nlohmann::json> database;
    const std::scoped_lock lock(mutex);
    if (std::exchange(parsed, input) != input)
        database = std::make_shared<const nlohmann::json>(nlohmann::json::parse(file.text, nullptr, false));
    return database;
}

std::optional<std::vector<InferredOption>> readDatabase(const fs::path& path, const std::string& source,
                                                        InputFiles& inputs) {
    const Result<TextFile> file = readTextFile(path);
    if (!file) return std::nullopt;
    const InputFile input = fingerprintText(*file);
    const std::shared_ptr<const nlohmann::json> database = parseDatabase(*file, input);
    if (!database->is_array()) return std::nullopt;
    for (const nlohmann::json& entry : *database) {
        const auto text = [&](const char* key) {
            return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : "";
        };
        const fs::path folder = path.parent_path() / text("directory");
        if (fileNameOf(text("file")) != fileNameOf(source) || !isSameFile(folder / text("file"), source)) continue;
        CommandLine words = splitShellWords(text("command"));
        if (entry.contains("arguments"))
            for (const nlohmann::json& word : entry["arguments"])
                if (word.is_string()) words.push_back(word.get<std::string>());
        // CMake gives nvcc the include folders in a file.
        for (std::size_t i = 0, count = words.size(); i < count; ++i)
            if (const std::optional<std::string> name = valueOf(words, i, "--options-file"))
                std::ranges::move(splitShellWords(readTextFile(folder / *name).value_or(TextFile{}).text),
                                  std::back_inserter(words));
        inputs.push_back(input);
        return pickOptions(words, folder, path);
    }
    return std::nullopt;
}

std::vector<InferredOption> readMakefile(const fs::path& path, const std::string& source, InputFiles& inputs) {
    const Result<TextFile> file = readTextFile(path);
    if (!file || !contains(lowercase(file->text), "nvcc")) return {};
    std::vector<InferredOption> options =
        pickOptions(splitShellWords(makefileFlagsFor(file->text, fileNameOf(source))), path.parent_path(), path);
    // A Makefile's variables need not be meant for this source, so these two, which hide faults, are not guessed.
    std::erase_if(options, [](const InferredOption& inferred) {
        return inferred.option == "-DNDEBUG" || inferred.option.ends_with("-use_fast_math") ||
               inferred.option.ends_with('=');
    });
    if (!options.empty()) inputs.push_back(fingerprintText(*file));
    return options;
}

} // namespace

std::vector<InferredOption> readBuildFiles(const std::string& source, const NearbyFolders& folders,
                                           InputFiles& inputs) {
    constexpr const char* kDatabase = "compile_commands.json";
    std::error_code ignored;
    for (const fs::path& level : folders.upwards)
        for (const char* folder : {"", "build", "cmake-build-debug", "cmake-build-release"})
            if (fs::exists(level / folder / kDatabase, ignored))
                if (auto options = readDatabase(level / folder / kDatabase, source, inputs)) return std::move(*options);
    // To Windows the last two are one name, which is then shown as most people spell it.
    for (const char* name : {"GNUmakefile", kOnWindows ? "Makefile" : "makefile", "Makefile"})
        if (!folders.upwards.empty() && fs::exists(folders.upwards.front() / name, ignored))
            return readMakefile(folders.upwards.front() / name, source, inputs);
    return {};
}

} // namespace wd
