#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dvm {

enum class DeviceChoice : char { Auto, Cuda, Emulated };
/// How often the access checker runs.
enum class CheckPolicy : char { Auto, First, All, None };
enum class StatisticsChoice : char { Off, On, Full };
enum class LogLevel : char { Fatal, Error, Warning, Info, Debug, Trace };

/// The `DVMH_*` variables. An empty list means that the variable is not set.
struct Settings {
    DeviceChoice device = DeviceChoice::Auto;
    std::vector<int> threads;
    std::vector<int> gpus;
    std::vector<int> processesPerNode;
    std::vector<int> processGrid;
    std::optional<std::int64_t> deviceMemory;
    bool strictFp = false;
    bool overlap = true; ///< Of exchanges with computing.
    StatisticsChoice statistics = StatisticsChoice::On;
    bool compare = false;
    bool watchHost = true; ///< Under comparison.
    std::optional<CheckPolicy> check;
    std::map<int, double> epsilons; ///< Tolerances, by the size of the real type.
    std::string policyFile;
    std::string policyOfFlags; ///< A file in which `dvm cmph` hands on its flags.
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

/// `500M`; nothing if the text is no number of bytes.
std::optional<std::int64_t> readByteCount(const std::string& text);

/// Throws SetupFault at the first malformed value.
Settings readSettings(const Environment& environment);

} // namespace dvm
