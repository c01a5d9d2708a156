#pragma once

#include "core-runtime/devices/device.h"
#include "core-runtime/statistics/profile.h"

namespace dvm {

/// Pieces of memory that go to one device, or come from it, as one copy.
class Shipment {
public:
    void add(Device& device, const Move& move) {
        device_ = &device;
        moves_.push_back(move);
        bytes_ += move.host.size();
    }

    void upload() const {
        if (moves_.empty())
            return;
        const Timed timed(Activity::ToDevice);
        Timed::addBytes(bytes_);
        device_->upload(moves_);
    }

    void download() const {
        if (moves_.empty())
            return;
        const Timed timed(Activity::ToHost);
        Timed::addBytes(bytes_);
        device_->download(moves_);
    }

    /// A download that the statistics do not count.
    void peek() const {
        if (!moves_.empty())
            device_->download(moves_);
    }

private:
    Device* device_ = nullptr;
    std::vector<Move> moves_;
    Index bytes_ = 0;
};

} // namespace dvm
