#include "compare/report/openacc/openacc_speller.h"
#include "compare/report/remedy_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

namespace dvm {
namespace {

using namespace remedy;
using dvmh::Language;
using enum Edit::Action;

std::string clauseOf(dvmh::Direction direction) {
    using enum dvmh::Direction;
    switch (direction) {
    case MapToFrom: return "copy";
    case MapTo: return "copyin";
    case MapFrom: return "copyout";
    case MapOnly: return "create";
    case MustBeMapped: return "present";
    case IfMapped: return "no_create";
    case Unmap: return "delete";
    case Attach: return "attach";
    case Detach: return "detach";
    case ToDevice: return "device";
    case ToHost: return "self";
    default: throw std::runtime_error("a remedy names a clause that OpenACC does not have");
    }
}

/// Gives the edits of one remedy.
class EditsOf {
public:
    EditsOf(const Remedy& remedy, Language language) : remedy_(remedy), language_(language) {}

    Edits operator()(const UpdateHost& action) const { return {update("self", action.section)}; }
    Edits operator()(const UpdateDevice& action) const { return {update("device", action.section)}; }
    Edits operator()(const AwaitQueues& await) const { return {add("wait", await.queue)}; }
    Edits operator()(const SendWhole& send) const { return {add("copy", send.variable)}; }
    Edits operator()(const MakeAtomic& /*atomic*/) const { return {add("atomic update", "")}; }
    Edits operator()(const Privatize& privatize) const { return {add("private", privatize.variable)}; }
    Edits operator()(const InitializePrivate& first) const { return {move(first.variable, "private", "firstprivate")}; }
    Edits operator()(const CopyWithMapping& copy) const {
        if (copy.to == dvmh::Direction::Attach)
            return {add("attach", copy.variable)};
        if (copy.to == dvmh::Direction::IfMapped)
            return {add("if_present", "")};
        return {move(copy.variable, clauseOf(copy.from), clauseOf(copy.to))};
    }

    Edits operator()(const MapAround& map) const {
        return {add("data " + clauseOf(map.listed.direction), spell(map.listed.section))};
    }

    Edits operator()(const Relist& relist) const {
        Edits edits =
            relistingEdits(relist, remedy_.anchor, clauseOf, [&](const Section& part) { return spell(part); });
        if (std::ranges::any_of(relist.replacement, [](const Listed& listed) {
                return listed.section.mayBeAbsent && listed.direction >= dvmh::Direction::ToDevice;
            }))
            edits.push_back(add("if_present", ""));
        return edits;
    }

    Edits operator()(const Reduce& reduce) const {
        Edit clause =
            add("reduction", openAccSpeller().operation(reduce.operation, false, language_) + ":" + reduce.variable);
        clause.startsWithKeyword = true;
        return reduce.replaces ? Edits{{Remove, remedy_.anchor, "reduction", reduce.variable}, clause} : Edits{clause};
    }

    Edits operator()(const RunInOrder& /*order*/) const {
        Edits edits;
        for (const char* clause : {"gang", "worker", "vector", "independent", "auto"})
            edits.push_back({Remove, remedy_.anchor, clause});
        edits.push_back(add("seq", ""));
        return edits;
    }

    /// OpenACC can order iterations only by running them one after another.
    Edits operator()(const OrderIterations& /*order*/) const { return (*this)(RunInOrder{}); }

    template <class Other>
    Edits operator()(const Other& /*action*/) const {
        throw std::runtime_error("OpenACC has no directive for a remedy of this finding");
    }

private:
    [[nodiscard]] Edit add(std::string name, std::string operand) const {
        return additionFor(remedy_, std::move(name), std::move(operand));
    }

    [[nodiscard]] Edit move(const std::string& variable, std::string from, std::string to) const {
        return {.action = Move,
                .anchor = remedy_.anchor,
                .name = std::move(to),
                .operand = variable,
                .from = std::move(from)};
    }

    /// In C a subscript is `first:length`.
    [[nodiscard]] std::string spell(const Subscript& subscript, const std::string& variable,
                                    std::size_t dimension) const {
        std::string index = spellIndex(subscript, variable, dimension, language_);
        if (language_ == Language::Fortran)
            return index;
        if (subscript.kind != Subscript::Kind::Range)
            return index + (index.empty() ? ":" : ":1");
        if (subscript.last.empty() || !subscript.length.empty())
            return subscript.expression + ":" + subscript.length;
        return fmt::format("{}:({}) + 1{}", subscript.expression, subscript.last,
                           subscript.expression.empty() ? "" : " - (" + subscript.expression + ")");
    }

    [[nodiscard]] std::string spell(const Section& section) const {
        std::vector<std::string> subscripts;
        for (const Subscript& subscript : section.subscripts)
            subscripts.push_back(spell(subscript, section.variable, subscripts.size()));
        return section.text.empty() ? subscripted(section.variable, subscripts, language_) : section.text;
    }

    [[nodiscard]] Edit update(const std::string& side, const Section& section) const {
        Edit edit = add("update " + side, spell(section));
        edit.suffix = section.mayBeAbsent ? "if_present" : "";
        return edit;
    }

    const Remedy& remedy_;
    Language language_;
};

std::string describeClauses(const Remedy& remedy, const Edits& edits, const std::string& file) {
    const Edit& last = edits.back();
    if (last.action == Move)
        return fmt::format("{} list {} in  {}  in place of {}", describePosition(remedy, file), last.operand, last.name,
                           last.from);
    if (edits.size() > 1 && last.operand.empty())
        return fmt::format("{} make the loop {}", describePosition(remedy, file), last.name);
    return (edits.size() > 1 ? "make it " : "add ") + joinClauses({last}, " ");
}

} // namespace

std::string OpenAccSpeller::operation(dvmh::Operation operation, bool /*located*/, Language language) const {
    // In the order of dvmh::Operation. `Last` is no reduction that a clause can name.
    constexpr std::array inC = {"+", "*", "max", "min", "&", "|", "^", "", "&&", "||"};
    constexpr std::array inFortran = {"+", "*", "max", "min", "iand", "ior", "ieor", "", ".and.", ".or."};
    return (language == Language::C ? inC : inFortran).at(static_cast<std::size_t>(operation));
}

Edits OpenAccSpeller::edits(const Remedies& remedies, Language language) const {
    return collectEdits<EditsOf>(remedies, language);
}

Remedies OpenAccSpeller::remediesBehind(const Edits& edits, Language /*language*/) const {
    if (!edits.empty())
        throw std::runtime_error("the 'fix' of an OpenACC finding does not agree with its 'remedies'");
    return {};
}

std::string OpenAccSpeller::advice(const Remedies& remedies, const std::string& file, Language language) const {
    const auto describeAll = [&](const Remedies& clauses) {
        std::vector<std::string> steps;
        for (const Remedy& remedy : clauses)
            steps.push_back(describeClauses(remedy, edits({remedy}, language), file));
        return fmt::to_string(fmt::join(steps, "  and "));
    };
    return describePlaces(remedies, file, *this, language, {"#pragma acc ", "!$acc "}, describeAll);
}

} // namespace dvm
