// Hooks for the MPI functions that start or complete requests, or that only wait.
#include "core-runtime/distributed/hooks.h"
#include "core-runtime/distributed/requests.h"

namespace dvm::mpi {
namespace {

std::vector<MPI_Request> copyOf(const MPI_Request* requests, int count) {
    return requests != nullptr && count > 0 ? std::vector(requests, requests + count) : std::vector<MPI_Request>();
}

int startAll(const Call& call, int count, MPI_Request* requests) {
    MpiCall site = call.site;
    site.hasBuffers = false;
    const std::vector<MPI_Request> before = copyOf(requests, count);
    for (MPI_Request request : before)
        if (request != MPI_REQUEST_NULL)
            Requests::ofProgram().start(request, site);
    const int result = call.proceed();
    for (std::size_t i = 0; i < before.size(); ++i)
        if (requests[i] != before[i])
            Requests::ofProgram().rename(before[i], requests[i]);
    return result;
}

int start(const Call& call, MPI_Request* request) {
    return startAll(call, 1, request);
}

int release(const Call& call, MPI_Request* request) {
    if (request != nullptr)
        Requests::ofProgram().forget(*request, call.site);
    return call.proceed();
}

/// The requests that a call may complete. MPI overwrites their handles, so these are copied. Only the statuses tell how
/// much data has arrived, so the call is given room for them even if the program ignores them.
class AwaitedRequests {
public:
    AwaitedRequests(const Call& call, const MPI_Request* requests, int count, MPI_Status*& statuses, int statusCount)
        : site_(call.site), handles_(copyOf(requests, count)) {
        call.awaitsNothing = count <= 0 && statusCount <= 0;
        if (statuses == MPI_STATUSES_IGNORE) {
            ownStatuses_.resize(std::max(statusCount, 1));
            statuses = ownStatuses_.data();
        }
        statuses_ = statuses;
    }

    /// An index of MPI_UNDEFINED, which is negative, means that no request has completed.
    void complete(int index, int statusIndex, int result) const {
        const MPI_Status& status = statuses_[statusIndex];
        const bool pending = result == MPI_ERR_IN_STATUS && status.MPI_ERROR == MPI_ERR_PENDING;
        if (index >= 0 && index < std::ssize(handles_) && !pending)
            Requests::ofProgram().complete(handles_[index], &status, countBefore_, site_);
    }

private:
    MpiCall site_;
    std::vector<MPI_Request> handles_;
    std::vector<MPI_Status> ownStatuses_;
    const MPI_Status* statuses_;
    Index countBefore_ = Requests::ofProgram().count();
};

/// `done` is null for a blocking call.
int testAll(const Call& call, int count, MPI_Request* requests, const int* done, MPI_Status*& statuses) {
    const AwaitedRequests awaited(call, requests, count, statuses, count);
    const int result = call.proceed();
    for (int i = 0; i < count && (done == nullptr || *done != 0); ++i)
        awaited.complete(i, i, result);
    return result;
}

int waitAll(const Call& call, int count, MPI_Request* requests, MPI_Status*& statuses) {
    return testAll(call, count, requests, nullptr, statuses);
}

int testOne(const Call& call, MPI_Request* request, const int* done, MPI_Status*& status) {
    return testAll(call, 1, request, done, status);
}

int waitOne(const Call& call, MPI_Request* request, MPI_Status*& status) {
    return testAll(call, 1, request, nullptr, status);
}

int askStatus(const Call& call, MPI_Request request, const int* done, MPI_Status*& status) {
    return testAll(call, 1, &request, done, status);
}

int awaitSome(const Call& call, int count, MPI_Request* requests, const int* completed, const int* indices,
              MPI_Status*& statuses) {
    const AwaitedRequests awaited(call, requests, count, statuses, count);
    const int result = call.proceed();
    for (int i = 0; (result == MPI_SUCCESS || result == MPI_ERR_IN_STATUS) && i < *completed; ++i)
        awaited.complete(indices[i], i, result);
    return result;
}

int waitAny(const Call& call, int count, MPI_Request* requests, const int* index, MPI_Status*& status) {
    const AwaitedRequests awaited(call, requests, count, status, 1);
    const int result = call.proceed();
    if (index != nullptr)
        awaited.complete(*index, 0, result);
    return result;
}

int testAny(const Call& call, int count, MPI_Request* requests, const int* index, const int* /*done*/,
            MPI_Status*& status) {
    return waitAny(call, count, requests, index, status);
}

int endSplitAccess(const Call& call, MPI_File file, const void* /*buffer*/, MPI_Status*& status) {
    const AwaitedRequests awaited(call, nullptr, 0, status, 1);
    const int result = call.proceed();
    Requests::ofProgram().complete(file, status, Requests::ofProgram().count(), call.site);
    return result;
}

} // namespace

Hooks requestHooks() {
    return {DVMH_HOOK(Init, passOn),
            DVMH_HOOK(Init_thread, passOn),
            DVMH_HOOK(Barrier, passOn),
            DVMH_HOOK(Probe, passOn),
            DVMH_HOOK(Iprobe, passOn),
            DVMH_HOOK(Mprobe, passOn),
            DVMH_HOOK(Improbe, passOn),
            DVMH_HOOK(Start, start),
            DVMH_HOOK(Startall, startAll),
            DVMH_HOOK(Request_free, release),
            DVMH_HOOK(Request_get_status, askStatus),
            DVMH_HOOK(Wait, waitOne),
            DVMH_HOOK(Test, testOne),
            DVMH_HOOK(Waitall, waitAll),
            DVMH_HOOK(Testall, testAll),
            DVMH_HOOK(Waitany, waitAny),
            DVMH_HOOK(Testany, testAny),
            DVMH_HOOK(Waitsome, awaitSome),
            DVMH_HOOK(Testsome, awaitSome),
            DVMH_HOOK(File_write_all_end, endSplitAccess),
            DVMH_HOOK(File_write_at_all_end, endSplitAccess),
            DVMH_HOOK(File_write_ordered_end, endSplitAccess),
            DVMH_HOOK(File_read_all_end, endSplitAccess),
            DVMH_HOOK(File_read_at_all_end, endSplitAccess),
            DVMH_HOOK(File_read_ordered_end, endSplitAccess)};
}

} // namespace dvm::mpi
