#pragma once

#include "core-runtime/data/actuality.h"
#include "core-runtime/devices/device.h"
#include "core-runtime/statistics/profile.h"

#include <algorithm>
#include <memory>

namespace dvm {

/// A block of host memory that a region has used, under whatever names, with its copy on the device.
struct Storage {
    /// What an executor keeps for as long as the storage lasts.
    struct Notes {
        virtual ~Notes() = default;
    };

    explicit Storage(ByteRange bytes) : range(bytes) {}

    /// The copy is aligned as the original is, up to the widest scalar.
    void allocateOn(Device& device) {
        const Index misalignment = range.begin % alignof(std::max_align_t);
        copy = DeviceBuffer(device, range.size() + misalignment);
        shift = copy.address() + misalignment - range.begin;
    }

    void upload(const ByteSet& bytes) const {
        if (bytes.empty())
            return;
        const Timed timed(Activity::ToDevice);
        Timed::addBytes(bytes.size());
        bytes.forEachPiece([&](const StridedBytes& piece) { copy.device().upload(piece, shift); });
    }

    void download(const ByteSet& bytes) const {
        if (bytes.empty())
            return;
        const Timed timed(Activity::ToHost);
        Timed::addBytes(bytes.size());
        peek(bytes, 0);
    }

    /// The device's bytes arrive at a distance of `offset` from their place on the host.
    void peek(const ByteSet& bytes, Index offset) const {
        bytes.forEachPiece([&](StridedBytes piece) {
            piece.begin += offset;
            copy.device().download(piece, shift - offset);
        });
    }

    [[nodiscard]] Address begin() const { return range.begin; }

    ByteRange range;
    Actuality actuality;
    DeviceBuffer copy;
    Index shift = 0; ///< From a host address to that of its copy.
    std::unique_ptr<Notes> notes;
};

/// Puts storages in the order of their addresses, each once.
inline void sortAndThin(std::vector<Storage*>& storages) {
    std::ranges::sort(storages, {}, &Storage::begin);
    storages.erase(std::ranges::unique(storages).begin(), storages.end());
}

} // namespace dvm
