// One function for each thing that a comparison can find. They decide nothing; they only put it into words.
#pragma once

#include "compare/access/footprint.h"
#include "compare/values/differences.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// What every finding begins as. `message` holds `{}` for the variable's name.
Finding about(FindingKind kind, const Operand* operand, Occasion occasion, std::string_view message);
Finding about(FindingKind kind, ElementSet& elements, Occasion occasion, std::string_view message);
Finding about(FindingKind kind, Differences& differences, Occasion occasion, std::string_view message);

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

} // namespace dvm
