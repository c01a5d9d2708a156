#include "core-runtime/distributed/pending_receives.h"

#include <algorithm>

namespace dvm {

PendingReceives& PendingReceives::ofProgram() {
    static auto* const receives = new PendingReceives; // Never destroyed: exit handlers may call MPI.
    return *receives;
}

void PendingReceives::read(const std::vector<MessageBuffer>& buffers, const MpiCall& call) const {
    if (TransferObserver* watcher = observer())
        for (const MessageBuffer& buffer : buffers)
            watcher->aboutToRead(buffer, call);
}

void PendingReceives::aboutToWrite(const std::vector<MessageBuffer>& buffers, const MpiCall& call) const {
    if (TransferObserver* watcher = observer())
        for (const MessageBuffer& buffer : buffers)
            watcher->aboutToWrite(buffer, call);
}

void PendingReceives::written(const std::vector<MessageBuffer>& buffers) const {
    if (TransferObserver* watcher = observer())
        for (const MessageBuffer& buffer : buffers)
            watcher->written(buffer);
}

PendingReceives::Ticket PendingReceives::post(std::vector<MessageBuffer> buffers) {
    const std::lock_guard lock(mutex_);
    pending_.emplace(++lastTicket_, std::move(buffers));
    return lastTicket_;
}

void PendingReceives::complete(Ticket ticket, std::optional<Index> bytes) {
    std::unique_lock lock(mutex_);
    const auto entry = pending_.extract(ticket);
    lock.unlock();
    if (entry && !entry.mapped().empty())
        written(bytes ? entry.mapped().front().filledBy(*bytes) : entry.mapped());
}

ByteSet PendingReceives::within(ByteRange range) const {
    if (const auto poll = poll_.load())
        poll();
    std::vector<ByteRange> runs;
    const auto add = [&](ByteRange run) {
        if (run.overlaps(range))
            runs.push_back(run & range);
    };
    {
        const std::lock_guard lock(mutex_);
        for (const auto& [ticket, buffers] : pending_)
            for (const MessageBuffer& buffer : buffers)
                buffer.forEachRun(add);
    }
    if (runs.empty())
        return {};
    std::ranges::sort(runs, {}, &ByteRange::begin);
    return unite(runs);
}

} // namespace dvm
