#include "translator/analysis/data_sharing/wrong_reductions.h"

#include "compare/report/report.h"
#include "compare/report/speller.h"
#include "translator/analysis/data_sharing/reduction_fit.h"

#include <fmt/format.h>

namespace dvm::analysis {
namespace {

using namespace model;

/// The body's first store to the copy, if all its stores there accumulate with one operation; otherwise null.
const Expression* firstUniformStore(const Body& body, const Variable* copy, const Updates& updates) {
    const Expression* first = nullptr;
    bool plain = true;
    forEachExpression(*body.code, [&](const Expression& e) {
        if (e.kind != Expression::Kind::Assign || rootOf(*e.operands[0]) != copy)
            return;
        first = first != nullptr ? first : e.operands[0];
        const auto update = updates.find(e.operands[0]);
        plain = plain && update != updates.end() && update->second.role == dvmh::Role::Accumulates &&
                update->second.operation == updates.at(first).operation;
    });
    return plain ? first : nullptr;
}

void checkLoop(const For& loop, const Place& place, const Body& body, const Unit& unit, Diagnostics& diagnostics) {
    if (loop.reductions.empty())
        return;
    const Updates updates = findUpdates(body);
    const Position directive = place.position;
    const dvmh::Language language = unit.language;
    for (const Reduction& reduction : loop.reductions) {
        const Expression* store = firstUniformStore(body, reduction.copy, updates);
        if (store == nullptr || dvmh::mayStandFor(reduction.operation, updates.at(store).operation))
            continue;
        remedy::Reduce clause{
            .variable = reduction.variable->name, .operation = updates.at(store).operation, .replaces = true};
        if (reduction.location != nullptr && dvmh::isExtremum(clause.operation)) {
            clause.location = reduction.location->name;
            clause.locationCount = std::to_string(reduction.locationCount);
        }
        Finding finding{
            .cause = Cause::WrongReduction,
            .language = language,
            .variable = clause.variable,
            .source = place.text,
            .message = fmt::format("the clause names {} for '{}', but line {} performs {}",
                                   speller(unit.dialect).operation(reduction.operation, reduction.location, language),
                                   clause.variable, store->position.line,
                                   speller(unit.dialect).operation(clause.operation, false, language)),
            .dialect = unit.dialect};
        Reduction proposed = reduction;
        proposed.operation = clause.operation;
        if (clause.location.empty())
            proposed.location = proposed.locationCopy = nullptr;
        // An extremum's location may still lack its clause, which is a finding of its own.
        const Update& update = updates.at(store);
        if (findFit(body, proposed).fit <= dvmh::Fit::TruthValues ||
            (update.suitsClause() && update.hasLocation && clause.location.empty()))
            finding.remedies = {{clause, anchorIn(std::string(directive.file), directive.line, place.fixedColumns)}};
        diagnostics.found(directive, std::move(finding));
    }
}

} // namespace

void checkReductions(const For& loop, const Place& place, const Body& body, const Unit& unit,
                     Diagnostics& diagnostics) {
    checkLoop(loop, place, body, unit, diagnostics);
    forEachStatement(*body.code, [&](const Statement& s) {
        if (s.loop != nullptr && s.loop->level == Level::Lanes)
            checkLoop(*s.loop, s.loop->axes[0].directive.value_or(place), body, unit, diagnostics);
    });
}

} // namespace dvm::analysis
