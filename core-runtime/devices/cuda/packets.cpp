#include "core-runtime/devices/cuda/packets.h"

namespace dvm::cuda {

int unitOf(const Move& move) {
    const StridedBytes& host = move.host;
    const Index bits = (host.begin + move.shift) | host.run | host.rowPitch | host.planePitch;
    if (bits % 8 == 0)
        return 8;
    return bits % 4 == 0 ? 4 : 1;
}

std::optional<Packet> PacketBuilder::next() {
    constexpr Index widestUnit = 8;
    Packet packet;
    for (; !moves_.empty(); moves_ = moves_.subspan(1), first_ = 0) {
        const Move& move = moves_.front();
        while (first_ < move.host.size()) {
            const Index size = std::min(longestSegment, move.host.size() - first_);
            if (packet.size() + roundUp(size, widestUnit) + Index{sizeof(Packet::Segment)} > capacity_)
                return packet;
            packet.segments.push_back({move, first_, size, packet.dataBytes, unitOf(move)});
            packet.dataBytes += roundUp(size, widestUnit);
            first_ += size;
        }
    }
    return packet.segments.empty() ? std::nullopt : std::optional(std::move(packet));
}

} // namespace dvm::cuda
