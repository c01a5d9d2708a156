#pragma once

#include "core-runtime/data/coherence.h"
#include "core-runtime/data/copy_list.h"

#include <algorithm>
#include <memory>
#include <optional>

namespace dvm {

/// Blocks of one size at even distances: a matrix with a `malloc` for each row.
struct Rows {
    ByteRange first;
    Index pitch;
    Index count;

    ByteRange operator[](Index number) const { return {first.begin + (number * pitch), first.end + (number * pitch)}; }
    [[nodiscard]] ByteRange hull() const { return {first.begin, (*this)[count - 1].end}; }

    /// The row that holds the address, or else the nearest.
    [[nodiscard]] ByteRange nearest(Address address, Index elementBytes) const {
        // A gap of one element goes with the row before it: loops more often run past the end.
        const Index before = (pitch - first.size()) / elementBytes / 2 * elementBytes;
        return (*this)[std::clamp<Index>(floorDivide(address - first.begin + before, pitch), 0, count - 1)];
    }
};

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

    void upload(const ByteSet& bytes) const { copyListOf(bytes, 0).upload(); }
    void download(const ByteSet& bytes) const { copyListOf(bytes, 0).download(); }
    /// Reads the device's bytes into memory that lies `offset` beyond their place on the host.
    void peek(const ByteSet& bytes, Index offset) const { copyListOf(bytes, offset).peek(); }

    void addTo(CopyList& copyList, const ByteSet& bytes, Index offset = 0) const {
        bytes.forEachPiece([&](StridedBytes piece) {
            piece.begin += offset;
            copyList.add(copy.device(), {piece, shift - offset});
        });
    }

    [[nodiscard]] Address begin() const { return range.begin; }

    /// Makes all KnownTargets out of date, if any of them refers to this storage.
    void outdateKnownTargets() const { generation += isKnownTarget ? 1 : 0; }
    static inline long generation = 0;

    ByteRange range;
    std::optional<Rows> rows; ///< Only if it holds several blocks.
    bool lasting = false;     ///< It belongs to the AddressSpace, and ends with its block.
    bool isKnownTarget = false;
    unsigned hashMisses = 0; ///< How often in a row hashing has saved little or no copying.
    Coherence coherence;
    DeviceBuffer copy;
    Index shift = 0; ///< Added to a host address, it gives the address in the copy.
    std::unique_ptr<Notes> notes;

private:
    [[nodiscard]] CopyList copyListOf(const ByteSet& bytes, Index offset) const {
        CopyList copyList;
        addTo(copyList, bytes, offset);
        return copyList;
    }
};

/// Sorts storages by address, and drops duplicates.
inline void sortUnique(std::vector<Storage*>& storages) {
    std::ranges::sort(storages, {}, &Storage::begin);
    storages.erase(std::ranges::unique(storages).begin(), storages.end());
}

} // namespace dvm
