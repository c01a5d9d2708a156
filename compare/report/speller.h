// The one place where findings meet the words of a directive language.
#pragma once

#include "compare/report/cause.h"
#include "compare/report/edit.h"
#include "compare/report/remedy.h"

#include <optional>

namespace dvm {

/// Messages and advice that cannot be put without naming a directive or clause.
enum class Wording : char {
    // Messages.
    DependenceLongerThanDeclared,
    RemoteCopyChangedInLoop,
    UpdateDiscardsDeviceValues,
    GlobalScalarChanged,
    WriteOutsideOutputs,
    ScratchUsedLater,
    ReadOutsideInputs,
    OutputLeftUnwritten,
    // Advice, for when no remedy is known to be right.
    DeclareDependence,
    DeclareDependenceWithLengths,
    GiveDimensionForEachLoop,
    GiveSectionToRead,
    GiveSectionToUpdate,
    UpdateAroundHostWrite,
    UpdateHostBeforeRead,
    UpdateHostBeforeUnmapping,
    AwaitBeforeAccess,
    AttachPointer,
    CopyRemoteElements,
    CopyRemoteForOwnStatement,
};

/// The first word of a directive, as far as the fixer must tell directives apart.
struct Keyword {
    enum class Role : char {
        Unknown, ///< A macro hides the directive, or no remedy is ever anchored at its kind.
        Region,
        RegionEnd,
        ParallelLoop,
        RegionAndLoop,
        RegionOrLoopEnd, ///< After a RegionAndLoop it may be left out.
        Standalone,
    };

    Role role = Role::Unknown;
    std::size_t length = 0;     ///< Without blanks, which Fortran allows within a word.
    bool onlyMovesData = false; ///< The directive does nothing once it lists no data.
};

struct ClauseSyntax {
    bool blanksSeparate = true; ///< Otherwise blanks mean nothing, and commas separate clauses.
    bool hasModifiers = false;  ///< A list may begin with `word:`, which holds for all of it.
    bool mayFollowLabel = true; ///< In C, a directive that stands alone may come straight after a label.
};

struct KindOfFinding {
    std::string_view name;
    std::string_view meaning;
};

/// Puts causes and remedies into the words of one directive language.
class Speller {
public:
    virtual ~Speller() = default;

    /// The kind that messages, reports and policies call a finding by.
    [[nodiscard]] virtual std::string_view kindOf(Cause cause) const = 0;
    /// One sentence that explains the kind.
    [[nodiscard]] virtual std::string_view meaningOf(Cause cause) const = 0;
    /// A pattern for `fmt`, in which `{0}` stands for the variable.
    [[nodiscard]] virtual std::string_view patternOf(Wording wording) const = 0;
    /// `sum`, or for a reduction with a location `maxloc`.
    [[nodiscard]] virtual std::string operation(dvmh::Operation operation, bool located,
                                                dvmh::Language language) const = 0;

    /// The remedies in words, for a finding in `file`.
    [[nodiscard]] virtual std::string advice(const Remedies& remedies, const std::string& file,
                                             dvmh::Language language) const = 0;
    /// The edits that carry out the remedies, each edit once.
    [[nodiscard]] virtual Edits edits(const Remedies& remedies, dvmh::Language language) const = 0;
    /// The inverse of `edits`, for a report that has only those. Throws std::runtime_error if no remedy gives them.
    [[nodiscard]] virtual Remedies remediesBehind(const Edits& edits, dvmh::Language language) const = 0;

    // What the fixer must know, to carry out edits in a directive as it is written. All text comes without blanks.

    /// What marks a directive: the word after `#pragma` in C, or the text after the comment character in Fortran.
    [[nodiscard]] virtual std::string_view sentinel(dvmh::Language language) const = 0;
    [[nodiscard]] virtual ClauseSyntax syntax(dvmh::Language language) const = 0;
    [[nodiscard]] virtual Keyword keywordOf(std::string_view code) const = 0;
    /// Whether this word is a whole clause without a list. Any other such word is a macro.
    [[nodiscard]] virtual bool isBareClause(std::string_view name) const = 0;
    /// Whether the clause only says when or how its directive acts on the data that other clauses list.
    [[nodiscard]] virtual bool isOption(std::string_view /*clause*/) const { return false; }
    /// The name that edits use for a clause that has several.
    [[nodiscard]] virtual std::string_view usualName(std::string_view clause) const { return clause; }
    /// The variable that an operand of the clause speaks of: `s` of `sum(s)`, or `u` of `u[1:0][]`.
    [[nodiscard]] virtual std::string variableOf(std::string_view clause, std::string_view operand) const = 0;
};

// Each dialect's folder defines its own.
const Speller& dvmhSpeller();
const Speller& openAccSpeller();

const Speller& speller(dvmh::Dialect dialect);

/// The wording, with the variable filled in.
std::string spell(Wording wording, std::string_view variable, dvmh::Dialect dialect);

/// What all dialects call a cause. The name is empty if each has its own word, or none.
KindOfFinding commonKind(Cause cause);
/// The kinds of all dialects, each once.
std::vector<KindOfFinding> allKinds();
/// The kind may be of any dialect.
std::optional<Cause> causeOfKind(std::string_view kind);

} // namespace dvm
