#pragma once

#include "source/c_type.h"

#include <clang-c/Index.h>

namespace wd {

/// The declaration is a parameter, a field or a variable.
CField describeDeclaration(CXCursor declaration);
Prototype describeFunction(CXCursor function);
std::string qualifiedName(CXCursor declaration);

} // namespace wd
