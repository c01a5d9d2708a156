#pragma once

#include "core-runtime/distributed/cluster/world.h"

#include <array>
#include <sys/uio.h>

namespace dvm {

/// Files that all processes use together: the first does the work, and the others get its results. Their own
/// descriptors lead nowhere. The functions are those of POSIX.
///
/// Writing takes no communication, as what the processes write may differ in length: a time, say.
class SharedFiles {
public:
    /// Null unless there are several processes.
    static SharedFiles* ofProgram();
    /// A stream of C on a shared descriptor.
    static std::FILE* streamOf(int file, const char* mode);

    explicit SharedFiles(World& world) : world_(world) {}

    [[nodiscard]] bool isShared(int file) const { return file >= 0 && file < mostFiles && shared_[file]; }
    /// The first process makes the call. All get its result, its `errno`, and the bytes that it has filled in.
    long byFirst(const std::function<long()>& call, World::Bytes filled = {});

    int open(const char* path, int flags, int mode);
    int close(int file);
    long read(int file, void* bytes, std::size_t size);
    /// Writes all, or throws Fault, as the others could not follow. `caller` is a return address on the present stack.
    long write(int file, std::span<const iovec> parts, const void* caller);
    long seek(int file, long offset, int origin);

private:
    static constexpr int mostFiles = 1 << 16;

    World& world_;
    std::array<bool, mostFiles> shared_{}; ///< Other threads look at it, for files of their own.
};

} // namespace dvm
