// Divides a region that maps data into steps, and decides what their iterations share.
//
// A front end lowers the region's whole subject on trial, as plain sequential code in which every variable that the
// subject does not declare is outer. It plans the region, and lowers the plan's parts for real, as it does those of any
// region. It hands each step's body to spreadInnerLoops (inner_loops.h).
#pragma once

#include "translator/constructs/planning/lowering_notes.h"
#include "translator/constructs/tree.h"

namespace dvm::constructs {

/// The trial lowering of a region, with the questions that only the front end can answer.
class Trial {
public:
    virtual ~Trial() = default;

    model::Body body;
    LoweringNotes notes;
    std::vector<NamedVariable> named; ///< By the region's own directive: see `namedBy`.

    /// Whether a data region around this one in the source, or a visible declaration, maps the outer variable.
    [[nodiscard]] virtual bool isMappedAround(const model::Variable& variable) const = 0;
    /// Whether the host can run the statement between steps. Asked of declarations, which must then move before the
    /// region, and of the branches, loops and blocks that hold steps.
    [[nodiscard]] virtual bool canStandBetweenSteps(const StatementView& statement) const = 0;
    /// Whether these tightly nested counted loops, outermost first, have a form that the axes of a step can have. The
    /// planner itself checks that their bounds are invariant.
    [[nodiscard]] virtual bool canBeAxes(std::span<const StatementView* const> nest) const = 0;
    /// Whether the statement is parallel by the rules of its language, as an array assignment or DO CONCURRENT is, and
    /// the front end can make steps of it. Its ParallelStep has one axis, which stands for all of its indices.
    [[nodiscard]] virtual bool isParallelStatement(const StatementView& /*statement*/) const { return false; }
    /// Whether an iteration can have its own copy of the outer scalar, which no clause lists.
    [[nodiscard]] virtual bool canBeCopied(const model::Variable& variable) const = 0;
    /// Whether code after the region may read the outer scalar before it sets it.
    [[nodiscard]] virtual bool mayBeReadAfter(const model::Variable& variable) const = 0;
    [[nodiscard]] virtual model::Place placeOf(model::Position position) const = 0;
};

/// A variable of which each iteration of a step has a copy. It is the trial's: an outer one, or a local whose
/// declaration stands between steps.
struct PlannedPrivate {
    const model::Variable* variable = nullptr;
    std::optional<NamedVariable> named; ///< The clause that lists it, perhaps with subscripts, if one does.
    bool copiedIn = false;              ///< The copy starts with the variable's value: For::firstPrivates.
    bool keepsLastValue = false;        ///< If it is live after the step, it needs a LastValue.
};

struct PlannedReduction {
    const model::Variable* variable = nullptr;
    std::optional<NamedVariable> named;               ///< If there is none, set Reduction::inferred.
    dvmh::Operation operation = dvmh::Operation::Sum; ///< Use this one, and not the clause's.
};

struct PlannedAxis {
    const StatementView* loop = nullptr;
    const directives::Directive* directive = nullptr; ///< The one just before the loop, if there is one.
    std::optional<model::Place> place;                ///< For Axis::directive.
    bool keepsLastValue = false;                      ///< If the index is live after the step, it needs Axis::original.
};

/// What the front end needs to lower a ParallelStep or a SerialStep. The latter has no axes and no reductions.
struct StepPlan {
    model::Place place;
    std::vector<PlannedAxis> axes;
    model::Levels levels;                 ///< For For::levels.
    std::vector<PlannedPrivate> privates; ///< With those of inner loops and their indices, but not the axes' indices.
    std::vector<PlannedReduction> reductions;
    /// The step begins with the loop of a combined region, which is no axis: note the region's directive for it.
    bool holdsCombinedLoop = false;
};

struct RegionPlan {
    struct ImplicitSection {
        const model::Variable* variable; ///< The trial's.
        dvmh::Direction direction;
        std::optional<NamedVariable> named; ///< A Reduction or Private, whose subscripts, if any, are the section's.
    };

    /// Stands for the children of the region. At any depth, a part is one of these:
    /// - A ParallelStep. Its statements are its Loop directive, if it has one of its own, and its outermost loop.
    /// - A SerialStep, whose statements may include directives. Its children are the tree's own.
    /// - A HostStep: one statement that the host runs, as a step of the kind Control.
    /// - A Control, whose children are parts. A declaration is one too, with no children.
    /// - A Loop directive whose loop the host runs. Its only child is a Control.
    Constructs parts;
    /// To be added to the region's own, as `implicit`: for reduction variables, scalars that are mapped around the
    /// region, and private variables of loops that the host runs. The hints of `RegionScope::hintFor` are among them.
    std::vector<ImplicitSection> sections;
    std::vector<model::Remark> remarks; ///< For Region::remarks.
    std::map<const StatementView*, StepPlan> steps;

    /// The plan of a ParallelStep or a SerialStep.
    [[nodiscard]] const StepPlan& of(const Construct& part) const { return steps.at(&part.first()); }
};

/// Checks the clauses of the region and of its loops. Throws model::Refusal.
RegionPlan planRegion(const Construct& region, const ProcedureView& procedure, const Trial& trial,
                      model::Diagnostics& diagnostics);

} // namespace dvm::constructs
