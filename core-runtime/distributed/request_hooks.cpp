// The MPI functions that start and complete requests, or only wait. Only a program that calls one of them links this
// file.
#include "core-runtime/distributed/interposition.h"

#include <iterator>

namespace dvm::mpi {
namespace {

using Proceed = std::function<int()>;

int startAll(const Proceed& proceed, MpiCall call, int count, MPI_Request* requests) {
    call.hasBuffers = false;
    for (int i = 0; requests != nullptr && i < count; ++i)
        PendingReceives::ofProgram().start(keyOf(requests[i]), call);
    return proceed();
}

int start(const Proceed& proceed, MpiCall call, MPI_Request* request) {
    return startAll(proceed, call, 1, request);
}

int release(const Proceed& proceed, MpiCall /*call*/, MPI_Request* request) {
    if (request != nullptr)
        PendingReceives::ofProgram().forget(keyOf(*request));
    return proceed();
}

/// The call that completes requests overwrites most of their handles.
std::vector<MPI_Request> copyOf(const MPI_Request* requests, int count) {
    return requests != nullptr && count > 0 ? std::vector(requests, requests + count) : std::vector<MPI_Request>();
}

/// `done` is null for a call that waits.
int testAll(const Proceed& proceed, MpiCall /*call*/, int count, MPI_Request* requests, const int* done,
            MPI_Status* /*statuses*/) {
    const std::vector<MPI_Request> awaited = copyOf(requests, count);
    const int result = proceed();
    if (done == nullptr || *done != 0)
        for (MPI_Request request : awaited)
            PendingReceives::ofProgram().complete(keyOf(request));
    return result;
}

int waitAll(const Proceed& proceed, MpiCall call, int count, MPI_Request* requests, MPI_Status* statuses) {
    return testAll(proceed, call, count, requests, nullptr, statuses);
}

int testOne(const Proceed& proceed, MpiCall call, MPI_Request* request, const int* done, MPI_Status* status) {
    return testAll(proceed, call, 1, request, done, status);
}

int waitOne(const Proceed& proceed, MpiCall call, MPI_Request* request, MPI_Status* status) {
    return testAll(proceed, call, 1, request, nullptr, status);
}

int askStatus(const Proceed& proceed, MpiCall call, MPI_Request request, const int* done, MPI_Status* status) {
    return testAll(proceed, call, 1, &request, done, status);
}

/// Where no request completes, the number or the index is MPI_UNDEFINED, which is negative.
int awaitSome(const Proceed& proceed, MpiCall /*call*/, int count, MPI_Request* requests, const int* completed,
              const int* indices, MPI_Status* /*statuses*/) {
    const std::vector<MPI_Request> awaited = copyOf(requests, count);
    const int result = proceed();
    for (int i = 0; i < *completed; ++i)
        if (indices[i] >= 0 && indices[i] < std::ssize(awaited))
            PendingReceives::ofProgram().complete(keyOf(awaited[indices[i]]));
    return result;
}

int waitAny(const Proceed& proceed, MpiCall call, int count, MPI_Request* requests, const int* index,
            MPI_Status* status) {
    const int one = 1;
    return awaitSome(proceed, call, count, requests, &one, index, status);
}

int testAny(const Proceed& proceed, MpiCall call, int count, MPI_Request* requests, const int* index,
            const int* /*done*/, MPI_Status* status) {
    return waitAny(proceed, call, count, requests, index, status);
}

/// These are here for their time alone.
template <class... Arguments>
int passOn(const Proceed& proceed, MpiCall /*call*/, Arguments... /*arguments*/) {
    return proceed();
}

int finalize(const char* name) {
    const auto timed = Timed::inSerialCode(Activity::Setup);
    return reinterpret_cast<int (*)()>(nextDefinitionOf(name))();
}

} // namespace

extern "C" __attribute__((weak)) int MPI_Finalize() {
    return finalize("MPI_Finalize");
}

extern "C" __attribute__((weak)) int PMPI_Finalize() {
    return finalize("PMPI_Finalize");
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between implementations of MPI
DVMH_INTERPOSE(Barrier, 1, passOn)
DVMH_INTERPOSE(Probe, 4, passOn)
DVMH_INTERPOSE(Start, 1, start)
DVMH_INTERPOSE(Startall, 2, startAll)
DVMH_INTERPOSE(Request_free, 1, release)
DVMH_INTERPOSE(Request_get_status, 3, askStatus)
DVMH_INTERPOSE(Wait, 2, waitOne)
DVMH_INTERPOSE(Test, 3, testOne)
DVMH_INTERPOSE(Waitall, 3, waitAll)
DVMH_INTERPOSE(Testall, 4, testAll)
DVMH_INTERPOSE(Waitany, 4, waitAny)
DVMH_INTERPOSE(Testany, 5, testAny)
DVMH_INTERPOSE(Waitsome, 5, awaitSome)
DVMH_INTERPOSE(Testsome, 5, awaitSome)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace dvm::mpi
