#pragma once

#include "base/finding.h"

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <exception>
#include <type_traits>

namespace wd {

template <class T> using Result = tl::expected<T, Finding>;

inline tl::unexpected<Finding> fail(Finding finding) {
    return tl::unexpected<Finding>(std::move(finding));
}

inline tl::unexpected<Finding> fail(Code code, std::string message, std::string fix, Location where = {}) {
    return fail(error(code, std::move(message), std::move(fix), std::move(where)));
}

/// Carries a finding out of deep recursion, in a parser or the interpreter. It never leaves a stage: the stage's
/// public function catches it with attempt().
struct Failure : std::exception {
    explicit Failure(Finding cause) : finding(std::move(cause)) {}
    const char* what() const noexcept override { return finding.message.c_str(); }

    Finding finding;
};

[[noreturn]] inline void raise(Code code, std::string message, std::string fix, Location where = {}) {
    throw Failure(error(code, std::move(message), std::move(fix), std::move(where)));
}

/// Returns the value, or throws its error as a Failure. Call it only inside attempt().
template <class T> T require(Result<T> result) {
    if (!result) throw Failure(std::move(result.error()));
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class Work, class T = std::invoke_result_t<Work>> Result<T> attempt(Work work) {
    try {
        if constexpr (std::is_void_v<T>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (Failure& failure) {
        return fail(std::move(failure.finding));
    } catch (const std::bad_alloc&) {
        return fail(Code::Limit, "There is not enough memory for this.", "Use smaller inputs.");
    }
}

} // namespace wd
