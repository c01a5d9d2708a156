#pragma once

#include "core-runtime/devices/device.h"

#include <deque>

namespace dvm {

/// The emulated device's queues. Work in them runs as late as a GPU could run it, so that a missing wait shows.
class DeferredWork {
public:
    enum class Kind : char { OnDevice, Download };

    /// Work with `noQueue` runs at once.
    void add(QueueNumber queue, std::function<void()> work, Kind kind = Kind::OnDevice);
    /// Makes the later work of `waiting` follow all that `awaited` has now.
    void order(QueueNumber awaited, QueueNumber waiting);
    void run(QueueNumber queue) { runUpTo(queue, lastTicket_); }
    void runAll();
    /// False the first time that it is asked about some work, and true from then on.
    bool mayHaveEnded(QueueNumber queue);
    void dropDownloads();

private:
    struct Task {
        Index ticket;
        Kind kind;
        std::function<void()> work;
        bool askedAbout = false;
    };

    void runUpTo(QueueNumber queue, Index ticket);

    std::map<QueueNumber, std::deque<Task>> queues_;
    Index lastTicket_ = 0;
};

} // namespace dvm
