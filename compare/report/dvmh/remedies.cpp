#include "compare/report/dvmh/dvmh_speller.h"
#include "compare/report/remedy_text.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

namespace dvm {
namespace {

using namespace remedy;
using dvmh::Language;
using enum Edit::Action;

/// A word of the language, as advice and operands show it.
std::string keyword(const std::string& word, Language language) {
    return language == Language::Fortran ? boost::to_upper_copy(word) : word;
}

std::string listNameOf(dvmh::Direction direction) {
    using enum dvmh::Direction;
    switch (direction) {
    case In: return "in";
    case Out: return "out";
    case InOut: return "inout";
    case Local: return "local";
    case InLocal: return "inlocal";
    case Resident: return "resident";
    case ToDevice: return "actual";
    case ToHost: return "get_actual";
    default: throw std::runtime_error("a remedy names a clause that DVMH does not have");
    }
}

/// Gives the edits of one remedy.
class EditsOf {
public:
    EditsOf(const Remedy& remedy, Language language) : remedy_(remedy), language_(language) {}

    Edits operator()(const UpdateHost& update) const { return {add("get_actual", section(update.section))}; }
    Edits operator()(const UpdateDevice& update) const { return {add("actual", section(update.section))}; }
    Edits operator()(const CopyRemote& copy) const { return {add("remote_access", section(copy.section))}; }
    Edits operator()(const Privatize& privatize) const { return {add("private", privatize.variable)}; }
    Edits operator()(const MakeResident& resident) const { return {add("resident", resident.variable)}; }

    Edits operator()(const Relist& relist) const {
        return relistingEdits(relist, remedy_.anchor, listNameOf, [&](const Section& part) { return section(part); });
    }

    /// `in` leaves alone the sections that are listed as `out` or `local`.
    Edits operator()(const SendWhole& send) const {
        Edits edits = {remove("in", send.variable)};
        if (send.use != SendWhole::Use::Read)
            for (const char* clause : {"out", "inout", "local", "inlocal"})
                edits.push_back(remove(clause, send.variable));
        edits.push_back(add(std::string(dvmhSendingClauses.at(static_cast<std::size_t>(send.use))), send.variable));
        return edits;
    }

    Edits operator()(const Reduce& reduce) const {
        const bool located = !reduce.location.empty();
        std::vector<std::string> operands = {reduce.variable};
        if (located)
            operands.push_back(reduce.location);
        if (located && language_ == Language::Fortran)
            operands.push_back(reduce.locationCount);
        Edit clause =
            add("reduction", fmt::format("{}({})", dvmhSpeller().operation(reduce.operation, located, language_),
                                         fmt::join(operands, ", ")));
        clause.startsWithKeyword = true;
        return reduce.replaces ? Edits{remove("reduction", reduce.variable), clause} : Edits{clause};
    }

    Edits operator()(const OrderIterations& order) const {
        std::vector<std::string> lengths;
        for (const auto [low, high] : order.lengths)
            lengths.push_back(fmt::format("{}:{}", low, high));
        const Edit across = add("across", keyword(order.writesNeighbours ? "out: " : "", language_) +
                                              subscripted(order.variable, lengths, language_));
        if (order.walks.empty())
            return {remove("across", order.variable), across};

        std::vector<std::string> walks;
        for (const auto& [index, downwards] : order.walks)
            walks.push_back(index.empty() && language_ == Language::Fortran ? "*" : (downwards ? "-" : "") + index);
        Edits edits = {remove("tie", order.variable), add("tie", subscripted(order.variable, walks, language_)),
                       across};
        if (!order.indices.empty())
            edits.push_back({Replace, remedy_.anchor, "parallel",
                             language_ == Language::C ? subscripted("", order.indices, language_)
                                                      : fmt::to_string(fmt::join(order.indices, ","))});
        return edits;
    }

    Edits operator()(const RenewShadows& renew) const {
        return {remove("shadow_renew", renew.variable),
                add("shadow_renew", renew.variable + keyword(renew.corners ? "(corner)" : "", language_))};
    }

    template <class Other>
    Edits operator()(const Other& /*action*/) const {
        throw std::runtime_error("DVMH has no directive for a remedy of this finding");
    }

private:
    [[nodiscard]] Edit add(std::string name, std::string operand) const {
        return additionFor(remedy_, std::move(name), std::move(operand));
    }

    [[nodiscard]] Edit remove(std::string clause, std::string variable) const {
        return {Remove, remedy_.anchor, std::move(clause), std::move(variable)};
    }

    [[nodiscard]] std::string section(const Section& section) const {
        std::vector<std::string> subscripts;
        for (const Subscript& subscript : section.subscripts)
            subscripts.push_back(spellIndex(subscript, section.variable, subscripts.size(), language_));
        return section.text.empty() ? subscripted(section.variable, subscripts, language_) : section.text;
    }

    const Remedy& remedy_;
    Language language_;
};

/// `tie(a[i]) across(a[1:0])`: the clauses that the edits add.
std::string describeAdditions(Edits edits, Language language) {
    for (Edit& edit : edits)
        edit.name = keyword(edit.name, language);
    return joinClauses(edits, language == Language::C ? " " : ", ");
}

std::string describeClauses(const Remedy& remedy, const Edits& edits, Language language) {
    const Edit& last = edits.back();
    if (const auto* send = std::get_if<SendWhole>(&remedy.action))
        return fmt::format("list {0} in the region as  {1}({0}){2}", send->variable, last.name,
                           send->wasScratch ? "  in place of local" : "");
    const auto* reduce = std::get_if<Reduce>(&remedy.action);
    const auto* order = std::get_if<OrderIterations>(&remedy.action);
    const bool replaces = (reduce != nullptr && reduce->replaces) || (order != nullptr && order->replaces);
    std::string text = (replaces ? "make it " : "add ") + describeAdditions(edits, language);
    if (last.action == Replace)
        text += fmt::format(", and write {}({})", keyword(last.name, language), last.operand);
    return text;
}

} // namespace

std::string DvmhSpeller::operation(dvmh::Operation operation, bool located, Language language) const {
    constexpr std::array names = {"sum", "product", "max", "min", "and", "or", "xor"};
    if (language == Language::Fortran && operation == dvmh::Operation::Xor)
        return "NEQV";
    return keyword(names.at(static_cast<std::size_t>(operation)) + std::string(located ? "loc" : ""), language);
}

Edits DvmhSpeller::edits(const Remedies& remedies, Language language) const {
    return collectEdits<EditsOf>(remedies, language);
}

std::string DvmhSpeller::advice(const Remedies& remedies, const std::string& file, Language language) const {
    const auto describeAll = [&](const Remedies& clauses) {
        std::vector<std::string> steps;
        for (auto first = clauses.begin(); first != clauses.end();) {
            // Remote elements share one clause.
            const auto end = std::find_if(first + 1, clauses.end(), [&](const Remedy& next) {
                return !std::holds_alternative<CopyRemote>(first->action) ||
                       next.action.index() != first->action.index();
            });
            steps.push_back(describeClauses(*first, edits({first, end}, language), language));
            first = end;
        }
        return fmt::to_string(fmt::join(steps, "  and "));
    };
    return describePlaces(remedies, file, *this, language, {"#pragma dvm ", "!DVM$ "}, describeAll);
}

} // namespace dvm
