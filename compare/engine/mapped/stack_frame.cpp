#include "compare/engine/mapped/stack_frame.h"

#include <unistd.h>
#include <unwind.h>

namespace dvm {
namespace {

bool onMainThread() {
    thread_local const bool isMain = gettid() == getpid();
    return isMain;
}

} // namespace

/// The main thread's stack lies above all other memory of the program.
std::optional<StackFrame> StackFrame::holding(Address address) {
    if (!onMainThread() || address < addressOf(__builtin_frame_address(0)))
        return std::nullopt;
    // The unwinder gives each frame's stack pointer at its call, and the callee's return address lies just below that.
    const auto findCaller = [](_Unwind_Context* context, void* data) {
        auto& [local, caller] = *static_cast<std::pair<Address, Address>*>(data);
        const auto stackPointer = static_cast<Address>(_Unwind_GetCFA(context));
        caller = stackPointer > local ? stackPointer : 0;
        return caller == 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    std::pair<Address, Address> search{address, 0};
    _Unwind_Backtrace(findCaller, &search);
    return search.second != 0 ? std::optional(StackFrame(search.second - Index{sizeof(Address)})) : std::nullopt;
}

bool StackFrame::hasReturned() const {
    return valueIn<Address>(returnSlot_) != returnAddress_ ||
           (onMainThread() && addressOf(__builtin_frame_address(0)) > returnSlot_);
}

} // namespace dvm
