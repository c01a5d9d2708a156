#pragma once

#include "cli/analyser/run_profile.h"

namespace dvm {

/// Where time goes. The first five are productive, and the others lost.
enum class Use : char { Serial, CpuLoops, Kernels, Copies, Files, Repeated, Communication, Runtime, Idle };
constexpr auto useNames =
    std::to_array<std::string_view>({"serial code", "loops on the CPU", "waiting for kernels", "copies", "files",
                                     "insufficient parallelism", "communication", "runtime", "idle"});
constexpr std::size_t productiveUses = 5;

/// In seconds.
struct TimeUses {
    std::array<double, useNames.size()> seconds{};

    double& operator[](Use use) { return seconds.at(static_cast<std::size_t>(use)); }
    double operator[](Use use) const { return seconds.at(static_cast<std::size_t>(use)); }
    [[nodiscard]] double productive() const;
    [[nodiscard]] double lost() const { return total() - productive(); }
    [[nodiscard]] double total() const;
};

/// One kind of operation, summed over the processes.
struct OperationFigures {
    Tally all;
    /// The processes that spend the least and the most time on it.
    std::pair<double, int> least, most;
};

/// What is derived for one interval.
struct Figures {
    Figures(const RunProfile& run, const RunProfile::Interval& interval);

    double execution = 0; ///< Of the slowest process.
    double imbalance = 0; ///< What the processes would wait for the one with the most work.
    TimeUses all;
    std::vector<TimeUses> ofProcess;
    std::vector<OperationFigures> operations;

    [[nodiscard]] double efficiency() const { return execution > 0 ? all.productive() / all.total() : 0; }
    [[nodiscard]] double secondsOf(Activity activity) const;
    [[nodiscard]] long bytesCopied() const;
};

} // namespace dvm
