// A step's accesses as formulas in its indices, from which the access checker can often tell their effect without
// running the step.
#pragma once

#include "dvmh_unit.h"

namespace dvmh {

/// An integer or an address that an iteration computes, an inner loop, or an access. A step lists its formulas in the
/// order in which an iteration evaluates them. They refer to earlier ones by number, and number zero is `Unknown`.
struct Formula {
    /// The comment on a kind lists its operands.
    enum class Kind : char {
        Unknown,
        Constant, ///< `value`
        Scalar,   ///< The integer `variable`, which the kernel receives by value.
        Shape,    ///< Word `value` of the shape of `variable`.
        Start,    ///< The address of `variable`.
        Axis,     ///< The index of the step's axis number `value`.
        Private,  ///< bytes. A private array begins its life, unset. Its addresses count from zero.
        Convert,  ///< a
        Sum,      ///< a, b; and so on to `Either`.
        Difference,
        Product,
        Quotient,
        Remainder,
        Modulo,
        Minimum,
        Maximum,
        Either,    ///< One of the two, as the data decides.
        Follow,    ///< The Read of a stored pointer, whose target it stands for.
        Subscript, ///< a, lower bound, extent. It must lie within them, and its value is `a` less the bound.
        Loop,      ///< first, limit, step. Its value is the loop's index.
        Read,      ///< address, Private, Follow. It reads `value` bytes of what either leads to, or else of `variable`.
        Write,     ///< The same for a write. Only a Read has a value, and only if that is an integer.
    };

    Kind kind;
    /// The range of its type: the binary digits, of which at most 63 count, and whether it has a sign besides. Zero
    /// digits stand for a value that is no integer.
    char digits;
    bool isSigned;
    int a, b, c;
    Word value;
    int variable;          ///< Its number in the region.
    int loop;              ///< The innermost Loop that it lies in; zero for none.
    bool conditional;      ///< An access that some passes of the loops around it may skip.
    bool promised;         ///< A Loop whose iterations must not conflict.
    Comparison comparison; ///< Of a Loop's index with its limit.
};

} // namespace dvmh
