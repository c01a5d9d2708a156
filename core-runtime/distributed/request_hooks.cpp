// Follows the program's nonblocking receives through MPI's profiling interface. Only a program that calls one of these
// functions links this file. They are weak, so that a profiler of the program's own may take their place.
#include "core-runtime/distributed/datatypes.h"

#include <iterator>

namespace {

using dvm::PendingReceives;

PendingReceives& receives() {
    return PendingReceives::ofProgram();
}

/// A handle is a pointer in some implementations, and an integer in others.
PendingReceives::Request keyOf(MPI_Request request) {
    return (PendingReceives::Request)request; // NOLINT(google-readability-casting)
}

int posted(int result, const MPI_Request* request, const void* buffer, int count, MPI_Datatype type) {
    if (result == MPI_SUCCESS && receives().watched())
        receives().post(keyOf(*request), dvm::describeBuffer(buffer, count, type));
    return result;
}

int started(int result, const MPI_Request* requests, int count) {
    for (int i = 0; result == MPI_SUCCESS && receives().watched() && i < count; ++i)
        receives().start(keyOf(requests[i]));
    return result;
}

/// Remembers handles across the call that completes them, which overwrites most of them.
class Awaited {
public:
    Awaited(const MPI_Request* requests, int count) {
        if (receives().watched() && requests != nullptr && count > 0)
            requests_.assign(requests, requests + count);
    }

    /// `done` is null for a call that waits.
    int all(int result, const int* done = nullptr) const {
        if (done == nullptr || *done != 0)
            for (MPI_Request request : requests_)
                receives().complete(keyOf(request));
        return result;
    }

    int some(int result, const int* indices, int count) const {
        for (int i = 0; i < count; ++i)
            if (indices[i] >= 0 && indices[i] < std::ssize(requests_))
                receives().complete(keyOf(requests_[indices[i]]));
        return result;
    }

private:
    std::vector<MPI_Request> requests_;
};

} // namespace

#define DVMH_HOOK extern "C" __attribute__((weak)) int

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between implementations of MPI
DVMH_HOOK MPI_Irecv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm group,
                    MPI_Request* request) {
    const int result = PMPI_Irecv(buffer, count, type, source, tag, group, request);
    return source == MPI_PROC_NULL ? result : posted(result, request, buffer, count, type);
}

DVMH_HOOK MPI_Imrecv(void* buffer, int count, MPI_Datatype type, MPI_Message* message, MPI_Request* request) {
    const bool empty = *message == MPI_MESSAGE_NO_PROC;
    const int result = PMPI_Imrecv(buffer, count, type, message, request);
    return empty ? result : posted(result, request, buffer, count, type);
}

DVMH_HOOK MPI_Ibcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm group, MPI_Request* request) {
    return posted(PMPI_Ibcast(buffer, count, type, root, group, request), request, buffer, count, type);
}

DVMH_HOOK MPI_Iallreduce(const void* terms, void* buffer, int count, MPI_Datatype type, MPI_Op operation,
                         MPI_Comm group, MPI_Request* request) {
    return posted(PMPI_Iallreduce(terms, buffer, count, type, operation, group, request), request, buffer, count, type);
}

DVMH_HOOK MPI_Recv_init(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm group,
                        MPI_Request* request) {
    const int result = PMPI_Recv_init(buffer, count, type, source, tag, group, request);
    if (result == MPI_SUCCESS && source != MPI_PROC_NULL && receives().watched())
        receives().prepare(keyOf(*request), dvm::describeBuffer(buffer, count, type));
    return result;
}

DVMH_HOOK MPI_Start(MPI_Request* request) {
    return started(PMPI_Start(request), request, 1);
}

DVMH_HOOK MPI_Startall(int count, MPI_Request* requests) {
    return started(PMPI_Startall(count, requests), requests, count);
}

DVMH_HOOK MPI_Request_free(MPI_Request* request) {
    if (request != nullptr && receives().watched())
        receives().forget(keyOf(*request));
    return PMPI_Request_free(request);
}

DVMH_HOOK MPI_Wait(MPI_Request* request, MPI_Status* status) {
    const Awaited awaited(request, 1);
    return awaited.all(PMPI_Wait(request, status));
}

DVMH_HOOK MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
    const Awaited awaited(request, 1);
    return awaited.all(PMPI_Test(request, done, status), done);
}

DVMH_HOOK MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
    const Awaited awaited(requests, count);
    return awaited.all(PMPI_Waitall(count, requests, statuses));
}

DVMH_HOOK MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
    const Awaited awaited(requests, count);
    return awaited.all(PMPI_Testall(count, requests, done, statuses), done);
}

// Where no request completes, these four give MPI_UNDEFINED, which is negative.
DVMH_HOOK MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
    const Awaited awaited(requests, count);
    return awaited.some(PMPI_Waitany(count, requests, index, status), index, 1);
}

DVMH_HOOK MPI_Testany(int count, MPI_Request* requests, int* index, int* done, MPI_Status* status) {
    const Awaited awaited(requests, count);
    return awaited.some(PMPI_Testany(count, requests, index, done, status), index, 1);
}

DVMH_HOOK MPI_Waitsome(int count, MPI_Request* requests, int* completed, int* indices, MPI_Status* statuses) {
    const Awaited awaited(requests, count);
    const int result = PMPI_Waitsome(count, requests, completed, indices, statuses);
    return awaited.some(result, indices, *completed);
}

DVMH_HOOK MPI_Testsome(int count, MPI_Request* requests, int* completed, int* indices, MPI_Status* statuses) {
    const Awaited awaited(requests, count);
    const int result = PMPI_Testsome(count, requests, completed, indices, statuses);
    return awaited.some(result, indices, *completed);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
