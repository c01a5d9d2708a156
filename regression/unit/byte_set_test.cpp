// Sets of bytes, and the tracking of which side holds the newest copy, compared with brute-force models.
#include "core-runtime/data/coherence.h"
#include "regression/unit/support.h"

#include <bitset>
#include <numeric>

namespace dvm::test {
namespace {

constexpr Address blockBegin = 0x7F00'1234'5670;
constexpr Index blockSize = 720;

/// The brute-force model: one bit for each byte of the block.
using Bits = std::bitset<blockSize>;

struct Modelled {
    ByteSet set;
    Bits bits;
};

/// One array shape that a program may give the block. The last extent is the size of an element.
struct Shape {
    Folding folding;
    Box whole;
};

Shape shapeAt(Address origin, const std::vector<Index>& extents) {
    Shape shape{{origin, std::vector<Index>(extents.size())}, {}};
    std::exclusive_scan(extents.rbegin(), extents.rend(), shape.folding.pitches.rbegin(), Index{1}, std::multiplies());
    for (const Index extent : extents)
        shape.whole.push_back({0, extent - 1});
    return shape;
}

Shape randomShape(Random& random) {
    static const std::vector<std::vector<Index>> extents = {{600},      {75, 8},      {10, 15, 4},    {15, 10, 4},
                                                            {25, 1, 8}, {5, 5, 3, 8}, {3, 4, 5, 5, 2}};
    const Index offset = random.oneIn(2) ? 60 * random.between(0, 2) : random.between(0, 120);
    return shapeAt(blockBegin + offset, extents[random.between(0, std::ssize(extents) - 1)]);
}

Modelled randomSection(Random& random) {
    const auto [folding, whole] = randomShape(random);
    const Box box = random.boxIn(whole);
    Bits bits;
    for (const Point& point : pointsOf(box))
        bits.set(std::inner_product(point.begin(), point.end(), folding.pitches.begin(), folding.origin - blockBegin));
    if (box.size() == 1 && random.oneIn(2))
        return {ByteSet(ByteRange{folding.origin + box[0].first, folding.origin + box[0].last + 1}), bits};
    return {ByteSet(folding, box), bits};
}

Modelled randomSet(Random& random, int depth = 3) {
    if (depth == 0)
        return randomSection(random);
    const Modelled a = randomSet(random, depth - 1);
    const Modelled b = randomSet(random, depth - 1);
    switch (random.between(0, 3)) {
    case 0: return {a.set & b.set, a.bits & b.bits};
    case 1: return {a.set - b.set, a.bits & ~b.bits};
    default: return {a.set | b.set, a.bits | b.bits};
    }
}

std::vector<StridedBytes> piecesOf(const ByteSet& set) {
    std::vector<StridedBytes> pieces;
    set.forEachPiece([&](const StridedBytes& piece) { pieces.push_back(piece); });
    return pieces;
}

/// The bytes that a device would copy for the set. Fails the test if its pieces overlap.
Bits bitsOfPieces(const ByteSet& set) {
    Bits bits;
    Index total = 0;
    for (const StridedBytes& piece : piecesOf(set)) {
        total += piece.size();
        for (Index run = 0; run < piece.rows * piece.planes; ++run)
            for (Index byte = 0; byte < piece.run; ++byte)
                bits.set(piece.begin + piece.offsetOfRun(run) + byte - blockBegin);
    }
    EXPECT_EQ(total, static_cast<Index>(bits.count())) << "two pieces overlap";
    return bits;
}

std::vector<ByteRange> runsOf(const Bits& bits) {
    std::vector<ByteRange> runs;
    for (Index byte = 0; byte < blockSize; ++byte) {
        if (!bits[byte])
            continue;
        if (byte == 0 || !bits[byte - 1])
            runs.push_back({blockBegin + byte, blockBegin + byte});
        ++runs.back().end;
    }
    return runs;
}

TEST(ByteSet, OperationsOnMixedFoldingsAgreeWithABitmap) {
    forSeeds(600, [](Random& random) {
        const auto [set, bits] = randomSet(random);
        EXPECT_EQ(bitsOfPieces(set), bits);
        EXPECT_EQ(set.size(), static_cast<Index>(bits.count()));
        EXPECT_EQ(set.empty(), bits.none());
    });
}

TEST(ByteSet, RunsAreMaximalAndAscendingAndSpanTheHull) {
    forSeeds(600, [](Random& random) {
        const auto [set, bits] = randomSet(random);
        std::vector<ByteRange> runs;
        set.forEachRun([&](ByteRange run) { runs.push_back(run); });
        ASSERT_EQ(runs, runsOf(bits));
        EXPECT_EQ(set.hull(), (runs.empty() ? ByteRange{} : ByteRange{runs.front().begin, runs.back().end}));
    });
}

TEST(ByteSetBuilder, KeepsItsRangesUnderAnyFolding) {
    forSeeds(300, [](Random& random) {
        const Bits bits = randomSet(random).bits;
        ByteSetBuilder builder(randomShape(random).folding);
        for (const ByteRange run : runsOf(bits))
            builder.add(run);
        EXPECT_EQ(bitsOfPieces(builder.finish()), bits);
    });
}

/// A host and a device memory that exchange only what Coherence asks for, with a model of every byte's newest value.
class TwoMemories {
public:
    void sendToDevice(const Modelled& part) { refresh(device_, host_, coherence_.send(part.set), part.bits); }
    void fetchToHost(const Modelled& part) { refresh(host_, device_, coherence_.fetch(part.set), part.bits); }

    void writeOnDevice(const Modelled& part) {
        coherence_.deviceWrites(part.set);
        write(device_, part.bits);
    }

    void writeOnHost(const Modelled& part) {
        coherence_.hostWrites(part.set);
        write(host_, part.bits);
    }

    void checkBookkeeping() const {
        EXPECT_EQ(bitsOfPieces(coherence_.onDevice()), ~staleIn(device_));
        EXPECT_EQ(bitsOfPieces(coherence_.staleOnHost()), staleIn(host_));
    }

private:
    /// Each write stores a new number, so a stale byte never has the right value by chance.
    using Memory = std::vector<int>;

    [[nodiscard]] Bits staleIn(const Memory& memory) const {
        Bits stale;
        for (Index byte = 0; byte < blockSize; ++byte)
            stale[byte] = memory[byte] != newest_[byte];
        return stale;
    }

    void refresh(Memory& to, const Memory& from, const ByteSet& copied, const Bits& wanted) {
        const Bits moved = bitsOfPieces(copied);
        EXPECT_EQ(moved, wanted & staleIn(to)) << "exactly the stale bytes must move";
        for (Index byte = 0; byte < blockSize; ++byte)
            if (moved[byte])
                to[byte] = from[byte];
        EXPECT_TRUE((wanted & staleIn(to)).none());
    }

    void write(Memory& memory, const Bits& bits) {
        ++writes_;
        for (Index byte = 0; byte < blockSize; ++byte)
            if (bits[byte])
                memory[byte] = newest_[byte] = writes_;
    }

    Coherence coherence_;
    Memory newest_ = Memory(blockSize, 0);
    Memory host_ = newest_;
    Memory device_ = Memory(blockSize, -1);
    int writes_ = 0;
};

TEST(Coherence, MovesExactlyTheStaleBytesUnderAnyMixOfShapes) {
    forSeeds(150, [](Random& random) {
        TwoMemories memories;
        for (int step = 0; step < 40 && !HasFailure(); ++step) {
            const Modelled part = randomSection(random);
            switch (random.between(0, 3)) {
            case 0: memories.sendToDevice(part); break;
            case 1: memories.fetchToHost(part); break;
            case 2: memories.writeOnDevice(part); break;
            default: memories.writeOnHost(part);
            }
            memories.checkBookkeeping();
        }
    });
}

TEST(Coherence, AHaloFaceMovesAloneInOneCopy) {
    const auto [folding, whole] = shapeAt(blockBegin, {513, 257, 129, sizeof(float)});
    const ByteSet array(folding, whole);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        SCOPED_TRACE("axis " + std::to_string(axis));
        Box face = whole;
        face[axis] = {1, 1};
        Box halo = whole;
        halo[axis] = {0, 0};
        const Index faceBytes = array.size() / whole[axis].size();

        Coherence coherence;
        EXPECT_EQ(piecesOf(coherence.send(array)).size(), 1U);
        coherence.deviceWrites(array);
        const ByteSet fetched = coherence.fetch(ByteSet(folding, face));
        coherence.hostWrites(ByteSet(folding, halo));
        const ByteSet sent = coherence.send(array);

        for (const ByteSet& moved : {fetched, sent}) {
            EXPECT_EQ(moved.size(), faceBytes);
            EXPECT_EQ(piecesOf(moved).size(), 1U);
        }
        EXPECT_EQ(sent.hull().begin, blockBegin);
        EXPECT_TRUE(coherence.send(array).empty());
    }
}

TEST(ByteSet, AStrideNeedNotDivideTheRow) {
    // Every third of ten doubles, in two rows.
    const ByteSet strided(Folding{1000, {80, 24, 1}}, Box{{0, 1}, {0, 3}, {0, 7}});
    const ByteSet all(ByteRange{990, 1170});
    EXPECT_EQ((all & strided).size(), 64);
    EXPECT_EQ((all - strided).size(), 116);
    EXPECT_EQ((all | strided).size(), 180);
    EXPECT_EQ((strided - ByteSet(ByteRange{1004, 1200})).hull(), (ByteRange{1000, 1004}));
}

} // namespace
} // namespace dvm::test
