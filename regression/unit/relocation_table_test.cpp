// The table in which kernels look up stored pointers.
#include "core-runtime/data/relocation_table.h"
#include "regression/unit/support.h"

#include <random>

namespace dvm::test {
namespace {

/// Checks every pointer's slot, and returns how many are not in their first one.
int displacedAmong(const std::vector<Address>& pointers) {
    std::vector<dvmh::Relocation> ranges;
    ranges.reserve(pointers.size());
    for (const Address pointer : pointers)
        ranges.push_back({pointer, pointer + 8, 1000 * std::ssize(ranges)});
    const std::vector<dvmh::Word> table = makeRelocationTable(ranges, pointers);
    const dvmh::PointerHash hash{table.front()};
    const auto* slots =
        reinterpret_cast<const dvmh::RelocatedPointer*>(&table[sizeof(dvmh::RelocationTable) / sizeof(dvmh::Word)]);
    int displaced = 0;
    for (const dvmh::Relocation& range : ranges) {
        const unsigned slot = dvmh::findSlot(slots, hash, range.begin);
        EXPECT_EQ(slots[slot].onDevice, range.begin + range.shift);
        displaced += slot != hash.firstSlot(range.begin) ? 1 : 0;
    }
    EXPECT_EQ(slots[dvmh::findSlot(slots, hash, 12345)].onHost, 0);
    return displaced;
}

TEST(RelocationTable, RowsAtEvenDistancesNeedOneLookEach) {
    for (const Index pitch : {32, 112, 65552, (8 << 20) + 4096})
        for (const int count : {0, 1, 2, 64, 1365}) {
            std::vector<Address> pointers(count);
            for (int row = 0; row < count; ++row)
                pointers[row] = 0x55d0c0de0010 + (row * pitch);
            EXPECT_EQ(displacedAmong(pointers), 0) << pitch << " " << count;
        }
}

TEST(RelocationTable, MostScatteredPointersNeedOneLook) {
    std::mt19937 random(1);
    std::vector<Address> pointers{0x7f0000000000};
    while (pointers.size() < 2000)
        pointers.push_back(pointers.back() + (Index{16} << (random() % 20)));
    EXPECT_LT(displacedAmong(pointers), 400);
}

} // namespace
} // namespace dvm::test
