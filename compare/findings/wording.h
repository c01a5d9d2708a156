// One function for each thing that a comparison can find. They decide nothing; they only put it into words.
#pragma once

#include "compare/access/footprint.h"
#include "compare/values/differences.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

struct UnannouncedChange {
    bool fetched;       ///< It is about to be overwritten, not read.
    bool newerOnDevice; ///< An `actual` of the whole array would throw other elements away.
};

/// The directive that met values which an earlier region had left undefined.
struct LaterUse {
    const dvmh::Place& place;
    bool fetched;
};

Finding missingActual(Differences& differences, Occasion occasion, UnannouncedChange change);
Finding changedGlobalScalar(const Operand& scalar, Occasion occasion);

Finding writtenUndeclared(ElementSet& elements, Occasion region);
Finding localUsedLater(ElementSet& elements, Occasion region, LaterUse use);

Finding readUnsent(ElementSet& elements, Occasion region);
Finding readUnlisted(ElementSet& elements, Occasion region);
Finding leftUnwritten(ElementSet& elements, Occasion region, LaterUse use);

Finding escaped(const Escape& escape, const StepRun& step);

Finding mismatch(Differences& differences, const StepRun& step);
Finding reductionOrder(Differences& differences, const StepRun& step);
Finding tiedExtrema(Differences& locations, const StepRun& step);

} // namespace dvm
