#include "core-runtime/index/hash.h"

// Inlined, so that users' programs need no further library.
#define XXH_INLINE_ALL
// Arrays come from main memory, where the default distance halves the rate.
#define XXH_PREFETCH_DIST 2048
#include <xxhash.h>

namespace dvm {

std::uint64_t hashBytes(const void* bytes, std::size_t size, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

} // namespace dvm
