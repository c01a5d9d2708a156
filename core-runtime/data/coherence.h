#pragma once

#include "core-runtime/index/byte_set.h"

#include <cstdint>
#include <map>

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
        forgetHashes(bytes);
    }

    void hostWrites(const ByteSet& bytes) {
        onDevice_ -= bytes;
        staleOnHost_ -= bytes;
        if (bytes.empty())
            return;
        forgetHashes(bytes);
        noteHostAccess();
    }

    /// The host has fetched or replaced some bytes, so the next region must claim or send them again.
    void noteHostAccess() {
        if (countsHostAccesses)
            lastHostAccess = ++hostAccesses;
    }

    /// Bytes that regions send with no directive are hashed in pieces, which end at the multiples of this size.
    static constexpr Index pieceBytes = Index{32} << 10;
    /// Whether the piece was last sent with this hash, and the device's copy has not changed since.
    [[nodiscard]] bool wasSent(ByteRange piece, std::uint64_t hash) const {
        const auto sent = sentHashes_.find(piece.begin / pieceBytes);
        return sent != sentHashes_.end() && sent->second == hash;
    }
    /// The hash must depend on the piece's place and size too.
    void noteSent(ByteRange piece, std::uint64_t hash) { sentHashes_[piece.begin / pieceBytes] = hash; }

    /// The host's accesses to all blocks that count them.
    static inline long hostAccesses = 0;
    bool countsHostAccesses = false;
    long lastHostAccess = 0;

private:
    void forgetHashes(const ByteSet& bytes) {
        if (sentHashes_.empty() || bytes.empty())
            return;
        const ByteRange hull = bytes.hull();
        sentHashes_.erase(sentHashes_.lower_bound(hull.begin / pieceBytes),
                          sentHashes_.upper_bound((hull.end - 1) / pieceBytes));
    }

    ByteSet onDevice_;
    ByteSet staleOnHost_;
    std::map<Index, std::uint64_t> sentHashes_;
};

} // namespace dvm
