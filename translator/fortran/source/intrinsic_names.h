#pragma once

#include <string>

namespace dvm::fortran {

/// Whether Flang knows an intrinsic procedure of this name. It is defined in flang/.
bool isIntrinsicName(const std::string& name);

} // namespace dvm::fortran
