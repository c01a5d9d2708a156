// Fortran's statements on sections of distributed arrays. They pass descriptors of the array's declared memory, which
// is otherwise unused: elements are put there for a statement that needs them, and its pages are given back afterwards.
#pragma once

#include <functional>

namespace dvm {

/// Has `transfer` read or write an item of an I/O list, a part at a time, if that is distributed. Returns whether it
/// is.
bool transferItem(const void* descriptor, bool reads, const void* caller,
                  const std::function<void(void* descriptor)>& transfer);

} // namespace dvm
