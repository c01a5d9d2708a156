#pragma once

#include "compare/report/edit.h"
#include "compare/report/measurement.h"
#include "compare/report/sketch.h"
#include "compare/report/where.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dvm {

/// `Mismatch`, which is what remains when no cause is known, stays last.
enum class FindingKind : char {
    MissingActual,
    MissingGetActual,
    MissingOut,
    MissingIn,
    MissingPrivate,
    MissingReduction,
    WrongReduction,
    MissingAcross,
    Dependence,
    MissingShadowRenew,
    MissingRemoteAccess,
    OutOfBounds,
    Uninitialized,
    NonFinite,
    LooseTolerance,
    Departure,
    Rounding,
    Mismatch,
};
enum class Severity : char { Error, Warning };

/// As messages and JSON spell them.
std::string_view nameOf(FindingKind kind);
std::string_view nameOf(Severity severity);
std::optional<FindingKind> kindNamed(std::string_view name);
/// One sentence.
std::string_view meaningOf(FindingKind kind);
/// Whether it says that values differ, and not that a directive or the code is wrong.
bool isAboutValues(FindingKind kind);

/// Elements of a variable, with dimensions in the order and with the lower bounds of its declaration.
struct Indices {
    Index count = 0;
    bool exact = true; ///< Otherwise the boxes cover more than the set.
    std::vector<StridedBox> boxes;
    Index outOf = 0;              ///< Elements that the variable has; zero if unknown.
    std::string array;            ///< What the boxes subscript: the variable, or one block that its pointers lead to.
    Box bounds;                   ///< Of the array; empty if unknown.
    std::optional<Sketch> sketch; ///< Where the set lies, if the boxes do not tell.
    bool global = false;          ///< Of a distributed array, so the sets of several processes add up.

    bool operator==(const Indices&) const = default;
};

/// One fault. Text, JSON and the exit status all derive from this.
struct Finding {
    FindingKind kind = FindingKind::Mismatch;
    Severity severity = Severity::Error;
    dvmh::Language language = dvmh::Language::C;
    std::string variable;
    std::string file;
    int line = 0;
    std::string source; ///< The text of that line.
    std::string message;
    std::string cause; ///< Of `rounding`.
    std::vector<int> ranks;
    long execution = 0; ///< Of the region or directive, from 1, in which it was first seen.
    long occurrences = 1;
    std::optional<Indices> indices; ///< Of the first occurrence.
    std::vector<std::string> details;
    std::string advice; ///< The fix in words, or what to do where there is none.
    Fix fix;
    /// Of `rounding` and `mismatch`: the largest distance, and the smallest tolerance that would pass. Zero if unknown.
    double ulps = 0;
    double passingTolerance = 0;
    std::string path;                ///< Where the file was when it was compiled, if that is known.
    long order = 0;                  ///< Of `departure`: how many executions of any region its process had begun.
    std::optional<Severity> foundAs; ///< If the gate has changed the severity.
    std::string waivedBecause;
    std::string writtenAt; ///< Of `missing-actual`: the host statements that wrote, as its details list them.
};

struct RegionCoverage {
    std::string file;
    int line = 0;
    long executions = 0;
    long compared = 0;
    long checked = 0;      ///< Compared executions whose accesses were held against the clauses.
    bool emulated = false; ///< Compared with the emulated device, though the run has a GPU.
    std::string reason;    ///< Why it was not compared, or not on the GPU.
    std::string source;    ///< The text of that line.
    std::string path;
    dvmh::Language language = dvmh::Language::C;
    bool leftOut = false; ///< By the policy.
    long unsampled = 0;   ///< Executions that ran on the device alone, under `--sample`.
    long golden = 0;      ///< Executions that were recorded, or held against a golden run.
    std::vector<Measurement> measurements;
};

/// Findings that a team has decided to live with. What is left empty covers all.
struct Waiver {
    std::optional<FindingKind> kind;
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
    int processes = 1;      ///< Of the whole run.
    std::vector<int> ranks; ///< Those whose results this holds.
    std::vector<RegionCoverage> regions;
    std::vector<Finding> findings;
    std::vector<std::string> checksOff; ///< What was not looked for, and why.
    bool onlyCompiled = false;          ///< It is the compiler's; nothing ran.
    bool finished = false;              ///< Every process in `ranks` reached its exit handlers.
    bool setupFailed = false;           ///< A wrong setting or a missing device stopped a process.
    std::string failure;                ///< The message that stopped a process, which has already been printed.
    std::optional<int> programStatus;   ///< Known to the driver only; 128 + N for signal N.
    bool gathered = false;              ///< It is meant to hold all processes, so any that it lacks are missed.
    bool stopped = false;               ///< At the first error, as the policy asked.
    bool measuredAll = false;           ///< The measurements are of all compared executions.
    std::string command;
    std::string recordedIn; ///< The folders of golden runs.
    std::string heldAgainst;
    std::vector<std::string> notes;
    std::optional<Shortfall> obstacle; ///< One that the other members do not show.
    Gate gate;
    std::vector<Finding> waived; ///< They are not among `findings`.
    long hostLoops = 0;          ///< Executions of parallel loops that no device runs.
    long hostLoopsChecked = 0;   ///< Those of them whose accesses were checked.
};

} // namespace dvm
