#include "compare/report/source/lines.h"
#include "compare/report/speller.h"
#include "compare/report/text.h"
#include "compare/report/verdict.h"
#include "compare/tools/formats/formats.h"
#include "compare/tools/formats/hunks.h"
#include "compare/tools/formats/page_style.h"
#include "compare/tools/formats/pictures.h"

#include <algorithm>
#include <filesystem>
#include <span>

namespace dvm {
namespace {

constexpr std::size_t mostFindings = 200;
constexpr std::size_t mostCharts = 24;
constexpr std::size_t findingsWorthContents = 4;
constexpr std::uintmax_t largestSource = 16 << 20;
constexpr int linesBefore = 2;
constexpr int linesAfter = 4;

template <class Label>
Markup codeLine(const char* role, const Label& label, std::string_view text) {
    return Markup::of(R"(<span class="{}"><i>{}</i>{}</span>)", role, label,
                      text.substr(0, text.find_last_not_of("\r\n") + 1));
}

Markup listOf(const std::vector<std::string>& lines) {
    Markup items;
    for (const std::string& line : lines)
        items.add("<li>{}</li>", line);
    return items.empty() ? items : Markup::of("<ul>{}</ul>", items);
}

/// The characters of a line that are sure to survive in JSON.
std::string essenceOf(std::string_view line) {
    std::string text = squeezed(line);
    std::erase_if(text, [](unsigned char c) { return c >= 0x80; });
    return text;
}

/// Shows the lines around the finding's only if the file still has that very line there.
Markup sourceOf(const Finding& finding) {
    const std::string known = essenceOf(finding.source);
    for (const std::string& path : {finding.path, finding.file}) {
        std::error_code missing;
        const auto source =
            std::filesystem::file_size(path, missing) <= largestSource ? readSource(path) : std::nullopt;
        const std::vector<Line> lines = source ? linesOf(*source) : std::vector<Line>();
        if (known.empty() || finding.line < 1 || finding.line > std::ssize(lines) ||
            essenceOf(lines[finding.line - 1].text) != known)
            continue;
        Markup shown;
        const int last = std::min<int>(finding.line + linesAfter, std::ssize(lines));
        for (int number = std::max(finding.line - linesBefore, 1); number <= last; ++number)
            shown.add("{}", codeLine(number == finding.line ? "here" : "", number, lines[number - 1].text));
        return Markup::of(R"(<pre class="source">{}</pre>)", shown);
    }
    return known.empty()
               ? Markup()
               : Markup::of(R"(<pre class="source">{}</pre>)", codeLine("here", finding.line, finding.source));
}

Markup fixOf(const Finding& finding) {
    const std::string advice = adviceOf(finding);
    Markup fix = advice.empty() ? Markup() : Markup::of("<p><b>Fix:</b> {}</p>", advice);
    Markup lines;
    for (const Hunk& hunk : hunksOf(finding)) {
        lines.add("{}",
                  codeLine("faint", "",
                           fmt::format("{}:{}", std::filesystem::path(hunk.path).filename().string(), hunk.line)));
        for (const std::string& line : hunk.removed)
            lines.add("{}", codeLine("removed", "−", line));
        for (const std::string& line : hunk.added)
            lines.add("{}", codeLine("added", "+", line));
    }
    if (!lines.empty())
        fix.add(R"(<pre class="fix">{}</pre>)", lines);
    return fix;
}

Markup articleOf(const Finding& finding, std::size_t number, int processes) {
    const bool waived = !finding.waivedBecause.empty();
    return Markup::of(R"(<article id="finding-{0}" class="{1}"><h3><b>{1}: {2}:</b> {3}</h3>)"
                      R"(<div class="faint"><code>{4}:{5}</code> · {6}</div>)"
                      R"(<div class="beside"><div>{7}{8}{9}</div>{10}</div></article>)",
                      number, waived ? "waived" : nameOf(finding.severity), kindOf(finding), finding.message,
                      finding.file, finding.line,
                      waived ? finding.waivedBecause : speller(finding.dialect).meaningOf(finding.cause),
                      sourceOf(finding), listOf(factsOf(finding, processes, true)), fixOf(finding), pictureOf(finding));
}

Markup omission(std::size_t all, std::size_t shown) {
    return all > shown ? Markup::of("<p>{} more are in the JSON report.</p>", all - shown) : Markup();
}

Markup findingsOf(const Report& report) {
    std::vector<const Finding*> findings;
    for (const Finding& finding : report.findings)
        findings.push_back(&finding);
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    for (const Finding& finding : report.waived)
        findings.push_back(&finding);
    if (findings.empty())
        return {};
    Markup contents;
    Markup articles;
    for (std::size_t number = 0; number < std::min(findings.size(), mostFindings); ++number) {
        const Finding& finding = *findings[number];
        contents.add(R"(<li><a href="#finding-{}">{}:{}: {}</a></li>)", number, finding.file, finding.line,
                     titleOf(finding));
        articles.add("{}\n", articleOf(finding, number, report.processes));
    }
    return Markup::of(R"(<section id="findings"><h2>Findings</h2>{}{}{}</section>)",
                      findings.size() >= findingsWorthContents ? Markup::of("<ul>{}</ul>", contents) : Markup(),
                      articles, omission(findings.size(), mostFindings));
}

Markup differencesOf(const Report& report) {
    std::vector<std::pair<const RegionCoverage*, const Measurement*>> differing;
    bool measured = false;
    for (const RegionCoverage& region : report.regions)
        for (const Measurement& seen : region.measurements) {
            measured |= seen.executions > 0;
            if (!seen.errors.empty())
                differing.emplace_back(&region, &seen);
        }
    if (differing.empty() && !measured)
        return {};
    std::ranges::stable_sort(differing, std::greater(), [](const auto& entry) {
        return std::pair(std::ranges::any_of(entry.second->errors, &ErrorPoint::beyond), entry.second->relative);
    });
    Markup charts;
    for (const auto& [region, seen] : std::span(differing).first(std::min(differing.size(), mostCharts)))
        charts.add("<figure>{}<figcaption><b>{}</b> at {}:{}<br>up to {:.3g}, or {:.3g} relative<br>"
                   "measured in {} of {}</figcaption></figure>\n",
                   chartOf(*seen, region->executions / std::max<long>(std::ssize(report.ranks), 1)), seen->variable,
                   region->file, region->line, seen->absolute, seen->relative, seen->executions, region->compared);
    return Markup::of(R"(<section id="differences"><h2>Largest error over executions</h2><p class="faint">{}</p>)"
                      R"(<div class="charts">{}</div>{}</section>)",
                      differing.empty() ? "All reals that were measured are equal."
                                        : "Filled points are beyond the tolerance, and open ones within it. "
                                          "Executions that agreed exactly, or passed unmeasured, have none.",
                      charts, omission(differing.size(), mostCharts));
}

std::string remarkOn(const RegionCoverage& region) {
    if (region.leftOut)
        return "left out by the policy";
    if (region.executions == 0)
        return "never ran";
    if (!region.reason.empty())
        return (region.emulated ? "on the emulated device: " : "") + region.reason;
    if (region.compared + region.unsampled < region.executions)
        return "the program ended inside it";
    return region.unsampled > 0 ? "sampled" : "";
}

Markup coverageOf(const Report& report) {
    if (report.regions.empty())
        return {};
    const bool golden = !report.recordedIn.empty() || !report.comparedWith.empty();
    Markup rows;
    for (const RegionCoverage& region : report.regions)
        rows.add(R"(<tr><td><code>{0}:{1}</code><br><code class="faint">{2}</code></td><td class="number">{3}</td>)"
                 R"(<td class="number">{4} <meter value="{4}" max="{5}"></meter></td><td class="number">{6}</td>{7})"
                 "<td>{8}</td></tr>\n",
                 region.file, region.line, trimmed(region.source), region.executions, region.compared,
                 std::max(region.executions, 1L), region.checked,
                 golden ? Markup::of(R"(<td class="number">{}</td>)", region.golden) : Markup(), remarkOn(region));
    return Markup::of(R"(<section id="coverage"><h2>Regions</h2><div class="wide"><table><tr><th>Region</th>)"
                      R"(<th class="number">Executions</th><th class="number">Compared</th>)"
                      R"(<th class="number">Accesses checked</th>{}<th>Remark</th></tr>{}</table></div></section>)",
                      golden ? Markup::of(R"(<th class="number">Golden</th>)") : Markup(), rows);
}

} // namespace

std::string toHtml(const Report& report) {
    std::vector<std::string> summary = summaryOf(report);
    if (!report.failure.empty())
        summary.insert(summary.begin(), report.failure);
    return Markup::of(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>dvm cmph: {0}</title><style>{1}</style></head>
<body><header class="{0}"><h1><b>{0}:</b> {2}</h1><code class="faint">{3}</code>{4}</header>
{5}
{6}
{7}
</body></html>
)",
                      nameOf(verdictOf(report)), Markup::of(pageStyle), describeOutcome(report), report.command,
                      listOf(summary), findingsOf(report), differencesOf(report), coverageOf(report))
        .source();
}

} // namespace dvm
