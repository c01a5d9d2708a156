#pragma once

#include "compare/report/edit.h"
#include "core-runtime/index/strided_boxes.h"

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
    OutOfBounds,
    Uninitialized,
    NonFinite,
    Rounding,
    Mismatch,
};
enum class Severity : char { Error, Warning };

/// As messages and JSON spell them.
std::string_view nameOf(FindingKind kind);
std::string_view nameOf(Severity severity);

/// Elements of a variable, with dimensions in the order and with the lower bounds of its declaration.
struct Indices {
    Index count = 0;
    bool exact = true; ///< Otherwise the boxes cover more than the set.
    std::vector<StridedBox> boxes;
    Index outOf = 0;   ///< Elements that the variable has; zero if unknown.
    std::string array; ///< What the boxes subscript: the variable, or one block that its pointers lead to.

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
};

struct RegionCoverage {
    std::string file;
    int line = 0;
    long executions = 0;
    long compared = 0;
    long checked = 0;      ///< Compared executions whose accesses were held against the clauses.
    bool emulated = false; ///< Compared with the emulated device, though the run has a GPU.
    std::string reason;    ///< Why it was not compared, or not on the GPU.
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
};

} // namespace dvm
