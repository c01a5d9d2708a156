#include "translator/constructs/planning/lane_proof.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/model/variable_uses.h"

#include <algorithm>

namespace dvm::constructs {
namespace {

using namespace model;
using analysis::Change;
using analysis::CountedLoop;

/// Whether the expression has no effect, and reads only variables that `isSteady` accepts.
template <class IsSteady>
bool isSteadyValue(const Expression& value, const IsSteady& isSteady) {
    using enum Expression::Kind;
    constexpr std::array computing = {Memory, Integer, Zero,    AddressOf, Extent, Offset,   Subscript,
                                      Unary,  Binary,  Convert, Choice,    Real,   Intrinsic};
    bool steady = true;
    forEachExpression(value, [&](const Expression& e) {
        steady &=
            e.kind == Expression::Kind::Variable ? isSteady(e.variable) : std::ranges::count(computing, e.kind) > 0;
    });
    return steady;
}

bool alwaysAccesses(const Expression& e, const Expression& place) {
    if (e.kind == Expression::Kind::Memory && analysis::isSameValue(e, place))
        return true;
    const bool branches =
        e.kind == Expression::Kind::Choice || (e.kind == Expression::Kind::Binary && e.operation >= Operator::And);
    const auto accesses = [&](const Expression* operand) { return alwaysAccesses(*operand, place); };
    return branches ? accesses(e.operands[0]) : std::ranges::any_of(e.operands, accesses);
}

bool alwaysAccesses(const Statement& code, const Expression& place) {
    for (const Statement* s : flatten(code)) {
        if (s->kind != Statement::Kind::DoWhile && s->value != nullptr && alwaysAccesses(*s->value, place))
            return true;
        bool jumps = false;
        forEachStatement(*s, [&](const Statement& part) { jumps |= part.isJump(); });
        if (jumps)
            break;
    }
    return false;
}

/// Whether a jump from the rest of the code leads into the part.
bool isEntered(const Statement& part, const Statement& code) {
    std::set<int> labels;
    int fromOutside = 0;
    forEachStatement(part, [&](const Statement& s) {
        if (s.kind == Statement::Kind::Label)
            labels.insert(s.label);
    });
    const auto leadsThere = [&](const Statement& s) {
        return s.kind == Statement::Kind::Goto && labels.contains(s.label) ? 1 : 0;
    };
    forEachStatement(code, [&](const Statement& s) { fromOutside += leadsThere(s); });
    forEachStatement(
        part, [&](const Statement& s) { fromOutside += (s.kind == Statement::Kind::Case ? 1 : 0) - leadsThere(s); });
    return fromOutside > 0;
}

/// How many bytes into the variable the address lies, if that is a constant.
std::optional<long> constantOffsetIn(const Variable& variable, const Expression& address) {
    if (address.kind != Expression::Kind::Offset)
        return address.kind == Expression::Kind::AddressOf && address.variable == &variable ? std::optional(0L)
                                                                                            : std::nullopt;
    const std::optional<long> start = constantOffsetIn(variable, *address.operands[0]);
    if (!start || address.operands[1]->kind != Expression::Kind::Integer ||
        address.operands[2]->kind != Expression::Kind::Integer)
        return std::nullopt;
    return *start + static_cast<long>(address.operands[1]->integer * address.operands[2]->integer);
}

class LaneProver {
public:
    LaneProver(const CountedLoop& loop, const ProofContext& context)
        : loop_(loop), context_(context), step_(context.step),
          changes_(analysis::findChanges(loop.body(), context.callees, context.language)) {}

    std::optional<LaneProof> prove() {
        if (!hasPlainControl() || !shareScalars())
            return std::nullopt;
        reducePlaces();
        return isIndependent() ? std::optional(std::move(proof_)) : std::nullopt;
    }

private:
    [[nodiscard]] bool isInvariant(const Expression& value) const {
        return isSteadyValue(value, [&](const Variable* v) { return v != loop_.index && !changes_.of.contains(v); });
    }

    /// The start is evaluated twice, and the limit only once.
    [[nodiscard]] bool hasPlainControl() const {
        const bool ascends =
            loop_.comparison == dvmh::Comparison::Less || loop_.comparison == dvmh::Comparison::LessOrEqual;
        return loop_.constantStep && (*loop_.constantStep > 0) == ascends && loop_.limit->type->isInteger() &&
               loop_.index->type->size >= long{sizeof(int)} && isInvariant(*loop_.limit) &&
               isSteadyValue(*loop_.first, [&](const Variable* v) { return v != loop_.index; }) &&
               !analysis::jumpsOut(loop_.body()) && !isEntered(loop_.body(), *step_.body.code);
    }

    bool shareScalars() {
        VariableSet live = analysis::findLiveAfter(*step_.body.code, *loop_.statement);
        for (const LastValue& last : step_.lastValues)
            if (last.copy != nullptr)
                live.insert(last.copy);
        for (const Reduction& reduction : step_.reductions)
            live.insert({reduction.copy, reduction.locationCopy != nullptr ? reduction.locationCopy : reduction.copy});
        const VariableSet assigned = assignedIn(*loop_.statement);
        if (live.contains(loop_.index) || changes_.of.contains(loop_.index) ||
            std::ranges::any_of(assigned, &Variable::outer))
            return false;
        bool allFit = true;
        for (const auto& [variable, change] : changes_.of) {
            if (change.kind == Change::Kind::Reduced)
                proof_.nest.reductions.push_back({nullptr, variable, change.operation, true});
            else if (change.kind == Change::Kind::Temporary && !live.contains(variable))
                proof_.nest.privates.insert(variable);
            else
                allFit &= change.kind == Change::Kind::Parts && variable->outer;
        }
        return allFit;
    }

    /// Finds the elements, such as `y[i]`, in which the loop accumulates.
    void reducePlaces() {
        const analysis::Updates updates = analysis::findUpdates({.code = &loop_.body()});
        forEachExpression(loop_.body(), [&](const Expression& e) {
            if (e.kind == Expression::Kind::Assign && updates.contains(e.operands[0]) &&
                !reduced_.contains(e.operands[0]) && mayKeepInRegister(*e.operands[0]))
                reducePlace(*e.operands[0], updates);
        });
    }

    /// The lanes load and store the element even if the serial loop would skip its updates.
    [[nodiscard]] bool mayKeepInRegister(const Expression& place) const {
        if (place.kind != Expression::Kind::Memory || place.bits.width > 0 || !isInvariant(place) ||
            (!place.type->isInteger() && !place.type->isFloating()))
            return false;
        const Variable* root = analysis::rootOf(place);
        if (root == nullptr || (root->outer && root->form == dvmh::Form::Scalar))
            return false;
        const auto isFixed = [&](const Variable* v) {
            return (v->outer || std::ranges::count(step_.axes, v, &Axis::index) > 0) &&
                   !assignedIn(*step_.body.code).contains(v);
        };
        return alwaysAccesses(loop_.body(), place) ||
               (isSteadyValue(place, isFixed) && alwaysAccesses(*step_.body.code, place));
    }

    void reducePlace(const Expression& place, const analysis::Updates& updates) {
        const dvmh::Operation operation = updates.at(&place).operation;
        std::vector<const Expression*> uses;
        forEachExpression(loop_.body(), [&](const Expression& e) {
            if (e.kind == Expression::Kind::Memory && analysis::isSameValue(e, place))
                uses.push_back(&e);
        });
        const auto accumulates = [&](const Expression* use) {
            const analysis::Update update = updates.contains(use) ? updates.at(use) : analysis::Update();
            return use->type == place.type && update.role == dvmh::Role::Accumulates && update.operation == operation &&
                   update.fit == dvmh::Fit::Exact && !update.hasLocation;
        };
        if (!std::ranges::all_of(uses, accumulates))
            return;
        for (const Expression* use : uses)
            reduced_[use] = &place;
        proof_.nest.reductions.push_back({&place, analysis::rootOf(place), operation, true});
    }

    bool isIndependent() {
        const analysis::DependenceTest test(loop_, changes_.variables(), context_.callees);
        return test.isIndependentBut([&](const Expression& a, const Expression& b) {
            if (reduced_.contains(&a) && reduced_.contains(&b) && reduced_.at(&a) == reduced_.at(&b))
                return true;
            const Variable* first = context_.effects.pointsTo.at(a.operands[0]).variable;
            const Variable* second = context_.effects.pointsTo.at(b.operands[0]).variable;
            proof_.distinctArrays = true;
            return first != nullptr && second != nullptr && first != second;
        });
    }

    const CountedLoop& loop_;
    const ProofContext& context_;
    const Step& step_;
    const analysis::Changes changes_;
    std::map<const Expression*, const Expression*> reduced_; ///< For each use of a reduced element, the first.
    LaneProof proof_;
};

} // namespace

std::optional<LaneProof> proveForLanes(const CountedLoop& loop, const ProofContext& context) {
    return LaneProver(loop, context).prove();
}

std::vector<const Expression*> findFixedElements(const Variable& array, const Statement& code) {
    std::map<long, const Expression*> elements;
    int otherUses = 0;
    forEachExpression(code, [&](const Expression& e) {
        otherUses += e.variable == &array ? 1 : 0;
        const std::optional<long> offset =
            e.kind == Expression::Kind::Memory ? constantOffsetIn(array, *e.operands[0]) : std::nullopt;
        if (!offset || e.type->isAggregate() || e.type->holdsPointers)
            return;
        const Expression& first = *elements.emplace(*offset, &e).first->second;
        otherUses -= e.type == elements.begin()->second->type && analysis::isSameValue(e, first) ? 1 : 0;
    });
    std::vector<const Expression*> places;
    for (const auto& [offset, place] : elements)
        places.push_back(place);
    return otherUses == 0 && !array.outer ? places : std::vector<const Expression*>();
}

} // namespace dvm::constructs
