// Checks the sections that a directive lists, for every language.
#pragma once

#include "translator/directives/directive.h"
#include "translator/model/unit.h"

#include <functional>

namespace dvm::constructs {

/// What the phrases of sections mean where the directive stands. Both functions may throw model::Refusal.
class SectionScope {
public:
    struct Listed {
        const model::Variable* variable;
        int rank;
        /// More than the rank if the elements are pointers, which a section may subscript too.
        std::size_t mostSubscripts;
        /// If a pointer or descriptor in a structure leads to the variable: its size, and its address in host code.
        int pointerBytes = 0;
        std::string pointerAddress;
    };

    virtual ~SectionScope() = default;

    /// Makes the section's variable an operand of the directive. Returns nothing if it has no data to transfer.
    virtual std::optional<Listed> variableOf(const directives::Section& section) = 0;
    /// The phrase as an expression of the host's language.
    [[nodiscard]] virtual std::string integer(directives::Phrase phrase) const = 0;
};

struct Sections {
    std::vector<model::Section> sections;
    /// The words of all sections, as dvmh::Section lists them. A bound that is left out is empty.
    std::vector<std::string> bounds;
};

/// Reports the faulty sections, and returns the others.
Sections resolveSections(const directives::Directive& directive, SectionScope& scope, model::Diagnostics& diagnostics);

/// The words of a directive's dvmh::DirectiveClauses, up to `End`. `spell` gives a clause's expression as an integer of
/// the host's language, which for a condition is 0 or 1. As in sections, DVMH_UNKNOWN is an empty word.
std::vector<std::string> clauseWords(const directives::Directive& directive,
                                     const std::function<std::string(const directives::RunTimeValue&)>& spell);

} // namespace dvm::constructs
