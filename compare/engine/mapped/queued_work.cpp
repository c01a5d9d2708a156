#include "compare/engine/mapped/queued_work.h"

#include <algorithm>

namespace dvm {
namespace {

bool covers(const std::map<QueueNumber, long>& clock, QueueOrder::Stamp work) {
    const auto entry = clock.find(work.queue);
    return entry != clock.end() && entry->second >= work.epoch;
}

bool isAmong(QueueNumber queue, QueueNumber selection) {
    return selection == allQueues || selection == queue;
}

} // namespace

QueueOrder::Stamp QueueOrder::enqueue(QueueNumber queue) {
    Queue& state = queues_[queue];
    state.lastUsed = state.epoch;
    state.polled = false;
    return {queue, state.epoch};
}

bool QueueOrder::precedes(Stamp work, QueueNumber later) const {
    if (work.queue == later || covers(host_, work))
        return true;
    const auto state = queues_.find(later);
    return state != queues_.end() && covers(state->second.follows, work);
}

void QueueOrder::await(QueueNumber awaited, QueueNumber waiting) {
    Clock& clock = waiting == noQueue ? host_ : queues_[waiting].follows;
    for (auto& [number, state] : queues_) {
        if (!isAmong(number, awaited) || number == waiting)
            continue;
        for (const auto& [other, epoch] : state.follows)
            clock[other] = std::max(clock[other], epoch);
        clock[number] = state.epoch++;
    }
}

bool QueueOrder::poll(QueueNumber queue) {
    bool ended = true;
    for (auto& [number, state] : queues_)
        if (isAmong(number, queue) && state.lastUsed > 0 && !covers(host_, {number, state.lastUsed}))
            ended &= std::exchange(state.polled, true);
    if (ended)
        await(queue, noQueue);
    return ended;
}

/// Whatever follows the new access also follows the earlier ones of its queue, so their common bytes can be dropped.
void QueuedAccesses::add(QueuedAccess access) {
    if (access.bytes.empty())
        return;
    for (QueuedAccess& earlier : accesses_)
        if (earlier.stamp.queue == access.stamp.queue && (access.writes || !earlier.writes) &&
            access.estimatedFor == nullptr && earlier.hull.overlaps(access.hull))
            earlier.bytes -= access.bytes;
    std::erase_if(accesses_, [](const QueuedAccess& earlier) { return earlier.bytes.empty(); });
    const auto same = std::ranges::find_if(accesses_, [&](const QueuedAccess& other) {
        return other.stamp == access.stamp && other.writes == access.writes && other.place == access.place &&
               other.estimatedFor == access.estimatedFor && other.subject == access.subject;
    });
    if (same == accesses_.end()) {
        accesses_.push_back(std::move(access));
        return;
    }
    same->bytes |= access.bytes;
    same->hull = same->bytes.hull();
}

std::vector<const QueuedAccess*> QueuedAccesses::conflictsWith(const ByteSet& bytes, bool writes, QueueNumber queue,
                                                               const QueueOrder& order) const {
    std::vector<const QueuedAccess*> conflicts;
    const ByteRange hull = accesses_.empty() ? ByteRange{} : bytes.hull();
    for (const QueuedAccess& access : accesses_)
        if ((writes || access.writes) && access.hull.overlaps(hull) && !order.precedes(access.stamp, queue) &&
            !(access.bytes & bytes).empty())
            conflicts.push_back(&access);
    return conflicts;
}

std::vector<QueuedAccess> QueuedAccesses::take(const std::function<bool(const QueuedAccess&)>& isOver) {
    const auto over = std::ranges::stable_partition(accesses_, std::not_fn(isOver));
    std::vector<QueuedAccess> taken(std::make_move_iterator(over.begin()), std::make_move_iterator(over.end()));
    accesses_.erase(over.begin(), over.end());
    return taken;
}

} // namespace dvm
