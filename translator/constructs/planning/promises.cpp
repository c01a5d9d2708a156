#include "translator/constructs/planning/promises.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/model/variable_uses.h"

#include <algorithm>

namespace dvm::constructs {

model::Promise promiseOf(const NotedLoop& loop, NotedLoops& loops, model::Place directive,
                         const model::VariableSet& live) {
    using model::Variable;
    using Change = analysis::Change::Kind;
    model::VariableSet unshared(loop.note->declared.begin(), loop.note->declared.end());
    const std::vector<const NotedLoop*> inner = loopsInside(loop);
    for (const Variable* variable : model::namedIn(loop.code()))
        for (const auto list : {&NotedLoop::privates, &NotedLoop::reductions})
            if ((loop.*list).contains(variable) || isConfined(variable, loop.body(), inner, list))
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
