#pragma once

#include "core-runtime/devices/device.h"
#include "core-runtime/process/process.h"

#include <memory>

namespace dvm {

/// Loads the driver and NVRTC, but takes no GPU. Throws Fault if that shows that none can be used.
void startCuda(const Process& process);

/// Both throw Fault if the driver does not start.
std::vector<DeviceProperties> listGpus();
int defaultGpuNumber(const Process& process);

/// Opens the GPU of this number, or else this process's own. If the program has made CUDA calls itself, that is the GPU
/// which they use. Throws Fault, saying why no GPU can be used.
std::unique_ptr<Device> makeCudaDevice(const Process& process, std::optional<int> number);

} // namespace dvm
