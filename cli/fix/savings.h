// From a program's statistics to the edits that make it copy less.
#pragma once

#include "compare/tools/fixing/plan.h"
#include "compare/tools/tuning/tune.h"

#include <span>

namespace dvm {

/// What some runs have copied between host and device, summed over their processes.
struct CopyTotals {
    std::int64_t bytes = 0;
    std::vector<Traffic> traffic; ///< A directive and a variable may have several entries.

    /// Adds the run that a file of statistics belongs to. Throws if it cannot be read, or the run had no device.
    void addRun(const std::string& file);
};

/// The file of statistics that a run has left in the folder; empty if there is none.
std::string statisticsIn(const std::string& folder);

/// The program and those of its shared libraries that dvm has built, as `Report::objects` lists them after a run.
std::vector<std::string> objectsOf(const std::string& program);

/// Largest first. Throws if the objects have no outlines.
std::vector<Saving> findSavings(const std::vector<std::string>& objects, const CopyTotals& copies);

/// What `dvm fix` will do for some savings. Making it changes no file.
class SavingsPlan {
public:
    explicit SavingsPlan(std::span<const Saving> savings);
    SavingsPlan(const SavingsPlan&) = delete;
    SavingsPlan& operator=(const SavingsPlan&) = delete;
    ~SavingsPlan() = default;

    [[nodiscard]] const std::vector<FixPlan::Change>& changes() const { return plan_.changes; }
    [[nodiscard]] bool isComplete() const { return plan_.unwritten.empty(); }

    /// A line for each saving: the edit and its bytes, or why it cannot be written.
    void print() const;

private:
    Report report_; ///< A finding for each saving, which is what the editors take.
    FixPlan plan_;
};

} // namespace dvm
