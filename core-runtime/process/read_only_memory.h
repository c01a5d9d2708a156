#pragma once

#include "core-runtime/index/byte_set.h"

namespace dvm {

/// Whether the address lies among the constants of the executable or a library, where a write would end the program.
/// Only the thread that runs a directive may call it.
bool isReadOnlyMemory(Address address);

} // namespace dvm
