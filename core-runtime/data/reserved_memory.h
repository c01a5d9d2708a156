#pragma once

#include "core-runtime/index/byte_set.h"

#include <utility>

namespace dvm {

/// Zeroed host memory, of which only the pages that are touched take room. The allocator's hooks do not see it.
class ReservedMemory {
public:
    /// At least this many bytes on each side of the range belong to nothing else.
    static constexpr Index marginBytes = 4096;

    /// Throws std::bad_alloc. The first byte is aligned as `like` is, up to a page.
    explicit ReservedMemory(Index bytes, Address like = 0);
    ~ReservedMemory();
    ReservedMemory(ReservedMemory&& other) noexcept : pages_(std::exchange(other.pages_, {})), range_(other.range_) {}
    ReservedMemory& operator=(ReservedMemory&& other) noexcept {
        std::swap(pages_, other.pages_);
        std::swap(range_, other.range_);
        return *this;
    }

    [[nodiscard]] ByteRange range() const { return range_; }

private:
    ByteRange pages_;
    ByteRange range_;
};

} // namespace dvm
