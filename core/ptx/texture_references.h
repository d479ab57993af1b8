#pragma once

#include <string>

namespace wd::ptx {

/// Turns each texture or surface reference of a module into a variable of the same name that holds the handle of an
/// object. Every line keeps its number. Text that is not valid PTX stays as it is.
std::string withReferencesAsObjects(std::string text);

} // namespace wd::ptx
