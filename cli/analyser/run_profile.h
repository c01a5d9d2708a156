#pragma once

#include "core-runtime/statistics/statistics.h"

namespace dvm {

/// The statistics of all processes of a run, on one tree of intervals.
struct RunProfile {
    /// What one process did in an interval, including the intervals nested in it.
    struct ProcessPart {
        long count = 0;
        std::vector<Tally> tallies;
    };

    struct Interval {
        IntervalKind kind = IntervalKind::Program;
        SourceLine place;
        std::optional<long> label;
        int level = 0;
        int parent = -1;
        std::vector<ProcessPart> parts; ///< One for each of `processes`.

        /// The number of executions, on the process that has the most.
        [[nodiscard]] long count() const;
    };

    std::string file;
    std::vector<ProcessStatistics> processes; ///< Sorted by rank. Some ranks may be missing.
    std::vector<Interval> intervals;          ///< In preorder: each interval is followed by those nested in it.

    /// The copies in which at least nine tenths of the checked bytes were already there. They are summed over the
    /// processes and sorted by bytes, largest first.
    [[nodiscard]] std::vector<CopyAudit> redundantCopies() const;
    /// The data that a process copied in several executions, at least a mebibyte each time; summed and sorted in the
    /// same way.
    [[nodiscard]] std::vector<RecopiedData> recopiedData() const;
    /// The copies of each variable that each directive or region has caused, summed over the processes and sorted in
    /// the same way. A variable has an entry for each array that it has stood for. Earlier releases recorded none.
    [[nodiscard]] std::vector<Traffic> traffic() const;
    /// Notes on what the statistics leave out.
    [[nodiscard]] std::vector<std::string> caveats() const;
};

/// Loads the statistics, including the other processes' files if each wrote its own. Throws with the file's name and
/// the reason.
RunProfile loadRun(const std::string& file);

} // namespace dvm
