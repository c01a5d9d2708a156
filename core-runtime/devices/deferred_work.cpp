#include "core-runtime/devices/deferred_work.h"

namespace dvm {
namespace {

/// About as many as a GPU's driver lets the host run ahead.
constexpr std::size_t mostTasksInQueue = 1024;

} // namespace

void DeferredWork::add(QueueNumber queue, std::function<void()> work, Kind kind) {
    if (queue == noQueue) {
        work();
        return;
    }
    std::deque<Task>& tasks = queues_[queue];
    tasks.push_back({++lastTicket_, kind, std::move(work)});
    if (tasks.size() > mostTasksInQueue)
        runUpTo(queue, tasks.front().ticket);
}

void DeferredWork::order(QueueNumber awaited, QueueNumber waiting) {
    add(waiting, [this, awaited, ticket = lastTicket_] { runUpTo(awaited, ticket); });
}

void DeferredWork::runUpTo(QueueNumber queue, Index ticket) {
    const auto found = queues_.find(queue);
    while (found != queues_.end() && !found->second.empty() && found->second.front().ticket <= ticket) {
        const Task task = std::move(found->second.front());
        found->second.pop_front();
        task.work();
    }
}

void DeferredWork::runAll() {
    for (const auto& [queue, tasks] : queues_)
        run(queue);
}

bool DeferredWork::mayHaveEnded(QueueNumber queue) {
    std::deque<Task>& tasks = queues_[queue];
    // The oldest task is marked, so that a loop which adds work and then tests still makes progress.
    return tasks.empty() || std::exchange(tasks.front().askedAbout, true);
}

void DeferredWork::dropDownloads() {
    for (auto& [queue, tasks] : queues_)
        std::erase_if(tasks, [](const Task& task) { return task.kind == Kind::Download; });
}

} // namespace dvm
