#include "cli/self_description.h"

#include "base/text.h"

#include <CLI/App.hpp>

namespace wd::cli {
namespace {

std::vector<const CLI::App*> commandsOf(const CLI::App& parent) {
    return parent.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::vector<std::string> namesOf(const CLI::Option& option) {
    std::vector<std::string> names;
    for (const std::string& name : option.get_snames()) names.push_back("-" + name);
    for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
    return names;
}

/// CLI11 lists the choices in the type's name, as in "{nvrtc,nvcc}".
std::vector<std::string> choicesOf(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    const std::size_t open = type.find('{');
    if (open == std::string::npos) return {};
    const std::vector<std::string_view> choices =
        split(std::string_view(type).substr(open + 1, type.find('}') - open - 1), ',');
    return {choices.begin(), choices.end()};
}

bool takesValue(const CLI::Option& option) {
    return option.get_items_expected_max() > 0;
}

std::string roff(std::string_view text) {
    return "\\&" + replaced(replaced(text, "\\", "\\e"), "-", "\\-");
}

std::string describe(const CLI::App& command, const std::string& name) {
    std::string text;
    for (const CLI::App* inner : commandsOf(command)) text += describe(*inner, name + " " + inner->get_name());
    if (!text.empty()) return text;
    text = fmt::format(".SS {}\n{}.\n", roff(name), roff(command.get_description()));
    for (const CLI::Option* option : command.get_options()) {
        if (option == command.get_help_ptr()) continue;
        const std::string type = option->get_type_name();
        const std::string value =
            choicesOf(*option).empty() ? type.substr(0, type.find(':')) : join(choicesOf(*option), "|");
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                            roff(option->get_positional() ? option->get_name() : join(namesOf(*option), ", ")),
                            roff(takesValue(*option) && !option->get_positional() ? value : ""),
                            roff(option->get_description()));
    }
    return text;
}

} // namespace

std::string manualPage(const CLI::App& program) {
    return fmt::format(R"(.TH WARPDESK-CLI 1 "" "Warpdesk {}"
.SH NAME
warpdesk\-cli \- compile, check and run CUDA kernels
.SH SYNOPSIS
\fBwarpdesk\-cli\fR \fICOMMAND\fR [\fIOPTION\fR]... [\fIFILE\fR]...
.SH DESCRIPTION
{}
.SH COMMANDS
{}.SH EXIT STATUS
0 where no error was found, 1 where one was, and 2 where the command line itself is wrong.
.SH SEE ALSO
\fBwarpdesk\fR(1), \fBwarpdesk\-worker\fR(1), and command\-line.md in Warpdesk's manual
)",
                       WARPDESK_VERSION, roff(program.get_description()), describe(program, program.get_name()));
}

std::string completions(const CLI::App& program, std::span<char*> words) {
    if (words.empty()) return {};
    const CLI::App* command = &program;
    const CLI::Option* pending = nullptr;
    for (const std::string word : words.first(words.size() - 1)) {
        for (const CLI::App* inner : commandsOf(*command))
            if (inner->get_name() == word) command = inner;
        const CLI::Option* option = word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
        pending = option && takesValue(*option) ? option : nullptr;
    }
    const std::string_view typed = words.back();
    std::vector<std::string> candidates;
    if (pending)
        candidates = choicesOf(*pending);
    else if (typed.starts_with('-'))
        for (const CLI::Option* option : command->get_options())
            std::ranges::move(namesOf(*option), std::back_inserter(candidates));
    else
        for (const CLI::App* inner : commandsOf(*command)) candidates.push_back(inner->get_name());
    std::erase_if(candidates, [&](const std::string& candidate) { return !candidate.starts_with(typed); });
    return join(candidates, "", [](const std::string& candidate) { return candidate + '\n'; });
}

} // namespace wd::cli
