#pragma once

#include "core-runtime/index/byte_set.h"

#include <cstdint>
#include <optional>

namespace dvm {

/// Which bytes of a block are current on the host, and which on the device. Every byte is current on at least one side.
class Coherence {
public:
    [[nodiscard]] const ByteSet& onDevice() const { return onDevice_; }
    [[nodiscard]] const ByteSet& staleOnHost() const { return staleOnHost_; }

    /// Makes `bytes` current on the device, and returns those that must be copied there.
    ByteSet send(const ByteSet& bytes) {
        ByteSet missing = bytes - onDevice_;
        onDevice_ |= missing;
        return missing;
    }

    /// Makes `bytes` current on the host, and returns those that must be copied there.
    ByteSet fetch(const ByteSet& bytes) {
        ByteSet stale = bytes & staleOnHost_;
        staleOnHost_ -= stale;
        if (!stale.empty())
            noteHostAccess();
        return stale;
    }

    void deviceWrites(const ByteSet& bytes) {
        onDevice_ |= bytes;
        staleOnHost_ |= bytes;
        sentHash.reset();
    }

    void hostWrites(const ByteSet& bytes) {
        onDevice_ -= bytes;
        staleOnHost_ -= bytes;
        if (bytes.empty())
            return;
        sentHash.reset();
        noteHostAccess();
    }

    /// The host has fetched or replaced some bytes, so the next region must claim or send them again.
    void noteHostAccess() {
        if (countsHostAccesses)
            lastHostAccess = ++hostAccesses;
    }

    /// The host's accesses to all blocks that count them.
    static inline long hostAccesses = 0;
    bool countsHostAccesses = false;
    long lastHostAccess = 0;
    /// The hash of the bytes that a region last sent with no directive, unless the device's copy has changed since.
    std::optional<std::uint64_t> sentHash;

private:
    ByteSet onDevice_;
    ByteSet staleOnHost_;
};

} // namespace dvm
