#include "compare/report/json.h"

#include "compare/report/json_names.h"
#include "compare/report/speller.h"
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

template <class Enum, std::size_t Size>
std::string_view nameIn(const std::array<std::string_view, Size>& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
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

Json withAnchor(Json json, const Anchor& anchor) {
    json.update({{"file", anchor.file}, {"line", anchor.line}, {"path", anchor.path}, {"digest", anchor.digest}});
    if (anchor.fixedColumns)
        json["fixed_columns"] = *anchor.fixedColumns;
    if (anchor.end.line > 0)
        json["region_end"] = {anchor.end.line, anchor.end.column};
    if (anchor.column > 0)
        json["column"] = anchor.column;
    if (anchor.isBareBody)
        json["bare_body"] = true;
    return json;
}

Json writeEdit(const Edit& edit) {
    Json json = {
        {"action", nameIn(json_names::editActions, edit.action)}, {"name", edit.name}, {"operand", edit.operand}};
    if (!edit.suffix.empty())
        json["suffix"] = edit.suffix;
    if (!edit.from.empty())
        json["from"] = edit.from;
    return withAnchor(std::move(json), edit.anchor);
}

Json writeSubscript(const remedy::Subscript& subscript) {
    Json json = {{"kind", nameIn(json_names::subscriptKinds, subscript.kind)}};
    if (subscript.kind == remedy::Subscript::Kind::Expression)
        json["expression"] = subscript.expression;
    if (subscript.kind == remedy::Subscript::Kind::Range)
        json.update({{"expression", subscript.expression}, {"last", subscript.last}, {"length", subscript.length}});
    return json;
}

template <class WithSection>
    requires requires(WithSection action) { action.section; }
Json writeAction(const WithSection& action) {
    const remedy::Section& section = action.section;
    Json json = {{"variable", section.variable}, {"subscripts", writeList(section.subscripts, writeSubscript)}};
    if (!section.text.empty())
        json["text"] = section.text;
    if (section.mayBeAbsent)
        json["may_be_absent"] = true;
    return json;
}

Json writeListed(const remedy::Listed& listed) {
    Json json = writeAction(listed);
    json["direction"] = nameIn(json_names::directions, listed.direction);
    return json;
}

Json writeAction(const remedy::Relist& relist) {
    return {{"listed", relist.listed},
            {"from", nameIn(json_names::directions, relist.from)},
            {"replacement", writeList(relist.replacement, writeListed)}};
}

Json writeAction(const remedy::MapAround& map) {
    return writeListed(map.listed);
}

Json writeAction(const remedy::SendWhole& send) {
    return {{"variable", send.variable}, {"use", nameIn(json_names::uses, send.use)}, {"was_scratch", send.wasScratch}};
}

template <class OfVariable>
Json writeAction(const OfVariable& action) {
    return {{"variable", action.variable}};
}

Json writeAction(const remedy::RunInOrder& /*order*/) {
    return Json::object();
}

Json writeAction(const remedy::AwaitQueues& await) {
    return {{"queue", await.queue}};
}

Json writeAction(const remedy::CopyWithMapping& copy) {
    return {{"variable", copy.variable},
            {"from", nameIn(json_names::directions, copy.from)},
            {"to", nameIn(json_names::directions, copy.to)}};
}

Json writeAction(const remedy::Reduce& reduce) {
    return {{"variable", reduce.variable},
            {"operation", nameIn(json_names::operations, reduce.operation)},
            {"location", reduce.location},
            {"location_count", reduce.locationCount},
            {"replaces", reduce.replaces}};
}

Json writeAction(const remedy::OrderIterations& order) {
    const auto writeLengths = [](const auto& lengths) { return Json::array({lengths.low, lengths.high}); };
    const auto writeWalk = [](const auto& walk) { return Json{{"index", walk.index}, {"downwards", walk.downwards}}; };
    return {{"variable", order.variable},
            {"lengths", writeList(order.lengths, writeLengths)},
            {"writes_neighbours", order.writesNeighbours},
            {"replaces", order.replaces},
            {"walks", writeList(order.walks, writeWalk)},
            {"indices", order.indices}};
}

Json writeAction(const remedy::RenewShadows& renew) {
    return {{"variable", renew.variable}, {"corners", renew.corners}};
}

Json writeRemedy(const Remedy& remedy) {
    Json json = {{"action", nameIn(json_names::remedyActions, remedy.action.index())}};
    json.update(std::visit([](const auto& action) { return writeAction(action); }, remedy.action));
    json["position"] = nameIn(json_names::positions, remedy.position);
    return withAnchor(std::move(json), remedy.anchor);
}

Json writeFileLine(const FileLine& place) {
    return {{"path", place.path}, {"line", place.line}};
}

Json writeTrace(const Trace& trace) {
    const auto writeAccess = [](const HostAccess& access) {
        return Json{{"writes", access.writes}, {"stack", writeList(access.stack, writeFileLine)}};
    };
    Json regions = writeList(trace.regions, writeFileLine);
    for (std::size_t number = 0; number < regions.size(); ++number)
        regions[number]["variable"] = trace.variables.at(number);
    return {{"regions", regions}, {"accesses", writeList(trace.accesses, writeAccess)}};
}

Json writeFinding(const Finding& finding) {
    Json json = {{"kind", kindOf(finding)},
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
                 {"advice", adviceOf(finding)},
                 {"fix", writeList(speller(finding.dialect).edits(finding.remedies, finding.language), writeEdit)},
                 {"remedies", writeList(finding.remedies, writeRemedy)},
                 {"path", finding.path}};
    if (finding.dialect != dvmh::Dialect::Dvmh)
        json["dialect"] = nameIn(json_names::dialects, finding.dialect);
    if (finding.order > 0)
        json["order"] = finding.order;
    if (finding.foundAs)
        json["found_as"] = nameOf(*finding.foundAs);
    if (!finding.waivedBecause.empty())
        json["waived_because"] = finding.waivedBecause;
    if (!finding.writtenAt.empty())
        json["written_at"] = finding.writtenAt;
    if (!finding.compiledFrom.empty())
        json["compiled_from"] = finding.compiledFrom;
    if (finding.trace != Trace())
        json["trace"] = writeTrace(finding.trace);
    if (!finding.procedure.empty())
        json["procedure"] = finding.procedure;
    if (!finding.storage.empty())
        json["storage"] = finding.storage;
    if (finding.moment > 0)
        json["moment"] = finding.moment;
    if (finding.ulps > 0)
        json["ulps"] = finding.ulps;
    if (finding.passingTolerance > 0)
        json["passing_tolerance"] = finding.passingTolerance;
    if (finding.roundingCause)
        json["cause"] = nameIn(json_names::roundingCauses, *finding.roundingCause);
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
            {"procedure", region.procedure},
            {"language", nameOf(region.language)},
            {"left_out", region.leftOut},
            {"unsampled", region.unsampled},
            {"golden", region.golden},
            {"measurements", writeList(region.measurements, writeMeasurement)}};
}

Json writeWaiver(const Waiver& waiver) {
    return {{"kind", waiver.kind},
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
                 {"held_against", report.comparedWith},
                 {"checks_off", report.checksOff},
                 {"host_loops", report.hostLoops},
                 {"host_loops_checked", report.hostLoopsChecked},
                 {"notes", report.notes},
                 {"objects", report.objects},
                 {"policy", writeGate(report.gate)}});
    json["regions"] = writeList(report.regions, writeRegion);
    json["findings"] = writeList(report.findings, writeFinding);
    json["waived"] = writeList(report.waived, writeFinding);
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace dvm
