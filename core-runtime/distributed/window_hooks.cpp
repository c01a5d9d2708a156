// Hooks for MPI's one-sided communication.
#include "core-runtime/distributed/buffer_rules.h"
#include "core-runtime/distributed/datatypes.h"
#include "core-runtime/distributed/hooks.h"
#include "core-runtime/distributed/requests.h"
#include "core-runtime/distributed/windows.h"

namespace dvm::mpi {
namespace {

using Tickets = std::vector<Window::Ticket>;
constexpr int allTargets = Window::allTargets;

void with(MPI_Win handle, const std::function<void(Window&)>& action) {
    Windows::ofProgram().with(handle, action);
}

void completeAll(const Tickets& tickets) {
    for (const Window::Ticket ticket : tickets)
        PendingReceives::ofProgram().complete(ticket);
}

/// Calls MPI, and then `action` if the call succeeded.
int proceedThen(const Call& call, const std::function<void()>& action) {
    const int result = call.proceed();
    if (result == MPI_SUCCESS)
        action();
    return result;
}

int create(const Call& call, BufferAddress base, MPI_Aint size, int unit, MPI_Info /*info*/, MPI_Comm group,
           MPI_Win* created) {
    return proceedThen(
        call, [&] { Windows::ofProgram().open(*created, group, {addressOf(base), addressOf(base) + size}, unit); });
}

int allocate(const Call& call, MPI_Aint size, int unit, MPI_Info /*info*/, MPI_Comm group, BufferAddress basePointer,
             MPI_Win* created) {
    return proceedThen(call, [&] {
        const auto base = valueIn<Address>(addressOf(basePointer));
        Windows::ofProgram().open(*created, group, {base, base + size}, unit);
    });
}

/// In a dynamic window, displacements are addresses.
int createDynamic(const Call& call, MPI_Info info, MPI_Comm group, MPI_Win* created) {
    return create(call, nullptr, std::numeric_limits<MPI_Aint>::max(), 1, info, group, created);
}

int release(const Call& call, MPI_Win* window) {
    if (window != nullptr)
        Windows::ofProgram().close(*window);
    return call.proceed();
}

int finalize(const Call& call) {
    Windows::ofProgram().closeAll();
    return call.proceed();
}

/// The arguments of a one-sided call, from the target's rank onwards.
struct Target {
    int rank;
    MPI_Aint displacement;
    int count;
    Type type;
    MPI_Win window;
    const MPI_Request* request = nullptr;
};

enum class Effect : char { Reads, Writes, Updates };

Effect effectOf(MPI_Op operation, bool fetches) {
    if (operation == MPI_NO_OP)
        return Effect::Reads;
    return operation == MPI_REPLACE && !fetches ? Effect::Writes : Effect::Updates;
}

int access(const Call& call, Transfer origin, const Target& target, Effect effect) {
    if (target.rank == MPI_PROC_NULL)
        return call.proceed();
    PendingReceives& receives = PendingReceives::ofProgram();
    receives.read(origin.read, call.site);
    WindowAccess access{target.rank, describeBuffer(bytesAt(target.displacement), target.count, target.type),
                        effect != Effect::Writes, effect != Effect::Reads};
    if (access.reads)
        access.call = receives.observer()->locate(call.site);
    Window::Ticket ticket = 0;
    with(target.window, [&](Window& window) { ticket = window.begin(std::move(access), std::move(origin.written)); });
    return proceedThen(call, [&] {
        if (target.request == nullptr)
            return;
        Requests::ofProgram().onCompletion(*target.request, [ticket, target](const MPI_Status*, const MpiCall&) {
            Windows::ofProgram().withIfOpen(target.window,
                                            [&](Window& window) { window.reportReads(target.rank, {ticket}); });
            PendingReceives::ofProgram().complete(ticket);
        });
    });
}

template <class... Rest>
int put(const Call& call, BufferAddress data, int count, Type type, Rest... target) {
    return access(call, {.read = bufferAt(0, data, count, type)}, {target...}, Effect::Writes);
}

template <class... Rest>
int get(const Call& call, BufferAddress data, int count, Type type, Rest... target) {
    return access(call, {.written = bufferAt(0, data, count, type)}, {target...}, Effect::Reads);
}

template <class... Request>
int accumulate(const Call& call, BufferAddress data, int count, Type type, int rank, MPI_Aint displacement,
               int targetCount, Type targetType, MPI_Op operation, MPI_Win window, Request... request) {
    return access(call, {.read = bufferAt(0, data, count, type)},
                  {rank, displacement, targetCount, targetType, window, request...}, effectOf(operation, false));
}

template <class... Request>
int getAccumulate(const Call& call, BufferAddress data, int count, Type type, BufferAddress result, int resultCount,
                  Type resultType, int rank, MPI_Aint displacement, int targetCount, Type targetType, MPI_Op operation,
                  MPI_Win window, Request... request) {
    return access(
        call,
        {bufferAt(0, data, operation == MPI_NO_OP ? 0 : count, type), bufferAt(3, result, resultCount, resultType)},
        {rank, displacement, targetCount, targetType, window, request...}, effectOf(operation, true));
}

int fetchAndOperate(const Call& call, BufferAddress data, BufferAddress result, Type type, int rank,
                    MPI_Aint displacement, MPI_Op operation, MPI_Win window) {
    return getAccumulate(call, data, 1, type, result, 1, type, rank, displacement, 1, type, operation, window);
}

int compareAndSwap(const Call& call, BufferAddress data, BufferAddress expected, BufferAddress result, Type type,
                   int rank, MPI_Aint displacement, MPI_Win window) {
    Transfer origin{bufferAt(0, data, 1, type), bufferAt(2, result, 1, type)};
    origin.read.push_back(bufferAt(1, expected, 1, type).front());
    return access(call, std::move(origin), {rank, displacement, 1, type, window}, Effect::Updates);
}

/// For an MPI call after which the results of the one-sided calls to `target` have arrived.
int completeCalls(const Call& call, int target, MPI_Win handle, const std::function<void(Window&)>& then) {
    return proceedThen(call, [&] {
        Tickets tickets;
        with(handle, [&](Window& window) {
            then(window);
            tickets = window.completeLocally(target);
        });
        completeAll(tickets);
    });
}

/// The notices are sent first, so that a target that has closed the epoch already has them.
int closeEpoch(const Call& call, int target, MPI_Win handle, const std::function<void(Window&)>& then) {
    with(handle, [&](Window& window) { window.reportAccesses(target); });
    return completeCalls(call, target, handle, then);
}

int fence(const Call& call, int assertions, MPI_Win handle) {
    return closeEpoch(call, allTargets, handle,
                      [&](Window& window) { window.fence((assertions & MPI_MODE_NOSUCCEED) == 0); });
}

int start(const Call& call, MPI_Group targets, int /*assertions*/, MPI_Win handle) {
    return proceedThen(call, [&] { with(handle, [&](Window& window) { window.start(targets); }); });
}

int complete(const Call& call, MPI_Win handle) {
    return closeEpoch(call, allTargets, handle, &Window::complete);
}

int post(const Call& call, MPI_Group origins, int /*assertions*/, MPI_Win handle) {
    return proceedThen(call, [&] { with(handle, [&](Window& window) { window.post(origins); }); });
}

int wait(const Call& call, MPI_Win handle) {
    return proceedThen(call, [&] { with(handle, &Window::wait); });
}

int test(const Call& call, MPI_Win handle, const int* done) {
    return proceedThen(call, [&] {
        if (*done != 0)
            with(handle, &Window::wait);
    });
}

int lock(const Call& call, int /*kind*/, int target, int /*assertions*/, MPI_Win handle) {
    return proceedThen(call, [&] { with(handle, [&](Window& window) { window.lock(target); }); });
}

int lockAll(const Call& call, int assertions, MPI_Win handle) {
    return lock(call, MPI_LOCK_SHARED, allTargets, assertions, handle);
}

/// The target is notified once the accesses are complete, but before the lock is released.
int unlock(const Call& call, int target, MPI_Win handle) {
    bool accessed = false;
    with(handle, [&](Window& window) { accessed = window.hasAccessesTo(target); });
    if (accessed && target == allTargets)
        DVMH_MPI(Win_flush_all)(handle);
    else if (accessed)
        DVMH_MPI(Win_flush)(target, handle);
    return closeEpoch(call, target, handle, [&](Window& window) { window.unlock(target); });
}

int flush(const Call& call, int target, MPI_Win handle) {
    return completeCalls(call, target, handle, [&](Window& window) { window.reportAccesses(target); });
}

int flushLocally(const Call& call, int target, MPI_Win handle) {
    return completeCalls(call, target, handle, [](Window&) {});
}

template <auto Follow>
int onAllTargets(const Call& call, MPI_Win handle) {
    return Follow(call, allTargets, handle);
}

/// Windows are followed only for comparison, and their buffers are never staged.
int ifObserved(const Call& call, const std::function<int()>& follow) {
    refuseDeviceAddresses(call.buffers, call.site);
    return PendingReceives::ofProgram().observer() != nullptr ? follow() : call.proceed();
}

#define DVMH_WINDOW_HOOK(name, ...)                                                                                    \
    makeHook<decltype(PMPI_##name)>("MPI_" #name, [](const Call& call, auto&... arguments) {                           \
        return ifObserved(call, [&] { return __VA_ARGS__(call, arguments...); });                                      \
    })

} // namespace

Hooks windowHooks() {
    return {DVMH_WINDOW_HOOK(Win_create, create),
            DVMH_WINDOW_HOOK(Win_allocate, allocate),
            DVMH_WINDOW_HOOK(Win_allocate_shared, allocate),
            DVMH_WINDOW_HOOK(Win_create_dynamic, createDynamic),
            DVMH_WINDOW_HOOK(Win_attach, passOn),
            DVMH_WINDOW_HOOK(Win_free, release),
            DVMH_WINDOW_HOOK(Finalize, finalize),
            DVMH_WINDOW_HOOK(Put, put),
            DVMH_WINDOW_HOOK(Rput, put),
            DVMH_WINDOW_HOOK(Get, get),
            DVMH_WINDOW_HOOK(Rget, get),
            DVMH_WINDOW_HOOK(Accumulate, accumulate),
            DVMH_WINDOW_HOOK(Raccumulate, accumulate),
            DVMH_WINDOW_HOOK(Get_accumulate, getAccumulate),
            DVMH_WINDOW_HOOK(Rget_accumulate, getAccumulate),
            DVMH_WINDOW_HOOK(Fetch_and_op, fetchAndOperate),
            DVMH_WINDOW_HOOK(Compare_and_swap, compareAndSwap),
            DVMH_WINDOW_HOOK(Win_fence, fence),
            DVMH_WINDOW_HOOK(Win_start, start),
            DVMH_WINDOW_HOOK(Win_complete, complete),
            DVMH_WINDOW_HOOK(Win_post, post),
            DVMH_WINDOW_HOOK(Win_wait, wait),
            DVMH_WINDOW_HOOK(Win_test, test),
            DVMH_WINDOW_HOOK(Win_lock, lock),
            DVMH_WINDOW_HOOK(Win_lock_all, lockAll),
            DVMH_WINDOW_HOOK(Win_unlock, unlock),
            DVMH_WINDOW_HOOK(Win_unlock_all, onAllTargets<unlock>),
            DVMH_WINDOW_HOOK(Win_flush, flush),
            DVMH_WINDOW_HOOK(Win_flush_all, onAllTargets<flush>),
            DVMH_WINDOW_HOOK(Win_flush_local, flushLocally),
            DVMH_WINDOW_HOOK(Win_flush_local_all, onAllTargets<flushLocally>),
            DVMH_WINDOW_HOOK(Win_sync, passOn)};
}

} // namespace dvm::mpi
