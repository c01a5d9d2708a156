// The elements that a piece of code may touch, in terms of the values that its variables have at one place.
#pragma once

#include "compare/tools/flow/storage.h"
#include "compare/tools/sections/algebra.h"

namespace dvm::sections {

/// The indices of one dimension. A bound that is Absent is the array's own.
struct Extent {
    Expression first;
    Expression last;
    /// It may be out of bounds for passes of an outer loop in which the code does not run.
    bool isFragile = false;

    [[nodiscard]] bool isWhole() const { return flow::isAbsent(first) && flow::isAbsent(last); }
    [[nodiscard]] bool isOneIndex() const { return !flow::isAbsent(first) && first == last; }
};

struct Footprint {
    Expression array;            ///< A variable or member. In C it may be a pointer.
    std::vector<Extent> extents; ///< In the order of the source. There are none for the whole variable.
    bool isExact = true;         ///< If the code touches any of the elements, it touches all.
    bool isCertain = true;       ///< It does touch them.

    [[nodiscard]] bool isOneElement() const;
    [[nodiscard]] bool isWhole() const { return std::ranges::all_of(extents, &Extent::isWhole); }
    /// How many bounds it gives.
    [[nodiscard]] int knownBounds() const;
    /// Takes the array's own bound in place of this one.
    void forget(Expression& bound);
    void forgetAll();
    /// Forgets each bound for which the test holds.
    template <class Test>
    void forgetIf(const Test& test) {
        for (Extent& extent : extents)
            for (Expression* bound : {&extent.first, &extent.last})
                if (!flow::isAbsent(*bound) && test(*bound))
                    forget(*bound);
    }
};

/// Where an address, or an argument in Fortran, begins.
struct Start {
    Expression array;
    /// Of its first element, as far as the address's type goes: `u[i]` of a matrix has two, and `u` has one. There are
    /// none for all of a Fortran array.
    std::vector<Expression> subscripts;
    bool isKnown = true; ///< Otherwise it is somewhere in the array.
};

/// Both give nothing if no variable can be named that holds the memory.
std::optional<Footprint> footprintOf(const Expression& designator, const flow::WholeProgram& program);
std::optional<Start> startOf(const Expression& address, const flow::WholeProgram& program);

} // namespace dvm::sections
