#include "compiler/service/build.h"

#include "compiler/hidden_text.h"
#include "compiler/nearby_files.h"
#include "compiler/old_code.h"
#include "compiler/service/compile_in_place.h"
#include "compiler/service/confined_build.h"
#include "compiler/service/given_ptx.h"
#include "compiler/service/left_out.h"
#include "compiler/service/prototypes.h"
#include "compiler/service/source_record.h"
#include "compiler/service/staleness.h"
#include "compiler/version_checks.h"
#include "ptx/mangled_name.h"
#include "ptx/parser.h"
#include "signature/choose_entry.h"
#include "signature/matlab_rules.h"
#include "signature/module_checks.h"
#include "source/find_symbols.h"
#include "source/lookalike_characters.h"
#include "source/source_limits.h"
#include "source/typed_prototype.h"

namespace wd {
namespace {

using Goal = BuildRequest::Goal;

class Builder {
public:
    explicit Builder(BuildRequest request) : m_request(std::move(request)), m_sources(m_request.sources) {
        if (contains(m_request.kernel, "<") && !contains(m_request.kernel, "(") && !m_sources.files.empty() &&
            std::ranges::count(m_sources.instances, m_request.kernel) == 0)
            m_sources.instances.push_back(m_request.kernel);
    }

    Build run() {
        const Result<void> outcome = attempt([this] {
            compileAndRead();
            if (!m_request.ptx && m_build.compilation.ptx.empty()) return;
            parse();
            if (m_request.goal == Goal::Compile)
                checkModule();
            else
                compareKernels();
        });
        if (!outcome) m_build.findings.push_back(outcome.error());
        excuseSourceOfGivenPtx();
        foldByCause(m_build.findings);
        offerRecompiling();
        listInputs();
        return std::move(m_build);
    }

    const Sources& compiledSources() const { return m_sources; }

private:
    void compileAndRead() {
        if (m_sources.files.empty()) return;
        for (const TextFile& file : m_sources.files)
            require(checkEncoding(file).and_then([&] { return checkSourceLimits(file); }));
        // The window keeps asking for the instance last chosen, also once its template has been renamed.
        PlacedSources placed = compileInPlace(m_sources, m_request.goal == Goal::Browse);
        m_sources = std::move(placed.sources);
        m_outline = std::move(placed.outline);
        m_build.compilation = std::move(placed.compilation);
        m_build.surroundings = std::move(placed.surroundings);
        if (std::string& ptx = m_build.compilation.ptx; !ptx.empty())
            ptx += recordText(m_sources, m_build.compilation.compiler);
        m_build.templates = m_outline.templates;
        m_build.hostFunctions = m_outline.hostFunctions;
        m_build.definesMain = m_outline.definesMain && !isIncluded();
        if (m_request.listsSourceSymbols) m_build.sourceSymbols = findSymbols(m_sources);
        if (m_request.goal == Goal::Run || m_request.goal == Goal::Browse)
            m_build.hostLaunches = findHostLaunches(m_sources);
        const std::vector<std::string>& entries = m_build.compilation.instanceEntries;
        for (std::size_t i = 0; i < std::min(entries.size(), m_sources.instances.size()); ++i)
            m_build.instances[m_sources.instances[i]] = entries[i];
        m_build.findings = m_build.compilation.findings;
        explainHiddenText(m_build.findings, m_sources, m_build.compilation.inputs);
        if (hasErrors(m_build.findings)) explainBareGlobals(m_build.findings, m_outline);
        explainEndlessRecursion(m_build.findings);
        explainLookalikeCharacters(m_build.findings, m_given);
        offerOldCodeFixes(m_build.findings, m_given);
        explainHostMacros(m_build.findings);
        // A given PTX can be checked and run with no compiler at all.
        if (m_request.ptx)
            std::erase_if(m_build.findings,
                          [](const Finding& finding) { return finding.code == Code::ToolkitMissing; });
    }

    void listInputs() {
        m_build.inputs = std::move(m_build.compilation.inputs);
        for (const TextFile& file : m_given) m_build.inputs.push_back(fingerprintText(file));
        if (m_request.ptx) m_build.inputs.push_back(fingerprintText(*m_request.ptx));
        addInputs(m_build.inputs, m_outline.inputs);
    }

    bool isIncluded() const { return !m_build.surroundings.includer.empty(); }

    /// A given PTX runs whether or not its source compiles here. The source need only give the prototypes.
    void excuseSourceOfGivenPtx() {
        if (!m_request.ptx || std::ranges::none_of(m_build.kernels, [](const KernelSignature& kernel) {
                return kernel.prototype.has_value();
            }))
            return;
        for (Finding& finding : m_build.findings)
            if (finding.code == Code::CompileError)
                std::tie(finding.code, finding.severity) = std::pair(Code::CompileWarning, Severity::Warning);
    }

    void parse() {
        m_build.ptx =
            m_request.ptx
                ? *m_request.ptx
                : TextFile{std::filesystem::path(m_given.front().path).replace_extension(".ptx").generic_string(),
                           m_build.compilation.ptx};
        m_module = require(ptx::parse(m_build.ptx.text, m_build.ptx.path));
        m_build.producer = readSourceRecord(m_build.ptx.text).value_or(SourceRecord{m_module.producer}).compiler;
        m_build.target = m_module.targets.front();
        m_build.ptxVersion = toText(m_module.version);
        if (m_request.goal == Goal::Browse) m_build.lines = readLineTable(m_module);
    }

    void checkModule() {
        Destination destination = destinationOf(m_sources.options);
        destination.matlabRelease = m_request.matlab.value_or("");
        if (std::optional<Finding> mark = checkByteOrderMark(m_build.ptx)) m_build.findings.push_back(std::move(*mark));
        append(m_build.findings, checkLoadable(m_module, m_sources));
        append(m_build.findings, checkPtxFor(m_module.version, m_build.target, m_module.name, destination));
        if (!m_module.entries().empty()) return;
        Finding finding = explainNoEntries(m_module, m_outline);
        // The window runs a program whether or not it has a kernel.
        if (m_request.goal == Goal::Browse && m_build.definesMain && !m_request.ptx) finding.severity = Severity::Note;
        throw Failure(std::move(finding));
    }

    /// Returns the kernels that the user has opened the sources for, without those of libraries or of the includer.
    std::vector<const ptx::Function*> sortOutEntries() {
        std::vector<const ptx::Function*> own;
        for (const ptx::Function* entry : m_module.entries()) {
            m_build.entries.push_back(entry->name);
            if (isLibraryKernel(entry->name, m_outline, !m_request.ptx))
                m_build.libraryEntries.push_back(entry->name);
            else
                own.push_back(entry);
        }
        if (!isIncluded()) return own;
        std::vector<const ptx::Function*> included = own;
        std::erase_if(included, [&](const ptx::Function* entry) {
            const std::optional<Prototype> prototype = findOwnPrototype(m_module, *entry, m_outline);
            return !prototype || !isSameFile(prototype->where.file, m_given.front().path);
        });
        return included.empty() ? own : included;
    }

    /// Returns null where every kernel is wanted alike.
    const ptx::Function* chooseKernel(const std::optional<Prototype>& typed,
                                      std::span<const ptx::Function* const> own) const {
        if (const auto named = m_build.instances.find(m_request.kernel); named != m_build.instances.end())
            if (const ptx::Function* instance = m_module.findFunction(named->second)) return instance;
        if (m_request.goal == Goal::Check && m_request.kernel.empty() && !typed) return nullptr;
        if (m_request.kernel.empty() && own.size() == 1) return own.front();
        const bool isNamedByPrototype = m_request.kernel.empty() && typed && m_module.entries().size() > 1;
        const Result<const ptx::Function*> entry =
            chooseEntry(m_module, isNamedByPrototype ? typed->name : m_request.kernel);
        return entry || m_request.goal != Goal::Browse ? require(entry)
               : own.empty()                           ? m_module.entries().front()
                                                       : own.front();
    }

    std::optional<Prototype> readTyped() {
        if (!m_request.prototype) return std::nullopt;
        Result<Prototype> typed = readTypedPrototype(*m_request.prototype, m_sources);
        if (!typed) m_build.findings.push_back(typed.error());
        return typed ? std::optional(std::move(*typed)) : std::nullopt;
    }

    void compareKernels() {
        checkModule();
        if (!m_sources.files.empty())
            completeOutline(m_outline, m_module, m_sources, m_build.compilation.readHostHeaders);
        const std::optional<Prototype> typed = readTyped();
        const std::vector<const ptx::Function*> own = sortOutEntries();
        const ptx::Function* chosen = chooseKernel(typed, own);
        const SignatureRules rules = signatureRulesFor(m_request, m_build, m_module);
        const auto compare = [&](const ptx::Function& entry, bool isTyped) {
            if (!isTyped && !m_request.ptx) return compareWithOwnSource(m_module, entry, m_outline, rules);
            return compareSignature(m_module, entry,
                                    isTyped ? typed : findPrototype(m_module, entry, m_outline.kernels), false, rules);
        };
        for (const ptx::Function* entry : m_module.entries()) {
            const bool isWanted = (!chosen || m_request.goal == Goal::Browse) && std::ranges::count(own, entry) > 0;
            if (entry != chosen && !isWanted) continue;
            if (entry == chosen) m_build.chosen = m_build.kernels.size();
            m_build.kernels.push_back(compare(*entry, m_request.prototype && entry == chosen));
            if (m_request.prototype && m_request.goal == Goal::Browse)
                m_build.alternatives.push_back(compare(*entry, entry != chosen));
            append(m_build.findings, findingsOf(m_build.kernels.back()));
            if (m_request.matlab && (!chosen || entry == chosen))
                append(m_build.findings, checkForMatlab(m_build.kernels.back(), m_build.entries,
                                                        m_request.goal == Goal::Browse ? "" : m_request.kernel));
        }
        if (m_request.ptx && !m_sources.files.empty())
            if (std::optional<Finding> stale =
                    checkStaleness(m_build, m_module, m_sources, rules, !chosen || m_request.goal == Goal::Browse))
                m_build.findings.push_back(std::move(*stale));
        listSymbols();
    }

    /// If the sources now give sound PTX, compiling them again mends whatever is wrong with the given file.
    void offerRecompiling() {
        const auto isCured = [](const Finding& finding) {
            constexpr std::array kCodes{Code::StalePtx,        Code::NotPtx,    Code::PtxSyntax,
                                        Code::AddressSize,     Code::NoEntries, Code::UnresolvedExtern,
                                        Code::StalenessUnknown};
            return std::ranges::count(kCodes, finding.code) > 0;
        };
        if (!m_request.ptx || std::ranges::none_of(m_build.findings, isCured)) return;
        const Result<ptx::Module> fresh = ptx::parse(m_build.compilation.ptx, {});
        if (!fresh || fresh->entries().empty() || !undefinedSymbols(*fresh).empty()) return;
        for (Finding& finding : m_build.findings)
            if (isCured(finding))
                finding.quickFixes.push_back(
                    {QuickFix::Action::RecompilePtx, "Recompile the PTX", m_request.ptx->path});
    }

    void listSymbols() {
        for (const ptx::Variable& variable : m_module.variables) {
            const bool isSettable = variable.space == ptx::Space::Const || variable.space == ptx::Space::Global;
            const std::string name = ptx::demangle(variable.name).qualified;
            const auto declared = std::ranges::find(m_outline.variables, name, &CField::name);
            const bool isDeclared =
                declared != m_outline.variables.end() && declared->type.sizeBytes == variable.sizeBytes();
            // Compilers keep strings and tables of their own in variables too.
            const bool isUsers = isDeclared || (m_sources.files.empty() && !name.starts_with('$') &&
                                                !name.starts_with('_') && !contains(name, " "));
            if (!isSettable || !isUsers) continue;
            const CType element = CType::of(scalarOf(variable.type).value_or(ScalarType::U8));
            const CType guessed = variable.sizeBytes() == element.sizeBytes
                                      ? element
                                      : CType::arrayOf(element, variable.sizeBytes() / element.sizeBytes);
            m_build.symbols.push_back({name, variable.name, isDeclared ? declared->type : guessed});
        }
    }

    BuildRequest m_request;
    Sources& m_sources;                                    ///< They get their surroundings when they are compiled.
    const std::vector<TextFile> m_given = m_sources.files; ///< The request named these.
    Outline m_outline;
    ptx::Module m_module;
    Build m_build;
};

} // namespace

Build buildUnjudged(BuildRequest request, Sources* compiled) {
    if (request.readablePaths) return buildConfined(std::move(request));
    Builder builder(std::move(request));
    Build result = builder.run();
    if (compiled && !result.compilation.compiler.empty()) *compiled = builder.compiledSources();
    return result;
}

} // namespace wd
