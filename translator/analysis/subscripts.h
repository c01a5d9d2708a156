// The subscripts of a loop's accesses to arrays, as sums over the loop's indices.
#pragma once

#include "translator/model/unit.h"

#include <optional>

namespace dvm::analysis {

/// An integer, as multiples of the indices, plus a constant, plus multiples of other terms.
struct Linear {
    std::map<int, long> ofAxis;
    long constant = 0;
    std::map<std::string, long> others; ///< By a text that is equal for equal terms.
    /// The other terms have one value throughout the loop.
    bool othersAreFixed = true;
    std::set<int> hiddenAxes; ///< Whose indices the other terms are computed from.

    bool operator==(const Linear&) const = default;

    /// It moves with no index or with one, and with nothing else.
    [[nodiscard]] bool isSimple() const { return othersAreFixed && ofAxis.size() <= 1; }
    /// They differ by a constant at most.
    [[nodiscard]] bool isParallelTo(const Linear& other) const {
        return ofAxis == other.ofAxis && others == other.others;
    }
};

struct Subscript {
    Linear index;
    Linear pitch;       ///< In bytes; no two subscripts of a direct access have the same.
    int dimension = -1; ///< In the order of the source, where the front end says so.
};

struct ElementAccess {
    const model::Expression* place = nullptr;
    const model::Variable* array = nullptr; ///< Null if the address does not start from one outer variable.
    std::vector<Subscript> subscripts;      ///< From the slowest dimension on. Members are left out.
    long memberOffset = 0;
    bool indirect = false; ///< It goes through a stored pointer, as into a table of rows.
    bool written = false;
};

struct LoopAccesses {
    std::vector<ElementAccess> elements;
    /// Nothing else touches shared memory, but for the globals of functions that the loop calls.
    bool complete = true;
    /// Local variables that only ever get one value, with their assignments.
    model::VariableMap<const model::Expression*> definitions;
    std::map<std::string, const model::Expression*> terms; ///< What the texts of Linear::others stand for.
};

/// Accesses to the iteration's own variables are left out.
LoopAccesses findElementAccesses(const model::Step& step);

} // namespace dvm::analysis
