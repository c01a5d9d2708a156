// Rewrites the loops that were chosen for lanes.
#pragma once

#include "translator/constructs/planning/promises.h"
#include "translator/model/builder.h"

namespace dvm::constructs {

/// A nest that becomes one For of Level::Lanes.
struct LaneNest {
    struct Reduced {
        const model::Expression* place = nullptr; ///< Null if it is `variable` itself.
        const model::Variable* variable = nullptr;
        dvmh::Operation operation = dvmh::Operation::Sum;
        bool inferred = false;
    };

    std::vector<const NotedLoop*> loops;
    model::Levels levels; ///< None if the lanes are optional.
    /// If they are optional, the statement that sets the index. It stays where it is, and the nest's key is the loop.
    const model::Statement* serialStart = nullptr;
    std::optional<model::Place> directive; ///< Only if it promises independence, which is then to be checked.
    model::VariableSet privates;           ///< Without the indices.
    model::VariableSet copiedIn;           ///< The privates that start with the value that they have around the loop.
    /// Private scalars that the loop reaches through a parameter, each by its place.
    std::vector<const model::Expression*> privatePlaces;
    std::vector<Reduced> reductions;

    /// The privates and the indices.
    [[nodiscard]] model::VariableSet copies() const;
};

/// Rewrites the body, and gives it the locals that the loops need. The nests are keyed by their outermost loops' code.
void rewriteLaneLoops(model::Body& body, const std::map<const model::Statement*, LaneNest>& nests,
                      model::Builder& build, const Promises& promises = {});

/// Removes from the body the variables among `candidates` that it no longer uses, and returns them.
model::VariableSet dropUnused(model::Body& body, const model::VariableSet& candidates, model::Builder& build);

} // namespace dvm::constructs
