// After a parallel loop, its private variables have the values that the serial loop would leave in them.
#pragma once

#include "translator/analysis/liveness.h"
#include "translator/model/unit.h"

#include <functional>

namespace dvm::analysis {

/// A private variable whose value may be read after its loop.
struct LivePrivate {
    std::string name;
    Liveness liveness = Liveness::Possible;
    const model::Variable* copy = nullptr; ///< Null if only statements that no device can run use it.
    /// Gives the host's variable, and so adds it to the region's.
    std::function<const model::Variable*()> original;
    std::string obstacle; ///< Why its value cannot be kept, if the front end knows a reason.
};

/// Adds it to the loop's last values, if the body may assign it. Throws model::Refusal if that is needed but
/// impossible.
void keepLastValue(const LivePrivate& variable, model::Step& loop, model::Diagnostics& diagnostics);

/// The error for a variable that keeps its old value; only a warning for a local one that is not known to be read.
void reportLostValue(const LivePrivate& variable, const model::Step& loop, model::Diagnostics& diagnostics);

/// The shared scalars that each iteration sets before it uses them. A loop that has one thread needs no clause for
/// them.
model::VariableSet findUnlistedPrivates(const model::Step& loop);

} // namespace dvm::analysis
