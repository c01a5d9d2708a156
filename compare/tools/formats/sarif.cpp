#include "compare/report/speller.h"
#include "compare/report/text.h"
#include "compare/report/verdict.h"
#include "compare/tools/formats/formats.h"
#include "compare/tools/formats/hunks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/JSON.h>
#include <nlohmann/json.hpp>

#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <map>

namespace dvm {
namespace {

using Json = nlohmann::ordered_json;
using Path = std::filesystem::path;

constexpr const char* root = "SRCROOT";

std::string percentEncoded(const std::string& path) {
    std::string uri;
    for (const unsigned char c : path) {
        const bool plain =
            (c < 0x80 && std::isalnum(c) != 0) || std::string_view("/-._~").find(c) != std::string_view::npos;
        uri += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
    }
    return uri;
}

std::optional<Path> repositoryAround(Path folder) {
    std::error_code ignored;
    for (; folder.has_relative_path(); folder = folder.parent_path())
        if (exists(folder / ".git", ignored))
            return folder;
    return std::nullopt;
}

Path resolved(const Path& file) {
    std::error_code error;
    const Path whole = weakly_canonical(absolute(file), error);
    return error ? absolute(file).lexically_normal() : whole;
}

/// Code scanning takes paths from the top of the repository, wherever the run was made.
Path findSourceRoot(const Report& report) {
    const Path here = std::filesystem::current_path();
    if (const auto top = repositoryAround(here))
        return *top;
    for (const Finding& finding : report.findings)
        if (const auto top = finding.path.empty() ? std::nullopt : repositoryAround(resolved(finding.path)))
            return *top;
    // If git is missing, GitHub unpacks an archive of the repository into its workspace.
    const char* workspace = std::getenv("GITHUB_WORKSPACE");
    return workspace != nullptr && *workspace != '\0' ? resolved(workspace) : here;
}

Json artifactAt(const std::string& file, const Path& top) {
    const Path whole = resolved(file.empty() ? "." : file);
    const Path relative = whole.lexically_proximate(top);
    if (*relative.begin() == "..")
        return {{"uri", "file://" + percentEncoded(whole)}};
    return {{"uri", percentEncoded(relative)}, {"uriBaseId", root}};
}

/// The compiler may have run in another folder; or on another machine, and then only its own spelling is of use.
std::string fileOf(const Finding& finding) {
    std::error_code missing;
    return std::filesystem::exists(finding.path, missing) ? finding.path : finding.file;
}

/// SARIF takes braces for placeholders only where a message has arguments, but `[text](target)` always for a link.
Json messageOf(const std::string& text) {
    std::string plain;
    for (const char c : text)
        plain += c == '(' && plain.ends_with(']') ? " (" : std::string(1, c);
    return {{"text", plain}};
}

/// Nothing if a line to be written has bytes that JSON cannot carry.
std::optional<Json> fixOf(const Finding& finding, const Path& top) {
    std::map<std::string, Json> replacements;
    for (const Hunk& hunk : hunksOf(finding)) {
        const std::string added = fmt::to_string(fmt::join(hunk.added, ""));
        if (!llvm::json::isUTF8(added))
            return std::nullopt;
        const Json deleted = {{"startLine", hunk.line},
                              {"startColumn", 1},
                              {"endLine", hunk.line + std::ssize(hunk.removed)},
                              {"endColumn", 1}};
        replacements[hunk.path].push_back({{"deletedRegion", deleted}, {"insertedContent", {{"text", added}}}});
    }
    Json changes = Json::array();
    for (const auto& [path, list] : replacements)
        changes.push_back({{"artifactLocation", artifactAt(path, top)}, {"replacements", list}});
    return changes.empty()
               ? std::nullopt
               : std::optional(Json{{"description", messageOf(adviceOf(finding))}, {"artifactChanges", changes}});
}

Json resultOf(const Finding& finding, int processes, const Path& top) {
    std::vector<std::string> lines = factsOf(finding, processes, true);
    lines.insert(lines.begin(), finding.message);
    if (const std::string advice = adviceOf(finding); !advice.empty())
        lines.push_back("fix: " + advice);
    Json location = {{"artifactLocation", artifactAt(fileOf(finding), top)}};
    if (finding.line > 0)
        location["region"] = {{"startLine", finding.line}, {"snippet", {{"text", finding.source}}}};
    const std::string identity =
        fmt::format("{} {} {}", titleOf(finding), Path(finding.file).filename().string(), squeezed(finding.source));
    Json result = {{"ruleId", kindOf(finding)},
                   {"ruleIndex", static_cast<int>(finding.cause)},
                   {"level", nameOf(finding.severity)},
                   {"message", messageOf(fmt::to_string(fmt::join(lines, "\n")))},
                   {"locations", Json::array({{{"physicalLocation", location}}})},
                   {"partialFingerprints", {{"dvmFinding/v1", digestOf(identity)}}},
                   {"occurrenceCount", std::max(finding.occurrences, 1L)},
                   {"properties", {{"variable", finding.variable}, {"ranks", finding.ranks}}}};
    if (const auto fix = fixOf(finding, top))
        result["fixes"] = Json::array({*fix});
    return result;
}

Json invocationOf(const Report& report) {
    Json notifications = Json::array();
    const std::string reason = whyIncomplete(report);
    if (!reason.empty())
        notifications.push_back({{"level", "error"}, {"message", messageOf(reason)}});
    for (const std::string& line : summaryOf(report))
        if (line != reason)
            notifications.push_back({{"level", "note"}, {"message", messageOf(line)}});
    return {{"executionSuccessful", reason.empty()},
            {"commandLine", report.command},
            {"exitCode", exitStatusOf(report)},
            {"toolExecutionNotifications", notifications}};
}

} // namespace

std::string toSarif(const Report& report, std::string_view toolVersion) {
    Json rules = Json::array();
    for (const auto& [name, meaning] : allKinds())
        rules.push_back({{"id", name}, {"shortDescription", {{"text", meaning}}}});
    const Path top = findSourceRoot(report);
    // GitHub opens an alert even for a suppressed result, so waived findings are only among the notifications.
    Json results = Json::array();
    for (const Finding& finding : report.findings)
        results.push_back(resultOf(finding, report.processes, top));
    const Json run = {{"tool", {{"driver", {{"name", "dvm"}, {"version", toolVersion}, {"rules", rules}}}}},
                      {"originalUriBaseIds", {{root, {{"uri", "file://" + percentEncoded(top / "")}}}}},
                      {"columnKind", "unicodeCodePoints"},
                      {"invocations", Json::array({invocationOf(report)})},
                      {"results", results}};
    const Json log = {
        {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
        {"version", "2.1.0"},
        {"runs", Json::array({run})}};
    return log.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace dvm
