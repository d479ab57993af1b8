#include "classroom/program_runner.h"
#include "cli/commands.h"
#include "cli/self_description.h"
#include "compiler/machine.h"
#include "compiler/service/build_service.h"
#include "compiler/versions.h"
#include "os/command_text.h"
#include "os/wsl.h"

#include <CLI/CLI.hpp>

#include <iostream>
#include <ranges>

namespace wd::cli {
namespace {

constexpr int kFoundErrors = 1;
constexpr int kWrongUsage = 2;

/// Adds a flag that takes one value each time that it is given.
CLI::Option* addRepeated(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                         const std::string& help) {
    return command.add_option(name, values, help)->allow_extra_args(false);
}

CLI::Option* addExtent(CLI::App& command, const std::string& name, std::optional<Dim3>& extent,
                       const std::string& help) {
    const auto parse = [name, &extent](const std::string& text) {
        std::vector<std::uint64_t> sizes;
        for (const std::string_view part : split(text, ',')) {
            const std::optional<std::uint64_t> size = parseNumber<std::uint64_t>(trimmed(part));
            if (!size || sizes.size() == 3) throw CLI::ValidationError(name, "\"" + text + "\" is not X, X,Y or X,Y,Z");
            sizes.push_back(*size);
        }
        sizes.resize(3, 1);
        extent = Dim3::clamped(sizes[0], sizes[1], sizes[2]);
    };
    return command.add_option_function<std::string>(name, parse, help)->type_name("X[,Y[,Z]]");
}

void addMatlab(CLI::App& command, Options& options) {
    const auto parse = [&options](const std::string& text) {
        const std::optional<MatlabRelease> release = findMatlabRelease(text);
        if (!release && !text.empty())
            throw CLI::ValidationError("--matlab", text + " is not the name of a release, such as R2024b");
        options.matlab = release ? release->name : "";
    };
    command.add_option_function<std::string>("--matlab", parse, "Also apply the rules of MATLAB's CUDAKernel")
        ->type_name("[RELEASE]");
}

/// Returns the words in reverse, as CLI11 takes them. --matlab gets an empty value unless a release follows it.
std::vector<std::string> wordsToParse(std::span<char*> arguments) {
    std::vector<std::string> words;
    for (const std::string_view word : arguments.subspan(1) | std::views::reverse) {
        if (word == "--matlab" && (words.empty() || !isMadeOf(words.back(), ""))) words.emplace_back();
        words.emplace_back(word);
    }
    return words;
}

void addToolkitFlags(CLI::App& command, Options& options) {
    const auto setBackend = [&options](const std::string& name) {
        options.compile.backend = name == "nvcc" ? Backend::Nvcc : Backend::Nvrtc;
    };
    command.add_option_function<std::string>("--backend", setBackend, "By default whichever can compile the file")
        ->check(CLI::IsMember({"nvrtc", "nvcc"}));
    command.add_flag("--alone", options.compile.compilesAlone, "Infer nothing from the files around the source");
    command.add_option("--included-by", options.compile.includedBy, "Compile the source as a part of this file");
    command.add_option("--ccbin", options.compile.hostCompiler, "nvcc's host compiler, or its folder");
    command.add_option("--toolkit", options.compile.toolkit, "A toolkit's folder, or its version such as 12.6");
}

void addFetch(CLI::App& command, Options& options) {
    command.add_flag("--fetch", options.mayFetch, "Install the compiler that the destination or the GPU needs");
}

void addCompilerFlags(CLI::App& command, Options& options) {
    command.add_option("--arch", options.compile.architecture, "The target, such as sm_90");
    addRepeated(command, "-D", options.compile.defines, "Define a macro");
    addRepeated(command, "-I", options.compile.includeFolders, "Search a folder for headers");
    addRepeated(command, "--option", options.compile.extra, "Pass one more option to the compiler, as --option=-G");
    addToolkitFlags(command, options);
    command.add_flag("--verbose", options.compile.verbose, "Show the compiler's command and its whole log");
}

void addBuildFlags(CLI::App& command, Options& options) {
    command.add_option("FILE", options.files, "Sources, and at most one .ptx")->required();
    command.add_option("--kernel", options.kernel,
                       "A plain, qualified or mangled name, or an instance such as reduce<float,256>");
    addCompilerFlags(command, options);
    addRepeated(command, "--build-for", options.buildFor,
                "Choose the toolkit and target for \"R2023a, GeForce MX130\"");
    addFetch(command, options);
    addMatlab(command, options);
}

void addDevice(CLI::App& command, Options& options) {
    command.add_option("--device", options.device, "cpu, cuda:N, or a remote one such as lab/cuda:0");
}

void addCheckFlags(CLI::App& command, Options& options) {
    addBuildFlags(command, options);
    command.add_option("--prototype", options.prototype, "The C side, such as \"double *, double\"");
    addDevice(command, options);
    const auto setHost = [&options](const std::string& name) {
        options.compile.host = name == "windows" ? Host::Windows : Host::Linux;
    };
    command.add_option_function<std::string>("--host", setHost, "The caller's system, which sets the size of long")
        ->check(CLI::IsMember({"linux", "windows"}));
}

void addAssignments(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                    const std::string& help) {
    addRepeated(command, name, values, help)->type_name("NAME=VALUE")->check([](const std::string& text) {
        return contains(text, "=") ? "" : "it must be NAME=VALUE";
    });
}

void addPython(CLI::App& command, Options& options) {
    command.add_option("--python", options.python, "The interpreter for a script or a reference; by default python3");
}

void addProjectFlags(CLI::App& command, Options& options) {
    addAssignments(command, "--set", options.constants, "Give one of a project's constants another value");
    command.add_flag("--trust", options.isTrusted,
                     "Let a project run its reference, and pass any option to the compiler");
    addPython(command, options);
}

void addFlush(CLI::App& command, Options& options) {
    command.add_flag_callback(
        "--flush-l2", [&options] { options.run.measure = options.run.flushL2 = true; },
        "Measure with L2 flushed before each launch");
}

void addTimingFlags(CLI::App& command, Options& options) {
    command.add_flag_callback(
        "--measure", [&options] { options.run.measure = true; },
        "On a GPU, warm up and launch until the time is known");
    addFlush(command, options);
    command.add_option("--operations", options.operations, "Of one launch, for GFLOP/s: \"2 * 1024^3\"");
    command.add_option("--bytes", options.bytes, "Read and written by one launch; by default the buffers' sizes");
    CLI::Option* history = command.add_option("--history", options.historyFile,
                                              "Add the run to this CSV file, and compare it with the baseline");
    command.add_flag("--pin", options.pins, "Make this run the baseline")->needs(history);
}

void addOccupancyFlags(CLI::App& command, Options& options) {
    addCheckFlags(command, options);
    addProjectFlags(command, options);
    addExtent(command, "--block", options.block, "Threads in a block; by default 256");
    command.add_option("--shared", options.sharedBytes, "Bytes of dynamic shared memory")
        ->check(CLI::NonNegativeNumber);
}

void addSweepFlags(CLI::App& command, Options& options) {
    SweepFlags& flags = options.sweep;
    addCheckFlags(command, options);
    addProjectFlags(command, options);
    addAssignments(command, "--vary", flags.values, "A constant and its values: TILE=8,16 or n=1024..65536*2");
    addRepeated(command, "--where", flags.constraints, "A constraint, such as \"BN % WN == 0\"");
    command.add_option("--across", flags.across, "The constant that is the problem's size");
    command.add_option("--sample", flags.sample, "Try only this many, chosen at random")->check(CLI::NonNegativeNumber);
    command.add_option("--seed", flags.seed, "Of that choice")->check(CLI::NonNegativeNumber);
    command.add_flag("--count", flags.onlyCounts, "Only say how many variants there are");
    CLI::Option* csv = command.add_option("--csv", flags.csvFile, "Write the results there, after each variant");
    command.add_flag("--resume", flags.resumes, "Keep the results already in that file")->needs(csv);
    command.add_flag("--apply", flags.applies, "Save the best values in the project");
    addFlush(command, options);
    command.add_option("--timeout", options.run.timeoutSeconds, "Seconds for each launch; by default 10")
        ->check(CLI::PositiveNumber);
}

void addCompareFlags(CLI::App& command, Options& options) {
    CompareFlags& flags = options.compare;
    command.add_option("PROJECT", options.files, "A .warpdesk file")->required()->expected(1);
    addRepeated(command, "--kernel", flags.kernels, "A kernel, or one of the project's versions; by default all");
    command.add_option("--baseline", flags.baseline,
                       "The version that the others are set against; by default the first");
    command.add_option("--across", flags.across, "Also run at these sizes: n=1024..65536*4, or M,N,K=256,512")
        ->type_name("NAME=VALUES")
        ->check([](const std::string& text) { return contains(text, "=") ? "" : "it must be NAME=VALUES"; });
    command.add_flag("--lines", flags.showsLines, "Set each profile against the baseline's, line by line");
    command.add_option("--csv", flags.csvFile, "Save the table there as CSV");
    command.add_option("--markdown", flags.markdownFile, "Save the table there as Markdown");
    addCompilerFlags(command, options);
    addDevice(command, options);
    addProjectFlags(command, options);
    addFlush(command, options);
    command.add_option("--timeout", options.run.timeoutSeconds, "Seconds for each launch; by default 10 on a GPU")
        ->check(CLI::PositiveNumber);
}

void addExportFlags(CLI::App& command, Options& options) {
    const auto choose = [&options](const std::string& name) {
        options.target =
            static_cast<ExportTarget>(std::ranges::find(kExportTargetNames, name) - kExportTargetNames.begin());
    };
    command.add_option_function<std::string>("--to", choose, "The host")
        ->required()
        ->check(CLI::IsMember(std::vector<std::string>(kExportTargetNames.begin(), kExportTargetNames.end())));
    command.add_option("--launch", options.launchNumber, "Only one step of this launch of a project, from 1")
        ->check(CLI::PositiveNumber);
    command.get_option("--out-dir")->required()->description("Where to write");
}

void addExtractFlags(CLI::App& command, Options& options) {
    command.add_option("CAPTURE", options.files, "A .wdcapture file, and any sources to use for its kernel")
        ->required();
    command.add_option("--launch", options.launchNumber, "Which launch, from 1")
        ->required()
        ->check(CLI::PositiveNumber);
    command.add_option("--out-dir", options.outputFolder, "Where the project, its sources and its data go")->required();
    addCompilerFlags(command, options);
}

void addRemoteFlags(CLI::App& command, Options& options) {
    remote::Remote& machine = options.remote;
    command.add_option("--host", machine.host, "As ssh takes it");
    command.add_option("--partition", machine.partition, "Of Slurm: on that host, or else here");
    addRepeated(command, "--slurm-option", machine.slurmOptions, "One more for srun, as --slurm-option=--time=30");
    command.add_option("--worker", machine.worker, "The path of warpdesk-worker there");
    command.add_flag("--copy-worker", options.copiesWorker, "Copy this machine's worker there first");
}

void addExecutionFlags(CLI::App& command, Options& options) {
    command.add_option("--threads", options.run.hostThreads, "CPU device: use at most this many host threads")
        ->check(CLI::PositiveNumber);
    command.add_option("--timeout", options.run.timeoutSeconds, "Stop after this many seconds; by default an hour")
        ->check(CLI::PositiveNumber);
    command.add_flag("--sanitize", options.run.sanitize,
                     "Check memory, races, unwritten reads and barriers, on the CPU device");
    command.add_flag("--profile", options.run.profile, "Count memory traffic and divergence, on the CPU device");
}

CLI::Option* addCaptureLimit(CLI::App& command, Options& options) {
    const auto setLimit = [&options](std::uint64_t mebibytes) { options.captureLimits.storedBytes = mebibytes << 20; };
    return command
        .add_option_function<std::uint64_t>("--capture-limit", setLimit, "MiB of data at most; by default 1024")
        ->check(CLI::Range(1, 1 << 18));
}

void addProcessFlags(CLI::App& command, Options& options) {
    command.add_option("-o,--output", options.captureFile, "The .wdcapture file")->required();
    addRepeated(command, "--kernel", options.process.kernels, "Record kernels whose names hold this; by default all");
    const auto chooseLaunches = [&options](const std::string& text) {
        const Result<injection::LaunchRange> range = parseLaunchRange(text);
        if (!range) throw CLI::ValidationError("--launch", range.error().fix);
        options.process.launches = *range;
    };
    command
        .add_option_function<std::string>("--launch", chooseLaunches,
                                          "Which launches of each kernel; by default 1, or 1-10 with --kernel")
        ->type_name("N[-M]");
    command.add_flag("--stop", options.process.endsWhenDone, "End the command once the chosen launches are recorded")
        ->needs("--kernel");
    addRepeated(command, "--source", options.files, "Keep this source of the kernels in the capture");
    addCompilerFlags(command, options);
    addCaptureLimit(command, options);
}

void addCaptureFlags(CLI::App& command, Options& options) {
    CLI::Option* capture =
        command.add_option("--capture", options.captureFile, "Keep the calls and their data in this .wdcapture file");
    addCaptureLimit(command, options)->needs(capture);
    command
        .add_option("--capture-from", options.captureLimits.firstLaunch, "Keep no data of the launches before this one")
        ->check(CLI::PositiveNumber)
        ->needs(capture);
}

void addExecFlags(CLI::App& command, Options& options) {
    command
        .add_option("FILE", options.files,
                    "Sources, a Python script, or a program that warpdesk-nvcc built. Its arguments follow --")
        ->required();
    addCompilerFlags(command, options);
    addDevice(command, options);
    addExecutionFlags(command, options);
    command.get_option("--timeout")->description("Stop after this many seconds; with --json, by default an hour");
    addCaptureFlags(command, options);
    addPython(command, options);
    command.parse_complete_callback([&options] {
        // Without --json the program has the terminal, where somebody can stop it.
        if (options.run.timeoutSeconds == 0 && options.json) options.run.timeoutSeconds = kDefaultTimeoutSeconds;
    });
}

void addRunFlags(CLI::App& command, Options& options) {
    addCheckFlags(command, options);
    const std::array launchFlags{
        addExtent(command, "--grid", options.grid, "Blocks in the grid"),
        addExtent(command, "--block", options.block, "Threads in a block"),
        command.add_option("--shared", options.sharedBytes, "Bytes of dynamic shared memory")
            ->check(CLI::NonNegativeNumber),
        addRepeated(command, "--arg", options.arguments,
                    "The next argument: 2.5, {1,2,3}, null, @x.npy or zeros:f32:64x48"),
    };
    CLI::Option* guess =
        command.add_flag("--guess", options.guess, "Take the launch that the window's form would start with");
    for (CLI::Option* flag : launchFlags) guess->excludes(flag);
    addExtent(command, "--cluster", options.cluster, "Blocks in a cluster");
    addAssignments(command, "--symbol", options.symbols, "Set a __constant__ or __device__ variable first");
    addAssignments(command, "--limit", options.limits, "Raise a GPU's limit on stack, heap or shared, in bytes");
    command.add_option("--out-dir", options.outputFolder, "Write the buffer of parameter I there, as argI.npy");
    command.add_option("--out-format", options.outputFormat, "The format of those files")
        ->check(CLI::IsMember({"npy", "csv", "mat", "mat73", "bin", "png", "jpg"}));
    addProjectFlags(command, options);
    command.add_option("--repeat", options.run.repeat, "Time this many launches")->check(CLI::PositiveNumber);
    addExecutionFlags(command, options);
    command.parse_complete_callback([&options] {
        if (options.run.timeoutSeconds == 0) options.run.timeoutSeconds = kDefaultTimeoutSeconds;
        if (namesProject(options) || namesCapture(options)) return;
        if (!options.constants.empty() && !options.guess)
            throw CLI::ValidationError("--set is for a .warpdesk project, or --guess");
        if (!options.guess && !(options.grid && options.block))
            throw CLI::ValidationError("a launch needs --grid and --block, --guess, or a .warpdesk project");
    });
}

void addTaskFlags(CLI::App& command, Options& options) {
    command.add_option("PROJECT", options.files, "The teacher's .warpdesk file")
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
    command.add_flag("--trust", options.isTrusted,
                     "Let the project run its reference, and pass any option to the compiler");
    addPython(command, options);
    addToolkitFlags(command, options);
}

void addGradeFlags(CLI::App& command, Options& options) {
    addTaskFlags(command, options);
    command
        .add_option("SUBMISSION", options.submissions,
                    "A file, a folder or a .zip for each student, or one folder or .zip of those")
        ->required();
    command.add_option("--out-dir", options.outputFolder, "Where grades.csv and the feedback go; by default grades");
    command
        .add_option("--timeout", options.run.timeoutSeconds, "Seconds for each run, in place of the project's limit")
        ->check(CLI::Range(0.001, 86400.0));
    command.add_option("--gradescope", options.gradescopeFile, "Write Gradescope's results.json for one submission");
    command.add_option("--jobs", options.jobCount, "Check at most this many at once; by default one for each core")
        ->check(CLI::Range(1, 4096));
}

/// Windows' shells leave * to the program. A pattern that matches nothing stays, and is reported as a missing file.
std::vector<std::string> withWildcardsExpanded(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& text : paths) {
        const std::filesystem::path path = text;
        std::vector<std::filesystem::path> matches;
        if (contains(text, "*"))
            matches = findBelow(path.has_root_path() ? path.root_path() : ".", path.relative_path().generic_string());
        if (matches.empty()) files.push_back(text);
        for (const std::filesystem::path& match : matches) files.push_back(match.lexically_normal().generic_string());
    }
    return files;
}

void useLocalPaths(Options& options) {
    for (std::string* path : {&options.output, &options.outputFolder, &options.historyFile, &options.sweep.csvFile,
                              &options.wheelFolder, &options.captureFile, &options.compare.csvFile,
                              &options.compare.markdownFile, &options.gradescopeFile, &options.compile.toolkit})
        *path = localPath(*path);
    for (std::vector<std::string>* paths : {&options.files, &options.submissions, &options.compile.includeFolders})
        std::ranges::transform(*paths, paths->begin(), localPath);
    if (kOnWindows)
        for (std::vector<std::string>* paths : {&options.files, &options.submissions})
            *paths = withWildcardsExpanded(*paths);
}

int finish(const Report& report, bool asJson) {
    std::cout << (asJson ? toJson(report) : toText(report)) << std::flush;
    if (!asJson && !report.explanation)
        for (Finding finding : report.findings) {
            finding.where.file = shortPath(finding.where.file);
            std::cerr << toText(finding) << '\n';
        }
    const auto isMisuse = [](const Finding& finding) {
        return finding.code == Code::Usage && finding.severity == Severity::Error;
    };
    if (std::ranges::any_of(report.findings, isMisuse)) return kWrongUsage;
    return hasErrors(report.findings) ? kFoundErrors : 0;
}

int run(std::span<char*> arguments) {
    CLI::App app("Compiles CUDA kernels, checks their signatures and runs them, with or without a GPU.",
                 "warpdesk-cli");
    app.set_version_flag("--version", "warpdesk-cli " WARPDESK_VERSION);
    app.require_subcommand(1);
    app.allow_windows_style_options(false); // A path may begin with a slash.
    Options options;
    std::function<Report(const Options&)> chosen;
    const auto addCommand = [&](const std::string& name, const std::string& help, Report (*command)(const Options&),
                                CLI::App* parent = nullptr) -> CLI::App& {
        CLI::App& subcommand =
            *(parent ? parent : &app)->add_subcommand(name, help)->final_callback([&chosen, command] {
                chosen = command;
            });
        subcommand.add_flag("--json", options.json, "Print one JSON object");
        return subcommand;
    };

    CLI::App& compile = addCommand("compile", "Compile sources to PTX", compileCommand);
    addBuildFlags(compile, options);
    compile.add_option("-o,--output", options.output, "The PTX file; by default beside the first source");
    CLI::App& check = addCommand(
        "check", "Compare PTX entries with their C prototypes, and with the scripts that call them", checkCommand);
    addCheckFlags(check, options);
    addPython(check, options);
    CLI::App& launch =
        addCommand("run", "Launch one kernel, run a .warpdesk project, or replay a .wdcapture", runCommand);
    addRunFlags(launch, options);
    addTimingFlags(launch, options);
    launch.add_option("--launch", options.launchNumber, "Replay only this launch of a capture, from 1")
        ->check(CLI::PositiveNumber);
    addProcessFlags(
        addCommand("capture", "Record launches of any command on a local GPU. It follows --", captureCommand), options);
    addExtractFlags(addCommand("extract", "Write one launch of a capture as a project", extractCommand), options);
    addExecFlags(addCommand("exec", "Run a whole CUDA program, or a CuPy or PyCUDA script", execCommand), options);
    addOccupancyFlags(addCommand("occupancy", "Show registers, shared memory, spills and occupancy", occupancyCommand),
                      options);
    addSweepFlags(addCommand("sweep", "Try a project with many values of its constants", sweepCommand), options);
    addCompareFlags(addCommand("compare", "Check, time and count several versions of a kernel", compareCommand),
                    options);
    CLI::App& exporting =
        addCommand("export", "Write the launches as a function for another host, with its test", exportCommand);
    addRunFlags(exporting, options);
    addExportFlags(exporting, options);
    CLI::App* remotes =
        app.add_subcommand("remote", "Add or remove a machine reached by SSH or Slurm")->require_subcommand(1);
    CLI::App& adding =
        addCommand("add", "Connect to a machine, and list its devices from now on", addRemoteCommand, remotes);
    addRemoteFlags(adding, options);
    for (CLI::App* command :
         {&adding, &addCommand("copy-worker", "Copy this release's worker to a machine", copyWorkerCommand, remotes),
          &addCommand("remove", "Forget a machine", removeRemoteCommand, remotes)})
        command->add_option("NAME", options.remote.name, "What --device calls it")->required();
    addGradeFlags(addCommand("grade", "Check a class's submissions against a project's test cases", gradeCommand),
                  options);
    CLI::App& handout =
        addCommand("handout", "Write the students' copy of a task, without its answers", handoutCommand);
    addTaskFlags(handout, options);
    handout.add_option("--out-dir", options.outputFolder, "Where to write")->required();
    for (const char* writer :
         {"compile", "run", "exec", "capture", "extract", "sweep", "compare", "export", "grade", "handout"})
        app.get_subcommand(writer)->add_flag("--force", options.isForced,
                                             "Replace an input, or a file that is no earlier output");
    addCommand("devices", "List the devices that can be chosen", devicesCommand);
    CLI::App& doctor = addCommand("doctor", "Try the toolkits, host compilers, driver and GPUs", doctorCommand);
    addToolkitFlags(doctor, options);
    doctor.add_option("--device", options.device, "Where to prove the toolkit: cpu or cuda:N");
    addCommand("explain", "Explain an error from CUDA's tools, MATLAB, CuPy, PyCUDA or PyTorch", explainCommand)
        .add_option("TEXT", options.pasted, "The error and its command, or a file of them; by default standard input");
    CLI::App& buildFor = addCommand("build-for", "Find the toolkit and target for another machine", buildForCommand);
    buildFor.add_option("DESTINATION", options.buildFor, "Any of: R2023a \"GeForce MX130\" \"driver 535\"")->required();
    addFetch(buildFor, options);
    CLI::App& fetch =
        addCommand("fetch-compiler", "Install NVIDIA's compiler, under NVIDIA's licence, in your data folder",
                   fetchCompilerCommand);
    CLI::Option* from =
        fetch.add_option("--from", options.wheelFolder, "A folder of NVIDIA's .whl files, in place of the network");
    fetch
        .add_option("--cuda", options.cudaRelease, "The release, such as 12.4; by default one that fits the first GPU")
        ->check([](const std::string& text) { return parseCudaVersion(text) == 0 ? "it must be like 12.4" : ""; })
        ->excludes(from);
    const CLI::App& serve = *app.add_subcommand("serve", "Compile for another Warpdesk process")->group("");

    // The installation and the shells use these commands. CLI11 must not parse the words to complete.
    if (const std::string_view first = arguments.size() > 1 ? arguments[1] : "";
        first == "man" || first == "complete") {
        std::cout << (first == "man" ? manualPage(app) : completions(app, arguments.subspan(2)));
        return 0;
    }

    if (arguments.size() == 3 && arguments[1] == std::string_view("serve-submission")) {
        serveSubmission(Channel::serveStandardStreams(), arguments[2]);
        return 0;
    }
    if (arguments.size() > 1 &&
        (arguments[1] == std::string_view("exec") || arguments[1] == std::string_view("capture"))) {
        const auto separator = std::ranges::find(arguments, std::string_view("--"));
        if (separator != arguments.end()) options.programArguments.assign(separator + 1, arguments.end());
        arguments = {arguments.begin(), separator};
    }
    try {
        app.parse(wordsToParse(arguments));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& mistake) {
        return finish({{error(Code::Usage, mistake.what(), "See warpdesk-cli --help.")}},
                      std::ranges::count(arguments, std::string_view("--json")) > 0);
    }
    useLocalPaths(options);
    if (!serve) return finish(chosen(options), options.json);
    serveBuilds(Channel::serveStandardStreams());
    return 0;
}

} // namespace
} // namespace wd::cli

int main(int argc, char** argv) {
    wd::ignoreBrokenPipes();
    try {
        return wd::cli::run({argv, static_cast<std::size_t>(argc)});
    } catch (const std::exception& failure) {
        std::cerr << "warpdesk-cli: " << failure.what() << '\n';
        return wd::cli::kFoundErrors;
    }
}
