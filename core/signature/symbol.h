#pragma once

#include "source/c_type.h"

namespace wd {

/// A Symbol is a __constant__ or __device__ variable of a module.
struct Symbol {
    std::string name; ///< This is the name in C++.
    std::string ptxName;
    CType type;

    void serialize(auto& archive) { archive(name, ptxName, type); }
};

} // namespace wd
