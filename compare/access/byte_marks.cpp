#include "compare/access/byte_marks.h"

#include <bit>

namespace dvm {

ByteSet ByteMarks::gather(std::uint64_t Word::* kind, Address begin, const Folding& folding) const {
    ByteSetBuilder builder(folding);
    for (const Word& word : words_) {
        for (std::uint64_t bits = word.*kind; bits != 0;) {
            const int first = std::countr_zero(bits);
            builder.add({begin + first, begin + first + std::countr_one(bits >> first)});
            // The carry runs through the lowest run of ones, and so clears it.
            bits &= bits + (std::uint64_t{1} << first);
        }
        begin += wordBits;
    }
    return builder.finish();
}

} // namespace dvm
