// The words with which host code describes the sections and clauses of a directive that maps data.
#pragma once

#include "translator/fortran/lowering/unit_lowering.h"
#include "translator/fortran/source/marker.h"

namespace dvm::fortran {

/// A directive's sections, and their words, which follow those of its variables. Each part of `words` has guards, as
/// the host must not evaluate bounds or follow a path where the variable does not exist.
struct MappedSections {
    std::vector<model::Section> sections;
    std::vector<emit::HostVariable> words;

    /// Adds a section for all of a variable of `outer`.
    void addWhole(model::Section section, const OuterVariables& outer);
    /// Ends the words with those of the marker's clauses; null stands for a directive without any.
    void addClauses(const Marker* marker);
    [[nodiscard]] bool lists(const model::Variable* variable) const;
};

/// The sections that the directive lists, whose variables are added to `outer`. `marker` is null for a directive among
/// declarations, whose bounds only the user's compiler judges.
MappedSections listedSections(const SourceDirective& directive, const Marker* marker, const Scope* scope,
                              OuterVariables& outer, UnitLowering& unit);

/// Adds a directive to the unit, and returns the host's call of it.
emit::Enclosure addMappingDirective(model::Position position, dvmh::Action action, const OuterVariables& outer,
                                    const MappedSections& mapped, UnitLowering& unit);

} // namespace dvm::fortran
