#pragma once

#include "core-runtime/index/byte_set.h"

#include <optional>

namespace dvm {

/// The global variable, module variable or whole COMMON block at this address, by the program's table of symbols.
/// Nothing for a procedure's own static data, whose life may be shorter than its memory's, or in a stripped program.
std::optional<ByteRange> findGlobalObject(Address address);

} // namespace dvm
