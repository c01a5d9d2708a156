#pragma once

#include "translator/c/lowering/unit_lowering.h"
#include "translator/constructs/sections.h"

namespace dvm::c {

/// Adds the variables that the directive lists to `outer`.
constructs::Sections resolveSections(const Marker& marker, OuterVariables& outer, model::Diagnostics& diagnostics);

emit::HostWords boundWords(const constructs::Sections& sections);

/// The sections and other clauses of a directive that maps data.
class MappingClauses {
public:
    using Filter = std::function<bool(const MappedVariable&, const directives::Section&)>;

    /// Resolves the directive's own sections, or those that `keeps` accepts, and adds their variables to `outer`.
    MappingClauses(const Marker& marker, OuterVariables& outer, model::Diagnostics& diagnostics,
                   const Filter& keeps = nullptr);

    /// Adds a section that the directive does not list, unless the variable has one.
    void addImplicit(const model::Variable& variable, dvmh::Direction direction,
                     const std::optional<Extent>& extent = std::nullopt);

    [[nodiscard]] const std::vector<model::Section>& sections() const { return sections_.sections; }
    /// The words that follow those of the variables.
    [[nodiscard]] emit::HostWords words() const;
    /// Evaluates the directive's condition. Empty if it has none.
    [[nodiscard]] std::string condition() const;

private:
    Marker marker_;
    OuterVariables& outer_;
    constructs::Sections sections_;
};

/// The variables of all the directive's sections.
std::vector<MappedVariable> variablesListedBy(const Marker& marker);

} // namespace dvm::c
