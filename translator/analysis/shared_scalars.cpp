#include "translator/analysis/shared_scalars.h"

#include "compare/report/loop_clauses.h"
#include "translator/analysis/atomics.h"
#include "translator/analysis/unset_reads.h"
#include "translator/analysis/updates.h"

#include <fmt/format.h>

namespace dvm::analysis {
namespace {

using namespace model;
using dvmh::Role;
using Kind = Expression::Kind;

/// How a body treats one variable, in the order of evaluation.
struct History {
    History(const Statement& body, const Variable* variable) : variable_(variable) { visit(body, false); }

    std::vector<const Expression*> reads, writes; ///< Places.
    bool readFirst = false;
    bool conditional = false;          ///< Of the first write.
    const Expression* shown = nullptr; ///< A read whose value goes into an assignment to memory.
    /// A structure's members are variables of their own. If they are used, whether a read comes before any write.
    std::optional<bool> membersReadFirst;

    /// Each iteration sets it before it uses it.
    [[nodiscard]] bool isTemporary(bool mayBeReadUnset) const {
        if (!reads.empty())
            return !readFirst || !mayBeReadUnset;
        return membersReadFirst ? !*membersReadFirst : !conditional;
    }

private:
    [[nodiscard]] bool isMember(const Expression& e) const {
        const std::string& own = variable_->name;
        return e.variable != nullptr && e.variable->member && e.variable->name.starts_with(own) &&
               e.variable->name.find_first_of(".%", own.size()) == own.size();
    }

    void visit(const Statement& s, bool guarded) {
        if (s.value != nullptr)
            visit(*s.value, guarded, false);
        for (const Statement* child : s.children)
            visit(*child, guarded || s.kind == Statement::Kind::If || s.kind == Statement::Kind::Switch);
        if (s.step != nullptr)
            visit(*s.step, guarded, false);
        skipped_ |= guarded && s.kind >= Statement::Kind::Goto;
    }

    [[nodiscard]] bool isPart(const Expression& e) const {
        return variable_->form == dvmh::Form::Array ? e.kind == Kind::Memory && rootOf(e) == variable_
                                                    : e.variable == variable_;
    }

    void visit(const Expression& e, bool guarded, bool stored) {
        if (e.kind == Kind::Assign && isPart(*e.operands[0])) {
            visit(*e.operands[1], guarded, stored);
            conditional = writes.empty() ? guarded || skipped_ : conditional;
            writes.push_back(e.operands[0]);
            return;
        }
        if (e.kind == Kind::Assign && isMember(*e.operands[0])) {
            visit(*e.operands[1], guarded, stored);
            membersReadFirst = membersReadFirst.value_or(false);
            return;
        }
        if (isMember(e) && !membersReadFirst)
            membersReadFirst = writes.empty();
        if (isPart(e)) {
            reads.push_back(&e);
            readFirst |= writes.empty();
            shown = stored && shown == nullptr ? &e : shown;
        }
        if (e.statement != nullptr)
            visit(*e.statement, guarded);
        stored |= e.kind == Kind::Assign && e.operands[0]->kind == Kind::Memory;
        for (const Expression* operand : e.operands)
            visit(*operand, guarded || e.kind == Kind::Choice, stored);
    }

    const Variable* variable_;
    bool skipped_ = false; ///< A jump may have passed by what follows.
};

class ScalarCheck {
public:
    ScalarCheck(const Step& loop, const Effects& effects, dvmh::Language language, Diagnostics& diagnostics)
        : loop_(loop), effects_(effects), language_(language), diagnostics_(diagnostics),
          updates_(findUpdates(loop.body)), unset_(findUnsetReads(loop.body)) {}

    void judge(const Variable& variable) {
        const History history(*loop_.body.code, &variable);
        if (history.writes.empty()) {
            // A function of another file is only presumed to write what it is handed.
            if (variable.form == dvmh::Form::Scalar && !variable.type->isAggregate() && !variable.constant &&
                !isAtomicallyAccessed(loop_.body, variable) &&
                std::ranges::all_of(effects_.callees, &Function::defined))
                diagnostics_.warning(loop_.place.position,
                                     fmt::format("the loop may change '{}' through its address, and all iterations "
                                                 "share it; if it does, add {}",
                                                 variable.name, spellClause("private", variable.name, language_)));
            return;
        }
        if (const Variable* extremum = extremumOf(history))
            judgeLocation(variable, history, *extremum);
        else if (const auto operation = commonOperation(history))
            accumulated(variable, history, *operation);
        else if (history.isTemporary(unset_.contains(&variable)))
            temporary(variable, history);
        else
            carried(variable, history);
    }

private:
    [[nodiscard]] Update updateOf(const Expression* place) const {
        return updates_.contains(place) ? updates_.at(place) : Update();
    }

    /// If all uses belong to statements of one reduction.
    [[nodiscard]] std::optional<dvmh::Operation> commonOperation(const History& history) const {
        const dvmh::Operation operation = updateOf(history.writes.front()).operation;
        const auto belongs = [&](const Expression* place) {
            const Update update = updateOf(place);
            return (update.role == Role::Accumulates || update.role == Role::Flags) && update.operation == operation;
        };
        const bool all = std::ranges::all_of(history.reads, belongs) && std::ranges::all_of(history.writes, belongs);
        return all ? std::optional(operation) : std::nullopt;
    }

    /// The scalar whose location the variable is; null if it is none.
    [[nodiscard]] const Variable* extremumOf(const History& history) const {
        const auto locates = [&](const Expression* place) { return updateOf(place).role == Role::Locates; };
        if (history.writes.empty() || !std::ranges::all_of(history.writes, locates))
            return nullptr;
        const Expression& extremum = *updateOf(history.writes.front()).extremum;
        const bool temporary = !history.reads.empty() && !history.readFirst;
        return extremum.kind == Kind::Variable && !temporary ? extremum.variable : nullptr;
    }

    [[nodiscard]] bool movesWithLoop(const Expression* place) const {
        bool moves = false;
        forEachExpression(*place, [&](const Expression& e) {
            moves |= std::ranges::count(loop_.axes, e.variable, &Axis::index) > 0;
        });
        return moves;
    }

    [[nodiscard]] std::vector<const Variable*> locationsOf(const Variable& extremum) const {
        std::vector<const Variable*> locations;
        for (const auto& [variable, access] : effects_.access) {
            const History history(*loop_.body.code, variable);
            if (extremumOf(history) == &extremum &&
                std::ranges::none_of(history.writes, [&](const Expression* place) { return movesWithLoop(place); }))
                locations.push_back(variable);
        }
        return locations;
    }

    [[nodiscard]] std::string elementsOf(const Variable& location) const {
        const History history(*loop_.body.code, &location);
        bool counted = true;
        for (const Expression* place : history.writes)
            forEachExpression(*place,
                              [&](const Expression& e) { counted &= e.variable == nullptr || e.variable->outer; });
        if (location.rank == 0)
            return "1";
        return counted ? std::to_string(history.writes.size()) : fmt::format("size({})", location.name);
    }

    /// The worst that can be said of the statements that assign it.
    [[nodiscard]] dvmh::Fit fitOf(const Variable& variable) const {
        dvmh::Fit fit = dvmh::Fit::Exact;
        for (const Expression* place : History(*loop_.body.code, &variable).writes)
            fit = std::max(fit, updateOf(place).fit);
        return fit;
    }

    void mend(Finding& finding, ReductionClause clause, const Variable& reduced,
              const std::vector<const Variable*>& locations) const {
        dvmh::Fit fit = fitOf(reduced);
        for (const Variable* location : locations)
            fit = std::max(fit, fitOf(*location));
        if (fit > dvmh::Fit::TruthValues) {
            finding.advice = fit == dvmh::Fit::LastOfEquals
                                 ? "among equal extrema a reduction keeps the first, and this loop the last; "
                                   "compare with a strict test, and name it in a reduction clause"
                                 : "no reduction clause is sure to give the serial result here; write it as a plain "
                                   "sum, product, extremum or flag";
            return;
        }
        if (locations.size() > 1) {
            finding.advice =
                fmt::format("keep '{}' and '{}' in one array, and name that as the location in {}", locations[0]->name,
                            locations[1]->name, spellOperation(clause.operation, true, language_));
            return;
        }
        if (!locations.empty()) {
            clause.location = locations[0]->name;
            clause.locationCount = elementsOf(*locations[0]);
        }
        mendByReduction(finding, anchor(), clause);
    }

    void accumulated(const Variable& variable, const History& history, dvmh::Operation operation) {
        const std::vector<const Variable*> locations = locationsOf(variable);
        Finding finding = about(FindingKind::MissingReduction, variable, history,
                                history.reads.empty() ? "set the flag" : "accumulate into");
        if (!locations.empty())
            finding.message += fmt::format(", and note its location in '{}'", locations[0]->name);
        mend(finding, {operation, variable.name}, variable, locations);
        report(std::move(finding));
    }

    /// An extremum that lacks its clause has one finding for itself and its locations.
    void judgeLocation(const Variable& variable, const History& history, const Variable& extremum) {
        if (extremum.outer)
            return;
        Finding finding = about(FindingKind::MissingReduction, variable, history, "note a location in");
        const auto reduction = std::ranges::find(loop_.reductions, &extremum, &Reduction::copy);
        std::vector<const Variable*> locations = locationsOf(extremum);
        if (reduction != loop_.reductions.end() && reduction->location != nullptr)
            locations.insert(locations.begin(), reduction->location);
        if (reduction != loop_.reductions.end())
            mend(finding, {updateOf(history.writes.front()).operation, extremum.name, "", "", true}, extremum,
                 locations);
        report(std::move(finding));
    }

    void temporary(const Variable& variable, const History& history) {
        Finding finding = about(FindingKind::MissingPrivate, variable, history, "assign");
        // Other functions may read it, and a private pointer does not get its serial value after the loop.
        if (variable.fileScope && (variable.form == dvmh::Form::Pointer || variable.type->holdsPointers))
            finding.advice = "declare a variable for it in the loop's body";
        else
            mendByPrivate(finding, anchor());
        report(std::move(finding));
    }

    void carried(const Variable& variable, const History& history) {
        if (history.shown == nullptr) {
            Finding finding = about(FindingKind::MissingReduction, variable, history,
                                    history.reads.empty() ? "set" : "accumulate into");
            finding.advice = "write that as a sum, product, extremum or flag, and name it in a reduction clause";
            report(std::move(finding));
            return;
        }
        Finding finding = about(FindingKind::Dependence, variable, history, "assign");
        finding.message += fmt::format(", and line {} uses the value that an earlier one left, which no reduction "
                                       "gives: the loop is not parallel",
                                       history.shown->position.line);
        report(std::move(finding));
    }

    [[nodiscard]] Finding about(FindingKind kind, const Variable& variable, const History& history,
                                std::string_view verb) const {
        return {.kind = kind,
                .language = language_,
                .variable = variable.name,
                .source = loop_.place.text,
                .message = fmt::format("the iterations {} '{}' (line {}), which they all share", verb, variable.name,
                                       history.writes.front()->position.line)};
    }

    [[nodiscard]] Anchor anchor() const {
        return anchorIn(std::string(loop_.place.position.file), loop_.place.position.line);
    }

    void report(Finding finding) { diagnostics_.found(loop_.place.position, std::move(finding)); }

    const Step& loop_;
    const Effects& effects_;
    dvmh::Language language_;
    Diagnostics& diagnostics_;
    Updates updates_;
    VariableSet unset_;
};

} // namespace

void checkSharedScalars(const Step& loop, const Effects& effects, dvmh::Language language, Diagnostics& diagnostics) {
    ScalarCheck check(loop, effects, language, diagnostics);
    for (const auto& [variable, access] : effects.access)
        if ((access & dvmh::Written) != 0 && !variable->member && variable->form != dvmh::Form::Array)
            check.judge(*variable);
}

} // namespace dvm::analysis
