#include "core-runtime/devices/cuda/cache_entry.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <system_error>
#include <tuple>
#include <unistd.h>

namespace dvm::cuda {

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
    const std::string entry = withDigest(code);
    if (pwrite(file_, entry.data(), entry.size(), 0) == std::ssize(entry))
        std::ignore = ftruncate(file_, std::ssize(entry));
}

} // namespace dvm::cuda
