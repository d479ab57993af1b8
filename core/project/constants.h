#pragma once

#include "launch/value.h"
#include "project/project.h"

#include <set>

namespace wd {

/// Evaluates a project's expressions. Each constant is computed when it is first needed, so their order is free.
/// `local` holds the built-in names of the place where an expression stands, such as blockDim.x or i. It is an error
/// to use one that is also a constant. Its functions throw a Failure.
class Constants {
public:
    /// `project` must outlive this object.
    explicit Constants(const Project& project) : m_project(project) {}

    Number evaluate(const std::string& text, const Variables& local = {});
    double number(const std::string& text, const Variables& local = {}) { return evaluate(text, local).real(); }
    /// Returns the value as text for parseScalar() of `type`. A plain number stays as it is written.
    std::string literal(const std::string& text, const Variables& local = {}, ScalarType type = ScalarType::F64);
    /// Does the same for one of the project's constants, even where its name is also a built-in one.
    std::string literalOfConstant(const std::string& name);
    std::vector<std::uint64_t> sizes(const std::string& text, const Variables& local = {});
    std::uint64_t size(const std::string& text, const Variables& local = {});
    /// Returns template arguments with each constant's value in place of its name: "reduce<float, 256>".
    std::string substitute(std::string_view text);
    /// Does the same for the body of a macro, where a float stays a float.
    std::string substituteInMacro(std::string_view text);
    /// Returns `local`, and the values of the other names in `text`. Those of buffers that it indexes are left out.
    Variables variablesFor(std::string_view text, const Variables& local = {});

    /// Returns how the file of `contents` is to be read.
    FileBuffer fileOf(const Contents& contents);

private:
    std::string replaceConstants(std::string_view text,
                                 const std::function<std::string(const std::string&)>& spell) const;
    std::optional<Number> find(const std::string& name);
    std::optional<Number> findSizeOfBuffer(const std::string& name);

    const Project& m_project;
    Variables m_known;
    std::set<std::string> m_pending;
};

/// Returns the project's compiler options, with the constants' values in its macros and its folders resolved.
Result<CompileOptions> resolveOptions(const Project& project);

} // namespace wd
