#include "translator/analysis/data_sharing/bins.h"

#include "translator/analysis/data_sharing/reduction_fit.h"

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

bool hasAtomicInstructions(const Type& type) {
    return (type.kind == TypeKind::Signed || type.kind == TypeKind::Unsigned || type.kind == TypeKind::Real) &&
           (type.size == sizeof(int) || type.size == sizeof(long));
}

/// The accesses among those that `isAccess` accepts which go to the array. Nothing if it has any other use.
template <class IsAccess>
std::vector<const Expression*> onlyAccessesOf(const Variable& array, const Statement& code, const IsAccess& isAccess) {
    std::vector<const Expression*> accesses;
    std::size_t uses = 0;
    forEachExpression(code, [&](const Expression& e) {
        uses += e.variable == &array && e.kind != Kind::Extent ? 1 : 0;
        if (!isAccess(e))
            return;
        const Expression* start = e.operands[0];
        while (start->kind == Kind::Offset)
            start = start->operands[0];
        if (start->variable == &array)
            accesses.push_back(&e);
    });
    return uses == accesses.size() ? accesses : std::vector<const Expression*>();
}

bool addUpdates(const Step& step, const Reduction& reduction, Bins& bins) {
    const Type& type = *reduction.variable->type;
    if (!hasAtomicInstructions(type) || findFit(step.body, reduction).fit != dvmh::Fit::Exact)
        return false;
    const auto isElement = [&](const Expression& e) { return e.kind == Kind::Memory && e.type == &type; };
    const std::vector<const Expression*> places = onlyAccessesOf(*reduction.copy, *step.body.code, isElement);
    for (const Expression* place : places)
        bins.updates[place] = &reduction;
    return !places.empty();
}

} // namespace

Bins findBins(const Step& step, const Effects& effects) {
    if (step.axes.empty() || !step.carried.empty() || effects.hasLanes || effects.limits.noDevice ||
        std::ranges::any_of(step.lastValues, &LastValue::sliced))
        return {};
    Bins bins;
    for (const Reduction& reduction : step.reductions)
        if (reduction.variable->rank > 0 && !addUpdates(step, reduction, bins))
            return {};
    VariableSet atomic;
    forEachExpression(*step.body.code, [&](const Expression& e) {
        if (e.kind == Kind::Atomic && effects.pointsTo.at(e.operands[0]).variable != nullptr)
            atomic.insert(effects.pointsTo.at(e.operands[0]).variable);
    });
    for (const Variable* array : atomic) {
        const auto isSum = [type = array->type](const Expression& e) {
            return e.kind == Kind::Atomic && e.atomic == AtomicOperation::Add && e.operands[1]->type == type &&
                   e.atomicRole != dvmh::Role::AtomicObserved;
        };
        if (hasAtomicInstructions(*array->type) && !onlyAccessesOf(*array, *step.body.code, isSum).empty())
            bins.atomicSums.push_back(array);
    }
    return bins;
}

} // namespace dvm::analysis
