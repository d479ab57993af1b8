#pragma once

// The error texts of nvcc, mexcuda, MATLAB and the driver that Warpdesk can explain. docs/troubleshooting.md has each.

#include "compiler/host_compiler.h"
#include "compiler/pasted_command.h"

namespace wd {

/// One pasted text, as a known error makes its finding more exact and corrects its command.
struct PastedError {
    std::string text;        ///< On one line, with single spaces.
    std::size_t at = 0;      ///< Where in it the error's phrase starts.
    PastedCommand command;   ///< Without words where none was pasted.
    bool wantsRerun = false; ///< The cure is to run the command, even if it is unchanged.
    std::span<const HostCompiler> hostCompilers;
};

struct KnownError {
    std::vector<std::string_view> phrases; ///< In lower case. Any one identifies it.
    Code code;
    std::string_view cause;
    std::string_view fix;
    void (*refine)(PastedError&, Finding&) = nullptr;
    bool isVague = false; ///< It often follows an error that says more.
};

/// Where several of one code match, the first counts.
std::span<const KnownError> knownErrors();

} // namespace wd
