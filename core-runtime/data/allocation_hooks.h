#pragma once

namespace dvm {

/// From now on the runtime sees the `malloc`, `realloc` and `free` of every library, the C library's own too.
/// What is allocated while `runtimeWorks` is no object of the program's.
void hookAllocator(bool (*runtimeWorks)());

} // namespace dvm
