#pragma once

#include "core-runtime/index/digest.h"

namespace dvm::cuda {

/// The right to write one file of the kernel cache. One process has it at a time, and the others find its result.
class CacheEntryLock {
public:
    /// Creates the file if it is missing. Throws std::system_error if it cannot be written.
    CacheEntryLock(const std::string& file, bool waits);
    CacheEntryLock(const CacheEntryLock&) = delete;
    CacheEntryLock& operator=(const CacheEntryLock&) = delete;
    ~CacheEntryLock();

    /// False only if the constructor was not to wait, and another process has the lock.
    [[nodiscard]] bool held() const { return held_; }
    /// A failure leaves a damaged entry, which is compiled again.
    void write(const std::string& code) const;

private:
    int file_;
    bool held_ = true;
};

} // namespace dvm::cuda
