#pragma once

#include "os/process.h"

#include <algorithm>

namespace wd::test {

inline std::vector<ProcessStatus> descendantsOf(int id) {
    const std::vector<ProcessStatus> all = listProcesses();
    std::vector<ProcessStatus> found;
    for (std::size_t next = 0;; id = found[next++].id) {
        std::ranges::copy_if(all, std::back_inserter(found),
                             [&](const ProcessStatus& one) { return one.parentId == id; });
        if (next == found.size()) return found;
    }
}

} // namespace wd::test
