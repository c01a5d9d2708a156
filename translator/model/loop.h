// Counted loops: the nest of a parallel step, and the serial loops within any body.
#pragma once

#include "translator/model/code.h"
#include "translator/model/levels.h"

#include <optional>

namespace dvm::model {

/// A directive, or the first statement of a step, with the text of its line.
struct Place {
    Position position;
    std::string text;
    // For `dvm fix`; dvmh::Place explains them.
    int fixedColumns = 0;
    int endLine = 0;
    int endColumn = 0;
};

/// One loop of a nest. Its index starts at `first`, and moves by `step` for as long as it compares so with `limit`.
struct Axis {
    const Variable* index = nullptr;
    dvmh::Comparison comparison = dvmh::Comparison::Less;
    int unsignedBytes = 0; ///< The size of the type that index and limit are compared in, if that is unsigned.
    const Variable* original = nullptr; ///< The index in the host's memory, if it may be read after the loop.
    // These three are null in a step's nest, whose bounds the host evaluates.
    const Expression* first = nullptr;
    const Expression* limit = nullptr;
    const Expression* step = nullptr;
    std::optional<Place> directive; ///< The one that makes it parallel, unless that is its step's own.

    [[nodiscard]] bool ascends() const {
        return comparison == dvmh::Comparison::Less || comparison == dvmh::Comparison::LessOrEqual;
    }
    /// Whether constant bounds show that the loop has an iteration.
    [[nodiscard]] bool isNeverEmpty() const;
};

/// The body accumulates in a local copy of the variable. The copy of an array is the address of a worker's slice.
struct Reduction {
    dvmh::Operation operation = dvmh::Operation::Sum;
    const Variable* variable = nullptr;
    const Variable* copy = nullptr;
    const Variable* location = nullptr; ///< Receives the position of an extremum.
    const Variable* locationCopy = nullptr;
    long locationCount = 0;
    bool inferred = false; ///< No clause names it.
};

/// A private variable that may be read after its loop. dvmh::LastValue explains the other members.
struct LastValue {
    const Variable* variable = nullptr;
    const Variable* copy = nullptr; ///< Null if the kernel has none.
    int grain = 0;
    bool sliced = false;
    bool whole = false; ///< Every iteration assigns all of it.
    bool read = false;
};

/// Who runs the iterations of a loop.
enum class Level : char {
    Serial,   ///< The thread that reaches the loop runs them all, in order.
    Parallel, ///< They are divided among all threads, or among all gangs if the body has loops for lanes.
    Lanes,    ///< They are divided among the threads of the gang that reaches the loop.
};

/// A tight nest of counted loops, with the variables that its iterations do not share.
struct For {
    Level level = Level::Serial;
    std::vector<Axis> axes;                ///< Outermost first.
    std::vector<const Variable*> privates; ///< The iteration's copies of the variables that are declared private.
    std::vector<Reduction> reductions;
    std::vector<LastValue> lastValues;
    Levels levels; ///< As the program or the translator has assigned them.
    /// Those of `privates` that start with the value of another variable: the copy, and the variable.
    std::vector<std::pair<const Variable*, const Variable*>> firstPrivates;
};

/// The comparison of a Fortran DO loop, whose step may be a constant.
dvmh::Comparison comparisonOfDo(std::optional<long> step);

/// The axis of a loop in C's form, `for (start; test; advance) body`, if that loop counts.
std::optional<Axis> findAxis(const Statement& start, const Expression& test, const Expression& advance,
                             const Statement& body);

/// Whether the statement is a counted loop that is sure to run its body from beginning to end at least once.
bool completesAnIteration(const Statement& statement);

} // namespace dvm::model
