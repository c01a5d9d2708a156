#pragma once

#include "core-runtime/devices/device.h"
#include "core-runtime/process/process.h"

#include <memory>

namespace dvm {

/// Whether a GPU is likely to be chosen. That choice waits for the first region, as the program may choose one itself.
bool expectsGpu(const Process& process);

/// The devices among which `chooseDevice` chooses: the GPUs, or the emulated device alone, or none. It opens none.
std::vector<DeviceProperties> listDevices(const Process& process);
/// The position in that list of the device that `chooseDevice` takes unless it is given a number.
int defaultDeviceNumber(const Process& process);

/// The device that the settings ask for; null for CPU threads alone, which a comparative run never gets.
/// Throws SetupFault if a GPU was asked for and none is usable.
std::unique_ptr<Device> chooseDevice(const Process& process, std::optional<int> number = std::nullopt);

} // namespace dvm
