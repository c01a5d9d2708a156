#pragma once

#include "core-runtime/devices/device.h"

#include <memory>

namespace dvm {

/// Runs the GPU's kernels on the host, in memory of their own that starts as garbage, and in reverse order.
std::unique_ptr<Device> makeEmulatedDevice(int threads, std::optional<Index> memoryLimit);
DeviceProperties emulatedDeviceProperties(std::optional<Index> memoryLimit);

} // namespace dvm
