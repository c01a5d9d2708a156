#pragma once

#include "compare/engine/instrumentation/sparse_bits.h"

namespace dvm::instrumentation {

/// A quick first test of whether an access may touch watched memory. It has one byte for each 256-byte granule, which
/// is nonzero if an access that begins there may. Addresses a multiple of 4 GiB apart share a byte, so false positives
/// are possible.
class AccessFilter {
public:
    /// The address of the filter's byte for `address`. Instrumented code computes the same from bits 8 to 31.
    [[nodiscard]] Address entryOf(Address address) const { return addressOf(&granuleOf(address)); }

    void watch(ByteRange range) {
        constexpr Index widestAccess = 64;
        for (Address at = (range.begin - widestAccess) & -granuleBytes; at < range.end; at += granuleBytes)
            granuleOf(at) = 1;
    }

private:
    static constexpr Index granuleBytes = 256;
    static constexpr Index periodBytes = Index{1} << 32;

    [[nodiscard]] char& granuleOf(Address address) const {
        return granules_[static_cast<std::uint32_t>(address) / granuleBytes];
    }

    char* granules_ = static_cast<char*>(reserveZeros(periodBytes / granuleBytes));
};

} // namespace dvm::instrumentation
