// How the iterations of a loop use the variables that they change.
#pragma once

#include "translator/analysis/loops/known_callees.h"

namespace dvm::analysis {

struct Change {
    enum class Kind : char {
        Temporary, ///< A scalar that each iteration sets before it reads it.
        /// A scalar that some path may read unset, though it is set before its first read in the source, or that read
        /// is under a condition in an inner loop, as in `if (k > 1)`. Most such paths cannot be taken.
        LikelyTemporary,
        Reduced,        ///< A scalar that is only updated with `operation`.
        Carried,        ///< A scalar that an iteration may read as an earlier one left it.
        ThroughAddress, ///< A scalar that is never assigned by name, but whose address goes to code that may write it.
        Atomic,         ///< A scalar that is updated atomically.
        Parts,          ///< An array or a structure.
    };

    Kind kind = Kind::Parts;
    dvmh::Operation operation = dvmh::Operation::Sum;
    model::Position position; ///< Of the first change.
};

struct Changes {
    model::VariableMap<Change> of;
    model::VariableSet targets; ///< The pointers through which the code may store.

    /// The variables whose own memory may change.
    [[nodiscard]] model::VariableSet variables() const;
};

Changes findChanges(const model::Statement& body, KnownCallees& callees, dvmh::Language language);

} // namespace dvm::analysis
