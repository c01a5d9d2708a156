// How the runtime intercepts MPI's functions.
//
// C programs call `MPI_Send`, but Open MPI's three Fortran bindings and profilers call `PMPI_Send`. So one hook
// replaces both of the library's definitions.
#pragma once

#include "core-runtime/distributed/mpi_library.h"
#include "core-runtime/distributed/pending_receives.h"
#include "core-runtime/distributed/staging.h"
#include "core-runtime/process/loaded_objects.h"
#include "core-runtime/process/native_scope.h"

#include <array>
#include <tuple>

namespace dvm::mpi {

/// An intercepted call that has not reached MPI yet.
struct Call {
    MpiCall site;
    /// Calls MPI with the arguments, which the hook may have changed.
    std::function<int()> proceed;
    Staging::BufferArguments buffers;
    /// The call's communicator, if it has one.
    std::optional<MPI_Comm> group{};
    /// A hook sets this if the call has been given no request to complete.
    mutable bool awaitsNothing = false;
};

/// Every call of a hooked function goes through here. Runs `follow` if transfers are being observed or the program
/// has device addresses, unless the caller is MPI itself; otherwise just calls MPI.
int intercept(const Call& call, const std::function<int()>& follow);

using Hooks = std::vector<FunctionHook>;

Hooks transferHooks();
Hooks requestHooks();
Hooks windowHooks();

/// Null unless the argument is an untyped pointer, as buffers are.
template <class Argument>
const void** asBuffer(Argument& argument) {
    if constexpr (std::is_same_v<Argument, void*> || std::is_same_v<Argument, const void*>)
        return const_cast<const void**>(&argument);
    else
        return nullptr;
}

template <class... Arguments>
std::optional<MPI_Comm> communicatorAmong(const std::tuple<Arguments...>& arguments) {
    if constexpr ((int{std::is_same_v<Arguments, MPI_Comm>} + ... + 0) == 1)
        return std::get<MPI_Comm>(arguments);
    else
        return std::nullopt;
}

template <class Signature, class Follow>
struct Hook;

/// Each hook has its own `Follow` type, and therefore its own static members.
template <class... Parameters, class Follow>
struct Hook<int(Parameters...), Follow> {
    static inline const char* name;
    static inline int (*original)(Parameters...);

    static int replacement(Parameters... given) {
        const NativeScope native;
        std::tuple arguments(given...);
        const auto buffers = std::apply(
            [](auto&... each) { return std::array<const void**, sizeof...(each)>{asBuffer(each)...}; }, arguments);
        const Call call{{name, __builtin_return_address(0)},
                        [&] { return std::apply(original, arguments); },
                        buffers,
                        communicatorAmong(arguments)};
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

/// For a call that is hooked only to time it, or because it may synchronize with another process.
template <class... Arguments>
int passOn(const Call& call, Arguments&... /*arguments*/) {
    return call.proceed();
}

template <class... Arguments>
auto& lastOf(Arguments&... arguments) {
    return std::get<sizeof...(Arguments) - 1>(std::tie(arguments...));
}

} // namespace dvm::mpi

/// Makes a hook that passes the function's arguments to `follow(call, arguments...)`.
#define DVMH_HOOK_AS(name, Signature, ...)                                                                             \
    dvm::mpi::makeHook<Signature>(                                                                                     \
        name, [](const dvm::mpi::Call& call, auto&... arguments) { return __VA_ARGS__(call, arguments...); })

#define DVMH_HOOK(name, ...) DVMH_HOOK_AS("MPI_" #name, decltype(PMPI_##name), __VA_ARGS__)
