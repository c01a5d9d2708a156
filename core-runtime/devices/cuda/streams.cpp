#include "core-runtime/devices/cuda/streams.h"

namespace dvm::cuda {
namespace {

/// A GPU runs no more streams side by side. Further queues share them, which only adds order.
constexpr std::size_t mostStreams = 32;

} // namespace

Handle Streams::of(QueueNumber queue) {
    if (const auto known = byQueue_.find(queue); known != byQueue_.end())
        return known->second;
    Handle stream = nullptr;
    if (created_.size() == mostStreams) {
        stream = created_[byQueue_.size() % mostStreams];
    } else {
        driver_.check(driver_.createStream(&stream, Driver::streamNonBlocking), "creating a CUDA stream");
        if (queue != noQueue)
            created_.push_back(stream);
    }
    return byQueue_[queue] = stream;
}

void Streams::order(QueueNumber awaited, QueueNumber waiting) {
    if (marker_ == nullptr)
        driver_.check(driver_.createEvent(&marker_, Driver::eventWithoutTiming), "creating a CUDA event");
    // A stream waits for the event as it is recorded now, so one event serves all waits.
    driver_.check(driver_.recordEvent(marker_, of(awaited)), "making one queue wait for another");
    driver_.check(driver_.streamWaitEvent(of(waiting), marker_, 0), "making one queue wait for another");
}

void Streams::waitForQueues() const {
    for (Handle stream : created_)
        driver_.waitForStream(stream);
}

} // namespace dvm::cuda
