// The screen with which `dvm pa` opens.
#include "cli/analyser/formats.h"
#include "cli/analyser/tables.h"
#include "compare/report/notation.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>
#include <sstream>

namespace dvm {
namespace {

constexpr std::size_t screenColumns = 120;
constexpr std::size_t mostCategories = 5;
constexpr std::size_t mostRows = 8;
constexpr std::size_t mostNotes = 4;

/// Keeps the end of a long name, which tells most. A procedure loses its module first.
std::string endOfName(const std::string& name) {
    constexpr std::size_t longest = 34;
    if (name.size() <= longest)
        return name;
    const std::size_t scope = name.find("::");
    return scope != std::string::npos ? endOfName(name.substr(scope + 2))
                                      : "..." + name.substr(name.size() - longest + 3);
}

std::string fileNameOf(const SourceLine& place) {
    return std::filesystem::path(place.file).filename();
}

/// A call of the library has no line, and the function's name in place of a file.
std::string shortPlace(const SourceLine& place) {
    return endOfName(place.line > 0 ? fmt::format("{}:{}", fileNameOf(place), place.line) : place.file);
}

/// Amounts by place, of which a row shows the largest.
struct Places {
    std::map<SourceLine, double> amounts;
    double total = 0;

    void add(const SourceLine& place, double amount) {
        amounts[place] += amount;
        total += amount;
    }
    [[nodiscard]] std::string largest() const {
        const auto& [place, amount] =
            *std::ranges::max_element(amounts, {}, [](const auto& own) { return own.second; });
        return shortPlace(place) + (amounts.size() > 1 ? fmt::format(" ({})", table::percent(amount, total)) : "");
    }
};

/// The sums with the largest totals first. If they do not all get a row, the last is that of the rest.
template <class Sum>
std::vector<std::pair<std::string, Sum>> ranked(const std::map<std::string, Sum>& sums) {
    std::vector<std::pair<std::string, Sum>> rows(sums.begin(), sums.end());
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.places.total; });
    if (rows.size() <= mostRows + 1)
        return rows;
    rows[mostRows].first = fmt::format("{} others", rows.size() - mostRows);
    for (const auto& row : rows | std::views::drop(mostRows + 1))
        rows[mostRows].second.add(row.second);
    rows.resize(mostRows + 1);
    return rows;
}

std::string whereTimeWent(const Figures& whole) {
    const double total = whole.all.total();
    std::vector<std::pair<double, std::string_view>> categories;
    for (std::size_t number = 0; number < categoryNames.size(); ++number)
        if (whole.all.seconds.at(number) >= total / 1000)
            categories.emplace_back(whole.all.seconds.at(number), categoryNames.at(number));
    std::ranges::sort(categories, std::greater());
    const auto processes = static_cast<double>(whole.ofProcess.size());
    std::vector<table::Row> rows = {{"execution time", table::time(whole.execution)}};
    for (const auto& [seconds, name] : categories | std::views::take(mostCategories))
        rows.push_back({fmt::format("  {}", name), table::time(seconds / processes), table::percent(seconds, total)});
    return "\n" + table::format(rows);
}

/// What the regions of a procedure take on an average process.
struct ProcedureCost {
    Places places;
    long executions = 0;
    double kernelSeconds = 0;
    long copiedBytes = 0;

    void add(const ProcedureCost& more) {
        for (const auto& [place, seconds] : more.places.amounts)
            places.add(place, seconds);
        executions += more.executions;
        kernelSeconds += more.kernelSeconds;
        copiedBytes += more.copiedBytes;
    }
};

/// A parallel loop outside regions counts as a region.
bool isOutermostRegion(const RunProfile& run, const RunProfile::Interval& interval) {
    const auto isRegion = [](const RunProfile::Interval& own) {
        return own.kind == IntervalKind::Region || own.kind == IntervalKind::ParallelLoop;
    };
    for (int outer = interval.parent; outer >= 0; outer = run.intervals[outer].parent)
        if (isRegion(run.intervals[outer]))
            return false;
    return isRegion(interval);
}

/// The host may wait for a kernel in any later region, so a region is charged with its own kernels in place of waits.
/// Whichever region comes first also starts the device and waits for the compiler, which is left out.
ProcedureCost costOf(const RunProfile& run, const RunProfile::Interval& region) {
    const Figures figures(run, region);
    const auto processes = static_cast<double>(run.processes.size());
    const double kernels = figures.secondsOf(Activity::Kernel);
    const double host = figures.all.total() - figures.all[TimeCategory::Idle] - figures.all[TimeCategory::Kernels] -
                        figures.secondsOf(Activity::Setup) - figures.secondsOf(Activity::Compilation);
    ProcedureCost cost{{}, region.count(), kernels / processes, figures.bytesCopied()};
    cost.places.add(region.place, (host + kernels) / processes);
    return cost;
}

std::string costliestProcedures(const RunProfile& run, const Figures& whole) {
    std::map<std::string, ProcedureCost> costs;
    for (const RunProfile::Interval& interval : run.intervals) {
        const SourceLine& place = interval.place;
        if (isOutermostRegion(run, interval))
            costs[place.procedure.empty() ? fileNameOf(place) : place.procedure].add(costOf(run, interval));
    }
    std::vector<table::Row> rows = {{"regions in", "time", "share", "kernels", "copied", "count", "costliest"}};
    for (const auto& [name, cost] : ranked(costs))
        rows.push_back({endOfName(name), table::time(cost.places.total),
                        table::percent(cost.places.total, whole.execution), table::time(cost.kernelSeconds),
                        table::bytes(cost.copiedBytes), std::to_string(cost.executions), cost.places.largest()});
    return costs.empty() ? "" : "\n" + table::format(rows, {0, rows[0].size() - 1});
}

struct ArrayTraffic {
    Places places;
    double toDevice = 0;
    long copies = 0;

    void add(const ArrayTraffic& more) {
        for (const auto& [place, bytes] : more.places.amounts)
            places.add(place, bytes);
        toDevice += more.toDevice;
        copies += more.copies;
    }
};

std::string movedArrays(const RunProfile& run, const Figures& whole) {
    std::map<std::string, ArrayTraffic> arrays;
    long named = 0;
    for (const Traffic& traffic : run.traffic()) {
        ArrayTraffic& array = arrays[traffic.array.empty() ? "(unnamed)" : traffic.array];
        array.places.add(traffic.place, static_cast<double>(traffic.bytes));
        array.toDevice += traffic.toDevice ? static_cast<double>(traffic.bytes) : 0;
        array.copies += traffic.copies;
        named += traffic.bytes;
    }
    if (arrays.empty())
        return whole.bytesCopied() > 0 ? fmt::format("\n  {} were copied\n", table::bytes(whole.bytesCopied())) : "";
    std::vector<table::Row> rows = {{"copies of", "bytes", "to device", "to host", "count", "most at"}};
    for (const auto& [name, array] : ranked(arrays))
        rows.push_back({endOfName(name), table::bytes(array.places.total), table::bytes(array.toDevice),
                        table::bytes(array.places.total - array.toDevice), std::to_string(array.copies),
                        array.places.largest()});
    if (named < whole.bytesCopied())
        rows.push_back({"(by the runtime)", table::bytes(whole.bytesCopied() - named)});
    return "\n" + table::format(rows, {0, rows[0].size() - 1});
}

std::string largestNotes(const RunProfile& run) {
    std::vector<std::pair<long, std::string>> notes;
    const auto add = [&](const auto& subject) {
        notes.emplace_back(subject.bytes, fmt::format("{}: note: {} ({})\n", shortPlace(subject.place),
                                                      table::messageOf(subject), table::bytes(subject.bytes)));
    };
    std::ranges::for_each(run.recopiedData(), add);
    std::ranges::for_each(run.redundantCopies(), add);
    std::ranges::stable_sort(notes, std::greater(), [](const auto& note) { return note.first; });
    std::string text = notes.empty() ? "" : "\n";
    for (const auto& [bytes, note] : notes | std::views::take(mostNotes))
        text += note;
    if (notes.size() > mostNotes)
        text += fmt::format("and {}\n", counted(std::ssize(notes) - long{mostNotes}, "smaller note"));
    return text;
}

std::string fittedToScreen(const std::string& text) {
    std::istringstream lines(text);
    std::string fitted;
    for (std::string line; std::getline(lines, line);)
        fitted += printable(line.size() > screenColumns ? line.substr(0, screenColumns - 3) + "..." : line) + "\n";
    return fitted;
}

} // namespace

std::string asOverview(const RunProfile& run) {
    const Figures whole(run, run.intervals[0]);
    return fittedToScreen(table::heading(run) + whereTimeWent(whole) + costliestProcedures(run, whole) +
                          movedArrays(run, whole) + largestNotes(run) +
                          "\nAdd --full for every interval and note, or -l 1 for the top of that tree.\n");
}

} // namespace dvm
