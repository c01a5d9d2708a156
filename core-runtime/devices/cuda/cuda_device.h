#pragma once

#include "core-runtime/devices/device.h"
#include "core-runtime/process/process.h"

#include <memory>

namespace dvm {

/// This process's GPU. Throws SetupFault, saying why there is none that can be used.
std::unique_ptr<Device> makeCudaDevice(const Process& process);

} // namespace dvm
