#include "compiler/program_build.h"

#include "base/text.h"
#include "compiler/compiler_log.h"
#include "compiler/hidden_text.h"
#include "compiler/host_compiler.h"
#include "compiler/old_code.h"
#include "compiler/program_declarations.h"
#include "compiler/program_device_code.h"
#include "compiler/program_link.h"
#include "compiler/program_link_errors.h"
#include "compiler/program_object.h"
#include "compiler/staging.h"
#include "compiler/surroundings.h"

namespace fs = std::filesystem;

namespace wd {
namespace {

/// nvcc says these where code must be relocatable: of an extern variable, of a kernel template that another source
/// instantiates, and of a launch from device code.
constexpr auto kPhrasesForRelocatable =
    std::to_array<std::string_view>({"#20044-D", "#20280-D", "requires separate compilation mode"});

NvccOptions programOptions(const ProgramBuildRequest& request) {
    Sources sources{.files = request.sources, .unsavedHeaders = request.unsavedHeaders, .options = request.options};
    InputFiles buildFiles;
    inferOptions(sources, buildFiles);
    const CompileOptions& given = sources.options;
    NvccOptions options = readNvccOptions(given.extra);
    if (options.phase != NvccOptions::Phase::Link || !options.sources.empty() || !options.output.empty())
        raise(Code::Usage, "An option changes what nvcc makes, so there would be no program to run.",
              "Leave out -o and options such as -c and -ptx, and name the sources as files.");
    if (!given.architecture.empty()) options.architectures = {given.architecture};
    if (!given.hostCompiler.empty()) options.hostCompiler = given.hostCompiler;
    require(checkCcbin(options.hostCompiler));
    for (const std::string& define : given.defines) options.compile.push_back("-D" + define);
    for (const std::string& folder : given.includeFolders) options.compile.push_back("-I" + folder);
    for (const std::string& folder : given.libraryFolders) options.compile.push_back("-I" + folder);
    options.isRelocatable |= given.relocatable;
    options.hasDeviceDebug |= request.deviceDebug;
    if (std::ranges::any_of(request.sources, [](const TextFile& source) { return contains(source.text, "<omp.h>"); }))
        options.compile.insert(options.compile.end(), {"-Xcompiler", kOnWindows ? "/openmp" : "-fopenmp"});
    // Such a source reaches nvcc as a copy, whose #line has its path in UTF-8. cicc would read that in the system's
    // code page. With this option it refuses a literal that is not UTF-8, so other programs go without it.
    if (kOnWindows && !std::ranges::all_of(request.sources, isAscii, &TextFile::path))
        options.compile.insert(options.compile.end(), {"-Xcicc", "--unicode_source_kind=UTF-8"});
    return options;
}

/// GCC says "cufft.h: No such file or directory". cl.exe puts the name between quotes, after some words.
void explainMissingLibraries(Findings& findings) {
    for (Finding& finding : findings) {
        const std::string message = replaced(replaced(finding.message, "Cannot open include file: '", ""), "':", ":");
        if (!message.ends_with(".h: No such file or directory")) continue;
        if (const std::string_view library = missingLibraryFor(message); !library.empty()) {
            finding.message = fmt::format("{} is a header of {}, which Warpdesk lacks.",
                                          message.substr(0, message.find(':')), library);
            finding.fix = adviceOnMissingLibrary(library);
        }
    }
}

/// Such a program has device code, but names no shared library that the runtime library stands in for.
bool hasForeignRuntime(const fs::path& executable) {
    const std::string bytes = readTextFile(executable).value_or(TextFile{}).text;
    // The name of a section has at most 8 characters on Windows.
    if constexpr (kOnWindows)
        return bytes.starts_with("MZ") && contains(bytes, ".nvFatBi") && !contains(bytes, kRuntimeLibraryName);
    return bytes.starts_with("\177ELF") && contains(bytes, ".nvFatBinSegment") &&
           !contains(bytes, kRuntimeLibraryName) && !contains(bytes, "libcudart.so.13");
}

class ProgramBuilder {
public:
    ProgramBuilder(const ProgramBuildRequest& request, std::stop_token stop)
        : m_sources(request.sources), m_stop(std::move(stop)) {
        constexpr int kCpuDeviceCapability = 90;
        const int capability = request.options.deviceCapability;
        m_request.options = programOptions(request);
        m_request.toolkit = require(prepareProgramToolkit(request.options, m_folder->path()));
        m_request.options.hostCompiler =
            require(chooseHostCompiler(m_request.toolkit.real, m_request.options.hostCompiler));
        std::vector<std::string> paths;
        std::ranges::transform(m_sources, std::back_inserter(paths), &TextFile::path);
        m_objects = addObjects(m_request.options, paths, m_folder->path());
        m_request.architecture =
            require(chooseArchitecture(m_request.options.architectures,
                                       capability == 0 ? kCpuDeviceCapability : capability, m_request.toolkit.real));
        m_request.texts = request.sources;
        m_request.texts.insert(m_request.texts.end(), request.unsavedHeaders.begin(), request.unsavedHeaders.end());
    }

    BuiltProgram build() {
        BuiltProgram program = compileAll();
        if (!m_request.options.isRelocatable && needsRelocatable(program)) {
            m_request.options.isRelocatable = true;
            program = compileAll();
        }
        if (!hasErrors(program.findings)) link(program);
        explainMissingLibraries(program.findings);
        offerOldCodeFixes(program.findings, m_request.texts);
        return program;
    }

private:
    void raiseIfStopped() const {
        if (m_stop.stop_requested()) raise(Code::Stopped, "The build was stopped.", "Run the program again.");
    }

    BuiltProgram compileAll() const {
        std::vector<CompiledObject> objects(m_sources.size());
        forEachInParallel(m_sources.size(), [&](std::size_t i) {
            raiseIfStopped();
            objects[i] = compileObject(m_request, m_sources[i], m_objects[i], m_stop);
        });
        raiseIfStopped();
        BuiltProgram program{.environment = programEnvironment(m_request.toolkit), .folder = m_folder};
        for (std::size_t i = 0; i < objects.size(); ++i) {
            const CompiledObject& object = objects[i];
            if (!object.succeeded)
                if (std::optional<Finding> fault =
                        hostCompilerFault(object.log, m_request.toolkit.real, m_request.options.hostCompiler))
                    throw Failure(std::move(*fault));
            // nvcc reads a source once for the host and once for the device, and a header once for each source.
            for (Finding& finding : readCompilerLog(object.log, object.succeeded, m_sources[i]))
                if (std::ranges::count(program.findings, finding) == 0) program.findings.push_back(std::move(finding));
            program.log += object.log;
            addInputs(program.inputs, object.inputs);
        }
        return program;
    }

    /// Relocatable code is not the default, because two sources may then not use one name for their own variables.
    bool needsRelocatable(const BuiltProgram& program) const {
        if (std::ranges::any_of(kPhrasesForRelocatable, [&](auto phrase) { return contains(program.log, phrase); }))
            return true;
        if (hasErrors(program.findings) || m_sources.size() == 1) return false;
        for (std::size_t i = 0; i < m_sources.size(); ++i)
            if (!findUndefinedInDeviceCode(readDeviceCode(m_objects[i])).empty()) return true;
        return false;
    }

    void link(BuiltProgram& program) const {
        NvccOptions options = m_request.options;
        // Programs print their own name, and search for their data by it.
        const auto main =
            std::ranges::find_if(m_sources, [](const TextFile& file) { return contains(file.text, " main("); });
        std::string name = fs::path((main == m_sources.end() ? m_sources.front() : *main).path).stem().generic_string();
        if (kOnWindows && !isPlainPath(name)) name = "program";
        std::error_code ignored; // The linker then says what it cannot write.
        fs::create_directory(m_folder->path() / "bin", ignored);
        options.output = (m_folder->path() / "bin" / programFileName(name)).generic_string();

        LinkOutcome outcome = linkProgram(m_request.toolkit, options, m_stop);
        raiseIfStopped();
        for (Finding& finding : outcome.findings) {
            for (const TextFile& source : m_sources)
                if (fs::equivalent(source.path, finding.where.file, ignored)) finding.where.file = source.path;
            program.findings.push_back(std::move(finding));
        }
        program.log += outcome.log;
        if (!hasErrors(program.findings)) program.executable = options.output;
    }

    const std::vector<TextFile>& m_sources;
    std::stop_token m_stop;
    std::shared_ptr<const TemporaryFolder> m_folder = std::make_shared<const TemporaryFolder>(temporaryRootForTools());
    ObjectRequest m_request;
    std::vector<std::string> m_objects;
};

} // namespace

Result<BuiltProgram> buildProgram(const ProgramBuildRequest& request, const std::stop_token& stop) {
    if (request.sources.empty()) return fail(Code::Usage, "The program has no source.", "Name a .cu or .cpp file.");
    return attempt([&] {
        for (const TextFile& source : request.sources) require(checkEncoding(source));
        Sources sources{request.sources, request.unsavedHeaders, {}, request.options};
        InputFiles buildFiles;
        inferOptions(sources, buildFiles);
        ProgramBuildRequest inferred = request;
        inferred.options = std::move(sources.options);
        std::ranges::move(inferred.options.libraryFolders, std::back_inserter(inferred.options.includeFolders));
        // On Windows, nvcc joins a relative path to the working folder, of whose name it may have lost some letters.
        if (std::error_code ignored; kOnWindows && !isAscii(fs::current_path(ignored).generic_string()))
            for (TextFile& source : inferred.sources) source.path = fs::absolute(source.path, ignored).generic_string();
        BuiltProgram program = ProgramBuilder(inferred, stop).build();
        explainHiddenText(program.findings, sources, program.inputs);
        return program;
    });
}

BuiltProgram inspectProgram(const fs::path& executable, const CompileOptions& options) {
    if (hasForeignRuntime(executable))
        return {.findings = {
                    error(Code::Usage,
                          fmt::format("{} is linked to NVIDIA's own runtime, which Warpdesk cannot stand in for.",
                                      fileNameOf(executable)),
                          "Name its sources, or build it again with warpdesk-nvcc, as in make NVCC=warpdesk-nvcc.")}};
    BuiltProgram program{executable};
    if constexpr (!kOnWindows) {
        std::set<std::string> undefined;
        program.findings =
            compareKernelDeclarations(std::array{executable.generic_string()}, readDeviceCode(executable), undefined);
    }
    // Without a toolkit, a program that needs neither NVRTC nor cuRAND still runs.
    const Result<ProgramToolkit> toolkit = prepareProgramToolkit(options, {});
    if (toolkit || kOnWindows) program.environment = programEnvironment(toolkit.value_or(ProgramToolkit{}));
    return program;
}

} // namespace wd
