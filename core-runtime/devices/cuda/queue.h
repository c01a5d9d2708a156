#pragma once

#include "core-runtime/devices/cuda/compile.h"
#include "core-runtime/devices/cuda/driver.h"
#include "core-runtime/devices/cuda/geometry.h"
#include "core-runtime/devices/cuda/kernel_clock.h"
#include "core-runtime/devices/cuda/streams.h"

namespace dvm::cuda {

/// Makes a context the thread's current one, and afterwards restores the context of the program's own CUDA calls.
class ContextScope {
public:
    explicit ContextScope(Handle context);
    ContextScope(const ContextScope&) = delete;
    ContextScope& operator=(const ContextScope&) = delete;
    ~ContextScope();

private:
    Handle context_;
    Handle former_ = nullptr;
};

/// One GPU's context and streams: loads code and runs it, and blames a failure on the user's kernels that were running.
class Queue {
public:
    /// The GPU's context must be current, here and for all other calls.
    Queue(Gpu gpu, KernelCompiler& compiler);

    [[nodiscard]] const Driver& driver() const { return driver_; }
    [[nodiscard]] const Gpu& gpu() const { return gpu_; }
    /// The stream that work goes to.
    [[nodiscard]] Handle stream() const { return stream_; }
    void useStreamOf(QueueNumber queue) { stream_ = streams.of(queue); }

    void check(Result result, const char* action) const;

    [[nodiscard]] Handle load(const std::string& code) const;
    [[nodiscard]] Handle function(Handle module, const std::string& name) const;
    /// A kernel of service_kernels.cu.
    Handle service(const char* name);

    /// `step` is the user's directive, or null for a kernel of the runtime.
    void run(Handle function, const Geometry& geometry, std::initializer_list<void*> arguments,
             const dvmh::Place* step = nullptr);
    void wait(Handle stream);
    [[nodiscard]] bool hasEnded(Handle stream) const;

    KernelClock clock;
    Streams streams;

private:
    const Driver& driver_ = Driver::get();
    Gpu gpu_;
    KernelCompiler& compiler_;
    Handle stream_ = nullptr;
    Handle services_ = nullptr;
    std::map<std::string_view, Handle> serviceKernels_;
    std::vector<std::pair<Handle, const dvmh::Place*>> running_; ///< Each step with its stream.
};

} // namespace dvm::cuda
