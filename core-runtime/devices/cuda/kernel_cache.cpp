#include "core-runtime/devices/cuda/kernel_cache.h"

#include "core-runtime/index/hash.h"

#include <boost/interprocess/sync/file_lock.hpp>
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <mutex>
#include <sstream>

namespace dvm::cuda {
namespace {

std::string digest(const std::string& bytes) {
    return fmt::format("{:016x}{:016x}", hashBytes(bytes.data(), bytes.size(), 0),
                       hashBytes(bytes.data(), bytes.size(), 1));
}

/// An entry begins with the digest of the rest, so one that is damaged or half written is never used.
std::optional<std::string> readEntry(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string expected;
    std::getline(stream, expected);
    std::ostringstream rest;
    rest << stream.rdbuf();
    return digest(rest.str()) == expected ? std::optional(rest.str()) : std::nullopt;
}

} // namespace

std::filesystem::path KernelCache::folderFor(const Settings& settings) {
    if (!settings.cacheFolder.empty())
        return settings.cacheFolder;
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
        return std::filesystem::path(cache) / "dvmh";
    const char* home = std::getenv("HOME");
    return home != nullptr ? std::filesystem::path(home) / ".cache" / "dvmh" : std::filesystem::path();
}

std::string KernelCache::get(const std::string& key, const std::function<std::string()>& compile) {
    if (folder_.empty())
        return compile();
    const std::filesystem::path file = folder_ / (digest(key) + ".cubin");
    if (auto cached = readEntry(file))
        return *cached;

    try {
        std::filesystem::create_directories(folder_);
        // One process compiles, and the others that started with it find the result. Most other keys have other locks.
        const std::filesystem::path lockFile = folder_ / ("lock" + digest(key).substr(0, 1));
        std::ofstream(lockFile, std::ios::app).close();
        boost::interprocess::file_lock lock(lockFile.c_str());
        const std::lock_guard guard(lock);
        if (auto cached = readEntry(file))
            return *cached;
        std::string cubin = compile();
        std::ofstream(file, std::ios::binary) << digest(cubin) << '\n' << cubin;
        return cubin;
    } catch (const std::filesystem::filesystem_error& error) {
        log_.notice(fmt::format("kernels are not cached in {}: {}", folder_.string(), error.code().message()));
    } catch (const boost::interprocess::interprocess_exception& error) {
        log_.notice(fmt::format("kernels are not cached in {}: {}", folder_.string(), error.what()));
    }
    folder_.clear();
    return compile();
}

} // namespace dvm::cuda
