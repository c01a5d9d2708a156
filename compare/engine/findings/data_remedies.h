// Remedies for faults in the handling of data.
#pragma once

#include "compare/report/report.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// Whether a directive beside the region can name the operand. It may not know a global that a called function uses.
bool isNameable(const Operand& operand, const RegionRun& run);

/// Proposes that the region send the whole variable, or advises a section if its extent is unknown.
void proposeSendingWhole(Finding& finding, const Operand& operand, remedy::SendWhole::Use use,
                         const dvmh::Place& region);

} // namespace dvm
