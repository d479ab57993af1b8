#pragma once

#include <string_view>

namespace wd {

/// Returns the compute capability of "GeForce MX130", "Pascal", "5.0" or "sm_50": 50, or 0 where it is not known. Where
/// cards of two generations share a name it is the older one's, whose PTX runs on both.
int capabilityOf(std::string_view card);

} // namespace wd
