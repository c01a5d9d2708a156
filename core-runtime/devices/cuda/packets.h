// Many pieces of memory, packed so that they cross the bus as one.
#pragma once

#include "core-runtime/devices/device.h"

namespace dvm::cuda {

/// How many bytes a thread of the device can move at once: 8, 4 or 1.
int unitOf(const Move& move);

/// A packet holds the packed bytes of its segments, followed by the table of segments.
struct Packet {
    /// The work of one thread block. service_kernels.cu has the same layout.
    struct Segment {
        Move move;
        Index first;
        Index size;
        Index offset; ///< In the packet; a multiple of 8.
        Index unit;
    };

    std::vector<Segment> segments;
    Index dataBytes = 0;

    [[nodiscard]] Index size() const { return dataBytes + (std::ssize(segments) * Index{sizeof(Segment)}); }
};

/// Cuts moves into packets, in their order.
class PacketBuilder {
public:
    static constexpr Index longestSegment = Index{32} << 10;

    /// The `capacity` of a packet must hold the longest segment with its entry.
    PacketBuilder(std::span<const Move> moves, Index capacity) : moves_(moves), capacity_(capacity) {}

    /// The next packet; nothing once all bytes are in one.
    std::optional<Packet> next();

private:
    std::span<const Move> moves_;
    Index first_ = 0; ///< The next byte to pack within the first move.
    Index capacity_;
};

} // namespace dvm::cuda
