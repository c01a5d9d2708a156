// All that the translator knows of a directive language.
#pragma once

#include "translator/directives/directive.h"

namespace dvm::directives {

/// What encloses a directive.
enum class Context : char {
    HostCode,
    Region, ///< Directly, or through conditions and serial loops.
    HostSection,
    ParallelLoop,
    MappingRegion, ///< At any depth of a region that maps data. Its planning divides it into steps, not the tree.
};

/// The directives and clauses that messages mention when the user has not written them.
enum class Term : char {
    CarriedDependence,
    IndexMap,
    ShadowWidths,
    Processors,
    Task,
    Interval,
    EndOfInterval,
};

/// One directive language as it is written in one base language, such as DVMH in C.
class Dialect {
public:
    virtual ~Dialect() = default;

    [[nodiscard]] virtual dvmh::Dialect id() const = 0;
    [[nodiscard]] virtual dvmh::Language language() const = 0;
    /// What marks a directive: the word after `#pragma` in C, or the text after the comment character in Fortran.
    [[nodiscard]] virtual std::string_view sentinel() const = 0;

    /// Parses the tokens after the sentinel; `end` is where they end. Throws model::Refusal.
    [[nodiscard]] virtual Directive parse(std::vector<Token> tokens, model::Position end) const = 0;
    /// The kind of the directive whose keyword begins the text, if any does.
    [[nodiscard]] virtual std::optional<Kind> kindAtStartOf(std::string_view text) const = 0;
    /// Which of these tokens are keywords, and so must not be expanded as macros. By default none is.
    [[nodiscard]] virtual std::vector<bool> findKeywords(const std::vector<Token>& tokens) const {
        return std::vector<bool>(tokens.size());
    }

    /// Why such a directive cannot stand there, as the rest of a sentence that begins with its title. Empty if it can.
    [[nodiscard]] virtual std::string_view whyMisplaced(Kind kind, Context context) const = 0;
    [[nodiscard]] virtual std::string_view spell(Term term) const = 0;
};

} // namespace dvm::directives
