#pragma once

#include "core-runtime/devices/cuda/driver.h"

#include <deque>
#include <map>

namespace dvm::cuda {

/// Times the user's kernels on the GPU itself, for the thread's profile, without making the host wait for them.
/// It does nothing on a thread that has no profile. A kernel's failure is left for the queue to report.
class KernelClock {
public:
    void start(Handle stream, long iterations);
    void stop(Handle stream);
    /// Call this before waiting for the stream, so that the wait for kernels is not charged to a copy.
    void awaitKernels(Handle stream);

private:
    struct Timing {
        Handle stream;
        Handle begin;
        Handle end;
        int interval;
        long iterations;
        long launch; ///< Its number among all launches.
    };

    /// The latest kernel of an interval that was timed.
    struct Latest {
        long iterations = 0;
        double seconds = 0;
        int untimedSince = 0;
    };

    Handle record(Handle stream);
    void note(const Timing& timing);

    const Driver& driver_ = Driver::get();
    std::deque<Timing> running_;
    long launches_ = 0;
    long launchesAtWait_ = 0;
    std::vector<Handle> spareEvents_;
    std::map<int, Latest> latest_;
    Handle origin_ = nullptr;
    double originTime_ = 0; ///< In the profile's seconds.
};

} // namespace dvm::cuda
