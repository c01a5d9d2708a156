#pragma once

#include "core-runtime/data/operand.h"

namespace dvm {

/// The bytes that one execution of a step accessed.
struct Footprint {
    struct Accesses {
        ByteSet read; ///< Before the step wrote them.
        ByteSet written;
    };

    std::map<Address, Accesses> ofStorage; ///< By its first address.
};

/// Accesses of one variable that left the memory which the device has for it.
struct Escape {
    enum class Kind : char {
        OutOfBounds,
        BeyondSections, ///< Of memory whose extent is unknown, so the host's access may be sound.
        StrayPointer,   ///< Through a stored pointer to such memory.
    };

    Kind kind;
    const Operand* operand;
    // Of the first access.
    bool write;
    int line;        ///< Zero in a called function.
    Address address; ///< On the host; zero if that is unknown.
    Index count = 0;
};

} // namespace dvm
