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

} // namespace dvm

/// The call of the function in which it stands.
#define DVMH_THIS_CALL (dvm::LibraryCall{__builtin_return_address(0), __func__})
