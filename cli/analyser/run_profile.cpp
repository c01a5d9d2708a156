#include "cli/analyser/run_profile.h"

#include "cli/system/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <sstream>

namespace dvm {
namespace {

constexpr std::uintmax_t mostFileBytes = std::uintmax_t{1} << 30;
constexpr int deepestLevel = 1000;
constexpr long leastRecopiedBytes = 1L << 20;

std::vector<ProcessStatistics> loadFile(const Path& file) {
    if (std::error_code ignored; is_regular_file(file, ignored) && file_size(file) > mostFileBytes)
        throw std::runtime_error(fmt::format("'{}' is larger than the 1 GiB that statistics may take", file.string()));
    std::istringstream text(readFile(file));
    std::vector<ProcessStatistics> processes;
    try {
        for (std::string line; std::getline(text, line) || processes.empty();)
            processes.push_back(statisticsFromLine(line));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("cannot read the statistics in '{}': {}", file.string(), error.what()));
    }
    return processes;
}

/// Loads the files of the run's other ranks. Files left over from an earlier run are ignored.
void addOtherRanks(const Path& file, std::vector<ProcessStatistics>& processes) {
    const ProcessStatistics named = processes.front();
    const std::string own = fmt::format("sts_{}.gz+", named.rank);
    if (processes.size() > 1 || !file.string().ends_with(own))
        return;
    const std::string start = file.string().substr(0, file.string().size() - own.size());
    for (int rank = 0; rank < std::min(named.processes, 1 << 20); ++rank) {
        const Path other = fmt::format("{}sts_{}.gz+", start, rank);
        if (rank == named.rank || !exists(other))
            continue;
        ProcessStatistics process = std::move(loadFile(other).front());
        if (std::tie(process.run, process.program, process.processes, process.rank) ==
            std::tie(named.run, named.program, named.processes, rank))
            processes.push_back(std::move(process));
    }
}

/// Merges the processes' trees of intervals into one.
class TreeBuilder {
public:
    explicit TreeBuilder(const std::vector<ProcessStatistics>& processes) : processes_(processes.size()) {
        for (std::size_t number = 0; number < processes.size(); ++number)
            add(processes[number].intervals, number);
    }

    void list(std::vector<RunProfile::Interval>& intervals, int node = 0, int parent = -1) {
        const auto number = static_cast<int>(intervals.size());
        intervals.emplace_back(std::move(nodes_[node])).parent = parent;
        for (const int child : children_[node])
            list(intervals, child, number);
    }

private:
    int nodeFor(int parent, const TimedInterval& interval) {
        const auto [entry, isNew] =
            numbers_.try_emplace({parent, interval.kind, interval.place, interval.label}, nodes_.size());
        if (!isNew)
            return entry->second;
        const int level = parent < 0 ? 0 : nodes_[parent].level + 1;
        if (level > deepestLevel)
            throw std::runtime_error(fmt::format("intervals can be nested {} deep at most", deepestLevel));
        nodes_.push_back({interval.kind, interval.place, interval.label, level, parent});
        nodes_.back().parts.resize(processes_);
        children_[parent].push_back(entry->second);
        return entry->second;
    }

    void add(const std::vector<TimedInterval>& intervals, std::size_t process) {
        std::vector<int> nodeOf;
        for (const TimedInterval& interval : intervals) {
            const int node = nodeOf.emplace_back(nodeFor(interval.parent < 0 ? -1 : nodeOf[interval.parent], interval));
            nodes_[node].parts[process].count += interval.count;
            for (int outer = node; outer >= 0; outer = nodes_[outer].parent)
                for (const Tally& tally : interval.tallies)
                    tallyIn(nodes_[outer].parts[process].tallies, tally.activity, tally.cause).add(tally);
        }
    }

    std::size_t processes_;
    std::vector<RunProfile::Interval> nodes_;
    std::map<std::tuple<int, IntervalKind, SourceLine, std::optional<long>>, int> numbers_;
    std::map<int, std::vector<int>> children_;
};

template <class Key, class Sum>
std::vector<Sum> largestFirst(const std::map<Key, Sum>& sums) {
    std::vector<Sum> all;
    std::ranges::copy(std::views::values(sums), std::back_inserter(all));
    std::ranges::stable_sort(all, std::greater(), &Sum::bytes);
    return all;
}

} // namespace

long RunProfile::Interval::count() const {
    return std::ranges::max_element(parts, {}, &ProcessPart::count)->count;
}

std::vector<CopyAudit> RunProfile::redundantCopies() const {
    std::map<std::pair<SourceLine, std::string>, CopyAudit> sums;
    for (const ProcessStatistics& process : processes)
        for (const CopyAudit& audit : process.copies) {
            CopyAudit& sum =
                sums.try_emplace({audit.place, audit.variable}, CopyAudit{audit.place, audit.variable, audit.toDevice})
                    .first->second;
            for (const auto member : {&CopyAudit::copies, &CopyAudit::bytes, &CopyAudit::checkedCopies,
                                      &CopyAudit::checkedBytes, &CopyAudit::unchangedBytes})
                sum.*member += audit.*member;
        }
    std::vector<CopyAudit> idle;
    for (const auto& [key, sum] : sums)
        if (sum.checkedBytes > 0 && sum.unchangedBytes >= sum.checkedBytes - (sum.checkedBytes / 10))
            idle.push_back(sum);
    std::ranges::stable_sort(idle, std::greater(), &CopyAudit::bytes);
    return idle;
}

std::vector<RecopiedData> RunProfile::recopiedData() const {
    std::map<std::pair<SourceLine, Recopying>, RecopiedData> sums;
    for (const ProcessStatistics& process : processes)
        for (const RecopiedData& data : process.recopied) {
            if (data.executions < 2 || data.bytes / data.executions < leastRecopiedBytes)
                continue;
            RecopiedData& sum =
                sums.try_emplace({data.place, data.reason}, RecopiedData{data.place, data.reason}).first->second;
            sum.variables.insert(data.variables.begin(), data.variables.end());
            sum.executions += data.executions;
            sum.bytes += data.bytes;
        }
    return largestFirst(sums);
}

std::vector<Traffic> RunProfile::traffic() const {
    std::map<std::tuple<SourceLine, std::string, std::string, bool>, Traffic> sums;
    for (const ProcessStatistics& process : processes)
        for (const Traffic& own : process.traffic)
            if (const auto [sum, isNew] = sums.try_emplace({own.place, own.variable, own.array, own.toDevice}, own);
                !isNew) {
                sum->second.copies += own.copies;
                sum->second.bytes += own.bytes;
            }
    return largestFirst(sums);
}

std::vector<std::string> RunProfile::caveats() const {
    std::vector<std::string> notes;
    if (const int started = processes.front().processes; started != std::ssize(processes))
        notes.push_back(
            fmt::format("only {} of the {} processes have left their statistics", processes.size(), started));
    long untimed = 0;
    for (const ProcessStatistics& process : processes)
        untimed += process.untimedRegions;
    if (untimed > 0)
        notes.push_back(fmt::format("region executions on other threads than the main one are left out: {}", untimed));
    return notes;
}

RunProfile loadRun(const std::string& file) {
    RunProfile run{file, loadFile(file)};
    addOtherRanks(file, run.processes);
    std::ranges::stable_sort(run.processes, {}, &ProcessStatistics::rank);
    TreeBuilder(run.processes).list(run.intervals);
    return run;
}

} // namespace dvm
