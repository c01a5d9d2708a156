#include "translator/analysis/checker/subscript_variables.h"

#include "translator/model/variable_uses.h"

#include <algorithm>
#include <utility>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// Finds which outer variables each value is computed from.
class Influences {
public:
    Influences(const Body& body, const Effects& effects) : effects_(effects) {
        for (bool changed = true; changed;) {
            changed = false;
            for (const Reduction* reduction : reductionsInside(*body.code))
                for (const Variable* source : ofLocal_[reduction->copy])
                    changed |= ofLocal_[reduction->variable].insert(source).second;
            forEachExpression(*body.code, [&](const Expression& e) {
                if (e.kind != Kind::Assign)
                    return;
                // All private arrays and records share one entry, whose key is null.
                const Expression& place = *e.operands[0];
                const PointsTo* pointsTo =
                    place.kind == Kind::Memory ? &effects_.pointsTo.at(place.operands[0]) : nullptr;
                const bool shared = pointsTo != nullptr ? pointsTo->shared : place.variable->outer;
                VariableSet& sources = shared ? stored_[pointsTo != nullptr ? pointsTo->variable : place.variable]
                                              : ofLocal_[place.variable];
                for (const Variable* source : of(*e.operands[1]))
                    changed |= sources.insert(source).second;
            });
        }
    }

    VariableSet of(const Expression& expression) {
        VariableSet sources;
        const auto addLocal = [&](const Variable* local) {
            sources.insert(ofLocal_[local].begin(), ofLocal_[local].end());
        };
        forEachExpression(expression, [&](const Expression& e) {
            if (e.kind == Kind::Variable && !e.variable->outer)
                addLocal(e.variable);
            else if (e.kind == Kind::Variable && e.variable->form == dvmh::Form::Scalar)
                sources.insert(e.variable);
            else if ((e.kind == Kind::Memory || e.kind == Kind::Atomic) &&
                     effects_.pointsTo.at(e.operands[0]).variable != nullptr)
                sources.insert(effects_.pointsTo.at(e.operands[0]).variable);
            else if (e.kind == Kind::Memory)
                addLocal(nullptr);
        });
        return sources;
    }

    /// Adds the integer variables from which the step computes any of `variables`.
    void addStoredIn(VariableSet& variables) {
        for (std::size_t known = 0; std::exchange(known, variables.size()) != variables.size();)
            for (const auto& [target, sources] : stored_)
                if (target != nullptr && variables.contains(target))
                    std::ranges::copy_if(sources, std::inserter(variables, variables.end()),
                                         [](const Variable* source) { return source->type->isInteger(); });
    }

private:
    const Effects& effects_;
    std::map<const Variable*, VariableSet> ofLocal_;
    std::map<const Variable*, VariableSet> stored_; ///< The sources of what is stored in each shared variable.
};

} // namespace

VariableSet findSubscriptVariables(const Body& body, Effects& effects) {
    Influences influences(body, effects);
    VariableSet found;
    for (auto& [address, pointsTo] : effects.pointsTo)
        for (const Variable* source : influences.of(*address)) {
            pointsTo.indirect |= source->rank > 0 && !source->type->holdsPointers;
            if (pointsTo.shared || source->type->isInteger())
                found.insert(source);
        }

    VariableSet guards;
    const auto onStatement = [&](const Statement& s) {
        if (s.value != nullptr && s.kind != Statement::Kind::Evaluate)
            guards.merge(influences.of(*s.value));
    };
    const auto onExpression = [&](const Expression& e) {
        const bool shortCircuit =
            e.kind == Kind::Binary && (e.operation == Operator::And || e.operation == Operator::Or);
        if (e.kind == Kind::Choice || shortCircuit)
            guards.merge(influences.of(*e.operands[0]));
        else if (e.kind == Kind::Call || e.kind == Kind::CopyBytes || e.kind == Kind::FillBytes)
            guards.merge(influences.of(e));
    };
    walk(*body.code, onStatement, onExpression);

    // Reals change in every execution, so watching them would mean checking every execution.
    for (const Variable* guard : guards)
        if (guard->type->isInteger())
            found.insert(guard);
    influences.addStoredIn(found);
    return found;
}

} // namespace dvm::analysis
