#include "translator/constructs/planning/promises.h"

#include "translator/analysis/data_sharing/reduction_fit.h"
#include "translator/model/variable_uses.h"

#include <algorithm>

namespace dvm::constructs {

bool usesRunningValue(const NotedLoop& loop, const model::Variable* variable) {
    if (!loop.reductions.contains(variable) || !model::isScalar(*variable) || variable->form == dvmh::Form::Pointer ||
        variable->type->kind == dvmh::TypeKind::Pointer)
        return false;
    const dvmh::Operation operation = operationOf(loop.reductions.at(variable));
    if (analysis::findFit({.code = &loop.body()}, {operation, variable, variable}).fit != dvmh::Fit::RunningValue)
        return false;
    bool uses = operation == dvmh::Operation::Sum || operation == dvmh::Operation::Product;
    model::forEachExpression(loop.body(), [&](const model::Expression& e) {
        uses |= e.kind == model::Expression::Kind::Assign && e.operands[0]->kind == model::Expression::Kind::Memory &&
                model::namedIn(e).contains(variable);
    });
    return uses;
}

model::Promise promiseOf(const NotedLoop& loop, NotedLoops& loops, model::Place directive,
                         const model::VariableSet& live) {
    using model::Variable;
    using Change = analysis::Change::Kind;
    model::VariableSet unshared(loop.note->declared.begin(), loop.note->declared.end());
    const std::vector<const NotedLoop*> inner = loopsInside(loop);
    for (const Variable* variable : model::namedIn(loop.code()))
        for (const auto list : {&NotedLoop::privates, &NotedLoop::reductions})
            if (((loop.*list).contains(variable) || isConfined(variable, loop.body(), inner, list)) &&
                !usesRunningValue(loop, variable))
                unshared.insert(variable);
    if (loop.counted)
        unshared.insert(loop.counted->index);
    // Such an update is made of plain accesses.
    model::forEachStatement(loop.code(), [&](const model::Statement& s) {
        if (s.atomicOnLocal)
            unshared.merge(loops.changesOf(s).variables());
    });

    model::Promise promise{.directive = std::move(directive)};
    const model::VariableSet used = analysis::findUsedValues(loop.body());
    for (const auto& [variable, change] : loops.changesOf(loop).of) {
        if (!model::isScalar(*variable) || unshared.contains(variable) || change.kind == Change::Atomic)
            continue;
        const bool isFlag = change.kind == Change::Temporary && !used.contains(variable) && live.contains(variable);
        if (change.kind == Change::Carried || isFlag)
            promise.sharedScalars.insert(variable->name);
        else
            unshared.insert(variable);
    }
    for (const Variable* variable : unshared)
        promise.unshared.insert(variable->name);
    return promise;
}

} // namespace dvm::constructs
