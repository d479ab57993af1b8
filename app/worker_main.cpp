#include "sim/cpu_device.h"
#include "worker/server.h"
#include "worker/worker_start.h"

#include <cstdio>

int main(int argc, char** argv) {
    const std::string_view flag = argc > 1 ? argv[1] : "";
    if (flag == wd::worker::kSlurmFlag) return wd::superviseProgram(wd::worker::slurmCommand({argv + 2, argv + argc}));
    if (flag == "--instructions") {
        std::fputs(wd::sim::describeInstructions().c_str(), stdout);
        return 0;
    }
    if (flag == wd::worker::kGreetFlag) {
        std::fputs(wd::worker::kGreeting.data(), stdout);
        std::fflush(stdout);
    } else if (argc > 1) {
        std::puts("warpdesk-worker " WARPDESK_VERSION "\n"
                  "Runs kernels for warpdesk and warpdesk-cli, which start it and talk to it on its standard streams.\n"
                  "--instructions lists what the CPU device can run.");
        return 0;
    }
    wd::worker::serve(wd::Channel::serveStandardStreams());
    return 0;
}
