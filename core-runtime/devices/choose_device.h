#pragma once

#include "core-runtime/devices/device.h"
#include "core-runtime/process/process.h"

#include <memory>

namespace dvm {

/// The device that the settings ask for; null for CPU threads alone, which a comparative run never gets.
/// Throws SetupFault if a GPU was asked for and none is usable.
std::unique_ptr<Device> chooseDevice(const Process& process);

} // namespace dvm
