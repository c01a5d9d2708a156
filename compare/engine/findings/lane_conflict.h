#pragma once

#include "compare/engine/findings/access_errors.h"

#include <set>

namespace dvm {

/// The conflicts on one variable between the iterations of a loop that the lanes of a gang share.
struct LaneConflict {
    struct Side {
        AccessRecord record; ///< Its iteration is the step's.
        Index index = 0;     ///< The value of the loop's index.
    };

    const dvmh::LaneLoop* loop = nullptr;
    const Operand* operand = nullptr; ///< Null for a variable of the gang.
    std::string_view name;
    // These describe the first conflict.
    Side earlier, later;
    Address address = 0; ///< The host address, if there is an operand.

    std::set<Address> addresses;       ///< The same for all conflicts.
    std::set<const dvmh::Site*> sites; ///< Those of all conflicts.
    bool carried = false;              ///< An iteration reads bytes in conflict that it has not written itself.
    bool readBack = false;             ///< An iteration reads bytes in conflict that it has written.
};

} // namespace dvm
