// Fortran scalars that an array may cover, through COMMON or EQUIVALENCE. They need no data directives under any name,
// so each region copies these bytes of its arrays in and out.
#pragma once

#include "core-runtime/index/byte_set.h"

namespace dvm {

// Any thread may call these.
void addScalar(ByteRange bytes);
void removeScalarsIn(ByteRange range);
ByteSet scalarsIn(ByteRange range);

} // namespace dvm
