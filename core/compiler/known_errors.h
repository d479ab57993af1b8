#pragma once

// Warpdesk can explain these errors of nvcc, mexcuda, MATLAB and the driver. docs/troubleshooting.md lists each.

#include "compiler/host_compiler.h"
#include "compiler/pasted_command.h"

namespace wd {

/// A PastedError is what KnownError::refine reads, and holds the command that it corrects.
struct PastedError {
    std::string text;        ///< The text is on one line, with single spaces.
    std::size_t at = 0;      ///< The error's phrase starts at this offset.
    PastedCommand command;   ///< The command has no words if none was pasted.
    bool wantsRerun = false; ///< The cure is to run the command, even if it is unchanged.
    std::span<const HostCompiler> hostCompilers;
};

struct KnownError {
    std::vector<std::string_view> phrases; ///< Any one of these lower-case phrases identifies the error.
    Code code;
    std::string_view cause;
    std::string_view fix;
    void (*refine)(PastedError&, Finding&) = nullptr;
    bool isVague = false; ///< A vague error often follows another that says more.
};

/// If several errors of one code match, the first counts.
std::span<const KnownError> knownErrors();

} // namespace wd
