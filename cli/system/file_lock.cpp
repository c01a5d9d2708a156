#include "cli/system/file_lock.h"

#include <fmt/format.h>

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace dvm {
namespace {

bool stillNames(const Path& file, int descriptor) {
    struct stat named{};
    struct stat opened{};
    return stat(file.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

} // namespace

FileLock::FileLock(const Path& file, IfTaken ifTaken) {
    const int operation = ifTaken == IfTaken::Wait ? LOCK_EX : LOCK_EX | LOCK_NB;
    for (bool triesAgain = true; triesAgain;) {
        descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
        if (descriptor_ < 0)
            throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", file.string()));
        const bool taken = TEMP_FAILURE_RETRY(flock(descriptor_, operation)) != 0 && errno == EWOULDBLOCK;
        // The last holder may have replaced the file while this process waited.
        if (!taken && stillNames(file, descriptor_))
            return;
        close(std::exchange(descriptor_, -1));
        triesAgain = !taken;
    }
}

FileLock::~FileLock() {
    if (isHeld())
        close(descriptor_);
}

} // namespace dvm
