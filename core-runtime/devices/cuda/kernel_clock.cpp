#include "core-runtime/devices/cuda/kernel_clock.h"

#include "core-runtime/timing/profile.h"

#include <algorithm>
#include <ranges>

namespace dvm::cuda {
namespace {

/// Fewer than the driver queues, so that the host waits here rather than within a launch.
constexpr long mostLaunchesAhead = 128;
/// Timing a kernel costs the GPU 3 microseconds, so only one launch in `briefPeriod` of a shorter kernel is timed.
constexpr double briefSeconds = 20e-6;
/// The same limit once the host has not waited for `mostLaunchesAhead` launches. It cannot hold always, since the wait
/// for untimed kernels is charged to whatever follows them.
constexpr double briefSecondsInLongRun = 200e-6;
constexpr int briefPeriod = 16;

} // namespace

Handle KernelClock::record(Handle stream) {
    if (spareEvents_.empty())
        driver_.createEvent(&spareEvents_.emplace_back(), 0);
    Handle event = spareEvents_.back();
    spareEvents_.pop_back();
    driver_.recordEvent(event, stream);
    return event;
}

void KernelClock::start(Handle stream, long iterations) {
    if (Profile::here == nullptr)
        return;
    ++launches_;
    while (!running_.empty() && launches_ - running_.front().launch >= mostLaunchesAhead) {
        if (driver_.queryEvent(running_.front().end) != 0) {
            const Timed waiting(Activity::KernelWait);
            driver_.waitForEvent(running_.front().end);
        }
        note(running_.front());
        running_.pop_front();
    }
    const int interval = Profile::here->interval();
    const double brief = launches_ - launchesAtWait_ > mostLaunchesAhead ? briefSecondsInLongRun : briefSeconds;
    if (Latest& latest = latest_[interval];
        latest.iterations == iterations && latest.seconds < brief && ++latest.untimedSince % briefPeriod != 0) {
        Profile::here->note(Activity::Kernel, interval, std::nullopt, latest.seconds);
        return;
    }
    if (origin_ == nullptr) {
        origin_ = record(stream);
        driver_.waitForEvent(origin_);
        originTime_ = Profile::here->now();
    }
    running_.push_back({stream, record(stream), nullptr, interval, iterations, launches_});
}

void KernelClock::stop(Handle stream) {
    if (Profile::here != nullptr && !running_.empty() && running_.back().end == nullptr)
        running_.back().end = record(stream);
}

void KernelClock::awaitKernels(Handle stream) {
    launchesAtWait_ = launches_;
    const auto isInStream = [&](const Timing& timing) { return timing.stream == stream; };
    const auto last = std::ranges::find_if(std::views::reverse(running_), isInStream);
    if (Profile::here == nullptr || last == running_.rend())
        return;
    {
        const Timed waiting(Activity::KernelWait);
        driver_.waitForEvent(last->end);
    }
    for (const Timing& timing : running_)
        if (isInStream(timing))
            note(timing);
    std::erase_if(running_, isInStream);
}

void KernelClock::note(const Timing& timing) {
    const auto secondsBetween = [&](Handle first, Handle second) {
        float milliseconds = 0;
        driver_.elapsedTime(&milliseconds, first, second);
        return 1e-3 * milliseconds;
    };
    Profile& profile = *Profile::here;
    Latest& latest = latest_[timing.interval];
    latest.iterations = timing.iterations;
    latest.seconds = secondsBetween(timing.begin, timing.end);
    const auto start =
        profile.keepsTimeline() ? std::optional(originTime_ + secondsBetween(origin_, timing.begin)) : std::nullopt;
    profile.note(Activity::Kernel, timing.interval, start, latest.seconds);
    spareEvents_.insert(spareEvents_.end(), {timing.begin, timing.end});
}

} // namespace dvm::cuda
