#include "project/table_names.h"

#include "base/text.h"

namespace wd {

Findings findMisspeltTables(const Project& project, const std::string& known) {
    Findings findings;
    for (const ExtraTable& table : project.extraTables)
        if (table.name != known && nearMatch(table.name, {&known, 1}))
            findings.push_back(warning(
                Code::BadProject, fmt::format("Warpdesk knows no table [{}], so its keys have no effect.", table.name),
                fmt::format("Did you mean [{}]?", known), project.locate(table.name)));
    return findings;
}

Findings findMisspeltTables(const Project& project) {
    Findings findings = findMisspeltTables(project, "exercise");
    append(findings, findMisspeltTables(project, "sweep"));
    return findings;
}

void refuseMisspeltTable(const Project& project, const std::string& known) {
    if (const Findings findings = findMisspeltTables(project, known); !findings.empty())
        raise(Code::BadProject, findings.front().message, findings.front().fix, findings.front().where);
}

} // namespace wd
