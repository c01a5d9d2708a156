// What a run leaves for `dvm pa`, as plain data.
#pragma once

#include "core-runtime/include/dvmh_unit.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace dvm {

/// A process does one of these at any time. `Kernel` and `Overlap` go on beside the others.
enum class Activity : char {
    Serial,
    Region,
    Fetch,     ///< A directive that gives the host current data.
    Mapping,   ///< A directive or call that maps or unmaps data.
    Update,    ///< One that copies mapped data.
    QueueWait, ///< One that waits for queues.
    Directive,
    CpuLoop,
    RepeatedLoop, ///< Another process runs the same iterations.
    KernelWait,
    ToDevice,
    ToHost,
    Files,
    Reduction,
    Shadows,
    RemoteCopy,
    Pipeline,
    Remapping,
    Barrier,
    Mpi,
    Compilation,
    Setup,
    CheckingCopies,
    Kernel,
    Overlap,
};

enum class IntervalKind : char {
    Program,
    User,
    SerialLoop,
    Region,
    ParallelLoop,
    Statements,
    Directive,
    DataRegion,
    EnterData,
    ExitData,
    Update,
    Wait,
    LibraryCall
};

/// Why data has no lasting copy on the device.
enum class Recopying : char { StoredPointers, Automatic, UnknownExtent, BeforePointer, Unmapped };

constexpr bool isCopy(Activity activity) {
    return activity == Activity::ToDevice || activity == Activity::ToHost;
}

struct Tally {
    Activity activity = Activity::Serial;
    Activity cause = Activity::Serial; ///< What a copy is made for; otherwise the activity again.
    long count = 0;
    double seconds = 0;
    long bytes = 0;
    /// The smallest and largest single operation: in bytes for a copy, otherwise in seconds.
    double least = 0;
    double most = 0;

    void add(const Tally& more);
};

/// Finds or adds the tally of this activity and cause.
Tally& tallyIn(std::vector<Tally>& tallies, Activity activity, Activity cause);

struct SourceLine {
    std::string file;
    int line = 0;
    std::string text;
    std::string procedure; ///< Empty in the files of earlier releases.

    static SourceLine of(const dvmh::Place& place) { return {place.file, place.line, place.text, place.procedure}; }
    auto operator<=>(const SourceLine&) const = default;
};

/// A stretch of the source, as reached through one chain of enclosing intervals.
struct TimedInterval {
    int parent = -1; ///< The enclosing interval, which comes earlier in the list.
    IntervalKind kind = IntervalKind::Program;
    SourceLine place;
    std::optional<long> label;
    long count = 0;
    std::vector<Tally> tallies; ///< They exclude the intervals within this one.
};

/// An execution of an interval, or with an activity one operation in it.
struct TimelineEvent {
    int interval = 0;
    std::optional<Activity> activity;
    double start = 0;
    double seconds = 0;
    long bytes = 0;
};

/// The copies of one variable that one directive has caused, and what was found in those that were checked.
struct CopyAudit {
    SourceLine place;
    std::string variable;
    bool toDevice = false;
    long copies = 0;
    long bytes = 0;
    long checkedCopies = 0;
    long checkedBytes = 0;
    long unchangedBytes = 0;
};

/// What one region copies in each execution, whatever the directives say, for one reason.
struct RecopiedData {
    SourceLine place;
    Recopying reason = Recopying::StoredPointers;
    std::set<std::string> variables;
    long executions = 0;
    long bytes = 0; ///< Both ways.
};

/// The copies of one variable, in one direction, that one directive or region has caused.
struct Traffic {
    SourceLine place;
    std::string variable; ///< Empty if the directive names none.
    std::string array;    ///< The name under which the same memory was first copied.
    bool toDevice = false;
    long copies = 0;
    long bytes = 0;
};

struct ProcessStatistics {
    std::string program;
    std::string run; ///< The launcher's name for the run, if it has one.
    int rank = 0;
    int processes = 1;
    int threads = 1;
    std::string device;
    bool repeatsSerialCode = false; ///< The first process runs the same serial code.
    double startTime = 0;           ///< By the wall clock.
    double userSeconds = 0;
    double systemSeconds = 0;
    long untimedRegions = 0; ///< Executions on other threads than the main one.
    std::vector<TimedInterval> intervals;
    std::vector<TimelineEvent> timeline;
    bool timelineCut = false;
    std::vector<CopyAudit> copies;
    std::vector<RecopiedData> recopied;
    std::vector<Traffic> traffic;
};

} // namespace dvm
