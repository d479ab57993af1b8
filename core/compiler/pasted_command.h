#pragma once

#include "os/process.h"

#include <map>

namespace wd {

/// A command that a user pasted, as the arguments that they meant.
struct PastedCommand {
    enum class Tool : std::uint8_t { Nvcc, Mexcuda, CudaKernel };

    Tool tool = Tool::Nvcc;
    CommandLine words;
    std::vector<std::string> barePaths; ///< Words with spaces or parentheses that stood without quotes.
    /// Words that the shell is meant to expand ($HOME, %TEMP%, ~, *), and how to type each for that shell.
    std::map<std::string, std::string> expansions;
    bool hadTypography = false; ///< A word processor's dashes or quotes stood for plain ones.

    /// Returns the value of the first option that has one of `names`, given as `name value` or as `name=value`.
    std::string valueOf(std::initializer_list<std::string_view> names) const;
    /// Takes out such options, with their values.
    void remove(std::initializer_list<std::string_view> names);
    /// Adds what is not there yet.
    void add(const std::string& word);
    std::vector<std::string> filesWith(std::string_view extension) const;
};

/// Returns the first line that runs nvcc or mexcuda, after any prompt of bash, cmd.exe or MATLAB; or else a call of
/// CUDAKernel.
std::optional<PastedCommand> findCommand(std::string_view text);

/// Returns the text with plain dashes, quotes and spaces.
std::string withoutTypography(std::string_view text);
/// Returns whether the text holds a drive letter, or a name that only Windows has.
bool isFromWindows(std::string_view text);

} // namespace wd
