#pragma once

#include "translator/directives/directive.h"
#include "translator/directives/token_reader.h"

#include <array>

namespace dvm::directives {

using Words = std::span<const std::string_view>;

/// A keyword, and what it stands for.
template <class Meaning>
struct Keyword {
    std::string_view word;
    Meaning meaning;
};

template <class Meaning, std::size_t Count>
constexpr std::array<std::string_view, Count> wordsOf(const std::array<Keyword<Meaning>, Count>& table) {
    std::array<std::string_view, Count> words;
    for (std::size_t i = 0; i < Count; ++i)
        words[i] = table[i].word;
    return words;
}

enum class RegionClause : char { In, Out, InOut, Local, InLocal, Resident, Targets, Async };

struct ReductionOperation {
    dvmh::Operation operation;
    bool hasLocation = false;
};

/// The parts of DVMH's grammar that C and Fortran share. Whatever does not fit throws model::Refusal.
class DvmhParser {
public:
    DvmhParser(Directive& directive, model::Position end) : directive_(directive), in_(directive.tokens, end) {}
    virtual ~DvmhParser() = default;

protected:
    /// Reads one of the `known` words and returns its index. `what` is its role, for messages: `clause`.
    virtual std::size_t keywordIndex(std::string_view what, Words known) = 0;
    /// Reads the variable of a section, with its subscripts.
    virtual Section section() = 0;
    /// Reads a variable of which each iteration gets a copy.
    virtual Phrase copiedVariable() = 0;

    template <class Meaning, std::size_t Count>
    Meaning keyword(std::string_view what, const std::array<Keyword<Meaning>, Count>& table) {
        return table.at(keywordIndex(what, wordsOf(table))).meaning;
    }

    void add(Clause clause) { directive_.clauses.push_back(std::move(clause)); }
    /// Skips the optional comma between clauses.
    bool hasClause() { return in_.accept(",") || !in_.atEnd(); }
    Phrase namePhrase(std::string_view what);

    // Each of these reads what follows the clause's keyword.
    void regionClause(RegionClause clause, const Token& word);
    /// The list of `actual` and `get_actual`, which may be empty.
    void plainSections();
    void reduction(ReductionOperation operation, const Token& word);
    void blockShape(std::string_view clauseName);
    Mapping::Format format(dvmh::Format kind);

    /// Notes a clause that only a loop with `on` can have.
    void needsOwner(const Token& word) { firstNeedingOwner_ = firstNeedingOwner_.value_or(word); }
    /// Requires the end of the directive, checks the clauses against each other, and resolves dummies.
    void finish();

    Directive& directive_;
    TokenReader in_;

private:
    void sections(dvmh::Direction direction, const Token& word);
    void addSection(dvmh::Direction direction, const Token& word);

    bool allowsHost_ = false;
    bool allowsCuda_ = false;
    std::optional<Token> firstNeedingOwner_;
};

[[noreturn]] void refuseUnsupported(model::Position position, std::string_view what);

} // namespace dvm::directives
