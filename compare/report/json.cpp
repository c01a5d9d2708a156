#include "compare/report/json.h"

#include "compare/report/verdict.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cmath>
#include <stdexcept>

namespace dvm {
namespace {

using Json = nlohmann::ordered_json;

using dvm::nameOf;

constexpr int formatVersion = 1;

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

Json writeIndices(const Indices& indices) {
    return {{"count", indices.count},
            {"exact", indices.exact},
            {"boxes", writeList(indices.boxes, writeBox)},
            {"out_of", indices.outOf},
            {"array", indices.array}};
}

std::string_view nameOf(Edit::Action action) {
    constexpr std::array names = {"add-before", "add-after", "add", "remove", "replace"};
    return names.at(static_cast<std::size_t>(action));
}

Json writeEdit(const Edit& edit) {
    return {{"action", nameOf(edit.action)}, {"name", edit.name},        {"operand", edit.operand},
            {"file", edit.anchor.file},      {"line", edit.anchor.line}, {"path", edit.anchor.path},
            {"digest", edit.anchor.digest}};
}

Json writeFinding(const Finding& finding) {
    Json json = {
        {"kind", nameOf(finding.kind)},   {"severity", nameOf(finding.severity)},
        {"variable", finding.variable},   {"file", finding.file},
        {"line", finding.line},           {"ranks", finding.ranks},
        {"execution", finding.execution}, {"occurrences", finding.occurrences},
        {"message", finding.message},     {"language", finding.language == dvmh::Language::C ? "c" : "fortran"},
        {"source", finding.source},       {"details", finding.details},
        {"advice", finding.advice},       {"fix", writeList(finding.fix, writeEdit)}};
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

Json writeRegion(const RegionCoverage& region) {
    return {{"file", region.file},         {"line", region.line},       {"executions", region.executions},
            {"compared", region.compared}, {"checked", region.checked}, {"emulated", region.emulated},
            {"reason", region.reason}};
}

template <class Convert>
auto readList(const Json& list, const Convert& convert) {
    std::vector<decltype(convert(list))> items;
    for (const Json& item : list.get_ref<const Json::array_t&>())
        items.push_back(convert(item));
    return items;
}

template <class Enum>
Enum readName(const Json& json, Enum last) {
    const auto name = json.get<std::string>();
    for (int value = 0; value <= static_cast<int>(last); ++value)
        if (nameOf(static_cast<Enum>(value)) == name)
            return static_cast<Enum>(value);
    throw std::runtime_error(fmt::format("'{}' is no kind, severity or action", name));
}

Progression readProgression(const Json& json) {
    const auto [first, last, step] = json.get<std::array<Index, 3>>();
    if (step < 1 || last < first)
        throw std::runtime_error(fmt::format("[{}, {}, {}] is no range of indices", first, last, step));
    return {first, last, step};
}

Indices readIndices(const Json& json) {
    return {.count = json.at("count"),
            .exact = json.at("exact"),
            .boxes = readList(json.at("boxes"), [](const Json& box) { return readList(box, readProgression); }),
            .outOf = json.value("out_of", Index{0}),
            .array = json.value("array", "")};
}

Edit readEdit(const Json& json) {
    return {readName(json.at("action"), Edit::Action::Replace),
            {json.at("file"), json.at("line"), json.at("path"), json.at("digest")},
            json.at("name"),
            json.at("operand")};
}

/// JSON writes an infinity as null.
double readNumber(const Json& json, const char* key) {
    return json.contains(key) && json.at(key).is_null() ? HUGE_VAL : json.value(key, 0.0);
}

Finding readFinding(const Json& json) {
    return {.kind = readName(json.at("kind"), FindingKind::Mismatch),
            .severity = readName(json.at("severity"), Severity::Warning),
            .language = json.value("language", "c") == "c" ? dvmh::Language::C : dvmh::Language::Fortran,
            .variable = json.at("variable"),
            .file = json.at("file"),
            .line = json.at("line"),
            .source = json.value("source", ""),
            .message = json.at("message"),
            .cause = json.value("cause", ""),
            .ranks = json.at("ranks"),
            .execution = json.at("execution"),
            .occurrences = json.at("occurrences"),
            .indices = json.contains("indices") ? std::optional(readIndices(json.at("indices"))) : std::nullopt,
            .details = json.value("details", std::vector<std::string>()),
            .advice = json.value("advice", ""),
            .fix = readList(json.value("fix", Json::array()), readEdit),
            .ulps = readNumber(json, "ulps"),
            .passingTolerance = readNumber(json, "passing_tolerance")};
}

RegionCoverage readRegion(const Json& json) {
    return {.file = json.at("file"),
            .line = json.at("line"),
            .executions = json.at("executions"),
            .compared = json.at("compared"),
            .checked = json.value("checked", 0L),
            .emulated = json.value("emulated", false),
            .reason = json.value("reason", "")};
}

Report readReport(const Json& json) {
    if (json.at("format") != formatVersion)
        throw std::runtime_error(fmt::format("its format is {}, not {}", json.at("format").dump(), formatVersion));
    Report report{.device = json.at("device"),
                  .deviceName = json.value("device_name", ""),
                  .processes = json.at("processes"),
                  .ranks = json.value("ranks", std::vector<int>()),
                  .regions = readList(json.at("regions"), readRegion),
                  .findings = readList(json.at("findings"), readFinding),
                  .checksOff = json.value("checks_off", std::vector<std::string>()),
                  .onlyCompiled = json.value("only_compiled", false),
                  .finished = json.value("finished", false),
                  .setupFailed = json.value("setup_failed", false),
                  .failure = json.value("failure", "")};
    if (json.contains("program_status"))
        report.programStatus = json.at("program_status").get<int>();
    return report;
}

} // namespace

std::string toJson(const Report& report) {
    Json json = {{"format", formatVersion},       {"verdict", nameOf(verdictOf(report))},
                 {"device", report.device},       {"device_name", report.deviceName},
                 {"processes", report.processes}, {"ranks", report.ranks},
                 {"finished", report.finished},   {"setup_failed", report.setupFailed},
                 {"failure", report.failure},     {"incomplete_because", whyIncomplete(report)}};
    if (report.programStatus)
        json["program_status"] = *report.programStatus;
    json["only_compiled"] = report.onlyCompiled;
    json["checks_off"] = report.checksOff;
    json["regions"] = writeList(report.regions, writeRegion);
    json["findings"] = writeList(report.findings, writeFinding);
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Report fromJson(const std::string& text) {
    try {
        return readReport(Json::parse(text));
    } catch (const Json::exception& error) {
        throw std::runtime_error(error.what());
    }
}

} // namespace dvm
