#pragma once

#include "os/process.h"

namespace wd {

/// Returns the command as one line that bash reads back as the same arguments.
std::string forBash(const CommandLine& command);
/// Returns the same for the prompt of cmd.exe, and a program that splits its line as Microsoft's C runtime does.
std::string forCmd(const CommandLine& command);
/// Returns the same as a call of a MATLAB function: mexcuda('-ptx', 'k.cu').
std::string forMatlab(const CommandLine& command);

/// Returns whether all of `text` is ASCII letters, digits and `punctuation`.
bool isMadeOf(std::string_view text, std::string_view punctuation);

} // namespace wd
