#pragma once

#include <string>
#include <vector>

namespace dvm {

/// The lines that CALL `callee`, in the program unit or procedure that holds `line`.
std::vector<int> linesThatCall(const std::string& callee, const std::string& path, int line);

} // namespace dvm
