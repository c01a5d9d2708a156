// Gives the program device addresses, and prepares the process for their use.
#pragma once

#include "core-runtime/data/device_addresses.h"
#include "core-runtime/rules/openacc/mapped_data.h"

namespace dvm {

/// The device address of a host address in the range, or of one beside it. `name` is the variable's, if it has one.
Address deviceAddressOf(const MappedRange& mapped, Address host, const std::string& name = {});

/// Maps host bytes onto device memory that the program has supplied. The device's values stay as they are.
void mapOnto(ByteRange host, Address onDevice, MappedData& data, Execution execution, const DeviceCall& call);
/// Ends such a range. The device's memory keeps its values.
void unmapFrom(MappedRange& mapped, MappedData& data, Execution execution, const DeviceCall& call);

} // namespace dvm
