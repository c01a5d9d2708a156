#include "core-runtime/distributed/pending_receives.h"

#include <algorithm>

namespace dvm {

PendingReceives& PendingReceives::ofProgram() {
    static auto* const receives = new PendingReceives; // Never destroyed: exit handlers may call MPI.
    return *receives;
}

void PendingReceives::begin(const Transfer& transfer, const MpiCall& call) const {
    for (const MessageBuffer& buffer : transfer.read)
        observer()->aboutToRead(buffer, call);
}

void PendingReceives::end(const Transfer& transfer) const {
    for (const MessageBuffer& buffer : transfer.written)
        observer()->written(buffer);
}

void PendingReceives::post(Request request, Transfer transfer) {
    const std::lock_guard lock(mutex_);
    if (!transfer.written.empty())
        pending_[request] = std::move(transfer);
}

void PendingReceives::prepare(Request request, Transfer transfer) {
    const std::lock_guard lock(mutex_);
    persistent_[request] = std::move(transfer);
}

void PendingReceives::start(Request request, const MpiCall& call) {
    Transfer transfer;
    {
        const std::lock_guard lock(mutex_);
        if (const auto prepared = persistent_.find(request); prepared != persistent_.end())
            transfer = prepared->second;
    }
    begin(transfer, call);
    post(request, std::move(transfer));
}

void PendingReceives::complete(Request request) {
    std::unique_lock lock(mutex_);
    const auto entry = pending_.extract(request);
    lock.unlock();
    if (entry)
        end(entry.mapped());
}

void PendingReceives::forget(Request request) {
    complete(request);
    const std::lock_guard lock(mutex_);
    persistent_.erase(request);
}

ByteSet PendingReceives::within(ByteRange range) const {
    std::vector<ByteRange> runs;
    const auto add = [&](ByteRange run) {
        if (run.overlaps(range))
            runs.push_back(run & range);
    };
    {
        const std::lock_guard lock(mutex_);
        for (const auto& [request, transfer] : pending_)
            for (const MessageBuffer& buffer : transfer.written)
                buffer.forEachRun(add);
    }
    std::ranges::sort(runs, {}, &ByteRange::begin);
    return unite(runs);
}

} // namespace dvm
