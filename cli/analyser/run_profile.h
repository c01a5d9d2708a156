#pragma once

#include "core-runtime/statistics/statistics.h"

namespace dvm {

/// The statistics of all processes of a run, on one tree of intervals.
struct RunProfile {
    /// What one process has done in an interval, and in those within it.
    struct Share {
        long count = 0;
        std::vector<Tally> tallies;
    };

    struct Interval {
        IntervalKind kind = IntervalKind::Program;
        SourceLine place;
        std::optional<long> label;
        int level = 0;
        int parent = -1;
        std::vector<Share> shares; ///< As `processes`.

        /// The most that a process has.
        [[nodiscard]] long count() const;
    };

    std::string file;
    std::vector<ProcessStatistics> processes; ///< In the order of their ranks. Some may be missing.
    std::vector<Interval> intervals;          ///< Each is followed by those within it.

    /// Summed over the processes, and with the most bytes first: copies of which nine tenths or more were needless.
    [[nodiscard]] std::vector<CopyAudit> idleCopies() const;
    /// Likewise: what a process has copied more than once, and a mebibyte or more each time.
    [[nodiscard]] std::vector<RecopiedData> recopiedData() const;
    /// What a reader must know so as not to be misled.
    [[nodiscard]] std::vector<std::string> caveats() const;
};

/// With the files of the other processes, if each has its own. Throws, with the file's name and the reason.
RunProfile loadRun(const std::string& file);

} // namespace dvm
