#pragma once

#include "translator/analysis/analysis.h"

namespace dvm::emit {

/// The C++ that goes into the object file beside the host's code: the unit's tables (dvmh_unit.h), with the kernels as
/// text for NVRTC and compiled for the emulated device and the checker.
std::string printCompanion(const model::Unit& unit, const analysis::UnitFacts& facts);

} // namespace dvm::emit
