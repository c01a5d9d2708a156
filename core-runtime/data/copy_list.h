#pragma once

#include "core-runtime/devices/device.h"
#include "core-runtime/timing/profile.h"

namespace dvm {

/// Pieces of memory that go to one device, or come from it, as one copy.
class CopyList {
public:
    void add(Device& device, const Move& move) {
        device_ = &device;
        moves_.push_back(move);
    }

    void upload() const { copyAll(Activity::ToDevice, &Device::upload); }
    void download() const { copyAll(Activity::ToHost, &Device::download); }
    /// A download that the program asks for, which in a queue ends only when the host waits.
    void downloadLater() const { copyAll(Activity::ToHost, &Device::downloadLater); }

    /// A download that the statistics do not count.
    void peek() const {
        if (!moves_.empty())
            device_->download(moves_);
    }

private:
    void copyAll(Activity direction, void (Device::*copy)(std::span<const Move>)) const {
        if (moves_.empty())
            return;
        const Timed timed(direction);
        for (const Move& move : moves_)
            Timed::addBytes(move.host.size());
        (device_->*copy)(moves_);
    }

    Device* device_ = nullptr;
    std::vector<Move> moves_;
};

} // namespace dvm
