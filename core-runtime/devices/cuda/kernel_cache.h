#pragma once

#include "core-runtime/process/log.h"

#include <filesystem>
#include <functional>

namespace dvm::cuda {

/// Compiled kernels on disk, shared by processes and runs. A damaged entry is compiled again.
class KernelCache {
public:
    KernelCache(const std::filesystem::path& folder, const Log& log);

    /// `DVMH_CACHE_DIR`, or the user's cache folder; empty if there is none.
    static std::filesystem::path folderFor(const Settings& settings);

    /// The file for the code that `key` describes; empty if there is no cache.
    [[nodiscard]] std::string fileFor(const std::string& key) const;
    /// Creates the folder. Warns once if it takes no new entries.
    bool isWritable();
    /// The cached result of `compile`, which must depend on nothing but `key`. Waits if another process is compiling
    /// it.
    std::string get(const std::string& key, const std::function<std::string()>& compile);

private:
    void stopWriting(const std::error_code& reason);

    std::filesystem::path folder_;
    const Log& log_;
    std::optional<bool> writable_;
};

} // namespace dvm::cuda
