#include "os/terminal.h"

#include <unistd.h>

namespace wd {

bool standardErrorIsTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

} // namespace wd
