#pragma once

#include "core-runtime/devices/cuda/driver.h"
#include "core-runtime/devices/device.h"

namespace dvm::cuda {

/// The CUDA stream of each queue, `noQueue` among them. The GPU's context must be current for all calls.
class Streams {
public:
    /// Creates the stream on first use.
    Handle of(QueueNumber queue);
    /// The queue's later work goes to a stream of the program's own.
    void replace(QueueNumber queue, Handle stream) { byQueue_[queue] = stream; }
    /// Makes the later work of `waiting` follow all that `awaited` has now.
    void order(QueueNumber awaited, QueueNumber waiting);
    /// Ignores errors, which the next call of the driver reports.
    void waitForQueues() const;

private:
    const Driver& driver_ = Driver::get();
    std::map<QueueNumber, Handle> byQueue_;
    std::vector<Handle> created_; ///< For queues other than `noQueue`.
    Handle marker_ = nullptr;
};

} // namespace dvm::cuda
