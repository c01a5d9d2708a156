#pragma once

#include "core-runtime/devices/cuda/compile_messages.h"
#include "core-runtime/devices/cuda/nvrtc.h"

namespace dvm::cuda {

/// Has other processes compile kernels into the cache (compile_server/main.cpp).
///
/// Threads would not do: NVRTC parses one source at a time in a process, and a compilation cannot be stopped when the
/// program exits. Nor is the program forked, with its memory, its hooks on `malloc`, and its network's state.
class BackgroundCompiler {
public:
    /// Starts the server. If that fails, it takes no jobs.
    BackgroundCompiler(const Nvrtc& nvrtc, int mostWorkers);
    BackgroundCompiler(const BackgroundCompiler&) = delete;
    BackgroundCompiler& operator=(const BackgroundCompiler&) = delete;
    ~BackgroundCompiler();

    /// Returns whether the server has taken the job.
    [[nodiscard]] bool submit(const CompileMessage& job) const { return sendMessage(socket_, job); }

private:
    int socket_ = -1;
};

} // namespace dvm::cuda
