#include "compiler/service/staleness.h"

#include "compiler/service/compile_sources.h"
#include "compiler/service/source_record.h"
#include "ptx/mangled_name.h"
#include "ptx/parser.h"
#include "signature/code_comparison.h"

namespace wd {
namespace {

using StaleReason = std::optional<std::string>;

/// Returns whether a mismatch could come from an edit, and not from building for another system.
bool suggestsEdit(const KernelSignature& kernel, const SignatureRow& row) {
    const PtxParam* actual = kernel.actualIn(row);
    const bool isWindowsLong = actual && actual->named && actual->named->kind == CType::Kind::Scalar &&
                               actual->named->sizeBytes != actual->sizeBytes;
    const bool isCastAway =
        row.verdict.code == Code::ParamConst && (!actual->named || kernel.prototype->mangled == kernel.entry);
    return row.verdict.code && row.verdict.code != Code::AddressSize && !isWindowsLong && !isCastAway;
}

/// A file is only data, so of the options that it records only these, which start no program, are used again.
bool isSafeOption(std::string_view option) {
    constexpr std::array<std::string_view, 9> kPrefixes{
        "-D", "-G", "--use_fast_math", "-use_fast_math", "--fmad=", "--ftz=", "--prec-", "--std=", "-std="};
    return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return option.starts_with(prefix); });
}

/// Returns whether a directive asks if a macro is defined, other than as an include guard.
bool testsForMacros(const TextFile& file) {
    std::vector<std::string> directives;
    for (const std::string_view line : splitLines(withoutByteOrderMark(file.text)))
        if (trimmed(line).starts_with('#'))
            directives.push_back(replaced(trimmed(line.substr(0, line.find("//"))), " ", ""));
    const bool hasGuard = directives.size() > 2 && directives.back().starts_with("#endif") &&
                          directives[0] == replaced(directives[1], "#define", "#ifndef");
    return std::ranges::any_of(std::span(directives).subspan(hasGuard ? 1 : 0), [](std::string_view directive) {
        return contains(directive, "ifdef") || contains(directive, "ifndef") || contains(directive, "defined");
    });
}

class StalenessCheck {
public:
    StalenessCheck(const Build& build, const ptx::Module& module, const Sources& sources)
        : m_build(build), m_module(module), m_sources(sources),
          m_fresh(ptx::parse(build.compilation.ptx, module.name)) {}

    StaleReason find(bool coversAll) const {
        if (StaleReason evidence = fromSignatures(coversAll)) return evidence;
        if (!m_fresh) return std::nullopt;
        const std::optional<SourceRecord> record = readSourceRecord(m_build.ptx.text);
        return record ? fromRecord(*record) : fromCode();
    }

private:
    StaleReason fromSignatures(bool coversAll) const {
        for (const KernelSignature& kernel : m_build.kernels) {
            const bool isFromSource = kernel.prototype && !kernel.prototype->where.file.empty();
            if (isFromSource &&
                std::ranges::any_of(kernel.rows, [&](const SignatureRow& row) { return suggestsEdit(kernel, row); }))
                return fmt::format("the parameters of {} differ", kernel.name);
            if (!kernel.prototype && m_fresh && !hasKernelLike(*m_fresh, kernel.entry) && !kernel.name.ends_with('>'))
                return fmt::format("the source has no kernel {}", kernel.name);
        }
        if (!coversAll || !m_fresh) return std::nullopt;
        for (const ptx::Function* entry : m_fresh->entries())
            if (!hasKernelLike(m_module, entry->name) && !ptx::demangle(entry->name).qualified.ends_with('>'))
                return fmt::format("it lacks the kernel {}", ptx::demangle(entry->name).qualified);
        return std::nullopt;
    }

    static bool hasKernelLike(const ptx::Module& module, const std::string& entry) {
        return module.findFunction(entry) ||
               std::ranges::any_of(module.entries(), [name = ptx::demangle(entry).plain()](const ptx::Function* other) {
                   return ptx::demangle(other->name).plain() == name;
               });
    }

    /// Returns the sources compiled as the PTX may have been.
    Result<ptx::Module> compileLike(Backend backend, const std::vector<std::string>& options) const {
        Sources sources = m_sources;
        sources.options.backend = backend;
        sources.options.architecture = m_module.targets.front();
        sources.options.lineInfo = !m_module.files.empty();
        for (const std::string& option : options)
            if (std::ranges::count(sources.options.extra, option) == 0) sources.options.extra.push_back(option);
        for (const KernelSignature& kernel : m_build.kernels)
            if (kernel.prototype && kernel.name.ends_with('>')) sources.instances.push_back(kernel.name);
        return ptx::parse(compileSources(sources).ptx, m_module.name);
    }

    StaleReason differenceFrom(const ptx::Module& fresh, Strictness strictness) const {
        for (const KernelSignature& kernel : m_build.kernels)
            if (fresh.findFunction(kernel.entry))
                if (const StaleReason difference = codeDifference(m_module, fresh, kernel.entry, strictness))
                    return fmt::format("in {}, {}", kernel.name, *difference);
        return std::nullopt;
    }

    /// An edit of a comment changes the digest and not the code; an edit of a header does the opposite.
    StaleReason fromRecord(const SourceRecord& record) const {
        const bool isEdited = std::ranges::any_of(m_sources.files, [&](const TextFile& file) {
            return std::ranges::count(record.digests, digestOf(file)) == 0;
        });
        if (!differenceFrom(*m_fresh, Strictness::Exact)) return std::nullopt;
        const bool canRepeat = std::ranges::all_of(record.options, isSafeOption) &&
                               releaseOf(m_module) == releaseOf(*m_fresh) &&
                               record.digests.size() == m_sources.files.size();
        if (canRepeat)
            if (const Result<ptx::Module> again = compileLike(
                    record.compiler.starts_with("nvcc") ? Backend::Nvcc : Backend::Automatic, record.options))
                return differenceFrom(*again, isEdited ? Strictness::Exact : Strictness::Essential);
        return isEdited ? StaleReason("it records another text of the source") : std::nullopt;
    }

    /// Returns text such as "Cuda compilation tools, release 13.0", or nothing for another maker's compiler.
    static std::string releaseOf(const ptx::Module& module) {
        return module.producer.starts_with("Cuda compilation tools")
                   ? module.producer.substr(0, module.producer.rfind(','))
                   : "";
    }

    /// Gives evidence only where no backend, and no option that the PTX hints at, gives its code.
    StaleReason fromCode() const {
        if (releaseOf(m_module).empty() || releaseOf(m_module) != releaseOf(*m_fresh) || mayDependOnDefines())
            return std::nullopt;
        const bool hasEveryEntry = std::ranges::all_of(
            m_build.kernels, [&](const KernelSignature& kernel) { return m_fresh->findFunction(kernel.entry); });
        if (hasEveryEntry && !differenceFrom(*m_fresh, Strictness::Essential)) return std::nullopt;

        std::vector<std::vector<std::string>> optionSets{{}};
        if (contains(m_build.ptx.text, ".ftz")) optionSets = {{"--use_fast_math"}, {"--ftz=true"}, {}};
        for (std::vector<std::string>& options : optionSets) {
            if (std::ranges::count(m_module.targets, "debug") > 0) options.emplace_back("-G");
            if (contains(m_build.ptx.text, "mul.rn.") && !contains(m_build.ptx.text, "fma."))
                options.emplace_back("--fmad=false");
        }
        StaleReason evidence;
        for (const std::vector<std::string>& options : optionSets) {
            const Result<ptx::Module> byNvrtc = compileLike(Backend::Automatic, options);
            if (!byNvrtc || !differenceFrom(*byNvrtc, Strictness::Essential)) return std::nullopt;
            const Result<ptx::Module> byNvcc = compileLike(Backend::Nvcc, options);
            evidence = byNvcc ? differenceFrom(*byNvcc, Strictness::Essential)
                              : differenceFrom(*byNvrtc, Strictness::Constants);
            if (!evidence) return std::nullopt;
        }
        return evidence;
    }

    /// A -D that the user has not repeated here could explain any difference.
    bool mayDependOnDefines() const {
        return m_sources.options.defines.empty() && std::ranges::any_of(m_sources.files, testsForMacros);
    }

    const Build& m_build;
    const ptx::Module& m_module;
    const Sources& m_sources;
    Result<ptx::Module> m_fresh;
};

} // namespace

std::optional<Finding> checkStaleness(const Build& build, const ptx::Module& module, const Sources& sources,
                                      bool coversAll) {
    const StaleReason evidence = StalenessCheck(build, module, sources).find(coversAll);
    if (!evidence) return std::nullopt;
    return warning(Code::StalePtx,
                   fmt::format("{} was not made from this source: {}.", fileNameOf(module.name), *evidence),
                   "Compile the PTX again.", {module.name});
}

} // namespace wd
