#pragma once

#include <cfloat>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dvm {

enum class DeviceChoice : char { Auto, Cuda, Emulated };
/// How often the access checker runs.
enum class CheckPolicy : char { Auto, First, All, None };
enum class LogLevel : char { Fatal, Error, Warning, Info, Debug, Trace };

struct Tolerances {
    long double floats = 1000 * FLT_EPSILON;
    long double doubles = 10000 * DBL_EPSILON;
    long double longDoubles = 100000 * LDBL_EPSILON;

    /// For a real type, or the parts of a complex one, of that many bytes.
    [[nodiscard]] long double forSize(std::int64_t bytes) const {
        if (bytes == sizeof(float))
            return floats;
        return bytes == sizeof(double) ? doubles : longDoubles;
    }
};

/// The `DVMH_*` variables. An empty list means that the variable is not set.
struct Settings {
    DeviceChoice device = DeviceChoice::Auto;
    std::vector<int> threads;
    std::vector<int> gpus;
    std::vector<int> processesPerNode;
    std::vector<int> processGrid;
    std::optional<std::int64_t> deviceMemory;
    bool strictFp = false;
    bool compare = false;
    CheckPolicy check = CheckPolicy::Auto;
    Tolerances tolerances;
    LogLevel logLevel = LogLevel::Error;
    std::string logFile;
    bool fatalToStandardError = true;
    std::optional<int> compileKernelsFor; ///< A GPU architecture: 90 for compute capability 9.0.
    std::string cacheFolder;
    std::string reportFolder;
    /// About variables that are set, but unknown or without effect.
    std::vector<std::string> warnings;
};

using Environment = std::map<std::string, std::string>;

Environment currentEnvironment();

/// Throws SetupFault at the first malformed value.
Settings readSettings(const Environment& environment);

} // namespace dvm
