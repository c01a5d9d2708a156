#pragma once

#include "core-runtime/index/byte_set.h"

#include <map>
#include <set>
#include <vector>

namespace dvm {

/// An instruction of each frame, with the innermost first.
using CallStack = std::vector<Address>;

struct UnwoundFrame {
    Address instruction;
    Address stackPointer;
};

/// The innermost frames of the present stack.
std::vector<UnwoundFrame> unwindStack();

/// Finds the present call stack, and unwinds only one that it has not seen. Only one thread at a time may call it.
class CallStacks {
public:
    /// The frames from the one that `returnAddress` lies in. Equal stacks give the same object, which lasts.
    const CallStack& from(const void* returnAddress);

private:
    struct Seen {
        std::vector<std::pair<const Address*, Address>> returnSlots; ///< Each with the address that it held.
        const CallStack* stack;
    };

    /// By the return address and the depth of the stack.
    std::multimap<std::pair<const void*, const void*>, Seen> seen_;
    std::set<CallStack> stacks_;
};

} // namespace dvm
