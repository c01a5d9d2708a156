#pragma once

#include "core-runtime/data/relocation_table.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// The offset from a storage's host addresses to those that a kernel uses.
using ShiftOf = std::function<Index(const Storage&)>;

/// The relocations for these storages of the region, which ascend, and for the pointers that are meant for them.
std::vector<dvmh::Relocation> relocationsOf(const std::vector<Storage*>& storages, const RegionRun& region,
                                            const ShiftOf& shiftOf);

DeviceBuffer sendRelocationTable(const std::vector<dvmh::Word>& table, Device& device);

/// Gives a launch the tables for the region's stored pointers. The result must last until the kernel is launched.
DeviceBuffer passRelocations(dvmh::Launch& launch, const RegionRun& region, Device& device, const ShiftOf& shiftOf);

} // namespace dvm
