#pragma once

#include <memory>
#include <string>

namespace wd {

/// A library loaded at run time. It stays loaded until the process ends: NVIDIA's libraries keep threads and exit
/// handlers that must outlive any owner.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& path);

    explicit operator bool() const { return m_handle != nullptr; }
    /// The loader's reason, where loading failed.
    const std::string& failure() const { return m_failure; }

    /// Sets `function` to the named symbol, or to null.
    template <class Function> bool bind(Function*& function, const char* name) const {
        function = reinterpret_cast<Function*>(find(name));
        return function != nullptr;
    }

private:
    void* find(const char* name) const;

    void* m_handle;
    std::string m_failure;
};

} // namespace wd
