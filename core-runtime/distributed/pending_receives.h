#pragma once

#include "core-runtime/distributed/transfer.h"

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace dvm {

/// Follows the program's MPI transfers from start to end, and so knows the buffers that MPI may write at any moment.
class PendingReceives {
public:
    using Ticket = Index;

    static PendingReceives& ofProgram();

    /// Nothing is followed until someone needs it.
    void watch(TransferObserver& observer) { observer_ = &observer; }
    [[nodiscard]] TransferObserver* observer() const { return observer_; }

    /// Both tell the observer, if there is one.
    void read(const std::vector<MessageBuffer>& buffers, const MpiCall& call) const;
    void written(const std::vector<MessageBuffer>& buffers) const;

    Ticket post(std::vector<MessageBuffer> buffers);
    /// The buffers have been written; a short message gives its length. Only the first call for a ticket counts.
    void complete(Ticket ticket, std::optional<Index> bytes = std::nullopt);

    /// `poll` runs before each `within`, to post what other processes have begun to write.
    void askFirst(void (*poll)()) { poll_ = poll; }
    [[nodiscard]] ByteSet within(ByteRange range) const;

private:
    std::atomic<TransferObserver*> observer_ = nullptr;
    std::atomic<void (*)()> poll_ = nullptr;
    /// Never held while the observer runs, which may ask `within`.
    mutable std::mutex mutex_;
    std::map<Ticket, std::vector<MessageBuffer>> pending_;
    Ticket lastTicket_ = 0;
};

} // namespace dvm
