#pragma once

#include "os/process.h"

#include <map>

namespace wd {

/// A PastedCommand holds the arguments that a user meant by a pasted command.
struct PastedCommand {
    enum class Tool : std::uint8_t { Nvcc, Mexcuda, CudaKernel };

    Tool tool = Tool::Nvcc;
    CommandLine words;
    std::vector<std::string> barePaths; ///< These words have spaces or parentheses, but had no quotes.
    /// The shell is meant to expand these words ($HOME, %TEMP%, ~, *). Each maps to its spelling for that shell.
    std::map<std::string, std::string> expansions;
    bool hadTypography = false; ///< A word processor's dashes or quotes stood for plain ones.

    /// Returns the value of the first option that has one of `names`, given as `name value` or as `name=value`.
    std::string valueOf(std::initializer_list<std::string_view> names) const;
    /// Removes the options that have one of `names`, with their values.
    void remove(std::initializer_list<std::string_view> names);
    /// Adds the word unless the command has it.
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
