#pragma once

#include "core-runtime/index/byte_set.h"

namespace dvm {

/// Two bits for each byte of a block: whether it has been written, and whether it was read before that.
class ByteMarks {
public:
    explicit ByteMarks(Index bytes) : words_(roundUp(bytes, wordBits) / wordBits) {}

    void noteRead(Index offset, Index bytes) {
        mark(offset, bytes, [](Word& word, std::uint64_t bits) { word.read |= bits & ~word.written; });
    }

    void noteWrite(Index offset, Index bytes) {
        mark(offset, bytes, [](Word& word, std::uint64_t bits) { word.written |= bits; });
    }

    /// `begin` is the address of the block.
    [[nodiscard]] ByteSet read(Address begin, const Folding& folding) const {
        return gather(&Word::read, begin, folding);
    }
    [[nodiscard]] ByteSet written(Address begin, const Folding& folding) const {
        return gather(&Word::written, begin, folding);
    }

private:
    static constexpr std::uint64_t wordBits = 64;

    struct Word {
        std::uint64_t read = 0;
        std::uint64_t written = 0;
    };

    template <class Update>
    void mark(std::uint64_t offset, std::uint64_t bytes, const Update& update) {
        while (bytes > 0) {
            const std::uint64_t here = std::min(bytes, wordBits - (offset % wordBits));
            update(words_[offset / wordBits], (~std::uint64_t{0} >> (wordBits - here)) << (offset % wordBits));
            offset += here;
            bytes -= here;
        }
    }

    [[nodiscard]] ByteSet gather(std::uint64_t Word::* kind, Address begin, const Folding& folding) const;

    std::vector<Word> words_;
};

} // namespace dvm
