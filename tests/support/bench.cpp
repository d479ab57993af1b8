#include "support/bench.h"

#include "project/project_file.h"
#include "support/installed.h"

namespace wd::test {

Build Bench::build(const std::string& text, const std::string& kernel, const std::vector<std::string>& options) {
    BuildRequest request{.goal = BuildRequest::Goal::Run, .kernel = kernel};
    request.sources.options = {.deviceCapability = device.computeCapability, .extra = options, .lineInfo = true};
    if (contains(text, ".version"))
        request.ptx = {"k.ptx", text};
    else
        request.sources.files = {{"k.cu", text}};
    return compiler.build(request);
}

RunReport Bench::run(const Build& build, const Call& call, const std::stop_token& stop) {
    if (hasErrors(build.findings)) return {build.findings};
    const Result<RunPlan> plan =
        planLaunch({{call.grid, call.block, call.sharedBytes}, call.arguments, call.symbols}, build, call.options);
    if (!plan) return {{plan.error()}};
    RunReport report = session.run(*plan, device, stop);
    m_buffers = report.buffers;
    return report;
}

RunReport Bench::runProject(const std::string& source, const std::string& tables, const RunOptions& options) {
    const Project project = require(parseProject({"k.warpdesk", "format = 1\nsources = [\"k.cu\"]\n" + tables}));
    const ProjectRun run =
        wd::runProject(project, compiler, session, device, {.run = options, .replacements = {{"k.cu", source}}});
    RunReport report = run.report.value_or(RunReport());
    report.findings = run.findings;
    m_buffers = report.buffers;
    return report;
}

BufferId Bench::idOf(std::string_view name) const {
    const auto found = std::ranges::find(m_buffers, name, &PlannedBuffer::label);
    if (found == m_buffers.end()) throw std::invalid_argument(std::string(name));
    return found->id;
}

bool Bench::useGpu() {
    if (!hasGpu()) return false;
    device = require(session.findDevice("cuda:0"));
    return true;
}

} // namespace wd::test
