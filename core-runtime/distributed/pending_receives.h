#pragma once

#include "core-runtime/distributed/transfer.h"

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace dvm {

/// Follows the program's MPI transfers from start to completion, and so knows which buffers MPI may be writing.
class PendingReceives {
public:
    using Ticket = Index;

    static PendingReceives& ofProgram();

    /// No transfer is followed until there is an observer.
    void watch(TransferObserver& observer) { observer_ = &observer; }
    [[nodiscard]] TransferObserver* observer() const { return observer_; }

    /// These notify the observer, if there is one.
    void read(const std::vector<MessageBuffer>& buffers, const MpiCall& call) const;
    void aboutToWrite(const std::vector<MessageBuffer>& buffers, const MpiCall& call) const;
    void written(const std::vector<MessageBuffer>& buffers) const;

    Ticket post(std::vector<MessageBuffer> buffers);
    /// Records that the buffers have been written; `bytes` is the length of a short message. Later calls for the same
    /// ticket do nothing.
    void complete(Ticket ticket, std::optional<Index> bytes = std::nullopt);

    /// Makes `within` call `poll` first, which posts the buffers that other processes have begun to write.
    void setPoll(void (*poll)()) { poll_ = poll; }
    [[nodiscard]] ByteSet within(ByteRange range) const;

private:
    std::atomic<TransferObserver*> observer_ = nullptr;
    std::atomic<void (*)()> poll_ = nullptr;
    /// Never held while the observer runs, since the observer may call `within`.
    mutable std::mutex mutex_;
    std::map<Ticket, std::vector<MessageBuffer>> pending_;
    Ticket lastTicket_ = 0;
};

} // namespace dvm
