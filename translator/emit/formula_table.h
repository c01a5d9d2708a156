#pragma once

#include "translator/emit/initializer.h"
#include "translator/emit/kernels.h"

namespace dvm::emit {

/// The list of the step's dvmh::Formula; no code if it has none.
std::string printFormulas(const KernelSource& source, Arrays& arrays);

} // namespace dvm::emit
