// One function for each fault in the handling of data. They decide nothing; they only put it into words.
#pragma once

#include "compare/values/differences.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// Who takes values.
enum class Taker : char { Region, Fetch, HostCode };

/// The place that met values which an earlier region had left undefined.
struct LaterUse {
    const dvmh::Place& place;
    Taker taker;
};

/// These three leave the fix to the caller.
Finding missingActual(Differences& differences, Occasion occasion, Taker taker);
/// `reader` is `the CPU` or `MPI_Send`, and `variable` the name at that place.
Finding staleRead(ElementSet& elements, Occasion occasion, std::string_view reader, const std::string& variable);
/// Without `certain`, the CPU may have written the same values as the device.
Finding discardingActual(ElementSet& elements, Occasion occasion, const std::string& variable, bool certain);

Finding changedGlobalScalar(const Operand& scalar, Occasion occasion, bool nameable);

Finding writtenUndeclared(ElementSet& elements, Occasion region);
Finding localUsedLater(ElementSet& elements, Occasion region, LaterUse use);

Finding readUnsent(ElementSet& elements, Occasion region);
Finding readUnlisted(ElementSet& elements, Occasion region);
Finding leftUnwritten(ElementSet& elements, Occasion region, LaterUse use);

} // namespace dvm
