#include "compiler/known_errors.h"

#include "compiler/corrections.h"

namespace wd {

std::span<const KnownError> knownErrors() {
    using namespace corrections;
    static const std::vector<KnownError> kErrors{
        // These errors come from loading PTX in MATLAB.
        {{"file that contains ptx", "file containing ptx"},
         Code::NotPtx,
         "MATLAB found no PTX under that name. The file is missing (the compile failed, or wrote it elsewhere), is in "
         "another folder than MATLAB's current one, is empty, or is only a header because the source has no __global__ "
         "kernel.",
         "Compile again in MATLAB's current folder and read the compiler's output, or give the full path. warpdesk-cli "
         "check FILE.ptx FILE.cu says which it is.",
         compileToPtx},
        {{"inputs in the ptx", "input in the ptx", "inputs to the ptx"},
         Code::ParamCount,
         "MATLAB finds the prototype by searching the source for __global__, so that word has probably lost its "
         "underscores (web pages drop them); or else the PTX is older than the source.",
         "Write __global__ with two underscores on each side, and compile the PTX again.",
         compareCounts},
        {{"expected pointer type but found", "32-bit compilation", "32 bit compilation"},
         Code::AddressSize,
         "The PTX was compiled for 32-bit addresses, so its pointers are .u32, but 64-bit programs pass .u64. If the "
         "PTX "
         "has .address_size 64, the prototype has a pointer where the kernel takes a number.",
         "Compile with -m64; on Windows, with the 64-bit cl.exe.",
         use64Bits},
        {{"unresolved extern function"},
         Code::UnresolvedExtern,
         "The kernel calls a device function that its source declares but does not define.",
         "Compile the file that defines it too. For PTX, #include that file, or link both into one module with "
         "warpdesk-cli compile KERNEL.cu HELPER.cu. For a program, give nvcc both files and -rdc=true.",
         nameExtern},
        {{"multiple entries", "more than one entry", "multiple matching entries"},
         Code::EntryAmbiguous,
         "The PTX has several kernels, and the name is missing or is part of more than one entry's name.",
         "Pass the whole mangled name as CUDAKernel's third argument. warpdesk-cli check FILE.ptx lists the entries."},
        {{"named symbol not found", "cuda_error_not_found", "no entry", "no matching entr", "found 0 matching"},
         Code::EntryNotFound,
         "The module has no kernel of that name. C++ mangles names, and a template has no entry until it is "
         "instantiated.",
         "Declare the kernel extern \"C\", or use its mangled name. warpdesk-cli check FILE.ptx lists the entries."},
        {{"unsupported type in", "unable to parse declaration", "unable to parse prototype"},
         Code::MatlabType,
         "CUDAKernel reads the prototype as text. It knows the built-in number types, float2 and double2, and pointers "
         "to them, but no structs, typedefs or macros.",
         "Pass a prototype of built-in types in place of the source. warpdesk-cli check FILE.cu --matlab names the "
         "type."},

        // These errors concern the host compiler.
        {{"unsupported gnu version"},
         Code::HostCompiler,
         "nvcc's host compiler, GCC, is newer than this toolkit accepts.",
         "Name an older GCC with -ccbin, or install a newer toolkit.",
         useOlderGcc},
        {{"unsupported clang version"},
         Code::HostCompiler,
         "nvcc's host compiler, Clang, is outside the versions that this toolkit accepts.",
         "Name GCC or an older Clang with -ccbin.",
         useWorkingCompiler},
        {{"unsupported microsoft visual studio version", "stl1002", "supported version of microsoft visual studio"},
         Code::HostCompiler,
         "This toolkit does not accept this Visual Studio. Visual Studio 2022 17.10 and later needs CUDA 12.4 or "
         "later, "
         "even though older toolkits say that 2022 is supported.",
         "Install a newer toolkit, or add an older MSVC toolset in the Visual Studio Installer and name it with "
         "-ccbin. "
         "From CUDA 11 on, the check can be turned off at your own risk, as in the corrected command.",
         allowVisualStudio},
        {{"different than the one specified with -ccbin"},
         Code::HostCompiler,
         "-ccbin names one cl.exe and PATH holds another, often the 32-bit one of a Developer Command Prompt.",
         "Leave -ccbin out, and use the x64 Native Tools Command Prompt.",
         dropCcbin},
        {{"vsvars32.bat", "vcvars64.bat", "vcvarsall.bat", "visual studio configuration file",
          "could not set up the environment for microsoft visual studio"},
         Code::HostCompiler,
         "nvcc looks for Visual Studio's setup script at a fixed place relative to cl.exe, and it is not there or "
         "fails. -ccbin or PATH names the wrong folder, the 64-bit C++ tools are not installed, or PATH is too long.",
         "Install \"Desktop development with C++\". Then run the command in the x64 Native Tools Command Prompt, with "
         "--use-local-env so that nvcc needs no script.",
         useLocalEnvironment},
        {{"cannot find compiler 'cl.exe'", "cannot find compiler cl.exe", "'cl.exe' is not recognized",
          "'cl' is not recognized"},
         Code::HostCompiler,
         "nvcc needs Visual Studio's C++ compiler, cl.exe, even to write PTX. It is on PATH only in Visual Studio's "
         "own "
         "prompts, and not in MATLAB.",
         "Install \"Desktop development with C++\", and name the folder of the 64-bit cl.exe with -ccbin.",
         useVisualStudio},
        {{"host compiler targets unsupported os", "'cudafe++' died with status 0xc0000005"},
         Code::HostCompiler,
         "The host compiler builds for another system than nvcc does: it is a 32-bit cl.exe, MinGW, or no compiler.",
         "Name the 64-bit cl.exe, or on Linux g++, with -ccbin.",
         useWorkingCompiler},
        {{"failed to preprocess host compiler properties", "cannot execute 'cc1plus'", "trying to exec 'cc1plus'"},
         Code::HostCompiler,
         "nvcc could not run its host compiler: -ccbin is wrong, or the compiler or its C++ part is not installed.",
         "Install it, and name it with -ccbin. warpdesk-cli doctor lists those that work.",
         useWorkingCompiler},
        {{"no supported compiler", "supported compiler not detected", "supported compiler is not detected",
          "selected c++ compiler is not supported"},
         Code::HostCompiler,
         "mexcuda needs a host compiler that this MATLAB release lists, even with -ptx. MinGW is not one, nor is a "
         "Visual "
         "Studio that is newer than the release.",
         "Install a listed compiler and choose it with mex -setup C++. mexcuda -v shows where it looked."},

        // These errors concern architectures and versions.
        {{"unsupported gpu architecture", "is not defined for option 'gpu-", "invalid value for --gpu-architecture"},
         Code::ArchUnsupported,
         "This toolkit cannot compile for that architecture.",
         "Choose one that nvcc --list-gpu-arch lists.",
         replaceArchitecture},
        {{"requires .target", "no instance of overloaded function \"atomicadd\""},
         Code::ArchUnsupported,
         "The source uses something that the chosen target lacks, such as atomicAdd for double before sm_60.",
         "Compile for a newer target.",
         raiseArchitecture},
        {{"is not supported in this release", "minimum compute capability",
          "does not have sufficient compute capability", "is not compatible with the current pytorch",
          "higher compute capability"},
         Code::ArchUnsupported,
         "The card is older or newer than the toolkit that this program came with.",
         "Use a release of the program whose toolkit knows the card. For a newer card, MATLAB also has "
         "parallel.gpu.enableCUDAForwardCompatibility(true).",
         lowerArchitecture},
        {{"no kernel image is available", "cuda_error_no_binary_for_gpu", "specified by .target is higher",
          "invalid device function"},
         Code::TargetTooNew,
         "The code was compiled for a newer architecture than the card's, or for another one and without PTX.",
         "Compile for the card's own architecture (-arch=native needs CUDA 11.6). If the card is too old for the "
         "toolkit, warpdesk-cli build-for CARD finds one that fits.",
         lowerArchitecture},
        {{"unsupported .version", "unsupported_ptx_version", "unsupportedptxversion", "unsupported toolchain"},
         Code::PtxTooNew,
         "The PTX is too new for the driver, which loads PTX only up to the version of its own CUDA release.",
         "Update the driver, or compile with a toolkit no newer than the CUDA version that nvidia-smi shows: "
         "warpdesk-cli compile FILE.cu --build-for \"driver VERSION\".",
         nameVersions},
        {{"driver version is insufficient", "insufficient_driver", "insufficientdriver",
          "graphics driver is out of date"},
         Code::DeviceError,
         "The NVIDIA driver is missing, or older than the toolkit that the program was built with.",
         "Update the driver, or build with a toolkit no newer than the CUDA version that nvidia-smi shows."},
        {{"driver/library version mismatch", "system_driver_mismatch"},
         Code::DeviceError,
         "The driver was updated, but its old kernel module is still loaded.",
         "Restart the machine."},
        {{"no cuda-capable device", "cuda_error_no_device", "no supported gpu device"},
         Code::DeviceError,
         "The driver offers no GPU: there is no NVIDIA card, its driver is not loaded, or CUDA_VISIBLE_DEVICES hides "
         "it.",
         "Run warpdesk-cli doctor. Warpdesk's CPU device runs kernels without a GPU."},

        // These errors occur while a kernel runs.
        {{"illegal memory access", "illegal_address", "illegaladdress", "unspecified launch failure",
          "cuda_error_launch_failed"},
         Code::OutOfBounds,
         "The kernel used memory that is not its own: an index past the end, or an argument of the wrong type or size.",
         "Check the signature with warpdesk-cli check, and find the line with warpdesk-cli run --device cpu."},
        {{"misaligned address", "misaligned_address"},
         Code::Misaligned,
         "The kernel used an address that is not a multiple of the size of the access, often through a cast to float4.",
         "Find the line with warpdesk-cli run --device cpu."},
        {{"launch timed out", "launch_timeout"},
         Code::Timeout,
         "The card also drives a display, whose watchdog stops kernels that run for more than a few seconds.",
         "Give each launch less work, and look for an endless loop."},
        {{"invalid configuration argument", "too many resources requested", "launch_out_of_resources"},
         Code::LaunchConfig,
         "The block has more threads, registers or shared memory than the card allows, or a size is 0.",
         "Use a smaller block, of at most 1024 threads."},

        // These errors are in the command itself.
        {{"mex.h: no such file", "mxgpuarray.h: no such file", "include file: 'mex.h'",
          "include file: 'gpu/mxgpuarray.h'", "tmwtypes.h: no such file", "include file: 'tmwtypes.h'"},
         Code::FileMissing,
         "The source includes one of MATLAB's headers, whose folder plain nvcc does not know.",
         "Compile it with mexcuda, or give nvcc -I with the folder extern/include below matlabroot. For the kernels' "
         "PTX "
         "alone, warpdesk-cli compile FILE.cu needs no MATLAB."},
        {{"unknown option"},
         Code::CompileError,
         "nvcc does not know one of the options. It is misspelled, belongs to another release, or is meant for the "
         "host "
         "compiler.",
         "Pass the host compiler's options after -Xcompiler. nvcc --help lists nvcc's own.",
         passToHostCompiler},

        // These errors often only follow from one of those above.
        {{"a single input file is required", "don't know what to do with", "syntax error near unexpected token",
          "'c:\\program' is not recognized"},
         Code::FileMissing,
         "The shell split a path at a space, or read its parentheses, so nvcc got stray words. Or else there are "
         "several "
         "sources with one -o.",
         "Put each path in quotes, and compile one source at a time.",
         nullptr,
         true},
        {{"nvcc: command not found", "nvcc: not found", "'nvcc' is not recognized", "'nvcc' not found"},
         Code::ToolkitMissing,
         "nvcc is not on PATH. The driver does not bring it, and MATLAB started from a desktop has another PATH than a "
         "terminal.",
         "Give nvcc's full path, which warpdesk-cli doctor shows, or compile with warpdesk-cli compile FILE.cu."},
        {{"no such file or directory", "cannot open source file", "cannot open include file",
          "no input files specified"},
         Code::FileMissing,
         "A source or a header is not where the compiler looked.",
         "Run the command in the source's folder, quote paths with spaces, and name each header's folder with -I.",
         nullptr,
         true},
        {{"cuda_error_invalid_ptx", "ptx jit compilation failed", "cuda_error_invalid_image",
          "device kernel image is invalid"},
         Code::PtxSyntax,
         "The driver refused the PTX: it is too new, targets a newer card, calls a function that it lacks, or is "
         "damaged.",
         "warpdesk-cli check FILE.ptx --device cuda:0 says which.",
         nullptr,
         true},
    };
    return kErrors;
}

} // namespace wd
