#pragma once

#include "core-runtime/entry/runtime.h"

namespace dvm {

/// A call that the program makes of a function of openacc.h.
struct LibraryCall {
    const void* returnAddress;
    const char* function;

    /// Runs `action(mappedData, execution)` as a directive, in the queue that the argument `queue` means.
    void run(Index queue, const Runtime::Call& action, Activity activity = Activity::Mapping) const {
        Runtime::call([&](Runtime& runtime) { runtime.runCall(returnAddress, function, activity, queue, action); });
    }
};

/// While it lives, the calls that a routine for Fortran makes count as the program's call of that routine.
class ForwardedCall {
public:
    explicit ForwardedCall(const void* returnAddress) { fromProgram = returnAddress; }
    ~ForwardedCall() { fromProgram = nullptr; }
    ForwardedCall(const ForwardedCall&) = delete;
    ForwardedCall& operator=(const ForwardedCall&) = delete;

    static const void* returnAddressOr(const void* own) { return fromProgram != nullptr ? fromProgram : own; }

private:
    static inline thread_local const void* fromProgram = nullptr;
};

} // namespace dvm

/// The call of the function in which it stands.
#define DVMH_THIS_CALL (dvm::LibraryCall{dvm::ForwardedCall::returnAddressOr(__builtin_return_address(0)), __func__})
#define DVMH_FORWARD_CALL const dvm::ForwardedCall forwarded(__builtin_return_address(0))
