#include "source/device_only_source.h"

#include "base/text.h"
#include "compiler/toolkit.h"
#include "source/includes.h"
#include "source/launches.h"
#include "source/roles.h"

#include <deque>
#include <ranges>
#include <set>

namespace fs = std::filesystem;

namespace wd {
namespace {

struct Part {
    DeclarationRange declarationRange;
    Role role = Role::Inert;
    std::vector<DeclarationRange> hostMembers;
    bool isKept = false;
};

struct UserFile {
    const TokenizedFile* written = nullptr;
    std::vector<Include> includes;
    std::deque<Part> parts;
};

bool encloses(const DeclarationRange& declarationRange, unsigned offset) {
    return offset >= declarationRange.begin() && offset < declarationRange.end();
}

void blank(std::string& text, unsigned begin, unsigned end) {
    std::replace_if(
        text.begin() + begin, text.begin() + end, [](char letter) { return letter != '\n' && letter != '\r'; }, ' ');
}

/// A #define or an #if inside host code holds for what follows, so it stays.
void blank(std::string& text, const TokenizedFile& file, const DeclarationRange& declarationRange) {
    for (const SourceToken& token : declarationRange.tokens) blank(text, token.offset, token.end());
    for (const Directive& directive : file.directives)
        if (encloses(declarationRange, directive.begin()) &&
            (directive.name() == "pragma" || directive.name() == "include"))
            blank(text, directive.begin(), directive.end());
}

class HostCodeRemover {
public:
    HostCodeRemover(const TextFile& file, const Sources& sources, DeviceOnlySource::Reader reader)
        : m_unit(file, sources, TranslationUnit::Depth::Bodies), m_written(tokenizeUserFiles(m_unit)),
          m_sources(sources), m_options(sources.options), m_reader(reader) {
        const IncludeResolver resolver(m_unit, m_written, sources.options);
        for (const TokenizedFile& written : m_written) m_files.push_back({&written, resolver.includesOf(written)});
        m_result.file = file;
        m_result.inputs = m_unit.inputs();
    }

    DeviceOnlySource make(std::span<const std::string> wantedInstances) {
        std::vector<CXCursor> scopes;
        const std::vector<CXCursor> declarations = declarationsIn(m_unit.cursor(), &scopes);
        m_uses = findTemplateUses(m_unit, declarations);
        m_result.instances = m_uses.instances;
        m_result.templates = m_uses.templates;
        for (const CXCursor declaration : declarations)
            if (isFunction(declaration) && runsOnDevice(declaration))
                m_deviceFunctions.insert(toString(clang_getCursorSpelling(declaration)));
        listSkippedHeaders();
        divide({declarations.begin(), declarations.end()}, {scopes.begin(), scopes.end()});
        keepWhatDeviceCodeNames(wantedInstances);
        for (DeviceOnlySource::SkippedHeader& header : m_result.skippedHeaders)
            if (header.isMissing) header.testedMacro = findMacroTestedAfter(header.where);
        for (const UserFile& file : m_files) {
            for (const Part& part : file.parts)
                if (part.role == Role::Host) examineHostCode(*file.written, part.declarationRange);
            TextFile& result = &file == &m_files.front() ? m_result.file : m_result.headers.emplace_back();
            result = {file.written->path, rewritten(file)};
        }
        m_result.hostDigest = digestHostSide();
        return std::move(m_result);
    }

private:
    std::uint64_t digestHostSide() const {
        std::string text = fmt::format("{} {} {} {}", m_result.file.path, m_options.architecture,
                                       m_options.deviceCapability, m_options.toolkit);
        for (const auto* words : {&m_options.defines, &m_options.extra, &m_options.includeFolders,
                                  &m_options.libraryFolders, &m_sources.instances})
            text += join(*words, " ") + "\n";
        const auto add = [&](std::span<const SourceToken> tokens) { text += join(tokens, " ", &SourceToken::text); };
        for (const UserFile& file : m_files) {
            for (const Directive& directive : file.written->directives) add(directive.tokens);
            if (m_fragments.contains(file.written)) add(file.written->tokens);
            for (const Part& part : file.parts) {
                const DeclarationRange& range = part.declarationRange;
                const bool isDeviceFunction = part.role == Role::Device && range.declarations.size() == 1 &&
                                              isFunction(range.declarations.front()) && !range.has("constexpr") &&
                                              !range.has("__host__");
                add({range.tokens.begin(),
                     isDeviceFunction ? std::ranges::find(range.tokens, "{", &SourceToken::text) : range.tokens.end()});
            }
        }
        return fingerprintText({{}, std::move(text)}).fingerprint;
    }

    void listSkippedHeaders() {
        for (const UserFile& file : m_files) {
            for (const Include& include : file.includes) {
                // NVRTC would read a stand-in in place of the user's file of that name, and stumbles on a BOM.
                m_result.hasHostCode |=
                    include.target && (std::ranges::count(standInHeaders(), include.name, &EmbeddedFile::name) > 0 ||
                                       withoutByteOrderMark(include.target->text) != include.target->text);
                m_result.hasHostCode |= include.isSkipped();
                if (!include.isSkipped() && include.kind != Include::Kind::LibraryStandIn) continue;
                auto& list = include.isSkipped() ? m_result.skippedHeaders : m_result.standIns;
                if (std::ranges::count(list, include.name, &DeviceOnlySource::SkippedHeader::name) == 0)
                    list.push_back({include.name, file.written->locate(include.directive->begin()),
                                    include.kind == Include::Kind::Missing,
                                    include.directive->tokens.back().text.starts_with('"')});
            }
        }
    }

    void divide(const std::vector<PlacedCursor>& declarations, const std::vector<PlacedCursor>& scopes) {
        // If no header is missing, an error is probably the user's, and the compiler should see it.
        std::vector<FilePosition> errors;
        for (const TranslationUnit::Diagnostic& diagnostic : m_unit.diagnostics())
            if (diagnostic.isError && m_result.hasHostCode) errors.emplace_back(diagnostic.location);
        for (UserFile& file : m_files) {
            const TokenizedFile& written = *file.written;
            if (m_fragments.contains(&written)) continue;
            for (const DeclarationRange& declarationRange :
                 splitIntoDeclarationRanges(written, written.tokens, declarations, scopes)) {
                const bool hasError = std::ranges::any_of(errors, [&](const FilePosition& error) {
                    return error.isIn(written.file) && encloses(declarationRange, error.offset);
                });
                addPart(file, declarationRange, roleOf(declarationRange, hasError));
            }
        }
    }

    void addPart(UserFile& file, const DeclarationRange& declarationRange, Role role) {
        Part& part = file.parts.emplace_back(Part{declarationRange, role});
        const bool instantiatesDeviceFunction =
            declarationRange.declarations.empty() && declarationRange.tokens.front().text == "template" &&
            std::ranges::any_of(declarationRange.tokens,
                                [&](const SourceToken& token) { return m_deviceFunctions.contains(token.text); });
        // A class that is being written should show its errors before any kernel uses it.
        const bool isDeviceClass =
            role == Role::Shared && &file == &m_files.front() && declarationRange.has("__device__");
        if (instantiatesDeviceFunction || isDeviceClass) part.role = Role::Device;
        collectHostMembers(*file.written, declarationRange, part.hostMembers);

        m_result.hasHostCode |= part.role == Role::Host || !part.hostMembers.empty();
        m_result.hasHostFunctions |= !part.hostMembers.empty() || role == Role::Mixed ||
                                     (part.role == Role::Host && !declarationRange.declarations.empty());
        for (const Include& include : file.includes)
            if (include.target && encloses(declarationRange, include.directive->begin()))
                m_fragments.insert(include.target);
    }

    static void collectHostMembers(const TokenizedFile& file, const DeclarationRange& declarationRange,
                                   std::vector<DeclarationRange>& found) {
        const auto record = std::ranges::find_if(declarationRange.declarations, isRecord);
        if (record == declarationRange.declarations.end()) return;
        for (const DeclarationRange& member : membersOf(file, declarationRange, *record)) {
            if (isHostMember(member))
                found.push_back(member);
            else
                collectHostMembers(file, member, found);
        }
    }

    /// This matches names, not the declarations that libclang resolves them to. It keeps a little too much, but works
    /// even where libclang cannot parse the device code.
    void keepWhatDeviceCodeNames(std::span<const std::string> wantedInstances) {
        std::multimap<std::string, Part*, std::less<>> declarers;
        std::multimap<std::string_view, const Directive*> macros;
        for (UserFile& file : m_files) {
            if (m_fragments.contains(file.written)) need(file.written->tokens);
            for (const Directive& directive : file.written->directives)
                if (directive.name() == "define" && directive.tokens.size() > 2)
                    macros.emplace(directive.tokens[2].text, &directive);
            for (Part& part : file.parts) {
                part.isKept = part.role == Role::Inert;
                if (part.role == Role::Device || part.role == Role::Mixed) keep(part);
                if (part.role != Role::Shared) continue;
                for (const CXCursor declaration : part.declarationRange.declarations)
                    for (std::string& name : namesDeclaredBy(declaration)) declarers.emplace(std::move(name), &part);
            }
        }
        const std::string instances = join(m_result.instances, " ") + join(wantedInstances, " ");
        for (const auto& [name, part] : declarers)
            if (!name.empty() && contains(instances, name)) need(name);
        for (const auto& [name, directive] : macros)
            if (contains(instances, name)) need(name);

        while (!m_unvisited.empty()) {
            const std::string name = std::move(m_unvisited.back());
            m_unvisited.pop_back();
            for (auto [macro, end] = macros.equal_range(name); macro != end; ++macro) need(macro->second->tokens);
            for (auto [declarer, end] = declarers.equal_range(name); declarer != end; ++declarer)
                keep(*declarer->second);
        }
    }

    void need(std::string_view name) {
        if (!name.empty() && m_needed.emplace(name).second) m_unvisited.emplace_back(name);
    }

    void need(std::span<const SourceToken> tokens) {
        for (const SourceToken& token : tokens)
            if (token.isName) need(token.text);
    }

    void keep(Part& part) {
        if (std::exchange(part.isKept, true)) return;
        for (const SourceToken& token : part.declarationRange.tokens)
            if (token.isName && std::ranges::none_of(part.hostMembers, [&](const DeclarationRange& member) {
                    return encloses(member, token.offset);
                }))
                need(token.text);
        // Only libclang knows the names that a macro pastes together.
        if (part.hostMembers.empty())
            for (const CXCursor declaration : part.declarationRange.declarations)
                clang_visitChildren(
                    declaration,
                    [](CXCursor use, CXCursor, CXClientData self) {
                        if (clang_isReference(use.kind) || use.kind == CXCursor_DeclRefExpr)
                            static_cast<HostCodeRemover*>(self)->need(
                                toString(clang_getCursorSpelling(clang_getCursorReferenced(use))));
                        return CXChildVisit_Recurse;
                    },
                    this);
    }

    /// Returns a macro that nothing defines or undefines, but that an #if after `include` tests to choose device code.
    std::string findMacroTestedAfter(const Location& include) const {
        for (const UserFile& file : m_files) {
            const std::span<const Directive> directives = file.written->directives;
            for (std::size_t i = 0; i < directives.size(); ++i) {
                const Location where = file.written->locate(directives[i].begin());
                if (!directives[i].isConditional() || (where.file == include.file && where.line < include.line) ||
                    isIncludeGuard(*file.written, i) || !choosesDeviceCode(file, directives.subspan(i)))
                    continue;
                for (const SourceToken& token : std::span(directives[i].tokens).subspan(2))
                    if (token.isName && !isSettled(token.text, *file.written, token.offset))
                        return std::string(token.text);
            }
        }
        return {};
    }

    static bool isIncludeGuard(const TokenizedFile& file, std::size_t index) {
        const std::vector<Directive>& directives = file.directives;
        return index <= 1 && index + 1 < directives.size() && directives[index + 1].name() == "define" &&
               directives[index + 1].tokens.size() == 3 &&
               std::ranges::count(directives[index].tokens, directives[index + 1].tokens[2].text, &SourceToken::text) >
                   0;
    }

    /// The first of `directives` is the condition. It counts up to its #endif.
    bool choosesDeviceCode(const UserFile& file, std::span<const Directive> directives) const {
        unsigned end = directives.front().end();
        for (int depth = 1; const Directive& directive : directives.subspan(1)) {
            if (directive.name() == "define" && directive.tokens.size() > 2 &&
                m_needed.contains(directive.tokens[2].text))
                return true;
            end = directive.end();
            if ((depth += directive.nesting()) == 0) break;
        }
        return std::ranges::any_of(file.parts, [&](const Part& part) {
            return part.isKept && part.role != Role::Inert && part.declarationRange.begin() < end &&
                   directives.front().begin() < part.declarationRange.end();
        });
    }

    /// Returns whether the compiler, an option or the user's own text decides the macro before that place.
    bool isSettled(std::string_view macro, const TokenizedFile& in, unsigned offset) const {
        const auto isNamed = [&](std::string_view define) {
            return define.substr(0, define.find_first_of("=(")) == macro;
        };
        if (macro.starts_with('_') || macro.starts_with("CUDA") || macro == "defined" ||
            std::ranges::any_of(m_options.defines, isNamed) ||
            std::ranges::any_of(m_options.extra, [&](std::string_view option) {
                return (option.starts_with("-D") || option.starts_with("-U")) && isNamed(option.substr(2));
            }))
            return true;
        const std::string definition = fmt::format("#define {} ", macro);
        if (std::ranges::any_of(standInHeaders(),
                                [&](const EmbeddedFile& header) { return contains(header.text, definition); }))
            return true;
        return std::ranges::any_of(m_written, [&](const TokenizedFile& file) {
            return std::ranges::any_of(file.directives, [&](const Directive& directive) {
                return (directive.name() == "define" || directive.name() == "undef") && directive.tokens.size() > 2 &&
                       directive.tokens[2].text == macro && (&file != &in || directive.begin() < offset);
            });
        });
    }

    void examineHostCode(const TokenizedFile& file, const DeclarationRange& declarationRange) {
        for (const SourceToken& token : declarationRange.tokens)
            if (token.isName) m_result.namesInHostCode.emplace(token.text);
        if (declarationRange.tokens.front().text == "texture" && declarationRange.tokens.size() > 2)
            m_result.textureReferences.emplace(declarationRange.tokens.end()[-2].text);
        if (declarationRange.declarations.empty()) return;
        for (const CXCursor declaration : declarationRange.declarations)
            m_result.hostNames[toString(clang_getCursorSpelling(declaration))] =
                locationOf(clang_getCursorLocation(declaration));
        // A launch in a host template or under an #if may rightly have no instance.
        const bool isTemplate = declarationRange.tokens.front().text == "template";
        const auto isUnderCondition = [&](unsigned offset) {
            int open = 0;
            for (const Directive& directive : file.directives)
                if (encloses(declarationRange, directive.begin()) && directive.begin() < offset)
                    open += directive.nesting();
            return open > 0;
        };
        const std::span<const SourceToken> tokens = declarationRange.tokens;
        for (std::size_t i = 0; i + 1 < tokens.size() && !isTemplate; ++i)
            if (tokens[i + 1].text.starts_with('<') && std::ranges::count(m_uses.templates, tokens[i].text) > 0 &&
                !isUnderCondition(tokens[i].offset))
                checkLaunch(std::string(tokens[i].text), file.locate(tokens[i].offset));
        if (declarationRange.has("threadIdx") && !declarationRange.has("__device__") &&
            isFunction(declarationRange.declarations.back())) {
            const std::string name = toString(clang_getCursorSpelling(declarationRange.declarations.back()));
            m_result.warnings.push_back(warning(
                Code::CompileWarning,
                fmt::format("{} uses threadIdx, but is declared as a host function, so it is not compiled.", name),
                "Declare it __global__ or __device__.", m_result.hostNames[name]));
        }
    }

    void checkLaunch(const std::string& name, const Location& where) {
        if (std::ranges::count(m_uses.places, where) > 0) return;
        m_result.instanceNotes.push_back(
            {Code::CompileWarning, Severity::Note,
             fmt::format("The template arguments of this launch of {} cannot be worked out without a host compiler.",
                         name),
             "Name the instance as the kernel, or compile with nvcc.", where});
    }

    std::string rewritten(const UserFile& file) const {
        std::string text(file.written->text);
        for (const Part& part : file.parts) {
            if (!m_result.hasHostCode) break;
            if (!part.isKept) blank(text, *file.written, part.declarationRange);
            for (const DeclarationRange& member : part.hostMembers) blank(text, *file.written, member);
        }
        // NVRTC finds a header in memory only by the very name that the #include gives.
        for (const auto& include : std::views::reverse(file.includes)) {
            const Directive& directive = *include.directive;
            const bool isForNvrtc = m_reader == DeviceOnlySource::Reader::Nvrtc;
            if (include.isSkipped() &&
                (isForNvrtc ? !bringsIntegerTypes(include.name) : !isBelowItsFolder(include.name)))
                blank(text, directive.begin(), directive.end());
            if (isForNvrtc && (include.target || include.isSkipped()) && text[directive.begin()] == '#')
                text.replace(directive.tokens[2].offset, directive.end() - directive.tokens[2].offset,
                             include.target ? '"' + include.target->path + '"' : "<cstdint>");
        }
        return text;
    }

    TranslationUnit m_unit;
    std::vector<TokenizedFile> m_written;
    const Sources& m_sources;
    const CompileOptions& m_options;
    DeviceOnlySource::Reader m_reader;
    std::vector<UserFile> m_files;
    std::set<const TokenizedFile*> m_fragments; ///< These files are included in the middle of a declaration.
    std::set<std::string, std::less<>> m_deviceFunctions;
    TemplateUses m_uses;
    std::set<std::string, std::less<>> m_needed;
    std::vector<std::string> m_unvisited;
    DeviceOnlySource m_result;
};

} // namespace

DeviceOnlySource makeDeviceOnlySource(const TextFile& file, const Sources& sources, DeviceOnlySource::Reader reader,
                                      std::span<const std::string> instances) {
    std::vector<std::string> wanted = sources.instances;
    wanted.insert(wanted.end(), instances.begin(), instances.end());
    DeviceOnlySource code = HostCodeRemover(file, sources, reader).make(wanted);
    const auto isUnused = [&](const std::string& name) { return !contains(join(code.instances, " "), name + "<"); };
    if (!code.hasHostFunctions || (code.instanceNotes.empty() && std::ranges::none_of(code.templates, isUnused)))
        return code;

    const TemplateUses written = findWrittenInstances(file, sources);
    std::vector<std::string> missed = written.instances;
    std::erase_if(missed,
                  [&](const std::string& instance) { return std::ranges::count(code.instances, instance) > 0; });
    if (!missed.empty()) {
        wanted.insert(wanted.end(), missed.begin(), missed.end());
        code = HostCodeRemover(file, sources, reader).make(wanted);
        std::ranges::move(missed, std::back_inserter(code.instances));
    }
    std::erase_if(code.instanceNotes, [&](const Finding& note) {
        return note.where.file == file.path && std::ranges::count(written.places, note.where.line, &Location::line) > 0;
    });
    return code;
}

bool isBelowItsFolder(const std::string& header) {
    const fs::path path(header);
    return path.has_filename() && !path.has_root_path() && std::ranges::count(path, "..") == 0;
}

} // namespace wd
