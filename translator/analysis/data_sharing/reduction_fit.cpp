#include "translator/analysis/data_sharing/reduction_fit.h"

#include "translator/model/variable_uses.h"

namespace dvm::analysis {
namespace {

using namespace model;
using dvmh::Fit;
using dvmh::Role;
using Kind = Expression::Kind;

/// Whether the expression is the variable or a part of it. The private copy of a scalar is a plain variable; that of an
/// array holds its address, as a parameter does.
bool isPlaceOf(const Expression& e, const Variable* variable) {
    const bool indirect = variable->type->kind == TypeKind::Pointer || variable->type->isAggregate();
    return (e.kind == Kind::Variable && e.variable == variable && variable->type->kind != TypeKind::Pointer) ||
           (e.kind == Kind::Memory && indirect && rootOf(e) == variable);
}

class FitFinder {
public:
    explicit FitFinder(const Reduction& reduction) : reduction_(reduction) {}

    ReductionFit run(const Body& body) {
        visit(body, reduction_.copy);
        if (hasExact_ && found_.fit == Fit::TruthValues)
            found_.fit = Fit::OtherUpdate;
        return found_;
    }

private:
    void note(Fit fit, const Expression& where) {
        if (fit > found_.fit)
            found_ = {fit, where.position.line};
    }

    void visit(const Body& body, const Variable* variable) {
        const Updates updates = findUpdates(body);
        std::set<const Expression*> stores;
        int unclassifiedUses = 0;
        const Expression* latest = nullptr;
        forEachExpression(*body.code, [&](const Expression& e) {
            if (e.kind == Kind::Assign)
                stores.insert(e.operands[0]);
            if (e.variable != nullptr && (e.variable == variable || e.variable == reduction_.locationCopy)) {
                ++unclassifiedUses;
                latest = &e;
            }
            if (e.kind == Kind::Call)
                unclassifiedUses -= followArguments(e, variable);
            const Update update = updates.contains(&e) ? updates.at(&e) : Update();
            unclassifiedUses -= classify(e, update, stores.contains(&e), variable) ? 1 : 0;
        });
        if (unclassifiedUses > 0)
            note(Fit::OtherUpdate, *latest);
        for (const Reduction* inner : reductionsInside(*body.code))
            if (inner->variable == variable)
                visit(body, inner->copy);
    }

    /// Notes how well one use fits the clause. Returns whether the expression is a place in the variable or its
    /// location.
    bool classify(const Expression& e, const Update& update, bool stores, const Variable* variable) {
        const bool locates = update.role == Role::Locates && rootOf(*update.extremum) == variable;
        if (reduction_.locationCopy != nullptr && isPlaceOf(e, reduction_.locationCopy)) {
            note(locates ? update.fit : Fit::OtherUpdate, e);
            return true;
        }
        if (locates)
            note(Fit::RunningValue, e);
        if (!isPlaceOf(e, variable))
            return false;
        if (update.role == Role::Accumulates || update.role == Role::Flags)
            note(fitOf(update), e);
        else
            note(stores ? Fit::OtherUpdate : Fit::RunningValue, e);
        return true;
    }

    Fit fitOf(const Update& update) {
        if (update.fit > Fit::TruthValues)
            return update.fit;
        if (!dvmh::mayStandFor(reduction_.operation, update.operation) ||
            (reduction_.location != nullptr && !update.hasLocation))
            return Fit::OtherUpdate;
        if (update.fit == Fit::TruthValues && update.role == Role::Accumulates &&
            (reduction_.operation == dvmh::Operation::All || reduction_.operation == dvmh::Operation::Any))
            return Fit::Exact;
        if (update.fit == Fit::TruthValues)
            return update.fit;
        hasExact_ = true;
        // Whether storing a constant equals the reduction depends on the value before the loop.
        return update.role == Role::Accumulates && update.operation == reduction_.operation ? Fit::Exact
                                                                                            : Fit::OtherUpdate;
    }

    /// Visits the callee for each argument that is the variable's address. Returns how many arguments it could follow.
    int followArguments(const Expression& call, const Variable* variable) {
        const Function& callee = *call.function;
        int followed = 0;
        for (std::size_t n = 0; n < call.operands.size() && callee.defined(); ++n) {
            const Expression* address = call.operands[n];
            while (address->kind == Kind::Offset)
                address = address->operands[0];
            if (address->variable != variable || address->type->kind != TypeKind::Pointer)
                continue;
            ++followed;
            if (const Variable* parameter = callee.parameters[n].variable; visited_.insert(parameter).second)
                visit(callee.body, parameter);
        }
        return followed;
    }

    const Reduction& reduction_;
    ReductionFit found_;
    VariableSet visited_;
    bool hasExact_ = false;
};

} // namespace

ReductionFit findFit(const Body& body, const Reduction& reduction) {
    return FitFinder(reduction).run(body);
}

} // namespace dvm::analysis
