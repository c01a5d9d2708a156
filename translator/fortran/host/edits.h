// What lowering decides about the host's text, as data. The code is written after the analysis, on which it depends.
#pragma once

#include "translator/emit/fortran_host.h"
#include "translator/fortran/source/host_text.h"

#include <deque>
#include <variant>

namespace dvm::fortran {

/// A place for statements in the host's text.
struct HostPoint {
    enum class Kind : char { AtDirective, Before, After, StartOfBlock };

    Kind kind;
    std::size_t offset = 0; ///< In the cooked text.
    const SourceDirective* directive = nullptr;

    static HostPoint at(const SourceDirective& directive) { return {Kind::AtDirective, 0, &directive}; }
    static HostPoint before(const Statement& statement) { return {Kind::Before, statement.source.begin}; }
    static HostPoint after(std::size_t end) { return {Kind::After, end}; }
    /// Ahead of any directives to gfortran that precede the block's first statement.
    static HostPoint startOfBlock(const Statement& first) { return {Kind::StartOfBlock, first.source.begin}; }
};

/// The numbers of a region in the unit, and of a step in that region.
struct StepNumber {
    std::size_t region;
    std::size_t step;
};

/// Statements that do not depend on the analysis.
struct Insertion {
    HostPoint point;
    emit::Statements statements;
};

/// The call for one of the unit's data directives.
struct DirectiveCall {
    HostPoint point;
    std::size_t number;
    std::vector<emit::HostVariable> variables;
    std::vector<std::string> bounds;
};

enum class Side : char { Begin, End };

struct RegionCall {
    HostPoint point;
    Side side;
    std::size_t region;
};

struct HostSectionCall {
    HostPoint point;
    Side side;
    std::size_t region;
    std::size_t section;
};

/// What goes before a step of any kind.
struct StepBegin {
    HostPoint point;
    StepNumber number;
    emit::Statements shapeChecks; ///< These send the step to the host if it would allocate an array.
};

/// What goes after a serial step or a parallel loop.
struct StepEnd {
    HostPoint point;
    StepNumber number;
    bool mayAllocate;
};

/// Turns `DO WHILE (c)` into `DO`, the call of a control step, and `IF (.NOT. (c)) EXIT`.
struct WhileRewrite {
    StepNumber number;
    Span keyword; ///< From WHILE, and any comma before it, up to the condition.
    std::size_t end;
};

/// Makes threads run a parallel nest, or one thread an array statement.
struct LoopRewrite {
    StepNumber number;
    HostPoint begin;
    HostPoint end;
    Span innermost;           ///< The first statement of the innermost loop.
    std::vector<Span> bounds; ///< Of each index.
    emit::FortranLoop spelling;
    emit::Statements preamble;
    emit::Statements generated;               ///< The work of a step that has none of the user's statements.
    model::VariableMap<std::string> copyable; ///< The scalars that each thread may have a copy of, with their names.
};

using HostEdit =
    std::variant<Insertion, DirectiveCall, RegionCall, HostSectionCall, StepBegin, StepEnd, WhileRewrite, LoopRewrite>;

/// How host code describes a region. It is complete only when all of the region's steps have been lowered.
struct HostRegion {
    std::vector<emit::HostVariable> variables;
    std::vector<std::string> bounds; ///< Of its sections.
    analysis::OpenMpPlan openMp;
    std::vector<emit::HostVariable> clauses; ///< In a region that maps data, these take the place of `bounds`.
    emit::Enclosure around;
    std::map<std::size_t, emit::FortranLoop> serialSteps; ///< The private variables of those that have any, by number.
};

struct HostEdits {
    /// Statements for one place appear in this order.
    std::vector<HostEdit> edits;
    std::deque<HostRegion> regions; ///< One for each of the unit's regions.

    void add(HostEdit edit) { edits.push_back(std::move(edit)); }
};

void applyEdits(const HostEdits& host, const model::Unit& unit, const analysis::UnitFacts& facts, HostText& text);

} // namespace dvm::fortran
