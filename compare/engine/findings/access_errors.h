// The errors that the access checker finds within single iterations.
#pragma once

#include "core-runtime/data/operand.h"
#include "core-runtime/include/dvmh_site.h"

namespace dvm {

/// One access.
struct AccessRecord {
    const dvmh::Site* site = nullptr;
    Index iteration = 0;
    bool write = false;
};

/// All accesses to one variable that went wrong in the same way.
struct AccessError {
    enum class Kind : char {
        Subscript,      ///< A subscript is outside its dimension.
        OutOfBounds,    ///< The address is outside the array or its block.
        BeyondSections, ///< The memory's extent is unknown, so the host's access may be valid.
        StrayPointer,   ///< The access follows a stored pointer to memory of unknown extent.
        Unset,          ///< A private variable is read before it is set.
        Carried,        ///< A firstprivate copy is read where an earlier iteration has changed its own.
    };

    Kind kind;
    const Operand* operand; ///< Null for a private variable, or if the variable is unknown.
    std::string_view name;
    // These describe the first such access.
    AccessRecord record;
    Address address = 0; ///< The host address; zero if it is unknown.
    struct Subscript {
        Index value, lower, extent;
        int dimension;
    } subscript{};
    Index count = 0;
    // Only for `Unset` and `Carried`.
    const dvmh::LaneLoop* loop = nullptr; ///< The loop for lanes that has the variable, if one has.
    bool setLater = false;                ///< Some iteration has assigned it since.
    const dvmh::Site* writer = nullptr;   ///< A store of the earlier iteration.
};

/// The uses of a reduction's variable that are not part of that reduction.
struct ForeignUses {
    const dvmh::Site* accumulation = nullptr; ///< An accumulation with another operation.
    const dvmh::Site* write = nullptr;
    const dvmh::Site* read = nullptr;
};

} // namespace dvm
