#include "support/bench.h"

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
    LaunchRequest request{.geometry = {call.grid, call.block, call.sharedBytes}, .options = call.options};
    for (const std::string& argument : call.arguments) request.arguments.push_back(require(parseValue(argument)));
    for (const auto& [name, value] : call.symbols) request.symbols.emplace_back(name, require(parseValue(value)));
    RunReport report = session.run(build, request, device, stop);
    m_buffers = report.buffers;
    return report;
}

bool Bench::useGpu() {
    if (!hasGpu()) return false;
    device = require(session.findDevice("cuda:0"));
    return true;
}

} // namespace wd::test
