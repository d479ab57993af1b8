#pragma once

#include "launch/value.h"
#include "project/project.h"

#include <set>

namespace wd {

/// Evaluates a project's expressions. Each constant is computed when it is first needed, so their order is free.
/// `local` names, such as blockDim.x, come before the project's. Its functions throw a Failure.
class Constants {
public:
    /// `project` must outlive it.
    explicit Constants(const Project& project) : m_project(project) {}

    Number evaluate(const std::string& text, const Variables& local = {});
    double number(const std::string& text, const Variables& local = {}) { return evaluate(text, local).real(); }
    /// As text for parseScalar(). A plain number stays as written, so that it keeps all of its 64 bits.
    std::string literal(const std::string& text, const Variables& local = {});
    std::vector<std::uint64_t> sizes(const std::string& text, const Variables& local = {});
    std::uint64_t size(const std::string& text, const Variables& local = {});
    /// C++ text with each constant's value in place of its name: "reduce<float, 256>".
    std::string substitute(std::string_view text);
    /// `local`, and the values of the other names in `text`. Those of buffers that it indexes are left out.
    Variables variablesFor(std::string_view text, Variables local = {});

    /// How the file of `contents` is to be read.
    FileBuffer fileOf(const Contents& contents);

private:
    std::optional<Number> find(const std::string& name);
    std::optional<Number> findSizeOfBuffer(const std::string& name);

    const Project& m_project;
    Variables m_known;
    std::set<std::string> m_pending;
};

/// The project's compiler options, with the constants' values in its macros and its folders resolved.
Result<CompileOptions> resolveOptions(const Project& project);

} // namespace wd
