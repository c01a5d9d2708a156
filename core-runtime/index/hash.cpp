#include "core-runtime/index/hash.h"

// Inlined, so that users' programs need no further library.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace dvm {

std::uint64_t hashBytes(const void* bytes, std::size_t size, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

} // namespace dvm
