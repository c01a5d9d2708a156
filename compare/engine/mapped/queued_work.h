// What is known to have ended before what, among the work in the queues and the host's own.
#pragma once

#include "core-runtime/data/part.h"
#include "core-runtime/devices/device.h"

#include <map>

namespace dvm {

/// Orders work by the program's waits alone, and so whatever the timing. Each queue has a vector clock.
class QueueOrder {
public:
    /// Work that no wait separates shares one stamp.
    struct Stamp {
        QueueNumber queue;
        long epoch;
        bool operator==(const Stamp&) const = default;
    };

    /// Stamps work that is put into the queue now.
    Stamp enqueue(QueueNumber queue);
    /// Whether the stamped work ends before any that is given to `later` now. `noQueue` is the host.
    [[nodiscard]] bool precedes(Stamp work, QueueNumber later) const;
    /// `awaited` may be `allQueues`, and `waiting` may be `noQueue`.
    void await(QueueNumber awaited, QueueNumber waiting);
    /// Answers a program that asks whether the queue, or `allQueues`, has ended its work. Work that the host has not
    /// awaited is still running when it is first asked about, so a program that ignores the answer is found out. At the
    /// second question it has ended, so a program that polls goes on.
    bool poll(QueueNumber queue);
    [[nodiscard]] bool wasUsed() const { return !queues_.empty(); }

private:
    /// For each queue, the last epoch that has ended.
    using Clock = std::map<QueueNumber, long>;

    struct Queue {
        long epoch = 1;
        long lastUsed = 0; ///< The epoch of its latest work.
        bool polled = false;
        Clock follows;
    };

    Clock host_;
    std::map<QueueNumber, Queue> queues_;
};

/// Bytes that queued work reads or writes.
struct QueuedAccess {
    QueueOrder::Stamp stamp;
    bool writes;
    ByteSet bytes;
    const dvmh::Place* place;
    /// Set if the bytes are those that this step might access with any data, and so more than it really does.
    const dvmh::Step* estimatedFor = nullptr;
    std::size_t subject = 0; ///< For the owner's use. Only accesses with the same subject are joined.
    ByteRange hull = bytes.hull();
};

/// The accesses to some memory that may not have happened yet.
class QueuedAccesses {
public:
    [[nodiscard]] const std::vector<QueuedAccess>& all() const { return accesses_; }
    void add(QueuedAccess access);
    /// The accesses that are not ordered before one to `bytes` in this queue, where either of the two writes.
    [[nodiscard]] std::vector<const QueuedAccess*> conflictsWith(const ByteSet& bytes, bool writes, QueueNumber queue,
                                                                 const QueueOrder& order) const;
    /// Removes and returns the accesses for which `isOver` holds.
    std::vector<QueuedAccess> take(const std::function<bool(const QueuedAccess&)>& isOver);

private:
    std::vector<QueuedAccess> accesses_;
};

} // namespace dvm
