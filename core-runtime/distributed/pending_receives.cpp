#include "core-runtime/distributed/pending_receives.h"

#include <algorithm>

namespace dvm {
namespace {

void addRuns(const ReceiveBuffer& buffer, ByteRange range, std::vector<ByteRange>& runs) {
    const bool solid = buffer.runs->size() == 1 && buffer.runs->front().size() == buffer.extent;
    const Index items = solid ? std::min<Index>(buffer.count, 1) : buffer.count;
    const Index following = solid ? (buffer.count - 1) * buffer.extent : 0;
    for (Index item = 0; item < items; ++item) {
        const Address base = buffer.base + (item * buffer.extent);
        for (const ByteRange run : *buffer.runs)
            if (const ByteRange bytes = ByteRange{base + run.begin, base + run.end + following} & range; !bytes.empty())
                runs.push_back(bytes);
    }
}

} // namespace

PendingReceives& PendingReceives::ofProgram() {
    static auto* const receives = new PendingReceives; // Never destroyed: exit handlers may call MPI.
    return *receives;
}

void PendingReceives::post(Request request, ReceiveBuffer buffer) {
    const std::lock_guard lock(mutex_);
    pending_[request] = std::move(buffer);
}

void PendingReceives::prepare(Request request, ReceiveBuffer buffer) {
    const std::lock_guard lock(mutex_);
    persistent_[request] = std::move(buffer);
}

void PendingReceives::start(Request request) {
    const std::lock_guard lock(mutex_);
    if (const auto prepared = persistent_.find(request); prepared != persistent_.end())
        pending_[request] = prepared->second;
}

void PendingReceives::complete(Request request) {
    const std::lock_guard lock(mutex_);
    pending_.erase(request);
}

void PendingReceives::forget(Request request) {
    const std::lock_guard lock(mutex_);
    pending_.erase(request);
    persistent_.erase(request);
}

ByteSet PendingReceives::within(ByteRange range) const {
    std::vector<ByteRange> runs;
    {
        const std::lock_guard lock(mutex_);
        for (const auto& [request, buffer] : pending_)
            addRuns(buffer, range, runs);
    }
    std::ranges::sort(runs, {}, &ByteRange::begin);
    return unite(runs);
}

} // namespace dvm
