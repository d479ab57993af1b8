#pragma once

namespace wd {

bool standardErrorIsTerminal();

} // namespace wd
