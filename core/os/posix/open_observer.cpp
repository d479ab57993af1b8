// The program defines fopen() itself, so the dynamic linker binds every library's calls to this one.

#include "os/open_observer.h"

#include <dlfcn.h>

#include <cassert>
#include <cstdio>
#include <string_view>

namespace wd {
namespace {

thread_local const OpenObserver* currentObserver = nullptr;

const void* libraryAt(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

} // namespace

OpenObserver::OpenObserver(const void* addressInLibrary, Callback onOpen)
    : m_library(libraryAt(addressInLibrary)), m_onOpen(std::move(onOpen)) {
    assert(!currentObserver);
    currentObserver = this;
}

OpenObserver::~OpenObserver() {
    currentObserver = nullptr;
}

void OpenObserver::report(const void* caller, const char* path) {
    if (currentObserver && libraryAt(caller) == currentObserver->m_library) currentObserver->m_onOpen(path);
}

} // namespace wd

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" std::FILE* fopen(const char* path, const char* mode) {
    static const auto kNext = reinterpret_cast<decltype(&fopen)>(dlsym(RTLD_NEXT, "fopen"));
    if (std::string_view(mode) == "r") wd::OpenObserver::report(__builtin_return_address(0), path);
    return kNext(path, mode);
}
