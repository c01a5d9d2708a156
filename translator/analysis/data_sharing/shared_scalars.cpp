#include "translator/analysis/data_sharing/shared_scalars.h"

#include "compare/report/report.h"
#include "compare/report/speller.h"
#include "translator/analysis/data_sharing/atomics.h"
#include "translator/analysis/data_sharing/updates.h"
#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/outline/inherited_reads.h"

#include <fmt/format.h>

namespace dvm::analysis {
namespace {

using namespace model;
using dvmh::Role;
using Kind = Expression::Kind;

/// `'i', 'j' and 'k'`
std::string quoteNames(const std::vector<const Variable*>& variables) {
    std::string text;
    for (const Variable* const& variable : variables) {
        if (!text.empty())
            text += &variable == &variables.back() ? " and " : ", ";
        text += fmt::format("'{}'", variable->name);
    }
    return text;
}

/// How a body uses one variable, in the order of evaluation.
struct Usage {
    Usage(const Statement& body, const Variable* variable) : variable_(variable) { visit(body, false); }

    std::vector<const Expression*> reads, writes;
    bool readFirst = false;
    bool conditional = false;               ///< The first write is under a condition.
    const Expression* storedRead = nullptr; ///< The first read whose value goes into an assignment to memory.
    /// Whether a member is read before any write; nothing if no member is used. The model treats a structure's members
    /// as variables of their own.
    std::optional<bool> membersReadFirst;

    /// Whether each iteration sets the variable before it reads it.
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
        afterJump_ |= guarded && s.isJump();
    }

    [[nodiscard]] bool isPart(const Expression& e) const {
        return variable_->form == dvmh::Form::Array ? e.kind == Kind::Memory && rootOf(e) == variable_
                                                    : e.variable == variable_;
    }

    void visit(const Expression& e, bool guarded, bool stored) {
        if (e.kind == Kind::Assign && isPart(*e.operands[0])) {
            visit(*e.operands[1], guarded, stored);
            conditional = writes.empty() ? guarded || afterJump_ : conditional;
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
            storedRead = stored && storedRead == nullptr ? &e : storedRead;
        }
        if (e.statement != nullptr)
            visit(*e.statement, guarded);
        stored |= e.kind == Kind::Assign && e.operands[0]->kind == Kind::Memory;
        for (const Expression* operand : e.operands)
            visit(*operand, guarded || e.kind == Kind::Choice, stored);
    }

    const Variable* variable_;
    bool afterJump_ = false; ///< A jump may have skipped the code that follows.
};

class ScalarCheck {
public:
    ScalarCheck(const Step& loop, const Effects& effects, const Unit& unit, const outline::Unit* outline,
                Diagnostics& diagnostics)
        : loop_(loop), effects_(effects), outline_(outline), language_(unit.language), dialect_(unit.dialect),
          diagnostics_(diagnostics), updates_(findUpdates(loop.body)), unset_(findUnsetReads(loop.body)) {}

    void check(const Variable& variable) {
        const Usage usage(*loop_.body.code, &variable);
        if (usage.writes.empty()) {
            // No warning if a callee is in another file: that it writes through its argument is only an assumption.
            if (variable.form == dvmh::Form::Scalar && !variable.type->isAggregate() && !variable.constant &&
                !isAtomicallyAccessed(loop_.body, variable) &&
                std::ranges::all_of(effects_.callees, &Function::defined))
                diagnostics_.warning(
                    loop_.place.position,
                    fmt::format("the loop may change '{}' through its address, and all iterations "
                                "share it; if it does, {}",
                                variable.name,
                                speller(dialect_).advice({{remedy::Privatize{variable.name}}}, "", language_)));
            return;
        }
        if (const Variable* extremum = extremumOf(usage))
            reportLocation(variable, usage, *extremum);
        else if (const auto operation = commonOperation(usage))
            reportReduction(variable, usage, *operation);
        else if (usage.isTemporary(unset_.contains(&variable)))
            reportTemporary(variable, usage);
        else
            reportCarried(variable, usage);
    }

private:
    [[nodiscard]] Update updateOf(const Expression* place) const {
        return updates_.contains(place) ? updates_.at(place) : Update();
    }

    /// The reduction operation that all uses of the variable belong to, if there is one.
    [[nodiscard]] std::optional<dvmh::Operation> commonOperation(const Usage& usage) const {
        const dvmh::Operation operation = updateOf(usage.writes.front()).operation;
        const auto belongs = [&](const Expression* place) {
            const Update update = updateOf(place);
            return (update.role == Role::Accumulates || update.role == Role::Flags) && update.operation == operation;
        };
        const bool all = std::ranges::all_of(usage.reads, belongs) && std::ranges::all_of(usage.writes, belongs);
        return all ? std::optional(operation) : std::nullopt;
    }

    /// If the variable records where an extremum was found, the scalar that holds the extremum; otherwise null.
    [[nodiscard]] const Variable* extremumOf(const Usage& usage) const {
        const auto locates = [&](const Expression* place) { return updateOf(place).role == Role::Locates; };
        if (usage.writes.empty() || !std::ranges::all_of(usage.writes, locates))
            return nullptr;
        const Expression& extremum = *updateOf(usage.writes.front()).extremum;
        const bool temporary = !usage.reads.empty() && !usage.readFirst;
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
            const Usage usage(*loop_.body.code, variable);
            if (extremumOf(usage) == &extremum &&
                std::ranges::none_of(usage.writes, [&](const Expression* place) { return movesWithLoop(place); }))
                locations.push_back(variable);
        }
        return locations;
    }

    [[nodiscard]] std::string elementsOf(const Variable& location) const {
        const Usage usage(*loop_.body.code, &location);
        bool counted = true;
        for (const Expression* place : usage.writes)
            forEachExpression(*place,
                              [&](const Expression& e) { counted &= e.variable == nullptr || e.variable->outer; });
        if (location.rank == 0)
            return "1";
        return counted ? std::to_string(usage.writes.size()) : fmt::format("size({})", location.name);
    }

    /// The worst fit among the statements that assign the variable.
    [[nodiscard]] dvmh::Fit fitOf(const Variable& variable) const {
        dvmh::Fit fit = dvmh::Fit::Exact;
        for (const Expression* place : Usage(*loop_.body.code, &variable).writes)
            fit = std::max(fit, updateOf(place).fit);
        return fit;
    }

    void proposeReduction(Finding& finding, remedy::Reduce clause, const Variable& reduced,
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
                fmt::format("keep {} in one array, and name that as the location in {}", quoteNames(locations),
                            speller(dialect_).operation(clause.operation, true, language_));
            return;
        }
        if (!locations.empty()) {
            clause.location = locations[0]->name;
            clause.locationCount = elementsOf(*locations[0]);
        }
        finding.remedies = {{std::move(clause), anchor()}};
    }

    void reportReduction(const Variable& variable, const Usage& usage, dvmh::Operation operation) {
        const std::vector<const Variable*> locations = locationsOf(variable);
        Finding finding = findingAbout(Cause::SharedAccumulator, variable, usage,
                                       usage.reads.empty() ? "set the flag" : "accumulate into");
        if (!locations.empty())
            finding.message += fmt::format(", and note its location in {}", quoteNames(locations));
        proposeReduction(finding, {variable.name, operation}, variable, locations);
        report(std::move(finding));
    }

    /// Reports the location of an extremum. If the extremum lacks its clause too, its own finding covers the location.
    void reportLocation(const Variable& variable, const Usage& usage, const Variable& extremum) {
        if (extremum.outer)
            return;
        Finding finding = findingAbout(Cause::SharedAccumulator, variable, usage, "note a location in");
        const auto reduction = std::ranges::find(loop_.reductions, &extremum, &Reduction::copy);
        std::vector<const Variable*> locations = locationsOf(extremum);
        if (reduction != loop_.reductions.end() && reduction->location != nullptr)
            locations.insert(locations.begin(), reduction->location);
        if (reduction != loop_.reductions.end())
            proposeReduction(
                finding,
                {.variable = extremum.name, .operation = updateOf(usage.writes.front()).operation, .replaces = true},
                extremum, locations);
        report(std::move(finding));
    }

    void reportTemporary(const Variable& variable, const Usage& usage) {
        Finding finding = findingAbout(Cause::SharedTemporary, variable, usage, "assign");
        const Position& directive = loop_.place.position;
        const bool isProved = !usage.membersReadFirst && !unset_.contains(&variable);
        if (const auto line =
                outline_ == nullptr || isProved
                    ? std::nullopt
                    : outline::findInheritedRead(*outline_, directive.file, directive.line, variable.name))
            finding.advice = outline::adviseOnInheritedRead("'" + variable.name + "'", *line);
        // Other functions may read it, and a private pointer does not get its serial value after the loop.
        else if (variable.fileScope && (variable.form == dvmh::Form::Pointer || variable.type->holdsPointers))
            finding.advice = "declare a variable for it in the loop's body";
        else
            finding.remedies = {{remedy::Privatize{variable.name}, anchor()}};
        report(std::move(finding));
    }

    void reportCarried(const Variable& variable, const Usage& usage) {
        if (usage.storedRead == nullptr) {
            Finding finding = findingAbout(Cause::SharedAccumulator, variable, usage,
                                           usage.reads.empty() ? "set" : "accumulate into");
            finding.advice = "write that as a sum, product, extremum or flag, and name it in a reduction clause";
            report(std::move(finding));
            return;
        }
        Finding finding = findingAbout(Cause::Dependence, variable, usage, "assign");
        finding.message += fmt::format(", and line {} uses the value that an earlier one left, which no reduction "
                                       "gives: the loop is not parallel",
                                       usage.storedRead->position.line);
        report(std::move(finding));
    }

    [[nodiscard]] Finding findingAbout(Cause cause, const Variable& variable, const Usage& usage,
                                       std::string_view verb) const {
        return {.cause = cause,
                .language = language_,
                .variable = variable.name,
                .source = loop_.place.text,
                .message = fmt::format("the iterations {} '{}' (line {}), which they all share", verb, variable.name,
                                       usage.writes.front()->position.line)};
    }

    [[nodiscard]] Anchor anchor() const {
        return anchorIn(std::string(loop_.place.position.file), loop_.place.position.line, loop_.place.fixedColumns);
    }

    void report(Finding finding) {
        if (loop_.levels.any())
            diagnostics_.warning(loop_.place.position, finding.message);
        else
            diagnostics_.found(loop_.place.position, std::move(finding));
    }

    const Step& loop_;
    const Effects& effects_;
    const outline::Unit* outline_;
    dvmh::Language language_;
    dvmh::Dialect dialect_;
    Diagnostics& diagnostics_;
    Updates updates_;
    VariableSet unset_;
};

} // namespace

void checkSharedScalars(const Step& loop, const Effects& effects, const Unit& unit, const outline::Unit* outline,
                        Diagnostics& diagnostics) {
    ScalarCheck scalars(loop, effects, unit, outline, diagnostics);
    for (const auto& [variable, access] : effects.access)
        if ((access & dvmh::Written) != 0 && !variable->member && variable->form != dvmh::Form::Array)
            scalars.check(*variable);
}

} // namespace dvm::analysis
