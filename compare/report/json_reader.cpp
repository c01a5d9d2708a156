#include "compare/report/json.h"
#include "compare/report/notation.h"
#include "core-runtime/process/fault.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace dvm {
namespace {

using Json = nlohmann::json;

constexpr int deepestNesting = 32;
constexpr std::size_t mostDimensions = 64;
/// Sums and differences of such numbers cannot overflow.
constexpr Index largestIndex = Index{1} << 61;
constexpr long largestCount = 1L << 48;
constexpr int largestSmallNumber = 1 << 30;

/// Copying and printing a value recurse, so this comes before parsing.
void refuseDeepNesting(const std::string& text) {
    int depth = 0;
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (inString && text[i] == '\\')
            ++i;
        else if (text[i] == '"')
            inString = !inString;
        else if (!inString && (text[i] == ']' || text[i] == '}'))
            --depth;
        else if (!inString && (text[i] == '[' || text[i] == '{') && ++depth > deepestNesting)
            throw std::runtime_error(fmt::format("it is nested more than {} deep", deepestNesting));
    }
}

template <class Integer>
Integer readInteger(const Json& json, Integer least, Integer most) {
    const bool huge = json.is_number_unsigned() && json.get<std::uint64_t>() > static_cast<std::uint64_t>(most);
    if (!json.is_number_integer() || huge || json.get<Index>() < least || json.get<Index>() > most)
        throw std::runtime_error(fmt::format("{:.40} is no whole number from {} to {}", json.dump(), least, most));
    return json.get<Integer>();
}

Index readIndex(const Json& json) {
    return readInteger(json, -largestIndex, largestIndex);
}

long readCount(const Json& json) {
    return readInteger(json, 0L, largestCount);
}

int readSmallNumber(const Json& json) {
    return readInteger(json, 0, largestSmallNumber);
}

/// JSON writes an infinity as null.
double readSize(const Json& json) {
    if (!json.is_null() && json.get<double>() < 0)
        throw std::runtime_error(fmt::format("the size {} is negative", json.dump()));
    return json.is_null() ? HUGE_VAL : json.get<double>();
}

std::string readText(const Json& json) {
    return json.get<std::string>();
}

/// Members that later versions added are optional.
template <class Read>
auto optional(const Json& json, const char* key, const Read& read) {
    return json.contains(key) ? read(json.at(key)) : decltype(read(json))();
}

template <class Read>
auto listOf(Read read) {
    return [read](const Json& list) {
        std::vector<decltype(read(list))> items;
        for (const Json& item : list.get_ref<const Json::array_t&>())
            items.push_back(read(item));
        return items;
    };
}

template <class Enum>
Enum readName(const Json& json, Enum last) {
    const auto name = json.get<std::string>();
    for (int value = 0; value <= static_cast<int>(last); ++value)
        if (nameOf(static_cast<Enum>(value)) == name)
            return static_cast<Enum>(value);
    throw std::runtime_error(fmt::format("'{}' is no kind, severity or action", name));
}

dvmh::Language readLanguage(const Json& holder) {
    return holder.value("language", "c") == "c" ? dvmh::Language::C : dvmh::Language::Fortran;
}

std::vector<int> readRanks(const Json& json) {
    std::vector<int> ranks = listOf(readSmallNumber)(json);
    std::ranges::sort(ranks);
    return ranks;
}

Interval readInterval(const Json& json) {
    const Interval interval{readIndex(json.at(0)), readIndex(json.at(1))};
    if (interval.empty())
        throw std::runtime_error(fmt::format("{:.80} is no range of indices", json.dump()));
    return interval;
}

Progression readProgression(const Json& json) {
    const auto [first, last] = readInterval(json);
    return {first, last, readInteger(json.at(2), Index{1}, largestIndex)};
}

std::optional<Sketch> readSketch(const Json& json) {
    return Sketch{listOf(readInterval)(json.at("frame")), listOf(readIndex)(json.at("cells")), json.at("shades")};
}

std::optional<Indices> readIndices(const Json& json) {
    Indices indices{.count = readIndex(json.at("count")),
                    .exact = json.at("exact"),
                    .boxes = listOf(listOf(readProgression))(json.at("boxes")),
                    .outOf = optional(json, "out_of", readIndex),
                    .array = json.value("array", ""),
                    .bounds = optional(json, "bounds", listOf(readInterval)),
                    .sketch = optional(json, "sketch", readSketch),
                    .global = json.value("global", false)};
    const std::size_t rank = indices.boxes.empty() ? 0 : indices.boxes.front().size();
    if (rank > mostDimensions)
        throw std::runtime_error(fmt::format("a box has more than {} dimensions", mostDimensions));
    if (std::ranges::any_of(indices.boxes, [&](const StridedBox& box) { return box.size() != rank; }) ||
        (indices.sketch && (indices.sketch->frame.size() != rank || !indices.sketch->isSound())))
        throw std::runtime_error("the boxes and the sketch of a finding do not fit each other");
    return indices;
}

Edit readEdit(const Json& json) {
    return {readName(json.at("action"), Edit::Action::AddLine),
            {json.at("file"), readSmallNumber(json.at("line")), json.at("path"), json.at("digest")},
            json.at("name"),
            json.at("operand")};
}

Finding readFinding(const Json& json) {
    const auto readSeverity = [](const Json& name) { return std::optional(readName(name, Severity::Warning)); };
    return {.kind = readName(json.at("kind"), FindingKind::Mismatch),
            .severity = *readSeverity(json.at("severity")),
            .language = readLanguage(json),
            .variable = json.at("variable"),
            .file = json.at("file"),
            .line = readSmallNumber(json.at("line")),
            .source = json.value("source", ""),
            .message = json.at("message"),
            .cause = json.value("cause", ""),
            .ranks = readRanks(json.at("ranks")),
            .execution = readCount(json.at("execution")),
            .occurrences = readCount(json.at("occurrences")),
            .indices = optional(json, "indices", readIndices),
            .details = optional(json, "details", listOf(readText)),
            .advice = json.value("advice", ""),
            .fix = optional(json, "fix", listOf(readEdit)),
            .ulps = optional(json, "ulps", readSize),
            .passingTolerance = optional(json, "passing_tolerance", readSize),
            .path = json.value("path", ""),
            .order = optional(json, "order", readCount),
            .foundAs = optional(json, "found_as", readSeverity),
            .waivedBecause = json.value("waived_because", ""),
            .writtenAt = json.value("written_at", "")};
}

Measurement readMeasurement(const Json& json) {
    Measurement seen{.variable = json.at("variable"),
                     .realBytes = readSmallNumber(json.at("real_bytes")),
                     .executions = readCount(json.at("executions")),
                     .absolute = readSize(json.at("absolute")),
                     .relative = readSize(json.at("relative")),
                     .largestValue = readSize(json.at("largest_value")),
                     .absoluteTolerance = readSize(json.at("absolute_tolerance"))};
    for (const Json& point : json.at("errors").get_ref<const Json::array_t&>())
        seen.add({readCount(point.at(0)), readSize(point.at(1)), point.at(2)});
    return seen;
}

RegionCoverage readRegion(const Json& json) {
    return {.file = json.at("file"),
            .line = readSmallNumber(json.at("line")),
            .executions = readCount(json.at("executions")),
            .compared = readCount(json.at("compared")),
            .checked = optional(json, "checked", readCount),
            .emulated = json.value("emulated", false),
            .reason = json.value("reason", ""),
            .source = json.value("source", ""),
            .path = json.value("path", ""),
            .language = readLanguage(json),
            .leftOut = json.value("left_out", false),
            .unsampled = optional(json, "unsampled", readCount),
            .golden = optional(json, "golden", readCount),
            .measurements = optional(json, "measurements", listOf(readMeasurement))};
}

Waiver readWaiver(const Json& json) {
    const Json& kind = json.at("kind");
    return {.kind = readText(kind).empty() ? std::nullopt : std::optional(readName(kind, FindingKind::Mismatch)),
            .variable = json.at("variable"),
            .at = Where(json.at("at")),
            .reason = json.at("reason"),
            .uses = readCount(json.at("uses"))};
}

Gate readGate(const Json& json) {
    return {.file = json.at("file"),
            .failOn = listOf(readText)(json.at("fail_on")),
            .requireAll = json.at("require_all"),
            .waivers = listOf(readWaiver)(json.at("waivers"))};
}

std::optional<Shortfall> readObstacle(const Json& json) {
    const std::string reason = json.at("reason");
    return Shortfall{readInteger(json.at("exit_status"), Shortfall::nothingJudged, Shortfall::programFailed),
                     reason.empty() ? "no reason is given" : reason};
}

Report readReport(const Json& json) {
    if (json.at("format") != reportFormat)
        throw std::runtime_error(fmt::format("its format is {:.40}, not {}", json.at("format").dump(), reportFormat));
    const auto readStatus = [](const Json& status) { return std::optional(readSmallNumber(status)); };
    return {.device = json.at("device"),
            .deviceName = json.value("device_name", ""),
            .processes = readSmallNumber(json.at("processes")),
            .ranks = optional(json, "ranks", readRanks),
            .regions = listOf(readRegion)(json.at("regions")),
            .findings = listOf(readFinding)(json.at("findings")),
            .checksOff = optional(json, "checks_off", listOf(readText)),
            .onlyCompiled = json.value("only_compiled", false),
            .finished = json.value("finished", false),
            .setupFailed = json.value("setup_failed", false),
            .failure = json.value("failure", ""),
            .programStatus = optional(json, "program_status", readStatus),
            .gathered = json.value("gathered", json.contains("program_status")),
            .stopped = json.value("stopped", false),
            .measuredAll = json.value("measured_all", false),
            .command = json.value("command", ""),
            .recordedIn = json.value("recorded_in", ""),
            .heldAgainst = json.value("held_against", ""),
            .notes = optional(json, "notes", listOf(readText)),
            .obstacle = optional(json, "obstacle", readObstacle),
            .gate = optional(json, "policy", readGate),
            .waived = optional(json, "waived", listOf(readFinding)),
            .hostLoops = optional(json, "host_loops", readCount),
            .hostLoopsChecked = optional(json, "host_loops_checked", readCount)};
}

/// A pipe has no size to ask for, so the limit is also kept while reading.
std::string readLimited(const std::string& file) {
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(file, unknown);
    bool tooLarge = !unknown && size > largestReport;
    std::ifstream stream(file);
    std::string text;
    for (std::array<char, 1 << 16> buffer{}; stream && !tooLarge; tooLarge = text.size() > largestReport)
        text.append(buffer.data(), stream.read(buffer.data(), buffer.size()).gcount());
    if (tooLarge)
        throw Fault(fmt::format("the report '{}' is larger than {} MiB", file, largestReport >> 20));
    if (!stream.eof())
        throw Fault(fmt::format("cannot read '{}': {}", file, std::strerror(errno)));
    return text;
}

} // namespace

Report fromJson(const std::string& text) {
    refuseDeepNesting(text);
    try {
        return readReport(Json::parse(text));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw std::runtime_error(fmt::format("{:.300}", message.substr(message.find("] ") + 2)));
    }
}

Report loadReport(const std::string& file) {
    const std::string text = readLimited(file);
    try {
        return fromJson(text);
    } catch (const std::runtime_error& error) {
        throw Fault(printable(fmt::format("'{}' is not a report of dvm: {}", file, error.what())));
    }
}

} // namespace dvm
