#pragma once

#include "translator/constructs/planning/noted_loops.h"
#include "translator/constructs/planning/region_plan.h"

namespace dvm::constructs {

/// What all parts of the planner know of the region: its trial, its loops, and what its directive says of variables.
class RegionScope {
public:
    RegionScope(const Construct& construct, const Trial& lowered);

    const Construct& region;
    const Trial& trial;
    const directives::Directive& directive;
    const dvmh::RegionKind kind;
    NotedLoops loops;

    /// What the trial has made of the statement; null if it was not noted.
    [[nodiscard]] const LoweringNotes::Lowered* noteOf(const StatementView& statement) const;
    /// A block with the code of all the statements. The scope keeps it.
    const model::Statement& codeOf(StatementViews statements);

    /// The section of the region's directive that lists the variable; null if there is none.
    [[nodiscard]] const NamedVariable* sectionOf(const model::Variable* variable) const;
    /// The same, if the section gives each gang a copy.
    [[nodiscard]] const NamedVariable* privateSectionOf(const model::Variable* variable) const;
    /// The region's own Reduction of the variable; null if there is none.
    [[nodiscard]] const NamedVariable* reductionOf(const model::Variable* variable) const;
    /// Whether a clause here or around the region makes the variable one that all gangs share.
    [[nodiscard]] bool isMapped(const model::Variable* variable) const;
    /// Whether the variable is a scalar of which each gang has a copy, by default or by a section.
    [[nodiscard]] bool isScalarOfGang(const model::Variable* variable) const;
    /// Whether a section gives each gang a copy with no first value, and no statement of the region gives it one.
    [[nodiscard]] bool isNeverSet(const model::Variable* variable) const;

    /// Tells a comparison what the region does with a scalar that it may set, and that no clause lists:
    /// - Out: it is one of `lostResults`.
    /// - Local: the region sets its own copy and then uses that.
    /// - InLocal: the same, but the region first uses the host's value.
    /// - Plain: the region passes its own copy to code that may set it.
    /// - In: nothing is lost, and the region may take the host's value without using it.
    [[nodiscard]] std::optional<dvmh::Direction> hintFor(const model::Variable* variable, bool isInput) const;

    /// The scalars in no clause that the region sets but never uses. The program must want their values after the
    /// region, where they are lost.
    model::VariableSet lostResults;

private:
    void findLostResults();

    analysis::Changes changes_;
    std::map<const void*, const LoweringNotes::Lowered*> notes_;
    std::list<model::Statement> blocks_;
};

} // namespace dvm::constructs
