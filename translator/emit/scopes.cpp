#include "translator/emit/scopes.h"

#include "core-runtime/include/dvmh_kernel_outbox.h"
#include "translator/model/host_output.h"
#include "translator/model/variable_uses.h"

#include <algorithm>

namespace dvm::emit {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// The estimate for a loop of unknown length.
constexpr long manyIterations = 1024;
/// The estimate for a loop that begins where an array says, as that over a row of a sparse matrix does.
constexpr long iterationsOfSparseRow = 24;

bool isLaneLoop(const Statement& s) {
    return s.kind == Statement::Kind::For && s.loop->level == Level::Lanes;
}

bool hasLanes(const Statement& code, const analysis::Effects& effects) {
    bool found = false;
    walk(
        code, [&](const Statement& s) { found |= isLaneLoop(s); },
        [&](const Expression& e) { found |= e.kind == Kind::Call && effects.calleesWithLanes.contains(e.function); });
    return found;
}

const Variable* assignedBy(const Expression& e) {
    if (e.kind == Kind::Assign && e.operands[0]->kind == Kind::Variable)
        return e.operands[0]->variable;
    return e.kind == Kind::Output ? e.variable : nullptr;
}

/// Estimates the lengths of loops from the values that a body assigns to their bounds.
class LengthEstimate {
public:
    explicit LengthEstimate(const Statement& code) {
        forEachExpression(code, [&](const Expression& e) {
            if (e.kind == Kind::Assign && e.operands[0]->kind == Kind::Variable)
                if (const auto [entry, isNew] = values_.emplace(e.operands[0]->variable, e.operands[1]); !isNew)
                    entry->second = nullptr;
        });
    }

    [[nodiscard]] long of(const Axis& axis) const {
        const Expression& first = resolved(*axis.first);
        const Expression& limit = resolved(*axis.limit);
        const Expression& step = resolved(*axis.step);
        if (first.kind == Kind::Integer && limit.kind == Kind::Integer && step.kind == Kind::Integer &&
            step.integer != 0) {
            const bool excludesLimit =
                axis.comparison == dvmh::Comparison::Less || axis.comparison == dvmh::Comparison::Greater;
            const __int128_t count = ((limit.integer - first.integer) / step.integer) + (excludesLimit ? 0 : 1);
            return static_cast<long>(std::clamp<__int128_t>(count, 1, manyIterations));
        }
        bool readsArray = false;
        forEachExpression(first, [&](const Expression& e) {
            readsArray |= e.kind == Kind::Offset && e.operands[1]->kind != Kind::Integer;
        });
        return readsArray ? iterationsOfSparseRow : manyIterations;
    }

private:
    /// Looks through conversions, and through variables that are assigned in one place only.
    [[nodiscard]] const Expression& resolved(const Expression& start) const {
        constexpr int mostLinks = 16;
        const Expression* e = &start;
        for (int links = 0; links < mostLinks; ++links) {
            const auto value = e->kind == Kind::Variable ? values_.find(e->variable) : values_.end();
            if (e->kind == Kind::Convert)
                e = e->operands[0];
            else if (value != values_.end() && value->second != nullptr)
                e = value->second;
        }
        return *e;
    }

    VariableMap<const Expression*> values_;
};

} // namespace

Scopes::Scopes(const Body& body, const std::vector<Function::Parameter>& parameters, const analysis::Effects& effects,
               long mostStackBytes) {
    std::vector<const Statement*> loops;
    walk(
        *body.code,
        [&](const Statement& s) {
            if (isLaneLoop(s))
                loops.push_back(&s);
            needs_.promises |= s.promise != nullptr;
        },
        [&](const Expression& e) {
            if (const std::optional<dvmh::OutputItem> item = recordedItem(e))
                (dvmh::endsProgram(*item) ? needs_.stops : needs_.prints) = true;
        });
    for (const Statement* loop : loops)
        addLoop(*loop, effects);
    if (!loops.empty()) {
        const LengthEstimate length(*body.code);
        for (const Statement* loop : loops)
            if (!of(*loop->loop).byTeam)
                needs_.laneIterations = std::max(needs_.laneIterations, length.of(loop->loop->axes[0]));
    }

    Scope& outermost = scopes_[nullptr];
    outermost.byTeam = needs_.lanes = effects.hasLanes;
    for (const Function::Parameter& parameter : parameters)
        outermost.variables.push_back(parameter.variable);
    for (const Variable* local : body.locals)
        scopes_.at(loopOf(*local)).variables.push_back(local);

    const VariableSet reached = needs_.lanes ? findReachedByOthers(*body.code) : VariableSet();
    for (auto& [loop, scope] : scopes_)
        place(loop, scope, reached, mostStackBytes);
}

const For* Scopes::loopOf(const Variable& variable) const {
    const auto owner = owners_.find(&variable);
    return owner != owners_.end() ? owner->second : nullptr;
}

void Scopes::addLoop(const Statement& loop, const analysis::Effects& effects) {
    const For& own = *loop.loop;
    scopes_[&own].byTeam = hasLanes(*loop.children[0], effects);
    needs_.nestedLanes |= scopes_[&own].byTeam;
    owners_[own.axes[0].index] = &own;
    for (const Variable* variable : own.privates)
        owners_[variable] = &own;
    for (const Reduction& reduction : own.reductions)
        owners_[reduction.copy] = &own;
    needs_.reordersSums |= std::ranges::any_of(own.reductions, rounds);
}

/// The variables that one thread of a team may change for the others: through an address, or in a loop for lanes.
VariableSet Scopes::findReachedByOthers(const Statement& code) const {
    VariableSet reached;
    forEachExpression(code, [&](const Expression& e) {
        if (e.kind == Kind::AddressOf)
            reached.insert(e.variable);
    });
    forEachStatement(code, [&](const Statement& loop) {
        if (!isLaneLoop(loop))
            return;
        std::set<const For*> within{loop.loop};
        VariableSet assigned;
        walk(
            *loop.children[0],
            [&](const Statement& s) {
                if (!isLaneLoop(s))
                    return;
                within.insert(s.loop);
                for (const Reduction& reduction : s.loop->reductions)
                    assigned.insert(reduction.variable);
            },
            [&](const Expression& e) {
                if (const Variable* target = assignedBy(e))
                    assigned.insert(target);
            });
        std::erase_if(assigned, [&](const Variable* variable) { return within.contains(loopOf(*variable)); });
        reached.merge(assigned);
    });
    return reached;
}

void Scopes::place(const For* loop, Scope& scope, const VariableSet& reached, long mostStackBytes) {
    std::vector<const Variable*> smallestFirst = scope.variables;
    std::ranges::stable_sort(smallestFirst, {}, [](const Variable* variable) { return variable->type->size; });
    long onStack = 0;
    for (const Variable* variable : smallestFirst) {
        const long bytes = variable->type->size;
        if (!variable->contents.empty())
            continue;
        if (variable->sizedLate) {
            scope.hasScratch = needs_.pool = true;
        } else if (scope.byTeam && reached.contains(variable)) {
            scratch_.insert(variable);
            needs_.gangBytes += dvmh::scratchBytes(bytes);
            needs_.workerBytes += loop != nullptr ? dvmh::scratchBytes(bytes) : 0;
        } else if (onStack += bytes; onStack > mostStackBytes) {
            scratch_.insert(variable);
            needs_.pool = true;
        }
        scope.hasScratch |= isScratch(*variable);
    }
}

} // namespace dvm::emit
