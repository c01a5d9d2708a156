#include "core-runtime/devices/cuda/kernel_cache.h"

#include "core-runtime/devices/cuda/cache_entry.h"

#include <fmt/format.h>

#include <cstdlib>
#include <unistd.h>

namespace dvm::cuda {

KernelCache::KernelCache(const std::filesystem::path& folder, const Log& log) : log_(log) {
    std::error_code noFolder;
    folder_ = std::filesystem::absolute(folder, noFolder); // The program may change its working folder.
    if (folder_.empty())
        writable_ = false;
}

std::filesystem::path KernelCache::folderFor(const Settings& settings) {
    if (!settings.cacheFolder.empty())
        return settings.cacheFolder;
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
        return std::filesystem::path(cache) / "dvmh";
    const char* home = std::getenv("HOME");
    return home != nullptr ? std::filesystem::path(home) / ".cache" / "dvmh" : std::filesystem::path();
}

std::string KernelCache::fileFor(const std::string& key) const {
    return folder_.empty() ? "" : (folder_ / (longDigestOf(key) + ".cubin")).string();
}

bool KernelCache::isWritable() {
    if (!writable_) {
        std::error_code error;
        std::filesystem::create_directories(folder_, error);
        if (!error && access(folder_.c_str(), W_OK) != 0)
            error.assign(errno, std::generic_category());
        writable_ = true;
        if (error)
            stopWriting(error);
    }
    return *writable_;
}

void KernelCache::stopWriting(const std::error_code& reason) {
    log_.notice(fmt::format("kernels are not cached in {}: {}", folder_.string(), reason.message()));
    writable_ = false;
}

std::string KernelCache::get(const std::string& key, const std::function<std::string()>& compile) {
    const std::string file = fileFor(key);
    if (auto cached = readWithDigest(file))
        return *cached;
    std::optional<CacheEntryLock> lock;
    try {
        if (isWritable())
            lock.emplace(file, true);
    } catch (const std::system_error& error) {
        stopWriting(error.code());
    }
    if (auto cached = readWithDigest(file))
        return *cached;
    std::string code = compile();
    if (lock)
        lock->write(code);
    return code;
}

} // namespace dvm::cuda
