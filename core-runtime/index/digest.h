// Texts that identify bytes.
#pragma once

#include <optional>
#include <string>

namespace dvm {

/// 16 hexadecimal digits. Reports and golden runs hold them, so they must never change.
std::string digestOf(std::string_view bytes);
/// 32 hexadecimal digits, for the keys of a cache.
std::string longDigestOf(std::string_view bytes);

/// What a cache writes to a file: a line with the long digest of the bytes, and then the bytes.
std::string withDigest(const std::string& bytes);
/// The bytes in such a file; nothing if the file is missing, damaged or half written.
std::optional<std::string> readWithDigest(const std::string& file);

} // namespace dvm
