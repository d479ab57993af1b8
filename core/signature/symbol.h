#pragma once

#include "source/c_type.h"

namespace wd {

/// A __constant__ or __device__ variable of a module.
struct Symbol {
    std::string name; ///< As in C++.
    std::string ptxName;
    CType type;

    void serialize(auto& archive) { archive(name, ptxName, type); }
};

} // namespace wd
