#include "compare/tools/fixing/clauses.h"

#include "compare/report/source/lines.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace dvm {
namespace {

std::string withoutBlanks(std::string_view text) {
    std::string result(text);
    std::erase_if(result, [](char c) { return blanks.find(c) != nowhere; });
    return result;
}

/// A part of the code, without the blanks around it.
struct Span {
    std::size_t begin;
    std::size_t end;
};

struct Clause {
    std::string name; ///< In lower case.
    Span whole;
    std::size_t nameEnd = 0;
    bool hasList = false;
    bool hasModifier = false;
    std::vector<Span> operands;
};

class ClauseEditor {
public:
    ClauseEditor(DirectiveText& directive, const Speller& speller, dvmh::Language language)
        : directive_(directive), speller_(speller), syntax_(speller.syntax(language)),
          fortran_(language == dvmh::Language::Fortran) {
        parse();
    }

    [[nodiscard]] std::string textOfClause(std::string_view name) const {
        const Clause* clause = find(name);
        return std::string(clause != nullptr ? textOf(clause->whole) : "");
    }

    void remove(const Edit& edit) {
        refuseMacros();
        if (edit.operand.empty())
            removeClause(edit.name);
        else
            takeVariable(edit.name, edit.operand);
    }

    /// Without an operand, it asks for a directive that applies to all data.
    void removeListed(const Edit& edit) {
        refuseMacros();
        const auto isIt = [&](const Clause& /*clause*/, std::string_view text) { return same(text, edit.operand); };
        const Clause* clause = find(edit.name);
        if (edit.operand.empty() ? clause == nullptr || clause->hasList : takeOperands(edit.name, isIt).empty())
            throw Unfixable(fmt::format("the directive does not list {} in {}", edit.operand, edit.name));
    }

    /// The names of the keyword and the clauses, with `()` after each that has a list.
    [[nodiscard]] std::string outline() const {
        std::string text;
        for (const Clause& clause : clauses_)
            text += fmt::format("{}{}{}", text.empty() ? "" : " ", speller_.usualName(clause.name),
                                clause.hasList ? "()" : "");
        return text;
    }

    [[nodiscard]] bool listsData() const {
        return std::ranges::any_of(clauses_, [&](const Clause& clause) {
            return !clause.operands.empty() && !speller_.isOption(clause.name);
        });
    }

    void move(const Edit& edit) {
        refuseMacros();
        const std::vector<std::string> operands = takeVariable(edit.from, edit.operand);
        if (operands.empty())
            throw Unfixable(fmt::format("the directive does not list {} in {}", edit.operand, edit.from));
        // Data clauses belong to the region. A loop inside it shares the region's variable once it has no copy.
        if (keywordOf(directive_, speller_).role == Keyword::Role::ParallelLoop)
            return;
        for (const std::string& operand : operands)
            add({.name = edit.name, .operand = operand});
    }

    void replace(const Edit& edit) {
        const Clause* clause = find(edit.name);
        if (clause == nullptr || clause->operands.empty())
            throw Unfixable(fmt::format("the directive has no {}(...)", edit.name));
        overwrite({clause->operands.front().begin, clause->operands.back().end}, edit.operand);
    }

    void add(const Edit& edit) {
        if (holds(edit))
            return;
        const auto emptied = std::find_if(clauses_.begin() + 1, clauses_.end(), isEmptied);
        const std::string whole = edit.operand.empty() ? edit.name : fmt::format("{}({})", edit.name, edit.operand);
        const Clause* clause = find(edit.name);
        if (clause != nullptr && clause->hasModifier)
            clause = nullptr;
        if (clause == nullptr && speller_.keywordOf(edit.name).onlyMovesData)
            throw Unfixable(fmt::format("{} is a directive, and cannot be added to another", edit.name));
        if (clause != nullptr && !clause->hasList && !edit.operand.empty())
            insert(clause->whole.end, "(" + edit.operand + ")");
        else if (clause != nullptr && clause->operands.empty())
            insert(clause->whole.end - 1, edit.operand);
        else if (clause != nullptr)
            insert(clause->operands.back().end, ", " + edit.operand);
        else if (emptied != clauses_.end())
            overwrite(emptied->whole, whole);
        else
            insert(clauses_.back().whole.end, std::string(separator()) + whole);
    }

    void dropEmptiedClauses() {
        for (std::size_t c = clauses_.size(); c-- > 1;)
            if (isEmptied(clauses_[c]))
                eraseClause(c);
    }

private:
    void eraseClause(std::size_t c) {
        // After a keyword without a list, the first clause has no comma before it.
        if (c == 1 && !clauses_[0].hasList && clauses_.size() > 2)
            directive_.erase(clauses_[1].whole.begin, clauses_[2].whole.begin);
        else
            directive_.erase(clauses_[c - 1].whole.end, clauses_[c].whole.end);
        parse();
    }

    void removeClause(std::string_view name) {
        while (const Clause* clause = find(name))
            eraseClause(clause - clauses_.data());
    }

    static bool isEmptied(const Clause& clause) { return clause.hasList && clause.operands.empty(); }

    [[nodiscard]] std::string_view textOf(Span span) const {
        return std::string_view(code_).substr(span.begin, span.end - span.begin);
    }

    [[nodiscard]] bool same(std::string_view a, std::string_view b) const {
        return fortran_ ? boost::iequals(withoutBlanks(a), withoutBlanks(b)) : withoutBlanks(a) == withoutBlanks(b);
    }

    [[nodiscard]] std::size_t skip(std::size_t at, std::string_view characters) const {
        return std::min(code_.find_first_not_of(characters, at), code_.size());
    }

    /// Where blanks mean nothing, only its length ends the keyword.
    Clause readClause(std::size_t begin, std::size_t longestName) {
        Clause clause{"", {begin, begin}, begin};
        for (std::size_t at = begin;
             at < code_.size() && isNameCharacter(code_[at]) && clause.name.size() < longestName;) {
            clause.name += code_[at];
            clause.whole.end = clause.nameEnd = ++at;
            at = syntax_.blanksSeparate ? at : skip(at, blanks);
        }
        boost::to_lower(clause.name);
        if (const std::size_t open = skip(clause.nameEnd, blanks); code_[open] == '(')
            readList(clause, open);
        if (clause.whole.end == begin)
            throw Unfixable(fmt::format("the directive is not understood from '{}' on", trimmed(code_.substr(begin))));
        return clause;
    }

    void readList(Clause& clause, std::size_t open) {
        clause.hasList = true;
        std::size_t begin = open + 1;
        std::size_t at = open;
        for (int depth = 1; depth > 0;) {
            if (++at == code_.size())
                throw Unfixable("the directive has a parenthesis that is not closed");
            depth += nesting(code_[at]);
            if (syntax_.hasModifiers && depth == 1 && code_[at] == ':' && clause.operands.empty()) {
                clause.hasModifier = true;
                begin = at + 1;
            }
            if (depth > 1 || (depth == 1 && code_[at] != ','))
                continue;
            if (const std::size_t first = skip(begin, blanks); first < at)
                clause.operands.push_back({first, code_.find_last_not_of(blanks, at - 1) + 1});
            begin = at + 1;
        }
        clause.whole.end = at + 1;
    }

    void parse() {
        code_ = directive_.code();
        clauses_ = {readClause(skip(0, blanks), keywordOf(directive_, speller_).length)};
        for (std::size_t at = 0; (at = skip(clauses_.back().whole.end, " \t,")) < code_.size();)
            clauses_.push_back(readClause(at, nowhere));
    }

    void refuseMacros() const {
        for (const Clause& clause : clauses_)
            if (!clause.hasList && &clause != clauses_.data() && !speller_.isBareClause(clause.name))
                throw Unfixable(fmt::format("the macro {} hides clauses of the directive", textOf(clause.whole)));
    }

    [[nodiscard]] const Clause* find(std::string_view name) const {
        const auto found = std::ranges::find_if(
            clauses_, [&](const Clause& clause) { return boost::iequals(speller_.usualName(clause.name), name); });
        return found == clauses_.end() ? nullptr : &*found;
    }

    [[nodiscard]] bool holds(const Edit& edit) const {
        return std::ranges::any_of(clauses_, [&](const Clause& clause) {
            return boost::iequals(speller_.usualName(clause.name), edit.name) &&
                   (edit.operand.empty() ||
                    same(textOf(clause.whole),
                         fmt::format("{}({})", textOf({clause.whole.begin, clause.nameEnd}), edit.operand)) ||
                    std::ranges::any_of(clause.operands, [&](Span span) { return same(textOf(span), edit.operand); }));
        });
    }

    /// Removes what clauses of that name say of the variable, and returns it.
    std::vector<std::string> takeVariable(std::string_view name, std::string_view variable) {
        return takeOperands(name, [&](const Clause& clause, std::string_view operand) {
            return same(speller_.variableOf(clause.name, withoutBlanks(operand)), variable);
        });
    }

    std::vector<std::string> takeOperands(std::string_view name,
                                          const std::function<bool(const Clause&, std::string_view)>& isMeant) {
        std::vector<std::string> taken;
        for (std::size_t c = 0; c < clauses_.size();) {
            const std::vector<Span>& list = clauses_[c].operands;
            const auto found =
                std::ranges::find_if(list, [&](Span span) { return isMeant(clauses_[c], textOf(span)); });
            if (!boost::iequals(speller_.usualName(clauses_[c].name), name) || found == list.end()) {
                ++c;
                continue;
            }
            taken.emplace_back(textOf(*found));
            if (found != list.begin())
                directive_.erase(found[-1].end, found->end);
            else
                directive_.erase(found->begin, list.size() > 1 ? found[1].begin : found->end);
            parse();
        }
        return taken;
    }

    [[nodiscard]] std::string_view separator() const {
        if (clauses_.size() == 1)
            return !syntax_.blanksSeparate && clauses_[0].hasList ? ", " : " ";
        const Span gap{clauses_[clauses_.size() - 2].whole.end, clauses_.back().whole.begin};
        return !syntax_.blanksSeparate || textOf(gap).find(',') != nowhere ? ", " : " ";
    }

    void insert(std::size_t at, std::string_view text) {
        directive_.insert(at, text);
        parse();
    }

    /// The new text goes in first, so that it takes the old one's place on its line. The blank after it is erased
    /// along with the rest, so that any line break which follows goes too.
    void overwrite(Span span, std::string_view text) {
        directive_.insert(span.begin + 1, std::string(text) + " ");
        directive_.erase(span.begin + 1 + text.size(), span.end + 1 + text.size());
        directive_.erase(span.begin, span.begin + 1);
        parse();
    }

    DirectiveText& directive_;
    const Speller& speller_;
    ClauseSyntax syntax_;
    bool fortran_;
    std::string code_;
    std::vector<Clause> clauses_; ///< The keyword comes first.
};

} // namespace

Keyword keywordOf(const DirectiveText& directive, const Speller& speller) {
    return speller.keywordOf(withoutBlanks(directive.code()));
}

std::string conditionOf(DirectiveText directive, const Speller& speller, dvmh::Language language) {
    if (keywordOf(directive, speller).role == Keyword::Role::Unknown)
        return {};
    return ClauseEditor(directive, speller, language).textOfClause("if");
}

bool canTakeOperandOf(DirectiveText directive, const Edit& edit, const Speller& speller, dvmh::Language language) {
    // A `_Pragma` may share its line with other code.
    if (!keywordOf(directive, speller).onlyMovesData || !directive.layout.closing.empty())
        return false;
    const std::string outline = ClauseEditor(directive, speller, language).outline();
    return outline == edit.name + "()" + (edit.suffix.empty() ? "" : " " + edit.suffix);
}

bool editClauses(DirectiveText& directive, const Edits& edits, const Speller& speller, dvmh::Language language) {
    ClauseEditor editor(directive, speller, language);
    for (const auto& [action, carryOut] : {std::pair{Edit::Action::Remove, &ClauseEditor::remove},
                                           {Edit::Action::RemoveListed, &ClauseEditor::removeListed},
                                           {Edit::Action::Replace, &ClauseEditor::replace},
                                           {Edit::Action::Move, &ClauseEditor::move},
                                           {Edit::Action::Add, &ClauseEditor::add}})
        for (const Edit& edit : edits)
            if (edit.action == action)
                (editor.*carryOut)(edit);
    if (keywordOf(directive, speller).onlyMovesData && !editor.listsData())
        return false;
    editor.dropEmptiedClauses();
    return true;
}

} // namespace dvm
