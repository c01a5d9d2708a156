#include "compare/report/grouped_text.h"
#include "compare/report/notation.h"
#include "compare/report/source/lines.h"
#include "compare/report/speller.h"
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

constexpr long mostFaultsInFull = 200;
constexpr long mostFaultsInOneLine = 2000;
constexpr std::size_t mostOpenArrays = 4; ///< The kinds share them, but each has at least one.
constexpr std::size_t mostOpenLines = 6;
constexpr std::size_t mostOpenHunks = 3;
constexpr std::size_t mostOpenRegions = 12;
constexpr std::size_t mostElementSets = 4;
constexpr std::size_t mostCharts = 24;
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

/// Content that the reader opens with a click.
Markup folded(const Markup& summary, const Markup& content) {
    return Markup::of("<details><summary>{}</summary>{}</details>\n", summary, content);
}

Markup diffOf(std::span<const Hunk> hunks) {
    Markup lines;
    for (const Hunk& hunk : hunks) {
        lines.add("{}",
                  codeLine("faint", "",
                           fmt::format("{}:{}", std::filesystem::path(hunk.path).filename().string(), hunk.line)));
        for (const std::string& line : hunk.removed)
            lines.add("{}", codeLine("removed", "−", line));
        for (const std::string& line : hunk.added)
            lines.add("{}", codeLine("added", "+", line));
    }
    return lines.empty() ? lines : Markup::of(R"(<pre class="fix">{}</pre>)", lines);
}

Markup fixOf(const Finding& finding) {
    const std::string advice = adviceOf(finding);
    Markup fix = advice.empty() ? Markup() : Markup::of(R"(<p class="advice"><b>Fix:</b> {}</p>)", advice);
    const std::vector<Hunk> hunks = hunksOf(finding);
    const std::size_t shown = std::min(hunks.size(), mostOpenHunks);
    fix.add("{}", diffOf(std::span(hunks).first(shown)));
    if (const auto rest = std::span(hunks).subspan(shown); !rest.empty())
        fix.add("{}", folded(Markup::text(counted(std::ssize(rest), "more edit")), diffOf(rest)));
    return fix;
}

Markup omission(std::size_t all, std::size_t shown) {
    return all > shown ? Markup::of("<p>{} more are in the JSON report.</p>", all - shown) : Markup();
}

std::string_view toneOf(const Finding& finding) {
    return finding.waivedBecause.empty() ? nameOf(finding.severity) : "waived";
}

Markup placeAndProcedure(const Finding& finding) {
    return Markup::of("<code>{}:{}</code>{}", finding.file, finding.line,
                      finding.procedure.empty() ? Markup() : Markup::of(" in <code>{}</code>", finding.procedure));
}

/// A section for each kind, and in it an article for each array. All but the first few are folded to a line.
class FindingsWriter {
public:
    FindingsWriter(int processes, std::size_t openArrays) : processes_(processes), openArrays_(openArrays) {}

    Markup sectionOf(const KindGroup& kind, std::size_t number) {
        const Finding& first = kind.first();
        const std::size_t open = std::min(kind.arrays.size(), openArrays_);
        Markup articles;
        for (const ArrayGroup& array : std::span(kind.arrays).first(open))
            articles.add("<article><h3>{}</h3><div class=\"faint\">{}</div>{}{}</article>\n", array.first().message,
                         placeAndProcedure(array.first()), bodyOf(array.faults.front()), otherPlacesOf(array));
        std::vector<Markup> lines;
        for (const ArrayGroup& array : std::span(kind.arrays).subspan(open))
            lines.push_back(
                lineOf(array.faults.front(), array.faults.size() - 1, [&] { return otherPlacesOf(array); }));
        if (!lines.empty())
            articles.add("<article><h3>The same in other variables</h3>{}</article>", listed(lines));
        return Markup::of(R"(<section id="kind-{0}" class="{1}"><h2><b>{1}:</b> {2}</h2><p class="faint">{3}</p>{4})"
                          "</section>\n",
                          number, toneOf(first), kindOf(first), speller(first.dialect).meaningOf(first.cause),
                          articles);
    }

    [[nodiscard]] long shown() const { return shown_; }

private:
    Markup bodyOf(const DistinctFault& fault) {
        ++shown_;
        const Finding whole = fault.joined(processes_, mostElementSets);
        std::vector<std::string> facts = factsOf(whole, processes_, true);
        if (!whole.waivedBecause.empty())
            facts.insert(facts.begin(), "waived: " + whole.waivedBecause);
        return Markup::of(
            R"(<div class="beside"><div>{}{}{}</div>{}</div>)", sourceOf(whole), listOf(facts), fixOf(whole),
            pictureOf(fault.first(), fault.findings.size() > 1 ? "on " + spellRanks(fault.first().ranks) : ""));
    }

    /// The line opens to the whole finding, and to what `more` gives, as long as the page has room.
    template <class More>
    Markup lineOf(const DistinctFault& fault, std::size_t otherPlaces, const More& more) {
        if (shown_ >= mostFaultsInOneLine)
            return {};
        Markup line =
            Markup::of(R"({} <span class="faint">{}</span>)", fault.first().message, placeAndProcedure(fault.first()));
        if (otherPlaces > 0)
            line.add(R"(<span class="faint">, and at {}</span>)",
                     counted(static_cast<long>(otherPlaces), "more place"));
        if (shown_ >= mostFaultsInFull) {
            ++shown_;
            return otherPlaces > 0 ? folded(line, more()) : Markup::of(R"(<div class="line">{}</div>)", line);
        }
        const Markup body = bodyOf(fault);
        return folded(line, Markup::of("{}{}", body, more()));
    }

    Markup otherPlacesOf(const ArrayGroup& array) {
        std::vector<Markup> lines;
        for (const DistinctFault& fault : std::span(array.faults).subspan(1))
            lines.push_back(lineOf(fault, 0, [] { return Markup(); }));
        return lines.empty() ? Markup()
                             : Markup::of("<h4>The same {} elsewhere</h4>{}",
                                          array.first().storage.empty() ? "name" : "array", listed(lines));
    }

    static Markup listed(std::vector<Markup> lines) {
        std::erase_if(lines, [](const Markup& line) { return line.empty(); });
        Markup first;
        Markup rest;
        for (std::size_t number = 0; number < lines.size(); ++number)
            (number < mostOpenLines ? first : rest).add("{}", lines[number]);
        if (!rest.empty())
            first.add("{}", folded(Markup::of("<b>{} more</b>", lines.size() - mostOpenLines), rest));
        return first;
    }

    int processes_;
    std::size_t openArrays_;
    long shown_ = 0;
};

Markup findingsOf(const Report& report) {
    std::vector<KindGroup> kinds = groupFindings(report.findings);
    std::ranges::move(groupFindings(report.waived), std::back_inserter(kinds));
    if (kinds.empty())
        return {};
    FindingsWriter writer(report.processes, std::max<std::size_t>(mostOpenArrays / kinds.size(), 1));
    Markup contents;
    Markup sections;
    for (std::size_t number = 0; number < kinds.size(); ++number) {
        contents.add(R"(<li><a href="#kind-{}">{}</a>{}</li>)", number, describeKind(kinds[number]),
                     kinds[number].first().waivedBecause.empty() ? "" : " (waived)");
        sections.add("{}", writer.sectionOf(kinds[number], number));
    }
    const long faults = countFaults(kinds);
    return Markup::of("{}{}{}",
                      faults >= faultsWorthContents
                          ? Markup::of("<nav><h2>Findings, the likeliest root first</h2><ol>{}</ol></nav>", contents)
                          : Markup(),
                      sections, omission(faults, writer.shown()));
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
        rows.add(R"(<tr><td><code>{0}:{1}</code>{9}<br><code class="faint">{2}</code></td><td class="number">{3}</td>)"
                 R"(<td class="number">{4} <meter value="{4}" max="{5}"></meter></td><td class="number">{6}</td>{7})"
                 "<td>{8}</td></tr>\n",
                 region.file, region.line, trimmed(region.source), region.executions, region.compared,
                 std::max(region.executions, 1L), region.checked,
                 golden ? Markup::of(R"(<td class="number">{}</td>)", region.golden) : Markup(), remarkOn(region),
                 region.procedure.empty() ? Markup() : Markup::of(" in <code>{}</code>", region.procedure));
    const Markup table = Markup::of(R"(<div class="wide"><table><tr><th>Region</th>)"
                                    R"(<th class="number">Executions</th><th class="number">Compared</th>)"
                                    R"(<th class="number">Accesses checked</th>{}<th>Remark</th></tr>{}</table></div>)",
                                    golden ? Markup::of(R"(<th class="number">Golden</th>)") : Markup(), rows);
    return Markup::of(R"(<section id="coverage"><h2>Regions</h2>{}</section>)",
                      report.regions.size() <= mostOpenRegions
                          ? table
                          : folded(Markup::of("All {} regions", report.regions.size()), table));
}

} // namespace

std::string toHtml(const Report& report) {
    std::vector<std::string> summary = summaryOf(report, Extent::Brief);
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
