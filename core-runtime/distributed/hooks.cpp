#include "core-runtime/distributed/hooks.h"

#include "core-runtime/distributed/windows.h"
#include "core-runtime/process/fault.h"
#include "core-runtime/process/guard.h"
#include "core-runtime/timing/profile.h"

namespace dvm::mpi {
namespace {

thread_local bool insideMpi = false;
std::atomic<Index> endedCalls = 0;

Activity activityOf(std::string_view function) {
    const bool isSetup = function == "MPI_Init" || function == "MPI_Init_thread" || function == "MPI_Finalize";
    return isSetup ? Activity::Setup : Activity::Mpi;
}

/// Such a call cannot tell the program that anything else has written its memory. Call only after it has succeeded.
bool involvesNoOther(const Call& call) {
    int size = 0;
    int joinsGroups = 0;
    return call.awaitsNothing ||
           (call.group && DVMH_MPI(Comm_size)(*call.group, &size) == MPI_SUCCESS && size == 1 &&
            DVMH_MPI(Comm_test_inter)(*call.group, &joinsGroups) == MPI_SUCCESS && joinsGroups == 0);
}

void hookLibrary(const std::string& path) {
    Hooks hooks;
    for (const auto make : {transferHooks, requestHooks, windowHooks}) {
        for (const FunctionHook& hook : make()) {
            hooks.push_back(hook);
            hooks.push_back({"P" + hook.name, hook.replacement, hook.original});
        }
    }
    hookDefinitions(hooks, path);
}

} // namespace

int intercept(const Call& call, const std::function<int()>& follow) {
    const auto timed = Timed::inSerialCode(activityOf(call.site.function));
    const bool observed = PendingReceives::ofProgram().observer() != nullptr;
    if (insideMpi || !(observed || DeviceAddresses::ofProgram().any()))
        return call.proceed();
    return guarded([&] {
        insideMpi = true;
        const int result = follow();
        if (observed)
            Windows::ofProgram().deliver();
        insideMpi = false;
        if (result != MPI_SUCCESS || !involvesNoOther(call))
            ++endedCalls;
        return result;
    });
}

Index callsEnded() {
    return endedCalls;
}

void hookAndDeliver() {
    static bool hooked = false;
    if (hooked) {
        Windows::ofProgram().deliverIfAllowed();
        return;
    }
    const LoadedMpi& mpi = loadedMpi();
    if (!mpi.refusal.empty() && PendingReceives::ofProgram().observer() != nullptr)
        throw SetupFault(mpi.refusal);
    hooked = !mpi.path.empty();
    if (hooked)
        hookLibrary(mpi.path);
}

} // namespace dvm::mpi
