#pragma once

#include "core-runtime/distributed/mpi_library.h"
#include "core-runtime/distributed/pending_receives.h"
#include "core-runtime/distributed/staging.h"

namespace dvm::mpi {

/// How many bytes have arrived; nothing if the whole buffer counts as written. `status` is null if it is not known.
std::optional<Index> bytesArrived(Transfer::Amount amount, const MPI_Status* status);

/// A transfer, divided by where its buffers lie.
struct StagedTransfer {
    Transfer onHost;
    std::shared_ptr<const Staging> onDevice; ///< Null if it has no such buffers.

    /// Call just before MPI starts on the buffers.
    void begin(const MpiCall& call) const;
    [[nodiscard]] std::vector<PendingBuffer> pendingBuffers(const MpiCall& call) const;
};

/// The actions to run when the program's MPI requests complete.
class Requests {
public:
    /// An `MPI_Request`, or the `MPI_File` of a split collective, which has no request.
    using Handle = const void*;
    /// `status` is null if the request is freed. `call` is the one that completes it.
    using Completion = std::function<void(const MPI_Status* status, const MpiCall& call)>;

    static Requests& ofProgram();

    void onCompletion(Handle request, Completion completion);
    /// Records a transfer that has begun, and that ends when the request completes.
    void post(Handle request, StagedTransfer transfer, const MpiCall& start);
    /// Records a persistent request, which is pending only from each start to its completion.
    void prepare(Handle request, StagedTransfer transfer);
    /// Throws SetupFault if transfers are being observed and the request was not prepared.
    void start(Handle request, const MpiCall& call);
    /// Starting a persistent send may give it a new handle.
    void rename(Handle old, Handle request);

    /// How many requests have been recorded. MPI may reuse a handle for another thread as soon as it completes, so a
    /// hook reads this count before calling MPI, and afterwards completes only older requests.
    [[nodiscard]] Index count() const { return count_; }
    void complete(Handle request, const MPI_Status* status, Index countBefore, const MpiCall& call);
    void forget(Handle request, const MpiCall& call);

private:
    std::mutex mutex_;
    /// Requests that completed immediately may share one handle, so the key includes the count.
    std::map<std::pair<Handle, Index>, Completion> active_;
    std::atomic<Index> count_ = 0;
    std::map<Handle, StagedTransfer> persistent_;
};

} // namespace dvm::mpi
