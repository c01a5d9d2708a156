// Outputs are hashed before a loop has ended, where these streams show that they are final.
#include "compare/engine/access/write_streams.h"
#include "regression/unit/support.h"

namespace dvm::test {
namespace {

TEST(WriteStreams, NoOtherIterationWritesWhatSomeOwn) {
    Index ownedBytes = 0;
    forSeeds(500, [&](Random& random) {
        const std::vector<Index> counts{random.between(1, 5), random.between(1, 4)};
        const Index iterations = counts[0] * counts[1];
        std::array<Index, 2> strides{};
        std::vector<LinearAccess> writes;
        for (Index left = random.between(1, 3); left > 0; --left) {
            if (writes.empty() || random.oneIn(4))
                strides = {random.between(-8, 60), random.between(-2, 12)};
            writes.push_back(
                {LinearForm::progression(random.between(1000, 1200), strides[0], symbolOfAxis(0), counts[0]) +
                     LinearForm::progression(0, strides[1], symbolOfAxis(1), counts[1]) +
                     LinearForm::progression(0, random.between(-4, 4), 1, random.between(1, 2)),
                 random.between(1, 8)});
        }
        const Interval some = random.intervalIn({0, iterations - 1});
        for (const WriteStream& stream : writeStreamsOf(writes, counts)) {
            const ByteRange own = stream.ownedBy(some);
            ownedBytes += own.size();
            for (Index other = 0; other < iterations; ++other)
                for (const auto& [address, bytes] : writes) {
                    const auto begin = static_cast<Address>(address.constant +
                                                            (address.factorOf(symbolOfAxis(0)) * (other / counts[1])) +
                                                            (address.factorOf(symbolOfAxis(1)) * (other % counts[1])));
                    const Address second = begin + static_cast<Index>(address.factorOf(1));
                    EXPECT_TRUE(some.contains(other) ||
                                !(own.overlaps({begin, begin + bytes}) || own.overlaps({second, second + bytes})));
                }
        }
    });
    EXPECT_GT(ownedBytes, 0);
}

TEST(WriteStreams, RowsOwnTheGapsAfterThem) {
    const LinearForm interior =
        LinearForm::progression(88, 80, symbolOfAxis(0), 8) + LinearForm::progression(0, 8, symbolOfAxis(1), 8);
    const std::vector<LinearAccess> twoFields{{interior, 8}, {interior + LinearForm{800}, 8}};
    const std::vector<WriteStream> streams = writeStreamsOf(twoFields, std::vector<Index>{8, 8});
    ASSERT_EQ(streams.size(), 2);
    EXPECT_EQ(streams[0].ownedBy({0, 15}), (ByteRange{88, 248}));
    EXPECT_EQ(streams[1].ownedBy({16, 63}), (ByteRange{1032, 1512}));
}

} // namespace
} // namespace dvm::test
