#pragma once

#include "core-runtime/distributed/mpi_library.h"
#include "core-runtime/distributed/pending_receives.h"

namespace dvm::mpi {

/// How many bytes have arrived; nothing if the whole buffer counts. `status` is null if it is not known.
std::optional<Index> bytesArrived(Transfer::Amount amount, const MPI_Status* status);

/// What is to happen when the program's requests complete.
class Requests {
public:
    /// A request; or the file of a split collective, which has none.
    using Handle = const void*;
    using Completion = std::function<void(const MPI_Status* status)>;

    static Requests& ofProgram();

    void onCompletion(Handle request, Completion completion);
    /// The transfer has begun, and ends with the request.
    void post(Handle request, Transfer transfer);
    /// A persistent request is pending only from each start to its completion.
    void prepare(Handle request, Transfer transfer);
    /// Throws SetupFault if the request was not prepared.
    void start(Handle request, const MpiCall& call);
    /// Starting a persistent send may give it a new handle.
    void rename(Handle old, Handle request);

    /// Another thread may be given a handle as soon as MPI has completed it. So a call takes this count first, and
    /// completes only what is older.
    [[nodiscard]] Index count() const { return count_; }
    void complete(Handle request, const MPI_Status* status, Index countBefore);
    void forget(Handle request);

private:
    std::mutex mutex_;
    /// Requests that were complete at once may share one handle.
    std::map<std::pair<Handle, Index>, Completion> active_;
    std::atomic<Index> count_ = 0;
    std::map<Handle, Transfer> persistent_;
};

} // namespace dvm::mpi
