#include "core-runtime/devices/cuda/queue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm::cuda {

// If these calls fail, the next call of the driver reports it.
ContextScope::ContextScope(Handle context) : context_(context) {
    Driver::get().getContext(&former_);
    if (former_ != context_)
        Driver::get().setContext(context_);
}

ContextScope::~ContextScope() {
    if (former_ != context_)
        Driver::get().setContext(former_);
}

Queue::Queue(Gpu gpu, KernelCompiler& compiler) : gpu_(std::move(gpu)), compiler_(compiler) {
    useStreamOf(noQueue);
}

void Queue::check(Result result, const char* action) const {
    if (result == 0 || running_.empty()) {
        driver_.check(result, action);
        return;
    }
    std::vector<int> others;
    const dvmh::Place& first = *running_.front().second;
    for (const auto& [stream, step] : running_)
        if (step != &first && std::ranges::find(others, step->line) == others.end())
            others.push_back(step->line);
    throw Fault(first,
                fmt::format("the kernel failed on {}: {}{}", gpu_.name, driver_.describe(result),
                            others.empty() ? "" : fmt::format(" (or that of line {} did)", fmt::join(others, " or "))));
}

Handle Queue::load(const std::string& code) const {
    Handle module = nullptr;
    check(driver_.loadModule(&module, code.data()), "loading kernels");
    return module;
}

Handle Queue::function(Handle module, const std::string& name) const {
    Handle function = nullptr;
    check(driver_.getFunction(&function, module, name.c_str()), "finding a kernel");
    return function;
}

Handle Queue::service(const char* name) {
    if (services_ == nullptr)
        services_ = load(compiler_.code(serviceSource()));
    Handle& kernel = serviceKernels_[name];
    if (kernel == nullptr)
        kernel = function(services_, name);
    return kernel;
}

void Queue::run(Handle function, const Geometry& geometry, std::initializer_list<void*> arguments,
                const dvmh::Place* step) {
    if (step != nullptr && std::ranges::find(running_, std::pair(stream_, step)) == running_.end())
        running_.emplace_back(stream_, step);
    const auto& [block, grid, sharedBytes] = geometry;
    check(driver_.launchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], sharedBytes, stream_,
                               const_cast<void**>(arguments.begin()), nullptr),
          "launching a kernel");
}

void Queue::wait(Handle stream) {
    clock.awaitKernels(stream);
    check(driver_.waitForStream(stream), "waiting for the GPU");
    std::erase_if(running_, [&](const auto& kernel) { return kernel.first == stream; });
}

bool Queue::hasEnded(Handle stream) const {
    const Result result = driver_.queryStream(stream);
    if (result != notReady)
        check(result, "testing a queue");
    return result != notReady;
}

} // namespace dvm::cuda
