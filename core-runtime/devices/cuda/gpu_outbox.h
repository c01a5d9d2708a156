#pragma once

#include "core-runtime/devices/device.h"

namespace dvm::cuda {

/// The outbox and the pool of a GPU (dvmh_kernel_outbox.h). One kernel at a time uses them, as the host waits for each.
class GpuOutbox {
public:
    explicit GpuOutbox(Device& device) : device_(device) {}

    /// Empties the outbox for a launch, and returns its address.
    Address prepare(bool records, bool usesPool);
    /// Waits for the kernel, and carries out what it has recorded. Throws Fault if it has run out of memory.
    void deliver(const dvmh::Place& step);
    /// Gives the pool back to the device, which needs the memory for something else.
    void releasePool() { pool_ = {}; }
    void release() {
        releasePool();
        outbox_ = {};
    }

private:
    Device& device_;
    DeviceBuffer outbox_;
    DeviceBuffer pool_;
};

} // namespace dvm::cuda
