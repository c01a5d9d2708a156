#include "compare/report/json.h"
#include "compare/report/json_names.h"
#include "compare/report/notation.h"
#include "compare/report/speller.h"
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

/// Copying or printing a JSON value is recursive, so the depth is checked before the text is parsed.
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

[[noreturn]] void refuseName(const Json& name) {
    throw std::runtime_error(fmt::format("'{:.80}' is no kind, severity or action", readText(name)));
}

template <class Enum, std::size_t Size>
Enum readName(const Json& json, const std::array<std::string_view, Size>& names) {
    const auto* const found = std::ranges::find(names, readText(json));
    if (found == names.end())
        refuseName(json);
    return static_cast<Enum>(found - names.begin());
}

Cause readKind(const Json& json) {
    const std::optional<Cause> cause = causeOfKind(readText(json));
    if (!cause)
        refuseName(json);
    return *cause;
}

dvmh::Language readLanguage(const Json& holder) {
    return holder.value("language", "c") == "c" ? dvmh::Language::C : dvmh::Language::Fortran;
}

dvmh::Dialect readDialect(const Json& finding) {
    return optional(finding, "dialect",
                    [](const Json& name) { return readName<dvmh::Dialect>(name, json_names::dialects); });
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

Anchor readAnchor(const Json& json) {
    const auto readColumns = [](const Json& columns) { return std::optional(readSmallNumber(columns)); };
    const auto readEnd = [](const Json& end) {
        return Anchor::End{readSmallNumber(end.at(0)), readSmallNumber(end.at(1))};
    };
    return {.file = json.at("file"),
            .line = readSmallNumber(json.at("line")),
            .path = json.at("path"),
            .digest = json.at("digest"),
            .fixedColumns = optional(json, "fixed_columns", readColumns),
            .end = optional(json, "region_end", readEnd),
            .column = optional(json, "column", readSmallNumber),
            .isBareBody = json.value("bare_body", false)};
}

Edit readEdit(const Json& json) {
    return {readName<Edit::Action>(json.at("action"), json_names::editActions), readAnchor(json), json.at("name"),
            json.at("operand")};
}

remedy::Subscript readSubscript(const Json& json) {
    return {readName<remedy::Subscript::Kind>(json.at("kind"), json_names::subscriptKinds),
            json.value("expression", ""), json.value("last", ""), json.value("length", "")};
}

template <class WithSection>
    requires requires(WithSection action) { action.section; }
void readAction(const Json& json, WithSection& action) {
    action.section = {json.at("variable"), listOf(readSubscript)(json.at("subscripts")), json.value("text", ""),
                      json.value("may_be_absent", false)};
}

dvmh::Direction readDirection(const Json& name) {
    return readName<dvmh::Direction>(name, json_names::directions);
}

remedy::Listed readListed(const Json& json) {
    remedy::Listed listed{readDirection(json.at("direction"))};
    readAction(json, listed);
    return listed;
}

void readAction(const Json& json, remedy::Relist& relist) {
    relist = {json.at("listed"), readDirection(json.at("from")), listOf(readListed)(json.at("replacement"))};
}

void readAction(const Json& json, remedy::MapAround& map) {
    map.listed = readListed(json);
}

void readAction(const Json& json, remedy::SendWhole& send) {
    send = {json.at("variable"), readName<remedy::SendWhole::Use>(json.at("use"), json_names::uses),
            json.at("was_scratch")};
}

template <class OfVariable>
void readAction(const Json& json, OfVariable& action) {
    action.variable = readText(json.at("variable"));
}

void readAction(const Json& /*json*/, remedy::RunInOrder& /*order*/) {}

void readAction(const Json& json, remedy::AwaitQueues& await) {
    await.queue = readText(json.at("queue"));
}

void readAction(const Json& json, remedy::CopyWithMapping& copy) {
    copy = {json.at("variable"), readDirection(json.at("from")), readDirection(json.at("to"))};
}

void readAction(const Json& json, remedy::Reduce& reduce) {
    reduce = {json.at("variable"), readName<dvmh::Operation>(json.at("operation"), json_names::operations),
              json.at("location"), json.at("location_count"), json.at("replaces")};
}

void readAction(const Json& json, remedy::OrderIterations& order) {
    const auto readLengths = [](const Json& pair) {
        return remedy::OrderIterations::Lengths{readIndex(pair.at(0)), readIndex(pair.at(1))};
    };
    const auto readWalk = [](const Json& walk) {
        return remedy::OrderIterations::Walk{walk.at("index"), walk.at("downwards")};
    };
    order = {.variable = json.at("variable"),
             .lengths = listOf(readLengths)(json.at("lengths")),
             .writesNeighbours = json.at("writes_neighbours"),
             .replaces = json.at("replaces"),
             .walks = listOf(readWalk)(json.at("walks")),
             .indices = listOf(readText)(json.at("indices"))};
}

void readAction(const Json& json, remedy::RenewShadows& renew) {
    renew = {json.at("variable"), json.at("corners")};
}

/// The alternative with that number, with default values.
template <std::size_t... Numbers>
remedy::Action emptyAction(std::size_t number, std::index_sequence<Numbers...> /*all*/) {
    return std::array{remedy::Action(std::in_place_index<Numbers>)...}.at(number);
}

Remedy readRemedy(const Json& json) {
    Remedy remedy{emptyAction(readName<std::size_t>(json.at("action"), json_names::remedyActions),
                              std::make_index_sequence<json_names::remedyActions.size()>()),
                  readAnchor(json), readName<remedy::Position>(json.at("position"), json_names::positions)};
    std::visit([&](auto& action) { readAction(json, action); }, remedy.action);
    if (!canStandAt(remedy.action, remedy.position))
        throw std::runtime_error(fmt::format("the remedy {} cannot have the position {}", json.at("action").dump(),
                                             json.at("position").dump()));
    return remedy;
}

/// `fix` is the part that users and their scripts know, so it decides if `remedies` is absent or disagrees with it.
Remedies readRemedies(const Json& finding) {
    const dvmh::Language language = readLanguage(finding);
    const Edits edits = optional(finding, "fix", listOf(readEdit));
    const Remedies remedies = optional(finding, "remedies", listOf(readRemedy));
    const Speller& words = speller(readDialect(finding));
    const auto written = [](const Edit& edit) { return std::tie(edit.action, edit.anchor, edit.name, edit.operand); };
    return std::ranges::equal(words.edits(remedies, language), edits, {}, written, written)
               ? remedies
               : words.remediesBehind(edits, language);
}

FileLine readFileLine(const Json& json) {
    return {json.at("path"), readSmallNumber(json.at("line"))};
}

Trace readTrace(const Json& json) {
    const auto readAccess = [](const Json& access) {
        return HostAccess{access.at("writes"), listOf(readFileLine)(access.at("stack"))};
    };
    const auto readVariable = [](const Json& region) { return readText(region.at("variable")); };
    return {listOf(readFileLine)(json.at("regions")), listOf(readVariable)(json.at("regions")),
            listOf(readAccess)(json.at("accesses"))};
}

Finding readFinding(const Json& json) {
    const auto readSeverity = [](const Json& name) {
        return std::optional(readName<Severity>(name, json_names::severities));
    };
    const auto readRoundingCause = [](const Json& name) {
        return std::optional(readName<RoundingCause>(name, json_names::roundingCauses));
    };
    Finding finding{.cause = readKind(json.at("kind")),
                    .severity = *readSeverity(json.at("severity")),
                    .language = readLanguage(json),
                    .variable = json.at("variable"),
                    .file = json.at("file"),
                    .line = readSmallNumber(json.at("line")),
                    .source = json.value("source", ""),
                    .message = json.at("message"),
                    .roundingCause = optional(json, "cause", readRoundingCause),
                    .ranks = readRanks(json.at("ranks")),
                    .execution = readCount(json.at("execution")),
                    .occurrences = readCount(json.at("occurrences")),
                    .indices = optional(json, "indices", readIndices),
                    .details = optional(json, "details", listOf(readText)),
                    .advice = json.value("advice", ""),
                    .remedies = readRemedies(json),
                    .ulps = optional(json, "ulps", readSize),
                    .passingTolerance = optional(json, "passing_tolerance", readSize),
                    .path = json.value("path", ""),
                    .order = optional(json, "order", readCount),
                    .foundAs = optional(json, "found_as", readSeverity),
                    .waivedBecause = json.value("waived_because", ""),
                    .writtenAt = json.value("written_at", ""),
                    .dialect = readDialect(json),
                    .trace = optional(json, "trace", readTrace),
                    .compiledFrom = json.value("compiled_from", ""),
                    .procedure = json.value("procedure", ""),
                    .storage = json.value("storage", ""),
                    .moment = optional(json, "moment", readCount)};
    // Advice that only describes the remedies must follow them, when reports are merged.
    if (finding.advice == describeRemedies(finding.remedies, finding))
        finding.advice.clear();
    return finding;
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
            .measurements = optional(json, "measurements", listOf(readMeasurement)),
            .procedure = json.value("procedure", "")};
}

Waiver readWaiver(const Json& json) {
    const Json& kind = json.at("kind");
    if (!readText(kind).empty() && !causeOfKind(readText(kind)))
        refuseName(kind);
    return {.kind = kind,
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
            .comparedWith = json.value("held_against", ""),
            .notes = optional(json, "notes", listOf(readText)),
            .obstacle = optional(json, "obstacle", readObstacle),
            .gate = optional(json, "policy", readGate),
            .waived = optional(json, "waived", listOf(readFinding)),
            .hostLoops = optional(json, "host_loops", readCount),
            .hostLoopsChecked = optional(json, "host_loops_checked", readCount),
            .objects = optional(json, "objects", listOf(readText))};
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
