// Packing many small copies between host and GPU into packets.
#include "core-runtime/devices/cuda/packets.h"
#include "regression/unit/support.h"

namespace dvm::test {
namespace {

using cuda::Packet;
using cuda::PacketBuilder;

constexpr Index arenaBytes = Index{1} << 20;

/// Disjoint moves, from single bytes to several segments long. `bytes` receives their addresses in packed order.
std::vector<Move> randomMoves(Random& random, Address arena, std::vector<Address>& bytes) {
    std::vector<Move> moves;
    for (Address begin = arena; begin < arena + (arenaBytes / 4);) {
        const Index unit = Index{1} << random.between(0, 3);
        StridedBytes host{roundUp(begin, unit), unit * random.between(1, random.oneIn(20) ? 2000 : 9)};
        host.rows = random.between(1, 5);
        host.rowPitch = host.run + (unit * random.between(1, 3));
        host.planes = random.between(1, 3);
        host.planePitch = (host.rows * host.rowPitch) + (unit * random.between(0, 3));
        for (Index plane = 0; plane < host.planes; ++plane)
            for (Index row = 0; row < host.rows; ++row)
                for (Index at = 0; at < host.run; ++at)
                    bytes.push_back(host.begin + (plane * host.planePitch) + (row * host.rowPitch) + at);
        moves.push_back({host, 4 * random.between(0, 3)});
        begin = bytes.back() + 1;
    }
    return moves;
}

TEST(Packets, HoldEveryByteOnceInOrderAndAlignedForTheirUnits) {
    forSeeds(20, [](Random& random) {
        std::vector<std::byte> arena(arenaBytes);
        for (std::byte& value : arena)
            value = static_cast<std::byte>(random.between(0, 255));
        std::vector<Address> bytes;
        const std::vector<Move> moves = randomMoves(random, addressOf(arena.data()), bytes);
        const Index capacity = PacketBuilder::longestSegment + random.between(1000, 100'000);

        std::vector<std::byte> received;
        PacketBuilder builder(moves, capacity);
        while (const std::optional<Packet> packet = builder.next()) {
            ASSERT_LE(packet->size(), capacity);
            std::vector<std::byte> packed(packet->dataBytes);
            for (const auto& [move, first, size, offset, unit] : packet->segments) {
                const Index lastRun = move.host.offsetOfRun((move.host.rows * move.host.planes) - 1);
                EXPECT_EQ(((move.host.begin + move.shift) | lastRun | first | size | offset) % unit, 0);
                packOrUnpack(move.host, first, size, packed.data() + offset, true);
            }
            for (const Packet::Segment& segment : packet->segments)
                received.insert(received.end(), packed.begin() + segment.offset,
                                packed.begin() + segment.offset + segment.size);
        }
        EXPECT_TRUE(std::ranges::equal(received, bytes, {}, {}, [](Address at) { return *bytesAt(at); }));
    });
}

TEST(Packets, NoMovesGiveNoPacket) {
    EXPECT_FALSE(PacketBuilder({}, arenaBytes).next());
}

} // namespace
} // namespace dvm::test
