#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dvm {

enum class DeviceChoice : char { Auto, Cuda, Emulated };
/// How often the access checker runs.
enum class CheckPolicy : char { Auto, First, All, None };
enum class StatisticsChoice : char { Off, On, Full };
enum class LogLevel : char { Fatal, Error, Warning, Info, Debug, Trace };

/// The values of the `DVMH_*` variables; allSettings() has their meanings and defaults. An empty list means that the
/// variable is not set.
struct Settings {
    DeviceChoice device{};
    std::vector<int> threads;
    std::vector<int> gpus;
    std::vector<int> processesPerNode;
    std::vector<int> processGrid;
    std::optional<std::int64_t> deviceMemory;
    bool strictFp{};
    bool overlap{};
    StatisticsChoice statistics{};
    bool compare{};
    bool watchHost{};
    bool resident{};
    std::optional<CheckPolicy> check;
    std::map<int, double> epsilons; ///< Tolerances, by the size of the real type.
    std::string policyFile;
    std::string policyOfFlags; ///< A file in which `dvm cmph` passes its flags on.
    LogLevel logLevel{};
    std::string logFile;
    bool fatalToStandardError{};
    std::optional<int> compileKernelsFor; ///< A GPU architecture: 90 for compute capability 9.0.
    std::optional<int> compileProcesses;
    std::string cacheFolder;
    std::string reportFolder;
    /// Only programs with OpenACC read these two, by `readDeviceRequest`.
    std::string accDeviceType;
    std::string accDeviceNumber;
    /// One for each variable that is set, but unknown or without effect.
    std::vector<std::string> warnings;
};

/// What ACC_DEVICE_TYPE and ACC_DEVICE_NUM ask for.
struct DeviceRequest {
    enum class Type : char { Any, Host, Gpu };

    Type type = Type::Any;
    std::optional<int> number;
};

/// Throws SetupFault if a value is malformed.
DeviceRequest readDeviceRequest(const Settings& settings);

/// One variable of the environment.
struct Setting {
    /// Where the help lists it. It leaves out those that only `dvm` itself sets.
    enum class Topic : char { Running, Comparing, Messages, Internal };

    Topic topic;
    std::string_view name;
    std::string_view byDefault; ///< The value that is read if the variable is not set; empty for none.
    std::string_view help;
    void (*read)(Settings& settings, const std::string& value);
};

std::span<const Setting> allSettings();

using Environment = std::map<std::string, std::string>;

Environment currentEnvironment();

/// Reads a size such as `500M`. Returns nothing if the text is no number of bytes.
std::optional<std::int64_t> readByteCount(const std::string& text);

/// Throws SetupFault at the first malformed value.
Settings readSettings(const Environment& environment);

} // namespace dvm
