#pragma once

// These functions decide whether a test is skipped. They look at the machine directly. If they used Warpdesk's own
// searches, a fault in a search would turn failures into skips.

#include "compiler/machine.h"

namespace wd::test {

inline bool hasGpu() {
    return findOnPath("nvidia-smi") && runProgram({"nvidia-smi", "--list-gpus"}).text.starts_with("GPU 0");
}

inline bool hasNvcc() {
    if constexpr (kOnWindows) return findOnPath("nvcc") && findOnPath("cl");
    return findOnPath("nvcc") || !Machine().find("/usr/local/cuda/bin/nvcc").empty() ||
           std::filesystem::exists(Machine().dataFolder() / "cuda");
}

inline bool hasNvdisasm() {
    return findOnPath("nvdisasm") || std::filesystem::exists(Machine().dataFolder() / "disassembler");
}

/// This Python has NumPy and the other modules that scripts/install and scripts/windows-libraries give the tests.
inline std::string testPython() {
    return kOnWindows ? environmentVariable("WARPDESK_TEST_PYTHON") : "/usr/bin/python3";
}

inline bool hasPythonModule(const std::string& name) {
    const char* isInstalled = "import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))";
    return runProgram({"python3", "-c", isInstalled, name}).succeeded;
}

inline bool hasClangFormat() {
    return findOnPath("clang-format") || findOnPath("clang-format-19");
}

/// `scripts/install test` fetches NVRTC 12.2 as a second compiler.
inline bool hasOlderNvrtc() {
    return std::filesystem::exists(Machine().dataFolder() / "toolkits/cuda-12.2");
}

} // namespace wd::test
