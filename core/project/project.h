#pragma once

// A project as its file has it (docs/projects.md). Numbers and expressions stay text until it is planned.

#include "buffers/generators.h"
#include "compiler/compile.h"

#include <algorithm>
#include <map>

namespace wd {

/// Names with their texts, in the order written.
class Settings {
public:
    using Entry = std::pair<std::string, std::string>;

    Settings() = default;
    Settings(std::initializer_list<Entry> entries) : m_entries(entries) {}

    const std::string* find(std::string_view name) const;
    /// A new name goes last.
    void set(const std::string& name, std::string text);
    void erase(std::string_view name);

    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }
    std::size_t size() const { return m_entries.size(); }
    bool empty() const { return m_entries.empty(); }
    bool operator==(const Settings&) const = default;

private:
    std::vector<Entry> m_entries;
};

/// What is in a buffer before the first launch, or should be after the last.
struct Contents {
    enum class Source : std::uint8_t {
        Fill,
        Value,  ///< `text` is a number, or an expression of the index.
        Values, ///< `text` lists them: "{{1, 2}, {3, 4}}".
        File,   ///< `text` is its path.
    };

    Source source = Source::Fill;
    Fill fill = Fill::Zeros;
    std::string text;
    std::string seed;      ///< Left empty, it follows from the buffer's name.
    Settings fields;       ///< With Source::Value: expressions for single fields of a struct.
    Settings cells;        ///< Values by index, over all of the above.
    bool converts = false; ///< A file's elements are converted to the buffer's type.
    std::string channels;  ///< Of an image: 1, 3 or 4.

    bool operator==(const Contents&) const = default;
};

/// A buffer, or a __constant__ or __device__ variable.
struct ProjectBuffer {
    std::string name;
    std::string type;                ///< "f32" or "complex f64". Left empty, it is what the kernel's pointer points to.
    std::string shape;               ///< "height, width". A file, a list of values and a variable have their own.
    std::optional<bool> columnMajor; ///< Left out, it follows the buffer's own file, or else the input files.
    Contents contents;

    bool operator==(const ProjectBuffer&) const = default;
};

struct ProjectLaunch {
    std::string kernel; ///< May be empty where there is one. Constants may stand among its template arguments.
    std::string grid;
    std::string block;
    std::string sharedBytes;
    std::string cluster;
    /// By parameter ("n"), field ("size.x") or position ("0"). One left out takes its namesake buffer or constant.
    Settings arguments;
    std::string repeat;
    bool isInSameLoop = false;     ///< It repeats along with the launch before it.
    std::vector<std::string> swap; ///< Pairs of buffers that trade contents after it.
    std::string operations;        ///< How many one launch performs.
    std::string bytes;             ///< How many one launch reads and writes.
    bool isReference = false;      ///< It computes what is expected, and is left out of the total time.

    bool operator==(const ProjectLaunch&) const = default;
};

struct Expectation {
    std::string buffer; ///< Or a variable.
    std::string equals; ///< Another buffer, as the run leaves it. Left empty, `contents` says what is expected.
    Contents contents;
    std::string absolute; ///< These three are tolerances.
    std::string relative;
    std::string ulps;

    bool operator==(const Expectation&) const = default;
};

/// A table that says nothing about a plain run, such as [sweep]. Whoever it is for reads it; it is saved again.
struct ExtraTable {
    struct Entry {
        std::string key; ///< With dots, for a key of an inner table: "values.TILE".
        std::vector<std::string> texts;
        bool isList = false;

        bool operator==(const Entry&) const = default;
    };

    std::string name;
    std::vector<Entry> entries;

    const Entry* find(std::string_view key) const;
    bool operator==(const ExtraTable&) const = default;
};

/// What a file said beside its meaning, by key: "constants.n", "buffers.x.shape", "launch.0.grid".
struct ProjectLayout {
    std::map<std::string, int> lines;
    std::map<std::string, std::string> commentsAbove;
    std::map<std::string, std::string> commentsBeside;

    /// It never tells two projects apart.
    bool operator==(const ProjectLayout&) const { return true; }
};

struct Project {
    static constexpr int kFormat = 1;
    static constexpr std::string_view kExtension = ".warpdesk";

    std::string path; ///< Of its file, from whose folder its own paths start. Empty where it has none.
    std::vector<std::string> sources;
    std::string ptx;
    std::string prototype; ///< Of the first launch's kernel.
    std::optional<std::string> matlab;
    CompileOptions options; ///< The backend, architecture, defines, include folders and extra options.
    Settings constants;
    std::vector<ProjectBuffer> buffers;
    std::vector<ProjectBuffer> symbols;
    std::vector<ProjectLaunch> launches;
    std::vector<Expectation> expectations;
    std::vector<ExtraTable> extraTables;
    ProjectLayout layout;

    /// One of its own paths, as this process can open it.
    std::string resolve(std::string file) const;
    /// The other way round.
    std::string ownPath(const std::string& file) const;
    /// The line of `key`, or of the nearest table around it.
    Location locate(std::string key) const;
    /// The same project with its file at `newPath`, and its own paths starting from there.
    Project movedTo(const std::string& newPath) const;

    bool operator==(const Project&) const = default;
};

bool isProjectFile(const std::filesystem::path& path);

/// Those of the project's compiler options that could start a program or write a file. A project comes from anyone,
/// so they need the user's consent.
std::vector<std::string> optionsNeedingConsent(const Project& project);

/// The item whose `name` this is, or null.
template <class Items> auto* findNamed(Items& items, std::string_view name) {
    const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
    return found == items.end() ? nullptr : &*found;
}

} // namespace wd
