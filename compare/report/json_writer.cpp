#include "compare/report/json.h"

#include "compare/report/verdict.h"

#include <nlohmann/json.hpp>

namespace dvm {
namespace {

using Json = nlohmann::ordered_json;

using dvm::nameOf;

template <class Item, class Convert>
Json writeList(const std::vector<Item>& items, const Convert& convert) {
    Json list = Json::array();
    for (const Item& item : items)
        list.push_back(convert(item));
    return list;
}

Json writeBox(const StridedBox& box) {
    return writeList(box, [](const Progression& axis) { return Json::array({axis.first, axis.last, axis.step}); });
}

Json writeBounds(const Box& box) {
    return writeList(box, [](Interval axis) { return Json::array({axis.first, axis.last}); });
}

Json writeIndices(const Indices& indices) {
    Json json = {{"count", indices.count},  {"exact", indices.exact}, {"boxes", writeList(indices.boxes, writeBox)},
                 {"out_of", indices.outOf}, {"array", indices.array}, {"bounds", writeBounds(indices.bounds)}};
    if (indices.global)
        json["global"] = true;
    if (const auto& sketch = indices.sketch)
        json["sketch"] = {{"frame", writeBounds(sketch->frame)}, {"cells", sketch->cells}, {"shades", sketch->shades}};
    return json;
}

const char* nameOf(dvmh::Language language) {
    return language == dvmh::Language::C ? "c" : "fortran";
}

Json writeEdit(const Edit& edit) {
    return {{"action", nameOf(edit.action)}, {"name", edit.name},        {"operand", edit.operand},
            {"file", edit.anchor.file},      {"line", edit.anchor.line}, {"path", edit.anchor.path},
            {"digest", edit.anchor.digest}};
}

Json writeFinding(const Finding& finding) {
    Json json = {{"kind", nameOf(finding.kind)},
                 {"severity", nameOf(finding.severity)},
                 {"variable", finding.variable},
                 {"file", finding.file},
                 {"line", finding.line},
                 {"ranks", finding.ranks},
                 {"execution", finding.execution},
                 {"occurrences", finding.occurrences},
                 {"message", finding.message},
                 {"language", nameOf(finding.language)},
                 {"source", finding.source},
                 {"details", finding.details},
                 {"advice", finding.advice},
                 {"fix", writeList(finding.fix, writeEdit)},
                 {"path", finding.path}};
    if (finding.order > 0)
        json["order"] = finding.order;
    if (finding.foundAs)
        json["found_as"] = nameOf(*finding.foundAs);
    if (!finding.waivedBecause.empty())
        json["waived_because"] = finding.waivedBecause;
    if (!finding.writtenAt.empty())
        json["written_at"] = finding.writtenAt;
    if (finding.ulps > 0)
        json["ulps"] = finding.ulps;
    if (finding.passingTolerance > 0)
        json["passing_tolerance"] = finding.passingTolerance;
    if (!finding.cause.empty())
        json["cause"] = finding.cause;
    if (finding.indices)
        json["indices"] = writeIndices(*finding.indices);
    return json;
}

Json writeMeasurement(const Measurement& seen) {
    const auto writePoint = [](const ErrorPoint& point) {
        return Json::array({point.execution, point.error, point.beyond});
    };
    return {{"variable", seen.variable},          {"real_bytes", seen.realBytes},
            {"executions", seen.executions},      {"absolute", seen.absolute},
            {"relative", seen.relative},          {"errors", writeList(seen.errors, writePoint)},
            {"largest_value", seen.largestValue}, {"absolute_tolerance", seen.absoluteTolerance}};
}

Json writeRegion(const RegionCoverage& region) {
    return {{"file", region.file},
            {"line", region.line},
            {"executions", region.executions},
            {"compared", region.compared},
            {"checked", region.checked},
            {"emulated", region.emulated},
            {"reason", region.reason},
            {"source", region.source},
            {"path", region.path},
            {"language", nameOf(region.language)},
            {"left_out", region.leftOut},
            {"unsampled", region.unsampled},
            {"golden", region.golden},
            {"measurements", writeList(region.measurements, writeMeasurement)}};
}

Json writeWaiver(const Waiver& waiver) {
    return {{"kind", waiver.kind ? nameOf(*waiver.kind) : ""},
            {"variable", waiver.variable},
            {"at", waiver.at.spelling()},
            {"reason", waiver.reason},
            {"uses", waiver.uses}};
}

Json writeGate(const Gate& gate) {
    return {{"file", gate.file},
            {"fail_on", gate.failOn},
            {"require_all", gate.requireAll},
            {"waivers", writeList(gate.waivers, writeWaiver)}};
}

} // namespace

std::string toJson(const Report& report) {
    Json json = {{"format", reportFormat},        {"verdict", nameOf(verdictOf(report))},
                 {"device", report.device},       {"device_name", report.deviceName},
                 {"processes", report.processes}, {"ranks", report.ranks},
                 {"finished", report.finished},   {"setup_failed", report.setupFailed},
                 {"failure", report.failure},     {"incomplete_because", whyIncomplete(report)}};
    if (report.programStatus)
        json["program_status"] = *report.programStatus;
    if (report.obstacle)
        json["obstacle"] = {{"exit_status", report.obstacle->exitStatus}, {"reason", report.obstacle->reason}};
    json.update({{"only_compiled", report.onlyCompiled},
                 {"gathered", report.gathered},
                 {"stopped", report.stopped},
                 {"measured_all", report.measuredAll},
                 {"command", report.command},
                 {"recorded_in", report.recordedIn},
                 {"held_against", report.heldAgainst},
                 {"checks_off", report.checksOff},
                 {"host_loops", report.hostLoops},
                 {"host_loops_checked", report.hostLoopsChecked},
                 {"notes", report.notes},
                 {"policy", writeGate(report.gate)}});
    json["regions"] = writeList(report.regions, writeRegion);
    json["findings"] = writeList(report.findings, writeFinding);
    json["waived"] = writeList(report.waived, writeFinding);
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace dvm
