#pragma once

#include "core-runtime/distributed/transfer.h"

#include <atomic>
#include <map>
#include <mutex>

namespace dvm {

/// Follows the program's MPI transfers from start to end, and so knows the buffers that MPI may write at any moment.
class PendingReceives {
public:
    using Request = std::uintptr_t;

    static PendingReceives& ofProgram();

    /// Nothing is followed until someone needs it.
    void watch(TransferObserver& observer) { observer_ = &observer; }
    [[nodiscard]] TransferObserver* observer() const { return observer_; }

    void begin(const Transfer& transfer, const MpiCall& call) const;
    void end(const Transfer& transfer) const;

    /// The transfer has begun, and ends with the request.
    void post(Request request, Transfer transfer);
    /// A persistent request is pending only from each start to its completion.
    void prepare(Request request, Transfer transfer);
    void start(Request request, const MpiCall& call);
    void complete(Request request);
    void forget(Request request);

    [[nodiscard]] ByteSet within(ByteRange range) const;

private:
    std::atomic<TransferObserver*> observer_ = nullptr;
    /// Never held while the observer runs, which may ask `within`.
    mutable std::mutex mutex_;
    std::map<Request, Transfer> pending_;
    std::map<Request, Transfer> persistent_;
};

} // namespace dvm
