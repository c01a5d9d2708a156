// One function for each fault in the handling of data. They decide nothing; they only put it into words.
#pragma once

#include "compare/engine/values/differences.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// What is about to use the values.
enum class Consumer : char { Region, Fetch, HostCode };

/// Notes in the finding's trace that the directive uses the data under the operand's name.
void traceUse(Finding& finding, const dvmh::Place& directive, const Operand& operand);

/// These three leave the remedies to the caller.
Finding staleOnDevice(Differences& differences, Execution execution, Consumer consumer);
/// `reader` is `the CPU` or `MPI_Send`, and `variable` the name at that place.
Finding staleRead(ElementSet& elements, Execution execution, std::string_view reader, const std::string& variable);
Finding discardedByUpdate(ElementSet& elements, Execution execution, const std::string& variable);

/// The run has taken the data behind the variable's pointers as resident, though no clause says so.
Finding assumedResident(const Operand& variable, const RegionRun& run);
Finding changedGlobalScalar(const Operand& scalar, Execution execution, bool nameable);

Finding writtenUndeclared(ElementSet& elements, Execution region);
Finding localUsedLater(ElementSet& elements, Execution region);

Finding readUnsent(ElementSet& elements, Execution region);
Finding readUnlisted(ElementSet& elements, Execution region);
Finding leftUnwritten(ElementSet& elements, Execution region);

} // namespace dvm
