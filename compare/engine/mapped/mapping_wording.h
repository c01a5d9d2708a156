// One function for each fault in the handling of mapped data. They decide nothing; they only put it into words.
#pragma once

#include "compare/engine/mapped/data_use.h"
#include "compare/engine/mapped/queued_work.h"
#include "compare/engine/values/differences.h"
#include "core-runtime/execution/map_transfers.h"

namespace dvm {

/// Only this dialect maps data. Statements and calls, which are in no dialect, get its words.
constexpr dvmh::Dialect mappingDialect = dvmh::Dialect::OpenAcc;

std::string spellPlace(const dvmh::Place& place);

Finding readsOldDeviceValues(Differences& differences, const DataUse& use);
Finding overwritesHostValues(Differences& differences, const DataUse& use);
Finding sendsUnreceived(ElementSet& elements, const DataUse& use);

Finding readsUnset(ElementSet& elements, const DataUse& use, const MappedRange& mapped);
Finding copiesBackUnset(ElementSet& elements, const DataUse& use, const MappedRange& mapped);

/// A directive or region takes values from the host that are stale there. `example` describes the first.
Finding takesStaleValues(ElementSet& elements, const DataUse& use, const std::string& example);
/// Makes a finding about stale values on the host say that this directive has dropped the newer ones.
void blameEndOfMapping(Finding& finding, const dvmh::Place& directive);
std::string describeSkippedCopy(const dvmh::Place& directive, bool toDevice);

Finding describeAbsence(const Absence& absence, const DataUse& use);
Finding leavesMappedParts(ElementSet& elements, const DataUse& use);
Finding followsUnattached(const DataUse& use);
Finding freedWhilePresent(const DataUse& use, const MappedRange& mapped);

/// The region has set only its private copy of a scalar. `loop` is the parallel loop that has, if one has.
Finding losesResult(const Operand& operand, const RegionRun& run, const dvmh::Step* loop, bool isPresent);
/// The same for a scalar that the region also uses.
Finding losesTemporary(const Operand& operand, const RegionRun& run);
/// A copy to the host covers a pointer of the operand that is attached to the target.
Finding fetchesAttached(const Operand& operand, const MappedRange& target, Execution execution);
/// Says where the wrong value is read. With `moves`, the finding then stands there.
void addReader(Finding& finding, const dvmh::Place& reader, bool moves);

Finding unawaited(const DataUse& use, bool writes, const QueuedAccess& queued);

} // namespace dvm
