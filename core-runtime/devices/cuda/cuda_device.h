#pragma once

#include "core-runtime/devices/device.h"
#include "core-runtime/process/process.h"

#include <memory>

namespace dvm {

/// Loads the driver and NVRTC, but takes no GPU. Throws Fault if that shows that none can be used.
void startCuda(const Process& process);

/// This process's GPU: that of the program's own CUDA calls, if it has made any. Throws Fault, saying why there is none
/// that can be used.
std::unique_ptr<Device> makeCudaDevice(const Process& process);

} // namespace dvm
