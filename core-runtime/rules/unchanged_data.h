#pragma once

#include "core-runtime/execution/control/data_environment.h"

namespace dvm {

/// Outdates the device's copy of bytes that host code may write without declaring it. Bytes that are newest on the
/// device stay so.
void assumeHostWrote(const Part& part, const DataEnvironment& data);

/// The same, except for the pieces whose hashes show that the device has these very values. Each part is a range,
/// or joined rows. The caller must send them all before host code runs again.
void outdateIfChanged(std::span<const Part> parts, const DataEnvironment& data);

} // namespace dvm
