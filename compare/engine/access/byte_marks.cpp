#include "compare/engine/access/byte_marks.h"

#include <bit>

namespace dvm {

void addMarkedGranules(std::uint64_t bits, Address begin, Index granule, ByteSetBuilder& builder) {
    while (bits != 0) {
        const int first = std::countr_zero(bits);
        builder.add({begin + (first * granule), begin + ((first + std::countr_one(bits >> first)) * granule)});
        // The carry propagates through the lowest run of ones, and so clears it.
        bits &= bits + (std::uint64_t{1} << first);
    }
}

ByteSet ByteMarks::gather(Index part, Address begin, const Folding& folding) const {
    ByteSetBuilder builder(folding);
    const Index end = std::min((part + 1) * wordsPerPart, wordCount_);
    for (Index word = part * wordsPerPart; word < end; ++word)
        addMarkedGranules(words()[word], begin + (word * Index{wordBits}), 1, builder);
    return builder.finish();
}

} // namespace dvm
