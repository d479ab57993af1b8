// Linux has Landlock from version 5.13. It needs no privilege, and works inside containers. See landlock(7).

#include "os/read_restriction.h"

#include "os/channel.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#if __has_include(<linux/landlock.h>)
#include <linux/landlock.h>

bool wd::restrictReadsTo(std::span<const std::string> paths) {
    const landlock_ruleset_attr attributes{.handled_access_fs = LANDLOCK_ACCESS_FS_READ_FILE};
    const Descriptor rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
    if (!rules.isOpen()) return false;
    for (const std::string& path : paths) {
        const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
        const landlock_path_beneath_attr rule{LANDLOCK_ACCESS_FS_READ_FILE, place.number()};
        if (place.isOpen()) syscall(SYS_landlock_add_rule, rules.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    }
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_landlock_restrict_self, rules.number(), 0) == 0;
}

#else // The worker is also built on old clusters, whose headers lack Landlock.

bool wd::restrictReadsTo(std::span<const std::string>) {
    return false;
}

#endif
