// One source file, as far as the runtime and the devices need to know it.
#pragma once

#include "translator/model/loop.h"

#include <algorithm>
#include <deque>

namespace dvm::model {

struct Section {
    const Variable* variable = nullptr;
    dvmh::Direction direction = dvmh::Direction::Plain;
    bool subscripted = false;
    // dvmh::Section explains these.
    int rank = 0;
    bool stepped = false;
    bool zeroed = false;
    bool implicit = false;
    int pointerBytes = 0;
};

/// The variables and sections of a directive, in the order in which host code describes them to the runtime.
struct Operands {
    std::vector<const Variable*> variables;
    std::vector<Section> sections;
};

struct DataDirective {
    Place place;
    dvmh::Action action{};
    Operands operands;
};

/// An array that carries dependences between iterations. The host evaluates its lengths with the loop's header.
struct CarriedDependence {
    const Variable* array = nullptr;
    bool out = false;
    std::vector<dvmh::Walk> dimensions; ///< In the order of the source.
};

/// Elements of a distributed array, as the source writes them. An empty subscript stands for the whole dimension.
struct RemoteSection {
    std::string array;
    std::vector<std::string> subscripts;

    bool operator==(const RemoteSection&) const = default;
};

/// The section that a loop would need a remote copy of, if its reads leave the local part along `dimension`.
struct RemoteRead {
    const Variable* array;
    int dimension;
    RemoteSection section;
    bool likely;
};

enum class StepKind : char {
    Kernel,  ///< A parallel loop, or with no axes a run of sequential statements. A device may run it.
    Control, ///< The host evaluates a condition or bound of a branch or serial loop that holds other steps.
    Advance, ///< The host has just given such a loop's index its next value, which the body assigns.
    /// The host is about to evaluate the bounds of the parallel loop that comes next, which reach data that they do not
    /// name: through calls, or through stored pointers.
    Bounds,
};

/// The unit of work in a region: a nest of loops, which runs its body once if it has no axes. The region's control flow
/// may skip a step or repeat it.
struct Step : For {
    explicit Step(Place where, StepKind what = StepKind::Kernel) : place(std::move(where)), kind(what) {}

    Place place;
    StepKind kind;
    std::vector<const Expression*> header;       ///< What the host evaluates before the loop.
    std::vector<const Variable*> privateGlobals; ///< Globals of which each iteration has a copy.
    Body body;
    std::vector<CarriedDependence> carried;
    bool mapped = false;      ///< Its iterations are divided among processes.
    bool countsLoops = false; ///< Its directive gives the number of loops, and does not name their indices.
    std::vector<RemoteRead> remoteReads;
    bool wholeOnHost = false;     ///< It is an array statement, which the host runs in one piece.
    bool keepsInnerOrder = false; ///< The program asks for an inner loop to run in order.
    // dvmh::Needs explains these.
    long leastLaneIterations = 0;
    bool distinctArrays = false;

    [[nodiscard]] bool runsOnHost() const { return kind != StepKind::Kernel; }
};

/// The lines before which a fix may add a directive at the start and at the end of a host section; zero if none.
struct HostSection {
    Place first;
    Place last;
};

/// Tells the user how a loop is run, on request.
struct Remark {
    Position position;
    std::string text;
};

struct Region {
    Place place;
    bool implicit = false; ///< It stands for a parallel loop outside regions.
    dvmh::Targets targets = dvmh::Targets::Any;
    Operands operands;
    std::vector<Step> steps;
    bool oneThread = false;
    std::vector<HostSection> hostSections;
    std::set<std::string> visible; ///< The names of the globals that are in scope at the region.
    dvmh::RegionKind kind = dvmh::RegionKind::Tracked;
    bool defaultMapped = false;
    bool followedAtOnce = false;
    std::vector<Remark> remarks;
};

/// A reference to a distributed array outside parallel loops. dvmh::ElementUse explains the members.
struct ElementUse {
    Place place;
    std::string array;
    int rank = 0;
    dvmh::ElementUse::Mode mode = dvmh::ElementUse::Mode::ReadByAll;
    std::vector<std::size_t> remoteCopies;
    int statementLine = 0;
    RemoteSection section;
};

/// Why no device can run an assignment to a distributed element that changes `name`, or calls it.
inline std::string effectOnAllProcesses(const std::string& name) {
    return "all processes must run an assignment to a distributed element, as it may have a side effect through '" +
           name + "'";
}

/// An argument of a procedure, which is given by its link name.
struct Argument {
    std::string procedure;
    std::size_t number = 0; ///< From 1.
};

/// A call that passes a distributed array to another file's procedure, which must accept one there.
struct ArgumentCheck {
    Place place;
    std::string complaint;
    Argument argument;
};

struct Function {
    struct Parameter {
        const Variable* variable = nullptr;
        bool readOnly = false; ///< It is declared not to change what it points to.
    };

    std::string name;
    bool internal = false;
    const Type* result = nullptr;
    std::vector<Parameter> parameters;
    Body body;            ///< Has no code if another file defines the function.
    std::string linkName; ///< Empty if it is the same as `name`.
    Levels levels;        ///< The outermost level that its loops may use, as its directive declares.
    std::vector<Remark> remarks;

    [[nodiscard]] bool defined() const { return body.code != nullptr; }
};

/// An extension of a Fortran type binds another procedure in place of this one.
struct Override {
    const Function* replaced = nullptr;
    std::string reason;
};

struct Unit {
    std::string tag; ///< Sets its symbols apart from those of other units.
    dvmh::Language language = dvmh::Language::C;
    dvmh::Dialect dialect = dvmh::Dialect::Dvmh;
    bool strictFp = false;
    bool noCuda = false;
    std::vector<const Variable*> globals; ///< The globals that its functions use.
    std::deque<Function> functions;
    std::vector<Override> overrides;
    std::deque<Region> regions;
    std::deque<DataDirective> directives;
    bool distributed = false; ///< It has distributed arrays or templates.
    std::vector<ElementUse> elementUses;
    std::vector<ArgumentCheck> argumentChecks;
    std::vector<Argument> inherited; ///< The arguments of its procedures that accept distributed arrays.

    [[nodiscard]] bool empty() const {
        return functions.empty() && regions.empty() && directives.empty() && !distributed;
    }
    [[nodiscard]] bool hasParallelLoop() const {
        return std::ranges::any_of(regions, [](const Region& region) {
            return std::ranges::any_of(region.steps, [](const Step& step) { return !step.axes.empty(); });
        });
    }
};

} // namespace dvm::model
