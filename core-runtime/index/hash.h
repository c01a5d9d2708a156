#pragma once

#include <cstddef>
#include <cstdint>

namespace dvm {

std::uint64_t hashBytes(const void* bytes, std::size_t size, std::uint64_t seed = 0);

} // namespace dvm
