#pragma once

#include "translator/analysis/analysis.h"
#include "translator/emit/procedure_names.h"
#include "translator/emit/startup.h"

namespace dvm::emit {

/// What a source's object file holds beside its host code.
struct DeviceOutput {
    /// C++ to compile with the source: the unit's tables (dvmh_unit.h), its kernels, and the functions that they reach.
    /// Empty if the source has no directives.
    std::string companion;
    CarriedUnit carried;
};

/// The index's `source` is left to the caller.
DeviceOutput printDeviceOutput(const model::Unit& unit, const analysis::UnitFacts& facts, Startup startup,
                               ProcedureNames procedures);

} // namespace dvm::emit
