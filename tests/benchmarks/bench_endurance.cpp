// bench_endurance [CYCLES]: edits and runs a kernel in the real window, 1000 times by default, and shows the memory of
// each process as it goes.

#include "os/process.h"
#include "ui/support/user.h"

#include <QApplication>

#include <unistd.h>

using namespace wd;
using namespace wd::test;

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const int cycles = argc > 1 ? std::stoi(argv[1]) : 1000;
    User user({{"k.cu", "__global__ void k(float *x, int n) { x[threadIdx.x] = 0.5f + 0; }"}}, {"k.cu"});
    fmt::print("cycle | window, MiB | compiler | worker | open files\n");
    for (int cycle = 1; cycle <= cycles; ++cycle) {
        user.retype(fmt::format("+ {}", cycle - 1), QString("+ %1").arg(cycle));
        user.run();
        if (user.cell(0, 0) != QString("%1.5").arg(cycle)) qFatal("Cycle %d gave a wrong result.", cycle);
        if (cycle % std::max(cycles / 10, 1) != 0) continue;
        std::map<std::string, double> mebibytes;
        for (const ProcessStatus& process : listProcesses())
            if (process.id == getpid() || process.parentId == getpid())
                mebibytes[process.id == getpid() ? "" : process.name] +=
                    static_cast<double>(process.residentBytes) / (1 << 20);
        fmt::print("{} | {:.1f} | {:.1f} | {:.1f} | {}\n", cycle, mebibytes[""], mebibytes["warpdesk-cli"],
                   mebibytes["warpdesk-worker"], listFolder("/proc/self/fd").size());
    }
}
