#include "core-runtime/devices/cuda/cache_entry.h"

#include "core-runtime/index/hash.h"

#include <array>
#include <cinttypes>
#include <fcntl.h>
#include <fstream>
#include <sstream>
#include <sys/file.h>
#include <system_error>
#include <tuple>
#include <unistd.h>

namespace dvm::cuda {

std::string digestOf(std::string_view bytes) {
    std::array<char, 33> digits{};
    std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hashBytes(bytes.data(), bytes.size(), 0),
                  hashBytes(bytes.data(), bytes.size(), 1));
    return digits.data();
}

/// An entry is a line with the digest of the code, and then the code.
std::optional<std::string> readCacheEntry(const std::string& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string expected;
    std::getline(stream, expected);
    std::ostringstream rest;
    rest << stream.rdbuf();
    return digestOf(rest.view()) == expected ? std::optional(std::move(rest).str()) : std::nullopt;
}

CacheEntryLock::CacheEntryLock(const std::string& file, bool waits)
    : file_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (file_ < 0)
        throw std::system_error(errno, std::generic_category());
    // On a file system without locks, several processes may compile the entry. They write the same bytes.
    if (TEMP_FAILURE_RETRY(flock(file_, waits ? LOCK_EX : LOCK_EX | LOCK_NB)) != 0)
        held_ = errno != EWOULDBLOCK;
}

CacheEntryLock::~CacheEntryLock() {
    flock(file_, LOCK_UN); // Closing is not enough if the program has forked meanwhile.
    close(file_);
}

void CacheEntryLock::write(const std::string& code) const {
    const std::string entry = digestOf(code) + '\n' + code;
    if (pwrite(file_, entry.data(), entry.size(), 0) == std::ssize(entry))
        std::ignore = ftruncate(file_, std::ssize(entry));
}

} // namespace dvm::cuda
