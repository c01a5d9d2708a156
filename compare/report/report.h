#pragma once

#include "compare/report/cause.h"
#include "compare/report/measurement.h"
#include "compare/report/remedy.h"
#include "compare/report/sketch.h"
#include "compare/report/trace.h"
#include "compare/report/where.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dvm {

enum class Severity : char { Error, Warning };

std::string_view nameOf(Severity severity);

/// Elements of a variable, with dimensions in the order and with the lower bounds of its declaration.
struct Indices {
    Index count = 0;
    bool exact = true; ///< Otherwise the boxes cover more than the set.
    std::vector<StridedBox> boxes;
    Index outOf = 0;              ///< Elements that the variable has; zero if unknown.
    std::string array;            ///< What the boxes subscript: the variable, or one block that its pointers lead to.
    Box bounds;                   ///< The array's bounds; empty if unknown.
    std::optional<Sketch> sketch; ///< Where the set lies, if the boxes do not tell.
    bool global = false;          ///< The array is distributed, so the sets of several processes add up.

    bool operator==(const Indices&) const = default;
};

/// One fault. Text, JSON and the exit status all derive from this.
struct Finding {
    Cause cause = Cause::Mismatch;
    Severity severity = Severity::Error;
    dvmh::Language language = dvmh::Language::C;
    std::string variable;
    std::string file;
    int line = 0;
    std::string source; ///< The text of that line.
    std::string message;
    std::optional<RoundingCause> roundingCause;
    std::vector<int> ranks;
    long execution = 0; ///< The execution of the region or directive in which it was first seen, from 1.
    long occurrences = 1;
    std::optional<Indices> indices; ///< The elements of the first occurrence.
    std::vector<std::string> details;
    std::string advice; ///< What to do by hand. If it is empty, `adviceOf` describes the remedies.
    Remedies remedies;  ///< Empty if no directive is known to fix it.
    /// Where values differ: the largest distance, and the smallest tolerance that would pass. Zero if unknown.
    double ulps = 0;
    double passingTolerance = 0;
    std::string path;                ///< Where the file was when it was compiled, if that is known.
    long order = 0;                  ///< For a departure: how many executions of any region its process had begun.
    std::optional<Severity> foundAs; ///< The original severity, if the gate has changed it.
    std::string waivedBecause;
    std::string writtenAt; ///< For `StaleOnDevice`: the host statements that wrote, as the details list them.
    dvmh::Dialect dialect = dvmh::Dialect::Dvmh; ///< Whose words it is spelled in.
    Trace trace;                                 ///< For `StaleOnHost` and `StaleOnDevice`, over all occurrences.
    std::string compiledFrom;   ///< For a finding of the compiler: the real path of the source that it was compiling.
    std::string procedure;      ///< The one that holds the line, as `module::name` for a module's; empty if unknown.
    std::uintptr_t address = 0; ///< Where the variable begins in its process, if that is known. It is not saved.
    std::string storage;        ///< Equal for findings about one array, whatever its names; empty if unknown.
    long moment = 0;            ///< How many executions of any region its process had begun when it was first seen.
};

/// The name that the finding's directive language has for its cause.
std::string_view kindOf(const Finding& finding);
/// The remedies in words, as advice for this finding.
std::string describeRemedies(const Remedies& remedies, const Finding& finding);
/// What the user should do; empty if nothing is known.
std::string adviceOf(const Finding& finding);

/// How often one region ran, and how much of that was compared and checked.
struct RegionCoverage {
    std::string file;
    int line = 0;
    long executions = 0;
    long compared = 0;
    long checked = 0;      ///< Compared executions whose accesses were checked against the clauses.
    bool emulated = false; ///< Compared with the emulated device, though the run has a GPU.
    std::string reason;    ///< Why it was not compared, or not on the GPU.
    std::string source;    ///< The text of that line.
    std::string path;
    dvmh::Language language = dvmh::Language::C;
    bool leftOut = false; ///< The policy excludes the region.
    long unsampled = 0;   ///< Executions that ran on the device alone, under `--sample`.
    long golden = 0;      ///< Executions that were recorded, or compared with a golden run.
    std::vector<Measurement> measurements;
    std::string procedure;
};

/// Selects findings that a team has decided to accept. A member that is left empty matches every finding.
struct Waiver {
    std::string kind;
    std::string variable;
    Where at;
    std::string reason;
    long uses = 0;
};

/// The part of a policy that turns findings into a verdict.
struct Gate {
    std::string file;                ///< The dvm.toml, if there was one.
    std::vector<std::string> failOn; ///< Kinds and severities; empty for `error`.
    bool requireAll = false;
    std::vector<Waiver> waivers;
};

/// What keeps a run without errors from passing.
struct Shortfall {
    static constexpr int nothingJudged = 2;
    static constexpr int programFailed = 3;

    int exitStatus = 0;
    std::string reason;
};

/// What one process has seen so far, or all processes together.
struct Report {
    std::string device;     ///< `cuda` or `emulated`; empty if none was opened.
    std::string deviceName; ///< `NVIDIA H200`
    int processes = 1;      ///< The number of processes in the whole run.
    std::vector<int> ranks; ///< The processes whose results this report holds.
    std::vector<RegionCoverage> regions;
    std::vector<Finding> findings;
    std::vector<std::string> checksOff; ///< What was not looked for, and why.
    bool onlyCompiled = false;          ///< The compiler wrote the report; nothing ran.
    bool finished = false;              ///< Every process in `ranks` reached its exit handlers.
    bool setupFailed = false;           ///< A wrong setting or a missing device stopped a process.
    std::string failure;                ///< The message that stopped a process, which has already been printed.
    std::optional<int> programStatus;   ///< Known to the driver only; 128 + N for signal N.
    bool gathered = false;              ///< The report should hold all processes, and is incomplete if it does not.
    bool stopped = false;               ///< The run stopped at the first error, as the policy asked.
    bool measuredAll = false;           ///< The measurements are of all compared executions.
    std::string command;
    std::string recordedIn;   ///< The folder in which this run was recorded as a golden run.
    std::string comparedWith; ///< The folder of the golden run that it was compared with.
    std::vector<std::string> notes;
    std::optional<Shortfall> obstacle; ///< A shortfall that the other members do not show.
    Gate gate;
    std::vector<Finding> waived;      ///< Waived findings are not among `findings`.
    long hostLoops = 0;               ///< Executions of parallel loops that no device runs.
    long hostLoopsChecked = 0;        ///< How many of those executions had their accesses checked.
    std::vector<std::string> objects; ///< The paths of the executable, and of its libraries that are not the system's.
};

} // namespace dvm
