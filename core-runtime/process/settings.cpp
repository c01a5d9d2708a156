#include "core-runtime/process/settings.h"

#include "core-runtime/process/fault.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>
#include <unistd.h>

namespace dvm {
namespace {

constexpr int mostThreads = 4096;

/// Thrown at a malformed value, with what it should have been.
struct Expected {
    std::string what;
};

template <class T>
std::optional<T> number(std::string_view text) {
    if (text.starts_with('+'))
        text.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

template <class T>
T keyword(const std::string& text, const std::map<std::string, T>& choices, const char* expected) {
    const auto choice = choices.find(boost::to_lower_copy(text));
    if (choice == choices.end())
        throw Expected{expected};
    return choice->second;
}

bool boolean(const std::string& text) {
    return keyword<bool>(text,
                         {{"1", true},
                          {"on", true},
                          {"yes", true},
                          {"enable", true},
                          {"0", false},
                          {"off", false},
                          {"no", false},
                          {"disable", false}},
                         "1, on, yes, enable, 0, off, no or disable");
}

std::vector<std::string> items(const std::string& text) {
    std::vector<std::string> parts;
    boost::split(parts, text, boost::is_any_of(", \t"), boost::token_compress_on);
    return parts;
}

std::vector<int> integers(const std::string& text, int least, int most = 1 << 24) {
    std::vector<int> values;
    for (const std::string& item : items(text)) {
        const auto value = number<int>(item);
        if (!value || *value < least || *value > most)
            throw Expected{fmt::format("whole numbers from {} to {}, separated by commas or blanks", least, most)};
        values.push_back(*value);
    }
    return values;
}

double nonNegative(const std::string& text) {
    const auto value = number<double>(text);
    if (!value || !std::isfinite(*value) || *value < 0)
        throw Expected{"a real number that is not negative, such as 1e-6"};
    return *value;
}

std::int64_t byteCount(const std::string& text) {
    const auto bytes = readByteCount(text);
    if (!bytes)
        throw Expected{"a number of bytes, with K, M or G if you like"};
    return *bytes;
}

LogLevel logLevel(const std::string& text) {
    if (const auto level = number<long>(text))
        return static_cast<LogLevel>(std::clamp(*level, 0L, 5L));
    using enum LogLevel;
    return keyword<LogLevel>(text,
                             {{"fatal", Fatal},
                              {"error", Error},
                              {"err", Error},
                              {"warning", Warning},
                              {"warn", Warning},
                              {"info", Info},
                              {"debug", Debug},
                              {"trace", Trace}},
                             "a number, or fatal, error, warning, info, debug or trace");
}

DeviceChoice deviceChoice(const std::string& text) {
    using enum DeviceChoice;
    return keyword<DeviceChoice>(text, {{"auto", Auto}, {"cuda", Cuda}, {"emulated", Emulated}},
                                 "auto, cuda or emulated");
}

CheckPolicy checkPolicy(const std::string& text) {
    using enum CheckPolicy;
    return keyword<CheckPolicy>(text, {{"auto", Auto}, {"first", First}, {"all", All}, {"none", None}},
                                "auto, first, all or none");
}

StatisticsChoice statisticsChoice(const std::string& text) {
    using enum StatisticsChoice;
    return keyword<StatisticsChoice>(text, {{"off", Off}, {"0", Off}, {"on", On}, {"1", On}, {"full", Full}},
                                     "off, on or full");
}

int architecture(const std::string& text) {
    const auto value = number<int>(text);
    if (!value || *value < 10)
        throw Expected{"a GPU architecture, such as 90 for compute capability 9.0"};
    return *value;
}

int processCount(const std::string& text) {
    const auto value = number<int>(text);
    if (!value || *value < 0 || *value > mostThreads)
        throw Expected{fmt::format("a whole number from 0 to {}", mostThreads)};
    return *value;
}

std::string path(const std::string& text) {
    if (text.empty())
        throw Expected{"a path"};
    return text;
}

using Text = const std::string&;

using enum Setting::Topic;

constexpr Setting settingTable[] = {
    {Running, "DVMH_DEVICE", "auto", "auto, cuda or emulated", [](Settings& s, Text t) { s.device = deviceChoice(t); }},
    {Running, "DVMH_NUM_THREADS", "", "CPU threads of each process; a list repeats over the ranks",
     [](Settings& s, Text t) { s.threads = integers(t, 0, mostThreads); }},
    {Running, "DVMH_NUM_CUDAS", "", "GPUs of each process, a list too; 0 keeps it off the GPU",
     [](Settings& s, Text t) { s.gpus = integers(t, 0); }},
    {Running, "DVMH_PPN", "", "processes on each node",
     [](Settings& s, Text t) { s.processesPerNode = integers(t, 1); }},
    {Running, "DVMH_PROC_GRID", "", "the grid of processes, which N... sets",
     [](Settings& s, Text t) { s.processGrid = integers(t, 1); }},
    {Running, "DVMH_DEVICE_MEMORY", "", "the most device memory that a process may hold, as in 500M",
     [](Settings& s, Text t) { s.deviceMemory = byteCount(t); }},
    {Running, "DVMH_OVERLAP", "on", "a loop computes its interior while its shadows are exchanged",
     [](Settings& s, Text t) { s.overlap = boolean(t); }},
    {Running, "DVMH_STATISTICS", "on", "what a run gathers for 'dvm pa': off, on, or full for a long timeline",
     [](Settings& s, Text t) { s.statistics = statisticsChoice(t); }},
    {Running, "DVMH_STRICT_FP", "off", "as --strict-fp", [](Settings& s, Text t) { s.strictFp = boolean(t); }},
    {Running, "DVMH_CACHE_DIR", "", "the folder for compiled kernels, in place of ~/.cache/dvmh",
     [](Settings& s, Text t) { s.cacheFolder = path(t); }},
    {Running, "DVMH_COMPILE_KERNELS_FOR", "", "at exit, compile all kernels for this GPU architecture, such as 90",
     [](Settings& s, Text t) { s.compileKernelsFor = architecture(t); }},
    {Running, "DVMH_COMPILE_PROCESSES", "", "how many processes compile kernels in the background, for each rank",
     [](Settings& s, Text t) { s.compileProcesses = processCount(t); }},
    {Running, "ACC_DEVICE_TYPE", "", "for OpenACC: nvidia needs a GPU, host takes CPU threads; DVMH_DEVICE comes first",
     [](Settings& s, Text t) { s.accDeviceType = t; }},
    {Running, "ACC_DEVICE_NUM", "", "for OpenACC: the GPU to take, from 0",
     [](Settings& s, Text t) { s.accDeviceNumber = t; }},

    {Comparing, "DVMH_COMPARE_DEBUG", "off", "compare without 'dvm cmph', as under srun",
     [](Settings& s, Text t) { s.compare = boolean(t); }},
    {Comparing, "DVMH_COMPARE_CHECK", "", "as --check", [](Settings& s, Text t) { s.check = checkPolicy(t); }},
    {Comparing, "DVMH_COMPARE_RESIDENT", "off", "as --resident", [](Settings& s, Text t) { s.resident = boolean(t); }},
    {Comparing, "DVMH_COMPARE_FLOATS_EPS", "",
     "the absolute and relative tolerance for float; unless it is set, the absolute one shrinks with the data",
     [](Settings& s, Text t) { s.epsilons[sizeof(float)] = nonNegative(t); }},
    {Comparing, "DVMH_COMPARE_DOUBLES_EPS", "", "the same for double",
     [](Settings& s, Text t) { s.epsilons[sizeof(double)] = nonNegative(t); }},
    {Comparing, "DVMH_COMPARE_LONGDOUBLES_EPS", "", "the same for long double",
     [](Settings& s, Text t) { s.epsilons[sizeof(long double)] = nonNegative(t); }},
    {Comparing, "DVMH_POLICY", "", "as --policy", [](Settings& s, Text t) { s.policyFile = path(t); }},
    {Comparing, "DVMH_REPORT_DIR", "", "the folder in which each process saves its report, for 'dvm report'",
     [](Settings& s, Text t) { s.reportFolder = path(t); }},
    {Comparing, "DVMH_WATCH_HOST", "on", "watch host code for reads of stale data; a run without this cannot pass",
     [](Settings& s, Text t) { s.watchHost = boolean(t); }},

    {Messages, "DVMH_LOGLEVEL", "error", "fatal, error, warning, info, debug or trace",
     [](Settings& s, Text t) { s.logLevel = logLevel(t); }},
    {Messages, "DVMH_LOGFILE", "", "the file for messages; %d stands for the rank",
     [](Settings& s, Text t) { s.logFile = path(t); }},
    {Messages, "DVMH_FATAL_TO_STDERR", "on", "repeat fatal messages on standard error when there is a log file",
     [](Settings& s, Text t) { s.fatalToStandardError = boolean(t); }},
    {Messages, "DVMH_FLUSHLOGLEVEL", "", "accepted; every message is written at once",
     [](Settings&, Text t) { logLevel(t); }},

    {Internal, "DVMH_POLICY_OF_FLAGS", "", "a file with the flags of 'dvm cmph', as a policy",
     [](Settings& s, Text t) { s.policyOfFlags = path(t); }},
    {Internal, "DVMH_ALONE_IN_STEP", "", "the Slurm step in which this process is alone; findPlacement reads it",
     [](Settings&, Text) {}},
    {Internal, "DVMH_STATISTICS_DIR", "", "the folder for the statistics of a run by 'dvm fix'; the Gatherer reads it",
     [](Settings&, Text) {}},
};

/// Variables of the original DVM system that change nothing here. Their values are still checked.
const std::map<std::string_view, void (*)(Text)>& withoutEffect() {
    constexpr auto flag = [](Text t) { boolean(t); };
    constexpr auto count = [](Text t) { integers(t, 0); };
    constexpr auto bytes = [](Text t) { byteCount(t); };
    constexpr auto speeds = [](Text t) { std::ranges::for_each(items(t), nonNegative); };
    constexpr auto anything = [](Text) {};
    static const std::map<std::string_view, void (*)(Text)> table = {
        {"FORTRAN_NOTATION", flag},   {"ALLOW_ASYNC", flag},
        {"SYNC_CUDA", flag},          {"SET_AFFINITY", flag},
        {"CACHE_CUDA_ALLOC", flag},   {"CUDA_PREFER_SHARED", flag},
        {"NO_DIRECT_COPY", flag},     {"PAGE_LOCK_HOST_MEM", flag},
        {"OPT_PARAMS", flag},         {"REDUCE_DEPS", flag},
        {"USE_GENBLOCK", flag},       {"SPECIALIZE_RTC", flag},
        {"PREFER_CALL_SWITCH", flag}, {"PREFER_BEST_ORDER", flag},
        {"CHECK_EXCHANGE_MAP", flag}, {"NUM_VARIANTS_FOR_VAR_RTC", count},
        {"IO_THREAD_COUNT", count},   {"PARALLEL_IO_THRES", bytes},
        {"IO_BUF_SIZE", bytes},       {"CPU_PERF", speeds},
        {"CUDAS_PERF", speeds},       {"SCHED_TECH", anything},
        {"SCHED_FILE", anything},     {"STACKSIZE", anything},
        {"ARGS", anything},
    };
    return table;
}

DeviceRequest::Type requestedType(const std::string& text) {
    using enum DeviceRequest::Type;
    return keyword<DeviceRequest::Type>(
        text, {{"", Any}, {"default", Any}, {"host", Host}, {"multicore", Host}, {"nvidia", Gpu}, {"not_host", Gpu}},
        "nvidia, not_host, host, multicore or default");
}

SetupFault malformed(std::string_view name, const std::string& value, const Expected& expected) {
    return SetupFault{fmt::format("{}='{}': expected {}", name, value, expected.what)};
}

} // namespace

DeviceRequest readDeviceRequest(const Settings& settings) {
    DeviceRequest request{.number = number<int>(settings.accDeviceNumber)};
    if (!settings.accDeviceNumber.empty() && request.number.value_or(-1) < 0)
        throw malformed("ACC_DEVICE_NUM", settings.accDeviceNumber, {"a whole number that is not negative"});
    try {
        request.type = requestedType(settings.accDeviceType);
    } catch (const Expected& expected) {
        throw malformed("ACC_DEVICE_TYPE", settings.accDeviceType, expected);
    }
    return request;
}

std::span<const Setting> allSettings() {
    return settingTable;
}

std::optional<std::int64_t> readByteCount(const std::string& text) {
    const auto unit = text.empty() ? std::string::npos : std::string("kmg").find(boost::to_lower_copy(text).back());
    const auto shift = unit == std::string::npos ? 0 : 10 * (unit + 1);
    const auto value = number<std::int64_t>(shift > 0 ? text.substr(0, text.size() - 1) : text);
    return value && *value >= 0 && *value <= (INT64_MAX >> shift) ? std::optional(*value << shift) : std::nullopt;
}

Environment currentEnvironment() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (const auto equals = text.find('='); equals != std::string_view::npos)
            environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return environment;
}

Settings readSettings(const Environment& environment) {
    constexpr std::string_view prefix = "DVMH_";
    Settings settings;
    for (const Setting& setting : settingTable)
        if (!setting.byDefault.empty())
            setting.read(settings, std::string(setting.byDefault));
    for (const auto& [name, raw] : environment) {
        const auto* known = std::ranges::find(settingTable, name, &Setting::name);
        if (known == std::end(settingTable) && !name.starts_with(prefix))
            continue;
        const std::string key = name.substr(prefix.size());
        const std::string value = boost::trim_copy(raw);
        try {
            if (known != std::end(settingTable)) {
                known->read(settings, value);
            } else if (const auto inert = withoutEffect().find(key); inert != withoutEffect().end()) {
                inert->second(value);
                settings.warnings.push_back(name + " has no effect in this implementation");
            } else {
                settings.warnings.push_back(name + " is not a known setting");
            }
        } catch (const Expected& expected) {
            throw malformed(name, value, expected);
        }
    }
    return settings;
}

} // namespace dvm
