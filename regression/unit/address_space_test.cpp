// The runtime's map from addresses to blocks and their device storage.
#include "core-runtime/data/address_space.h"
#include "regression/unit/support.h"

#include <thread>

namespace dvm::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr ByteRange low{1000, 1100};
constexpr ByteRange high{1100, 1300};

std::optional<ByteRange> rangeAt(const AddressSpace& space, Address address) {
    const auto block = space.blockAt(address);
    return block ? std::optional(block->range) : std::nullopt;
}

TEST(AddressSpace, AnInteriorPointerFindsItsBlock) {
    AddressSpace space;
    space.beginBlock({low});
    space.beginBlock({high});
    EXPECT_EQ(rangeAt(space, 999), std::nullopt);
    EXPECT_EQ(rangeAt(space, 1000), low);
    EXPECT_EQ(rangeAt(space, 1099), low);
    EXPECT_EQ(rangeAt(space, 1100), high);
    EXPECT_EQ(rangeAt(space, 1300), std::nullopt);
}

TEST(AddressSpace, EndingABlockNeedsItsFirstAddress) {
    AddressSpace space;
    space.beginBlock({low, DVMH_READ_ONLY});
    EXPECT_FALSE(space.endBlock(1001).has_value());
    EXPECT_TRUE(space.endBlock(1000).value_or(Block{}).readOnly());
    EXPECT_EQ(rangeAt(space, 1000), std::nullopt);
}

TEST(AddressSpace, ANewBlockEndsTheBlocksThatItOverlaps) {
    AddressSpace space;
    space.beginBlock({low});
    space.beginBlock({high});
    space.beginBlock({{1050, 1150}});
    EXPECT_EQ(rangeAt(space, 1000), std::nullopt);
    EXPECT_EQ(rangeAt(space, 1100), (ByteRange{1050, 1150}));
    EXPECT_EQ(rangeAt(space, 1200), std::nullopt);
}

TEST(AddressSpace, StorageIsFoundByAnyOverlap) {
    AddressSpace space;
    space.beginBlock({low});
    space.beginBlock({high});
    EXPECT_THAT(space.storagesIn({0, 2000}), IsEmpty());
    Storage* first = &space.storageOf(Block{low});
    Storage* second = &space.storageOf(Block{high});
    EXPECT_EQ(&space.storageOf(Block{low}), first);
    EXPECT_THAT(space.storagesIn({1099, 1101}), ElementsAre(first, second));
    EXPECT_THAT(space.storagesIn({1100, 1101}), ElementsAre(second));
    EXPECT_THAT(space.storagesIn({1300, 1400}), IsEmpty());
}

TEST(AddressSpace, AReusedAddressStartsWithNothingOnTheDevice) {
    AddressSpace space;
    space.beginBlock({low});
    space.storageOf(Block{low}).coherence.deviceWrites(ByteSet(low));
    space.endBlock(low.begin);
    space.beginBlock({low});
    EXPECT_THAT(space.storagesIn(low), IsEmpty());
    space.releaseEnded();
    EXPECT_TRUE(space.storageOf(Block{low}).coherence.onDevice().empty());
}

TEST(AddressSpace, ThreadsBeginAndEndBlocksConcurrently) {
    AddressSpace space;
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (Address first = 1000; first < 1400; first += 100)
        threads.emplace_back([&space, own = ByteRange{first, first + 100}] {
            for (int round = 0; round < 200; ++round) {
                space.beginBlock({own});
                ASSERT_EQ(rangeAt(space, own.begin + 50), own);
                ASSERT_TRUE(space.endBlock(own.begin));
            }
        });
}

TEST(AddressSpace, AutomaticArraysAreKeptCurrentAndSeenOnlyByTheirThread) {
    const AddressSpace space;
    AddressSpace::beginAutomatic(low);
    EXPECT_TRUE(space.blockAt(1050).value_or(Block{}).keptCurrent());
    std::thread([&] { EXPECT_EQ(rangeAt(space, 1050), std::nullopt); }).join();
    AddressSpace::endAutomatic(low.begin);
    EXPECT_EQ(rangeAt(space, 1050), std::nullopt);
}

TEST(AddressSpace, EndingAnAutomaticArrayEndsTheInnerOnesThatLongjmpSkipped) {
    const AddressSpace space;
    AddressSpace::beginAutomatic(low);
    AddressSpace::beginAutomatic(high);
    AddressSpace::endAutomatic(5000);
    EXPECT_EQ(rangeAt(space, high.begin), high);
    AddressSpace::endAutomatic(low.begin);
    EXPECT_EQ(rangeAt(space, high.begin), std::nullopt);
}

} // namespace
} // namespace dvm::test
