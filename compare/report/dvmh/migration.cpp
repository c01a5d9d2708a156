// Reads the edits of a report that has no typed remedies, such as one of version 0.1, back into remedies.
#include "compare/report/dvmh/dvmh_speller.h"
#include "compare/report/remedy_text.h"
#include "compare/report/source/lines.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace dvm {
namespace {

using namespace remedy;
using dvmh::Language;
using enum Edit::Action;

[[noreturn]] void refuse(const Edit& edit) {
    throw std::runtime_error(
        fmt::format("the edit of {:.40}({:.80}) belongs to no known fix", edit.name, edit.operand));
}

/// Splits at the commas that no bracket encloses.
std::vector<std::string> splitList(std::string_view text) {
    std::vector<std::string> items(1);
    int depth = 0;
    for (const char c : text) {
        depth += nesting(c);
        if (c == ',' && depth == 0)
            items.emplace_back();
        else
            items.back() += c;
    }
    for (std::string& item : items)
        item = std::string(trimmed(item));
    return items;
}

/// Takes the last pair of brackets off the end of the text, and returns what was between them.
std::optional<std::string_view> takeLastBrackets(std::string_view& text, char closing) {
    if (!text.ends_with(closing))
        return std::nullopt;
    int depth = 0;
    for (std::size_t open = text.size(); open-- > 0;)
        if (depth += nesting(text[open]); depth == 0) {
            const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
            text = text.substr(0, open);
            return inside;
        }
    return std::nullopt;
}

struct Subscripted {
    std::string name;
    std::vector<std::string> subscripts;
};

Subscripted splitSubscripts(std::string_view text, Language language) {
    std::vector<std::string> subscripts;
    if (language == Language::C)
        while (const auto inside = takeLastBrackets(text, ']'))
            subscripts.emplace(subscripts.begin(), *inside);
    else if (const auto inside = takeLastBrackets(text, ')'))
        subscripts = splitList(*inside);
    return {std::string(trimmed(text)), subscripts};
}

/// Finds the remedy behind each edit that adds something. Any other edit only accompanies one of those.
class Migration {
public:
    Migration(const Edits& edits, Language language) : edits_(edits), language_(language) {}

    [[nodiscard]] std::optional<Remedy> remedyBehind(const Edit& edit) const {
        switch (edit.action) {
        case AddBefore:
            return newDirective(edit, edit.name == "remote_access" ? Position::BeforeLine : Position::BeforeDirective);
        case AddAfter: return newDirective(edit, Position::AfterRegion);
        case AddLine: return newDirective(edit, Position::BeforeLine);
        case AddBeforeStatement: return newDirective(edit, Position::BeforeStatement);
        case AddAfterStatement: return newDirective(edit, Position::AfterStatement);
        case Add: return edit.name == "tie" ? std::nullopt : std::optional(Remedy{clause(edit), edit.anchor});
        case Remove:
        case Replace:
        case AddLast:
        case AddAround:
        case RemoveListed:
        case Move: break;
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] Remedy newDirective(const Edit& edit, Position position) const {
        if (edit.name == "get_actual")
            return {UpdateHost{section(edit, true)}, edit.anchor, position};
        if (edit.name == "actual")
            return {UpdateDevice{section(edit, true)}, edit.anchor, position};
        if (edit.name != "remote_access" || position != Position::BeforeLine)
            refuse(edit);
        return {CopyRemote{section(edit, false)}, edit.anchor, position};
    }

    [[nodiscard]] Action clause(const Edit& edit) const {
        if (edit.name == "private")
            return Privatize{edit.operand};
        if (edit.name == "reduction")
            return reduction(edit);
        if (edit.name == "across")
            return order(edit);
        if (edit.name == "remote_access")
            return CopyRemote{section(edit, false)};
        if (edit.name == "shadow_renew") {
            std::string_view variable = edit.operand;
            const auto option = takeLastBrackets(variable, ')');
            if (option && !boost::iequals(*option, "corner"))
                refuse(edit);
            return RenewShadows{std::string(variable), option.has_value()};
        }
        const auto* const sending = std::ranges::find(dvmhSendingClauses, edit.name);
        if (sending == dvmhSendingClauses.end())
            refuse(edit);
        return SendWhole{edit.operand, static_cast<SendWhole::Use>(sending - dvmhSendingClauses.begin())};
    }

    /// With `faces`, a subscript that spells a bound of the array stands for that bound.
    [[nodiscard]] Section section(const Edit& edit, bool faces) const {
        using enum Subscript::Kind;
        const Subscripted parts = splitSubscripts(edit.operand, language_);
        Section section{parts.name};
        for (const std::string& text : parts.subscripts) {
            Subscript subscript{Expression, text};
            for (const Subscript::Kind kind : {All, First, Last})
                if ((faces || kind == All) &&
                    text == spellIndex({kind}, parts.name, section.subscripts.size(), language_))
                    subscript = {kind};
            section.subscripts.push_back(subscript);
        }
        return section;
    }

    [[nodiscard]] Reduce reduction(const Edit& edit) const {
        const Subscripted call = splitSubscripts(edit.operand, Language::Fortran);
        std::vector<std::string> operands = call.subscripts;
        if (operands.empty() || operands.size() > 3)
            refuse(edit);
        operands.resize(3);
        for (int number = 0; number <= static_cast<int>(dvmh::Operation::Xor); ++number)
            if (const auto operation = static_cast<dvmh::Operation>(number);
                boost::iequals(call.name, dvmhSpeller().operation(operation, !operands[1].empty(), language_)))
                return {operands[0], operation, operands[1], operands[2],
                        companion(edit, Remove, "reduction", operands[0]) != nullptr};
        refuse(edit);
    }

    [[nodiscard]] OrderIterations order(const Edit& edit) const {
        const std::string_view out = "out:";
        const bool writes = boost::istarts_with(edit.operand, out);
        const Subscripted array = splitSubscripts(edit.operand.substr(writes ? out.size() : 0), language_);
        OrderIterations order{.variable = array.name, .writesNeighbours = writes};
        for (const std::string_view lengths : array.subscripts) {
            const std::size_t colon = lengths.find(':');
            if (colon == std::string_view::npos)
                refuse(edit);
            order.lengths.push_back({length(lengths.substr(0, colon), edit), length(lengths.substr(colon + 1), edit)});
        }
        const Edit* tie = companion(edit, Add, "tie", array.name);
        if (tie == nullptr)
            return order;
        const Subscripted tied = splitSubscripts(tie->operand, language_);
        for (const std::string& index : tied.subscripts)
            order.walks.push_back(
                {index.substr(index.starts_with('-') || index == "*" ? 1 : 0), index.starts_with('-')});
        if (const Edit* indices = companion(edit, Replace, "parallel", ""))
            order.indices = language_ == Language::C ? splitSubscripts(indices->operand, language_).subscripts
                                                     : splitList(indices->operand);
        return order;
    }

    static std::int64_t length(std::string_view digits, const Edit& edit) {
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error != std::errc() || end != digits.data() + digits.size() || value < 0)
            refuse(edit);
        return value;
    }

    /// Another edit of the same directive, about `variable` unless that is empty; null if there is none.
    [[nodiscard]] const Edit* companion(const Edit& edit, Edit::Action action, std::string_view name,
                                        const std::string& variable) const {
        const auto found = std::ranges::find_if(edits_, [&](const Edit& other) {
            return other.anchor == edit.anchor && other.action == action && other.name == name &&
                   (variable.empty() || splitSubscripts(other.operand, language_).name == variable);
        });
        return found == edits_.end() ? nullptr : &*found;
    }

    const Edits& edits_;
    Language language_;
};

} // namespace

Remedies DvmhSpeller::remediesBehind(const Edits& edits, Language language) const {
    const Migration migration(edits, language);
    Remedies remedies;
    Edits companions;
    for (const Edit& edit : edits) {
        if (const auto remedy = migration.remedyBehind(edit))
            extend(remedies, {*remedy});
        else
            companions.push_back(edit);
    }
    // No edit that the report asks for may be dropped silently.
    const Edits respelled = this->edits(remedies, language);
    for (const Edit& edit : companions)
        if (std::ranges::find(respelled, edit) == respelled.end())
            refuse(edit);
    return remedies;
}

} // namespace dvm
