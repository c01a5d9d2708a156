#include "core-runtime/statistics/statistics.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace dvm {
namespace {

using Json = nlohmann::json;

constexpr int format = 1;

template <class Enumeration, std::size_t Count>
Enumeration named(const Json& name, const std::array<std::string_view, Count>& names) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end())
        throw std::runtime_error("it has the unknown name " + name.dump());
    return static_cast<Enumeration>(found - names.begin());
}

void requireConsistent(const ProcessStatistics& process) {
    const auto intervals = std::ssize(process.intervals);
    bool holds = process.rank >= 0 && process.rank < process.processes && intervals > 0;
    for (int number = 0; number < intervals; ++number) {
        const int parent = process.intervals[number].parent;
        holds = holds && parent < number && (parent >= 0) == (number > 0);
    }
    for (const TimelineEvent& event : process.timeline)
        holds = holds && event.interval >= 0 && event.interval < intervals;
    if (!holds)
        throw std::runtime_error("its parts do not fit together");
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the library looks these up by name
void to_json(Json& json, Activity activity) {
    json = nameOf(activity);
}

void from_json(const Json& json, Activity& activity) {
    activity = named<Activity>(json, activityNames);
}

void to_json(Json& json, Recopying reason) {
    json = nameOf(reason);
}

void from_json(const Json& json, Recopying& reason) {
    reason = named<Recopying>(json, recopyingNames);
}

void to_json(Json& json, const SourceLine& place) {
    json = {{"file", place.file}, {"line", place.line}, {"text", place.text}, {"procedure", place.procedure}};
}

void from_json(const Json& json, SourceLine& place) {
    place = {json.at("file"), json.at("line"), json.at("text"), json.value("procedure", "")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traffic, place, variable, array, toDevice, copies, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, activity, cause, count, seconds, bytes, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CopyAudit, place, variable, toDevice, copies, bytes, checkedCopies, checkedBytes,
                                   unchangedBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecopiedData, place, reason, variables, executions, bytes)

void to_json(Json& json, const TimedInterval& interval) {
    json = {{"parent", interval.parent},
            {"kind", nameOf(interval.kind)},
            {"place", interval.place},
            {"count", interval.count},
            {"tallies", interval.tallies}};
    if (interval.label)
        json["label"] = *interval.label;
}

void from_json(const Json& json, TimedInterval& interval) {
    interval = {json.at("parent"), named<IntervalKind>(json.at("kind"), intervalKindNames),
                json.at("place"),  json.contains("label") ? std::optional(json["label"].get<long>()) : std::nullopt,
                json.at("count"),  json.at("tallies")};
}

void to_json(Json& json, const TimelineEvent& event) {
    json = {event.interval, event.activity ? Json(*event.activity) : Json(), event.start, event.seconds, event.bytes};
}

void from_json(const Json& json, TimelineEvent& event) {
    event = {json.at(0), json.at(1).is_null() ? std::nullopt : std::optional(json[1].get<Activity>()), json.at(2),
             json.at(3), json.at(4)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProcessStatistics, program, run, rank, processes, threads, device, repeatsSerialCode,
                                   startTime, userSeconds, systemSeconds, untimedRegions, intervals, timeline,
                                   timelineCut, copies)
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

std::string toLine(const ProcessStatistics& statistics) {
    Json json = statistics;
    json["dvmhStatistics"] = format;
    if (!statistics.recopied.empty())
        json["recopied"] = statistics.recopied;
    json["traffic"] = statistics.traffic;
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

ProcessStatistics statisticsFromLine(const std::string& line) {
    const Json json = Json::parse(line, nullptr, false);
    if (!json.is_object() || !json.contains("dvmhStatistics"))
        throw std::runtime_error("it is damaged, or was not written by a program that this dvm has built");
    if (json["dvmhStatistics"] != format)
        throw std::runtime_error("its format is that of a later dvm");
    try {
        auto process = json.get<ProcessStatistics>();
        process.recopied = json.value("recopied", process.recopied);
        process.traffic = json.value("traffic", process.traffic);
        requireConsistent(process);
        return process;
    } catch (const Json::exception& error) {
        throw std::runtime_error(std::string("it is damaged: ") + error.what());
    }
}

} // namespace dvm
