#pragma once

#include "core-runtime/index/byte_set.h"

#include <optional>

namespace dvm {

/// One call of a procedure by the main thread. Nothing announces the end of most local variables, but they end with it.
class StackFrame {
public:
    /// The frame that holds the address, if that is on the stack of the calling thread and this is the main thread.
    static std::optional<StackFrame> holding(Address address);

    /// A later call of the same procedure from the same place, at the same depth, counts as this one.
    [[nodiscard]] bool hasReturned() const;

private:
    explicit StackFrame(Address returnSlot) : returnSlot_(returnSlot), returnAddress_(valueIn<Address>(returnSlot)) {}

    Address returnSlot_;
    Address returnAddress_;
};

} // namespace dvm
