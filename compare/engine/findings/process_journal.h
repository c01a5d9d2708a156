#pragma once

#include "compare/engine/findings/procedures.h"
#include "compare/policy/policy.h"
#include "core-runtime/devices/device.h"
#include "core-runtime/execution/region_run.h"
#include "core-runtime/process/process.h"

#include <chrono>

namespace dvm {

/// Names one mistake of the program that may show at several places.
using Mistake = long;
constexpr Mistake noMistake = 0;

/// This process's report as it grows. Under `dvm cmph` it is saved whenever a crash could lose something; otherwise
/// findings are printed as they come.
class ProcessJournal {
public:
    /// The journal must last until the process ends.
    ProcessJournal(const Process& process, const Policy& policy);

    /// They tell the procedures of findings in host code, and must last as long as the journal.
    void useCallSites(const CallSites& sites) { procedures_.useCallSites(sites); }
    void noteDevice(const Device& device);
    /// The reference holds until the next call.
    RegionCoverage& coverageOf(const dvmh::Region& region, const dvmh_unit& unit);
    RegionCoverage& coverageOf(const RegionRun& run) { return coverageOf(run.region(), *run.linked.unit); }
    /// Counts the finding as a repeat if its cause, variable and place are known. A repeat may add remedies, and to the
    /// trace. An error ends the process if the policy says `stop`.
    void record(Finding finding);
    /// The same for an error, which is a repeat of the first one that this mistake has caused, wherever that was.
    void record(Finding finding, Mistake mistake);
    [[nodiscard]] Mistake newMistake() { return ++mistakes_; }
    /// A mismatch stands only until a cause is found for its step.
    void recordMismatch(Finding finding, const dvmh::Step& step);
    /// Withdraws the step's mismatches of one variable, or all of them if none is named.
    void withdrawMismatches(const dvmh::Step& step, const std::string& variable = "");
    /// Saves a finding that is not complete yet, in case the process dies before it is recorded.
    void saveProvisionally(Finding finding);
    /// Notes for the summary which check is off, and why.
    void noteCheckOff(const std::string& check);
    /// Counts one execution of a parallel loop that no device runs.
    void countHostLoop(bool checked);
    void note(const std::string& sentence);
    /// The run cannot pass. The first reason is kept.
    void noteUnjudged(const std::string& reason);
    [[nodiscard]] bool isWaived(Finding finding) const;
    /// Whether an error has been found that would make a run on the device alone go wrong.
    [[nodiscard]] bool foundFault() const { return foundFault_; }

    /// Keeps the saved counts fresh, in case the process is killed.
    void saveNowAndThen();
    void finish();
    void fail(const std::string& message, bool inSetup);

private:
    using Key = std::tuple<Cause, std::string, std::string, int>;

    struct Entry {
        std::size_t number;
        long lastExecution;
        const dvmh::Step* step = nullptr; ///< Set only for a mismatch.
    };

    /// Adds what only the journal knows of a new finding.
    void complete(Finding& finding);
    void announce(Finding finding);
    void noteExitStatus(int status);
    void noteObjects();
    void print(const std::string& lines) const;
    [[nodiscard]] Report judged() const;
    void save();
    /// Saves a report in which only this finding is new or has changed.
    void save(const Finding& finding);

    const Process& process_;
    const Policy& policy_;
    Report report_;
    std::map<std::pair<std::string_view, int>, std::size_t> regions_;
    std::map<Key, Entry> findings_;
    mutable ProcedureFinder procedures_{process_.program};
    std::map<Address, std::string> storageAt_; ///< Each is named after the first finding about it.
    std::map<Mistake, Key> firstOfMistake_;
    Mistake mistakes_ = noMistake;
    std::vector<Finding> provisional_; ///< Dropped when the next finding is recorded.
    std::string folder_;
    int processId_;
    unsigned long long librariesLoaded_ = 0; ///< The count when the report's objects were last listed.
    bool foundFault_ = false;
    std::chrono::steady_clock::time_point nextSave_;
};

} // namespace dvm
