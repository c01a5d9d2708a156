#pragma once

#include "core-runtime/index/byte_set.h"

#include <atomic>
#include <map>
#include <mutex>

namespace dvm {

/// Where a message will be put: `count` items, `extent` bytes apart.
struct ReceiveBuffer {
    Address base = 0;
    Index count = 0;
    Index extent = 0;
    std::shared_ptr<const std::vector<ByteRange>> runs; ///< Of one item, from its own address.
};

/// The buffers that MPI may write at any moment. It knows nothing of MPI itself, so any program can link it.
class PendingReceives {
public:
    using Request = std::uintptr_t;

    static PendingReceives& ofProgram();

    /// Nothing is recorded until someone needs it.
    void watch() { watched_ = true; }
    [[nodiscard]] bool watched() const { return watched_; }

    void post(Request request, ReceiveBuffer buffer);
    /// A persistent request is pending only from each start to its completion.
    void prepare(Request request, ReceiveBuffer buffer);
    void start(Request request);
    void complete(Request request);
    void forget(Request request);

    [[nodiscard]] ByteSet within(ByteRange range) const;

private:
    std::atomic<bool> watched_ = false;
    mutable std::mutex mutex_;
    std::map<Request, ReceiveBuffer> pending_;
    std::map<Request, ReceiveBuffer> persistent_;
};

} // namespace dvm
