#pragma once

#include "cli/system/files.h"

namespace dvm {

/// Keeps other calls of dvm away from a file, which is made if it does not exist. The holder may replace or remove the
/// file. The lock ends with its process, however that ends. On a file system without locks it does nothing.
class FileLock {
public:
    enum class IfTaken : char { Wait, GiveUp };

    /// Throws if the file cannot be written.
    FileLock(const Path& file, IfTaken ifTaken);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    [[nodiscard]] bool isHeld() const { return descriptor_ >= 0; }

private:
    int descriptor_ = -1;
};

} // namespace dvm
