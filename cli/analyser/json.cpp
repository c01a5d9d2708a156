#include "cli/analyser/formats.h"
#include "cli/system/messages.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace dvm {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json write(const TimeBreakdown& breakdown) {
    Json json = {{"productive", breakdown.productive()}, {"lost", breakdown.lost()}};
    for (std::size_t category = 0; category < categoryNames.size(); ++category) {
        std::string key(categoryNames.at(category));
        std::ranges::transform(key, key.begin(), [](char c) { return c == ' ' ? '_' : std::tolower(c); });
        json[key] = breakdown.seconds.at(category);
    }
    return json;
}

Json write(const Tally& tally) {
    return {{"kind", nameOf(tally.activity)},
            {"cause", nameOf(tally.cause)},
            {"count", tally.count},
            {"bytes", tally.bytes},
            {"seconds", tally.seconds},
            {"least", tally.least},
            {"most", tally.most}};
}

Json write(const RunProfile& run, const RunProfile::Interval& interval) {
    const Figures figures(run, interval);
    Json json = {{"kind", nameOf(interval.kind)},
                 {"file", interval.place.file},
                 {"line", interval.place.line},
                 {"procedure", interval.place.procedure},
                 {"source", interval.place.text},
                 {"label", interval.label ? Json(*interval.label) : Json()},
                 {"level", interval.level},
                 {"parent", interval.parent},
                 {"count", interval.count()},
                 {"execution_time", figures.execution},
                 {"efficiency", figures.efficiency()},
                 {"load_imbalance", figures.imbalance},
                 {"times", write(figures.all)},
                 {"times_of_processes", Json::array()},
                 {"operations", Json::array()}};
    for (const TimeBreakdown& breakdown : figures.ofProcess)
        json["times_of_processes"].push_back(write(breakdown));
    for (const OperationFigures& operation : figures.operations)
        json["operations"].push_back(write(operation.all));
    return json;
}

Json trackNameEvent(const char* what, int rank, int track, const std::string& name) {
    return {{"ph", "M"}, {"name", what}, {"pid", rank + 1}, {"tid", track}, {"args", {{"name", name}}}};
}

} // namespace

std::string figuresAsJson(const RunProfile& run) {
    Json json = {{"format", 1},
                 {"program", run.processes.front().program},
                 {"notes", run.caveats()},
                 {"processes", Json::array()},
                 {"intervals", Json::array()},
                 {"idle_copies", Json::array()},
                 {"recopied", Json::array()},
                 {"traffic", Json::array()}};
    for (const ProcessStatistics& process : run.processes)
        json["processes"].push_back({{"rank", process.rank},
                                     {"threads", process.threads},
                                     {"device", process.device},
                                     {"user_time", process.userSeconds},
                                     {"system_time", process.systemSeconds}});
    for (const RunProfile::Interval& interval : run.intervals)
        json["intervals"].push_back(write(run, interval));
    for (const CopyAudit& audit : run.redundantCopies())
        json["idle_copies"].push_back({{"file", audit.place.file},
                                       {"line", audit.place.line},
                                       {"variable", audit.variable},
                                       {"to", audit.toDevice ? "device" : "host"},
                                       {"copies", audit.copies},
                                       {"bytes", audit.bytes},
                                       {"checked_copies", audit.checkedCopies},
                                       {"checked_bytes", audit.checkedBytes},
                                       {"unchanged_bytes", audit.unchangedBytes}});
    for (const RecopiedData& data : run.recopiedData())
        json["recopied"].push_back({{"file", data.place.file},
                                    {"line", data.place.line},
                                    {"variables", data.variables},
                                    {"reason", nameOf(data.reason)},
                                    {"executions", data.executions},
                                    {"bytes", data.bytes}});
    for (const Traffic& traffic : run.traffic())
        json["traffic"].push_back({{"file", traffic.place.file},
                                   {"line", traffic.place.line},
                                   {"procedure", traffic.place.procedure},
                                   {"source", traffic.place.text},
                                   {"variable", traffic.variable},
                                   {"array", traffic.array},
                                   {"to", traffic.toDevice ? "device" : "host"},
                                   {"copies", traffic.copies},
                                   {"bytes", traffic.bytes}});
    return dump(json, 1);
}

std::string timelineAsJson(const RunProfile& run) {
    constexpr double microseconds = 1e6;
    const double origin = std::ranges::min_element(run.processes, {}, &ProcessStatistics::startTime)->startTime;
    Json events = Json::array();
    for (const ProcessStatistics& process : run.processes) {
        // Thread numbers must be unique among all processes.
        const int host = (3 * process.rank) + 1;
        events.push_back(trackNameEvent("process_name", process.rank, host, "rank " + std::to_string(process.rank)));
        events.push_back(trackNameEvent("thread_name", process.rank, host, "intervals"));
        events.push_back(trackNameEvent("thread_name", process.rank, host + 1, "operations"));
        events.push_back(trackNameEvent("thread_name", process.rank, host + 2, "kernels"));
        for (const TimelineEvent& event : process.timeline) {
            const TimedInterval& interval = process.intervals[event.interval];
            const std::string where = titleOf(interval.kind, interval.place, interval.label);
            const bool isKernel = event.activity == Activity::Kernel;
            events.push_back({{"ph", "X"},
                              {"name", event.activity && !isKernel ? titleOf(*event.activity, *event.activity) : where},
                              {"pid", process.rank + 1},
                              {"tid", host + (event.activity ? 1 : 0) + (isKernel ? 1 : 0)},
                              {"ts", (process.startTime - origin + event.start) * microseconds},
                              {"dur", event.seconds * microseconds},
                              {"args", {{"in", where}, {"source", interval.place.text}, {"bytes", event.bytes}}}});
        }
    }
    if (std::ranges::any_of(run.processes, &ProcessStatistics::timelineCut))
        printWarning("the timeline holds only the run's beginning; DVMH_STATISTICS=full records up to 200000 events");
    return dump({{"traceEvents", events}}, -1);
}

} // namespace dvm
