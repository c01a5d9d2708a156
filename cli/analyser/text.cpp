#include "cli/analyser/formats.h"
#include "cli/analyser/tables.h"
#include "core-runtime/rules/dvmh/terms.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace dvm {
namespace {

using table::bytes, table::counted, table::heading, table::percent, table::Row, table::time;

std::string_view plainTitleOf(Activity activity) {
    using enum Activity;
    switch (activity) {
    case Serial: return "serial code";
    case Region: return "regions";
    case Fetch: return fetchTitle;
    case Mapping: return "data clauses";
    case Update: return "update";
    case QueueWait: return "wait";
    case Directive: return "other directives";
    case CpuLoop: return "loops on the CPU";
    case RepeatedLoop: return "repeated loops";
    case KernelWait: return "waits for kernels";
    case ToDevice: return "copies to the device";
    case ToHost: return "copies to the host";
    case Files: return "files";
    case Reduction: return "reductions";
    case Shadows: return "shadows";
    case RemoteCopy: return remoteCopyTitle;
    case Pipeline: return dvmhTerms.carriedDependence;
    case Remapping: return "remapping";
    case Barrier: return "barriers";
    case Mpi: return "the program's MPI calls";
    case Compilation: return "waits for compilation";
    case Setup: return "set-up";
    case CheckingCopies: return "checking copies";
    case Kernel: return "kernels";
    case Overlap: return "computing during exchanges";
    }
    return nameOf(activity);
}

std::string indentedTitle(const RunProfile::Interval& interval) {
    return std::string(2 * interval.level, ' ') + titleOf(interval.kind, interval.place, interval.label);
}

std::string recopiedData(const RunProfile& run) {
    constexpr std::array<std::string_view, recopyingNames.size()> explanations = {
        "what stored pointers lead to stays on the device only if a region lists the variable as resident",
        "automatic and local static arrays do not stay on the device; file-scope and heap arrays do",
        "memory of unknown extent does not stay on the device; memory from malloc or ALLOCATE does",
        "what lies before a pointer in its block stays on the device only if a clause gives the pointer a section",
        "data that is not present is copied for each construct; an enclosing data construct keeps it on the device"};
    std::string text;
    for (const RecopiedData& data : run.recopiedData())
        text += fmt::format("\n{}:{}: note: {}\n{:>5} | {}\n"
                            "      | {} in {} executions\n      | {}\n",
                            data.place.file, data.place.line, table::messageOf(data), data.place.line, data.place.text,
                            bytes(data.bytes), data.executions, explanations.at(static_cast<std::size_t>(data.reason)));
    return text;
}

std::string redundantCopies(const RunProfile& run) {
    std::string text;
    for (const CopyAudit& audit : run.redundantCopies())
        text += fmt::format("\n{}:{}: note: {}\n{:>5} | {}\n"
                            "      | {}, {} in all; in the {} checked, {} of the bytes were there already\n",
                            audit.place.file, audit.place.line, table::messageOf(audit), audit.place.line,
                            audit.place.text, counted(audit.copies, "copy", "copies"), bytes(audit.bytes),
                            audit.checkedCopies, percent(audit.unchangedBytes, audit.checkedBytes));
    return text;
}

std::string mainFigures(const Figures& figures) {
    const double total = figures.all.total();
    const bool several = figures.ofProcess.size() > 1;
    std::vector<Row> rows = {{"execution time", time(figures.execution)}};
    if (several)
        rows.push_back({"total time", time(total)});
    const auto add = [&](const std::string& name, double seconds) {
        rows.push_back({name, time(seconds), percent(seconds, total)});
    };
    for (std::size_t category = 0; category < categoryNames.size(); ++category) {
        if (category == 0)
            add("productive", figures.all.productive());
        if (category == productiveCategories)
            add("lost", figures.all.lost());
        if (figures.all.seconds.at(category) > 0)
            add("  " + std::string(categoryNames.at(category)), figures.all.seconds.at(category));
    }
    if (several)
        add("load imbalance", figures.imbalance);
    return table::format(rows);
}

std::string operations(const Figures& figures, const Detail& detail) {
    std::vector<Row> rows = {{"operation", "count", "bytes", "time", "least", "mean", "most"}};
    const bool several = figures.ofProcess.size() > 1;
    if (several)
        rows[0].insert(rows[0].end(), {"least on a process", "most on a process"});
    for (const auto& [all, least, most] : figures.operations) {
        const bool onDevice = isCopy(all.activity) || all.activity == Activity::Kernel ||
                              all.activity == Activity::KernelWait || all.activity == Activity::Compilation;
        if (!(onDevice ? detail.deviceOperations : detail.hostOperations))
            continue;
        const auto amount = isCopy(all.activity) ? bytes : time;
        const double sum = isCopy(all.activity) ? static_cast<double>(all.bytes) : all.seconds;
        rows.push_back({titleOf(all.activity, all.cause), std::to_string(all.count), bytes(all.bytes),
                        time(all.seconds), amount(all.least), amount(sum / static_cast<double>(all.count)),
                        amount(all.most)});
        for (const auto& [seconds, rank] : several ? std::vector{least, most} : std::vector<std::pair<double, int>>())
            rows.back().push_back(fmt::format("{} (rank {})", time(seconds), rank));
    }
    return rows.size() > 1 ? "\n" + table::format(rows) : "";
}

std::string processes(const RunProfile& run, const Figures& figures, const Detail& detail) {
    std::vector<Row> rows = {{"rank", "time", "productive", "repeated", "communication", "runtime", "idle"}};
    for (std::size_t number = 0; number < run.processes.size() && run.processes.size() > 1; ++number) {
        const int rank = run.processes[number].rank;
        const TimeBreakdown& breakdown = figures.ofProcess[number];
        if (std::ranges::any_of(detail.ranks, [&](auto range) { return range.first <= rank && rank <= range.second; }))
            rows.push_back({std::to_string(rank), time(breakdown.total() - breakdown[TimeCategory::Idle]),
                            time(breakdown.productive()), time(breakdown[TimeCategory::Repeated]),
                            time(breakdown[TimeCategory::Communication]), time(breakdown[TimeCategory::Runtime]),
                            time(breakdown[TimeCategory::Idle])});
    }
    return rows.size() > 1 ? "\n" + table::format(rows) : "";
}

/// A key for each interval, to match it in another run. It uses the text of source lines, since their numbers change
/// with edits.
std::vector<std::string> matchingKeys(const RunProfile& run) {
    std::vector<std::string> paths;
    std::map<std::string, int> occurrences;
    for (const RunProfile::Interval& interval : run.intervals) {
        const std::string path =
            fmt::format("{}\n{} {} {}", interval.parent < 0 ? "" : paths[interval.parent], nameOf(interval.kind),
                        interval.kind == IntervalKind::Region ? "" : interval.place.text, interval.label.value_or(0));
        paths.push_back(fmt::format("{} {}", path, ++occurrences[path]));
    }
    return paths;
}

} // namespace

std::string titleOf(IntervalKind kind, const SourceLine& place, std::optional<long> label) {
    std::string title(nameOf(kind));
    std::ranges::replace(title, '-', ' ');
    // A normal run does not know where the program calls the library, and gives the function's name as the file.
    if (kind == IntervalKind::LibraryCall)
        return title + " of " + place.file;
    if (kind == IntervalKind::User)
        title += label ? fmt::format(" {}", *label) : " with other labels";
    return kind == IntervalKind::Program ? title : fmt::format("{} at {}:{}", title, place.file, place.line);
}

std::string titleOf(Activity activity, Activity cause) {
    const std::string title(plainTitleOf(activity));
    return cause == activity ? title : title + ", for " + titleOf(cause, cause);
}

std::string asText(const RunProfile& run, const Detail& detail) {
    std::vector<Row> overview = {{"", "count", "time", "share", "efficiency", "kernels", "copied", "communication"}};
    const double whole = Figures(run, run.intervals[0]).execution;
    std::string sections;
    for (const RunProfile::Interval& interval : run.intervals) {
        if (interval.level > detail.deepestLevel)
            continue;
        const Figures figures(run, interval);
        overview.push_back({indentedTitle(interval), std::to_string(interval.count()), time(figures.execution),
                            percent(figures.execution, whole), percent(figures.efficiency(), 1),
                            time(figures.secondsOf(Activity::Kernel)), bytes(figures.bytesCopied()),
                            time(figures.all[TimeCategory::Communication])});
        sections += fmt::format("\n== level {}: {}, {}\n", interval.level,
                                titleOf(interval.kind, interval.place, interval.label),
                                counted(interval.count(), "execution", "executions"));
        if (interval.place.line > 0)
            sections += fmt::format("{:>5} | {}\n", interval.place.line, interval.place.text);
        sections += "\n" + mainFigures(figures) + operations(figures, detail) + processes(run, figures, detail);
    }
    return heading(run) + "\n" + table::format(overview) + recopiedData(run) + redundantCopies(run) + sections;
}

std::string sideBySide(const RunProfile& before, const RunProfile& after, const Detail& detail) {
    const std::vector<std::string> earlier = matchingKeys(before);
    const std::vector<std::string> later = matchingKeys(after);
    const auto columns = [](const RunProfile& run, std::size_t number) {
        if (number == run.intervals.size())
            return std::pair(0.0, Row(5, "-"));
        const Figures figures(run, run.intervals[number]);
        return std::pair(figures.execution, Row{std::to_string(run.intervals[number].count()), time(figures.execution),
                                                time(figures.secondsOf(Activity::Kernel)), bytes(figures.bytesCopied()),
                                                time(figures.all[TimeCategory::Communication])});
    };
    std::vector<Row> rows = {{"", "speed-up"}};
    for (const char* column : {"count", "time", "kernels", "copied", "communication"})
        rows[0].insert(rows[0].end(), {fmt::format("{} A", column), "B"});
    const auto add = [&](const RunProfile::Interval& interval, std::size_t inBefore, std::size_t inAfter) {
        if (interval.level > detail.deepestLevel)
            return;
        const auto [timeA, a] = columns(before, inBefore);
        const auto [timeB, b] = columns(after, inAfter);
        rows.push_back({indentedTitle(interval), timeA > 0 && timeB > 0 ? fmt::format("{:.2f}x", timeA / timeB) : "-"});
        for (std::size_t column = 0; column < a.size(); ++column)
            rows.back().insert(rows.back().end(), {a[column], b[column]});
    };
    for (std::size_t number = 0; number < later.size(); ++number)
        add(after.intervals[number], std::ranges::find(earlier, later[number]) - earlier.begin(), number);
    for (std::size_t number = 0; number < earlier.size(); ++number)
        if (std::ranges::count(later, earlier[number]) == 0)
            add(before.intervals[number], number, later.size());
    return "A is " + heading(before) + "B is " + heading(after) + "\n" + table::format(rows) + recopiedData(after) +
           redundantCopies(after);
}

} // namespace dvm
