#pragma once

#include "core-runtime/devices/cuda/driver.h"
#include "core-runtime/devices/cuda/geometry.h"
#include "core-runtime/devices/cuda/kernel_cache.h"
#include "core-runtime/devices/cuda/kernel_clock.h"
#include "core-runtime/devices/cuda/nvrtc.h"
#include "core-runtime/process/process.h"

namespace dvm::cuda {

/// One GPU's context and stream: loads code and runs it, and blames a failure on the user's kernels that were running.
class Queue {
public:
    Queue(const Process& process, Gpu gpu);

    [[nodiscard]] const Driver& driver() const { return driver_; }
    [[nodiscard]] const Gpu& gpu() const { return gpu_; }
    [[nodiscard]] Handle stream() const { return stream_; }

    /// Any thread of the program may run a region.
    void makeCurrent() const { check(driver_.setContext(context_), "selecting the GPU"); }
    void check(Result result, const char* action) const;

    Handle load(std::string source, bool fused);
    [[nodiscard]] Handle function(Handle module, const std::string& name) const;
    /// One of service_kernels.cu.
    Handle service(const char* name);

    /// `step` is the user's directive, or null for a kernel of the runtime.
    void run(Handle function, const Geometry& geometry, std::vector<void*> arguments,
             const dvmh::Place* step = nullptr);
    void wait();

    KernelClock clock;

private:
    const Driver& driver_ = Driver::get();
    const Process& process_;
    Gpu gpu_;
    KernelCache cache_;
    Handle context_ = nullptr;
    Handle stream_ = nullptr;
    Handle services_ = nullptr;
    std::vector<const dvmh::Place*> running_;
};

} // namespace dvm::cuda
