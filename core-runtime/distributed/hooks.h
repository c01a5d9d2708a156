// How the runtime stands in for MPI's functions.
//
// C programs call `MPI_Send`, but Open MPI's three Fortran bindings and profilers go to `PMPI_Send`. So one hook
// replaces both of the library's definitions.
#pragma once

#include "core-runtime/distributed/mpi_library.h"
#include "core-runtime/distributed/pending_receives.h"
#include "core-runtime/process/loaded_objects.h"
#include "core-runtime/process/native_scope.h"

#include <tuple>

namespace dvm::mpi {

/// One of the program's calls of MPI, on its way there.
struct Call {
    MpiCall site;
    /// Calls MPI with the arguments, which the hook may have changed.
    std::function<int()> proceed;
};

/// Every call of a hooked function passes here. It goes on to `follow` if someone watches transfers, and it is not MPI
/// itself that makes the call.
int intercept(const Call& call, const std::function<int()>& follow);

using Hooks = std::vector<FunctionHook>;

Hooks transferHooks();
Hooks requestHooks();
Hooks windowHooks();

template <class Signature, class Follow>
struct Hook;

/// Each hook has a `Follow` type of its own.
template <class... Parameters, class Follow>
struct Hook<int(Parameters...), Follow> {
    static inline const char* name;
    static inline int (*original)(Parameters...);

    static int replacement(Parameters... given) {
        const NativeScope native;
        std::tuple arguments(given...);
        const Call call{{name, __builtin_return_address(0)}, [&] { return std::apply(original, arguments); }};
        return intercept(call,
                         [&] { return std::apply([&](auto&... each) { return Follow()(call, each...); }, arguments); });
    }
};

template <class Signature, class Follow>
FunctionHook makeHook(const char* name, Follow /*follow*/) {
    using Own = Hook<Signature, Follow>;
    Own::name = name;
    return {name, reinterpret_cast<void*>(&Own::replacement), reinterpret_cast<void**>(&Own::original)};
}

/// Follows a call for its time alone, or because it may end a wait for another process.
template <class... Arguments>
int passOn(const Call& call, Arguments&... /*arguments*/) {
    return call.proceed();
}

template <class... Arguments>
auto& lastOf(Arguments&... arguments) {
    return std::get<sizeof...(Arguments) - 1>(std::tie(arguments...));
}

} // namespace dvm::mpi

/// Has the arguments of the function go to `follow(call, arguments...)`.
#define DVMH_HOOK_AS(name, Signature, ...)                                                                             \
    dvm::mpi::makeHook<Signature>(                                                                                     \
        name, [](const dvm::mpi::Call& call, auto&... arguments) { return __VA_ARGS__(call, arguments...); })

#define DVMH_HOOK(name, ...) DVMH_HOOK_AS("MPI_" #name, decltype(PMPI_##name), __VA_ARGS__)
