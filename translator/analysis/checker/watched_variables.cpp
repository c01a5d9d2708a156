#include "translator/analysis/checker/watched_variables.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/model/promise.h"

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// `initialized` are the variables that have a value when the body begins.
VariableSet watchedInBody(const Body& body, VariableSet initialized, const VariableSet& byValue) {
    forEachStatement(*body.code, [&](const Statement& s) {
        if (s.kind != Statement::Kind::For || s.loop->level != Level::Lanes)
            return;
        initialized.insert(s.loop->axes[0].index);
        for (const Reduction& reduction : s.loop->reductions)
            initialized.insert(reduction.copy);
    });
    VariableSet watched = findUnsetReads(body);
    std::erase_if(watched, [&](const Variable* variable) { return variable->outer || initialized.contains(variable); });
    forEachExpression(*body.code, [&](const Expression& e) {
        if ((e.kind == Kind::AddressOf || e.kind == Kind::Reserve) &&
            (!e.variable->outer || byValue.contains(e.variable)))
            watched.insert(e.variable);
    });
    forEachStatement(*body.code, [&](const Statement& s) {
        if (s.promise != nullptr)
            watched.merge(s.promise->sharedLocalsOf(s));
        if (s.loop != nullptr)
            for (const auto& [copy, original] : s.loop->firstPrivates)
                watched.insert(copy);
    });
    std::erase_if(watched, [](const Variable* variable) { return !variable->contents.empty(); });
    return watched;
}

/// A use outside the reduction's own update may explain a mismatch.
bool hasForeignUse(const Reduction& reduction, const Body& body, const Updates& updates) {
    const auto isRegular = [&](const Update& update) {
        return update.suitsClause() && (update.role == dvmh::Role::Accumulates || update.role == dvmh::Role::Flags) &&
               dvmh::mayStandFor(reduction.operation, update.operation);
    };
    bool found = false;
    forEachExpression(*body.code, [&](const Expression& e) {
        found |= e.variable == reduction.copy && !(updates.contains(&e) && isRegular(updates.at(&e)));
    });
    return found;
}

} // namespace

VariableSet findWatchedVariables(const Step& step, const VariableSet& byValue) {
    VariableSet initialized;
    for (const Axis& axis : step.axes)
        initialized.insert(axis.index);
    for (const Reduction& reduction : step.reductions)
        for (const Variable* copy : {reduction.copy, reduction.locationCopy})
            if (copy != nullptr)
                initialized.insert(copy);
    VariableSet watched = watchedInBody(step.body, std::move(initialized), byValue);
    if (!step.axes.empty())
        for (const auto& [copy, original] : step.firstPrivates)
            watched.insert(copy);
    const Updates updates = step.reductions.empty() ? Updates() : findUpdates(step.body);
    for (const Reduction& reduction : step.reductions)
        if (reduction.variable->rank == 0 && hasForeignUse(reduction, step.body, updates))
            watched.insert(reduction.copy);
    return watched;
}

VariableSet findWatchedVariables(const Function& function) {
    VariableSet parameters;
    for (const Function::Parameter& parameter : function.parameters)
        parameters.insert(parameter.variable);
    return watchedInBody(function.body, std::move(parameters), {});
}

} // namespace dvm::analysis
