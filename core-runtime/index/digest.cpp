#include "core-runtime/index/digest.h"

#include "core-runtime/index/hash.h"

#include <array>
#include <cinttypes>
#include <fstream>
#include <sstream>

namespace dvm {
namespace {

/// The compile server is linked without fmt.
std::string hashAsDigits(std::string_view bytes, std::uint64_t seed) {
    std::array<char, 17> digits{};
    std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hashBytes(bytes.data(), bytes.size(), seed));
    return digits.data();
}

} // namespace

std::string digestOf(std::string_view bytes) {
    return hashAsDigits(bytes, 0);
}

std::string longDigestOf(std::string_view bytes) {
    return hashAsDigits(bytes, 0) + hashAsDigits(bytes, 1);
}

std::string withDigest(const std::string& bytes) {
    return longDigestOf(bytes) + '\n' + bytes;
}

std::optional<std::string> readWithDigest(const std::string& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string expected;
    std::getline(stream, expected);
    std::ostringstream rest;
    rest << stream.rdbuf();
    return longDigestOf(rest.view()) == expected ? std::optional(std::move(rest).str()) : std::nullopt;
}

} // namespace dvm
