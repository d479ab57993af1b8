#include "os/shared_library.h"

#include <dlfcn.h>

namespace wd {

SharedLibrary::SharedLibrary(const std::string& path) : m_handle(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    if (!m_handle) m_failure = dlerror();
}

void* SharedLibrary::find(const char* name) const {
    return m_handle ? dlsym(m_handle, name) : nullptr;
}

} // namespace wd
