// What a directive of any dialect becomes in an outline.
#pragma once

#include "translator/directives/directive.h"
#include "translator/outline/nodes.h"

namespace dvm::outline {

/// What the phrases of one directive mean where it stands.
class PhraseReader {
public:
    virtual ~PhraseReader() = default;

    /// Absent for a private variable that the directive's subject does not use.
    virtual Expression value(directives::Phrase phrase) = 0;
    /// Only Fortran has COMMON blocks.
    virtual Expressions membersOfCommon(const directives::Section& /*section*/) { return {}; }
    /// With the names of any macros, and without blanks.
    virtual std::string written(directives::Phrase phrase) = 0;
};

/// Gives the statement, which has its place already, the kind and the clauses of the directive.
void describeDirective(const directives::Directive& directive, PhraseReader& reader, const Unit& unit,
                       Statement& statement);

/// Joins that statement, whose place now covers the subject too, with what the directive applies to.
Statement applyDirective(const directives::Directive& directive, Statement own, Statements subject);

} // namespace dvm::outline
