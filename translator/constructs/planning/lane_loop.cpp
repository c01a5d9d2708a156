#include "translator/constructs/planning/lane_loop.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/model/optional_loop.h"
#include "translator/model/rewriter.h"
#include "translator/model/variable_uses.h"

#include <algorithm>
#include <ranges>

namespace dvm::constructs {
namespace {

using namespace model;
using analysis::CountedLoop;
using Kind = Expression::Kind;
using Statements = std::vector<const Statement*>;

/// What all rewriters of one body share.
struct Work {
    Body& body;
    const std::map<const Statement*, LaneNest>& nests;
    const Promises& promises;
    Builder& build;
    VariableMap<const Expression*> reserves; ///< What gives each array of run-time size its memory.

    const Variable* newLocal(Variable like) { return body.locals.emplace_back(&build.newVariable(std::move(like))); }
    const Variable* newScalar(const std::string& name, const Type* type) { return newLocal({name, type}); }
};

/// Rewrites the code of one level: the gang's own, or the body of a loop for lanes.
class LevelRewriter final : public Rewriter {
public:
    explicit LevelRewriter(Work& work) : Rewriter(work.build), work_(work) {}

    std::vector<std::pair<const Expression*, const Variable*>> replacedPlaces;
    std::vector<const Variable*> temporaries; ///< Those that the loops inside this level need before they begin.

private:
    const Statement* replace(const Statement& s) override;

    const Expression* replace(const Expression& e) override {
        for (const auto& [place, copy] : std::views::reverse(replacedPlaces))
            if (e.kind == Kind::Memory && analysis::isSameValue(e, *place)) {
                work_.build.position = e.position;
                return work_.build.use(copy);
            }
        return nullptr;
    }

    Work& work_;
};

class LaneLoopWriter {
public:
    LaneLoopWriter(const LaneNest& nest, LevelRewriter& outer, Work& work)
        : nest_(nest), outer_(outer), inner_(work), work_(work), build_(work.build) {
        inner_.renamed = outer.renamed;
        inner_.replacedPlaces = outer.replacedPlaces;
    }

    const Statement* write() {
        for (const NotedLoop* loop : nest_.loops)
            for (const Statement* part : loop->counted->prelude)
                before_.push_back(outer_.rewrite(*part));
        build_.position = nest_.loops[0]->position;
        addPrivates();
        for (const LaneNest::Reduced& reduced : nest_.reductions)
            addReduction(reduced);
        const CountedLoop& first = *nest_.loops[0]->counted;
        const bool isPlain = nest_.loops.size() == 1 && first.constantStep && isWideAndSigned(*first.index->type) &&
                             isWideAndSigned(*first.limit->type);
        Axis axis = isPlain ? ownAxis(first) : countingAxis();
        axis.directive = nest_.directive;
        loop_.level = Level::Lanes;
        loop_.levels = nest_.levels;
        loop_.axes = {axis};

        start_.push_back(inner_.rewrite(nest_.loops.back()->body()));
        loop_.privates.insert(loop_.privates.end(), inner_.temporaries.begin(), inner_.temporaries.end());
        build_.position = nest_.loops[0]->position;
        const Expression* test = build_.operate(operatorOf(axis.comparison), build_.scalarType(TypeKind::Bool, 1),
                                                {build_.convert(build_.use(axis.index), axis.limit->type), axis.limit});
        const Expression* next = build_.operate(Operator::Add, axis.index->type, {build_.use(axis.index), axis.step});
        before_.push_back(assignment(axis.index, axis.first));
        before_.push_back(build_.countedLoop(std::move(loop_), test, build_.assign(build_.use(axis.index), next),
                                             build_.block(std::move(start_))));
        before_.insert(before_.end(), after_.begin(), after_.end());
        return build_.block(std::move(before_));
    }

private:
    static bool isWideAndSigned(const Type& type) {
        return type.kind == TypeKind::Signed && type.size >= long{sizeof(int)};
    }

    static Operator operatorOf(dvmh::Comparison comparison) {
        switch (comparison) {
        case dvmh::Comparison::Less: return Operator::Less;
        case dvmh::Comparison::Greater: return Operator::Greater;
        case dvmh::Comparison::GreaterOrEqual: return Operator::GreaterOrEqual;
        case dvmh::Comparison::LessOrEqual:
        case dvmh::Comparison::BySignOfStep: break;
        }
        return Operator::LessOrEqual;
    }

    const Statement* assignment(const Variable* variable, const Expression* value) {
        return build_.evaluate(build_.assign(build_.use(variable), value));
    }

    /// The value, computed once before the loop.
    const Expression* fixed(const Expression* value) {
        if (value->kind == Kind::Integer)
            return value;
        const Variable* temporary = outer_.temporaries.emplace_back(work_.newScalar("t", value->type));
        before_.push_back(assignment(temporary, value));
        return build_.use(temporary);
    }

    const Expression* bound(const Expression& value, const Type* type) {
        const Expression* rewritten = outer_.rewrite(value);
        return fixed(rewritten->kind == Kind::Integer ? build_.integer(type, rewritten->integer)
                                                      : build_.convert(rewritten, type));
    }

    /// Gives the loop's body its own variable in place of this one.
    const Variable* copyOf(const Variable* variable) {
        return inner_.renamed[variable] = variable->outer ? work_.newScalar(variable->name, build_.use(variable)->type)
                                                          : work_.newLocal(*variable);
    }

    const Variable* copyOf(const Expression* place) {
        const Variable* copy = work_.newScalar(analysis::rootOf(*place)->name, place->type);
        inner_.replacedPlaces.emplace_back(place, copy);
        return copy;
    }

    /// Whether only inner loops for lanes use the variable, each of which has its own copy.
    [[nodiscard]] bool belongsToInnerLoops(const Variable* variable) const {
        const auto hasCopy = [&](const Statement& s) {
            const auto inner = work_.nests.find(&s);
            return inner != work_.nests.end() && inner->second.copies().contains(variable) &&
                   !inner->second.copiedIn.contains(variable);
        };
        return !namedOutside(nest_.loops.back()->body(), hasCopy).contains(variable);
    }

    void addPrivates() {
        VariableSet reservedInside;
        forEachExpression(nest_.loops.back()->body(), [&](const Expression& e) {
            if (e.kind == Kind::Reserve)
                reservedInside.insert(e.variable);
        });
        VariableSet privates = nest_.privates;
        std::erase_if(privates, [&](const Variable* variable) {
            return belongsToInnerLoops(variable) && !nest_.copiedIn.contains(variable);
        });
        for (const Variable* variable : privates)
            loop_.privates.push_back(copyOf(variable));
        for (const Expression* place : nest_.privatePlaces)
            loop_.privates.push_back(copyOf(place));
        for (const Variable* variable : nest_.copiedIn) {
            const Expression* original = outer_.rewrite(*build_.use(variable));
            start_.push_back(assignment(inner_.renamed.at(variable), original));
            loop_.firstPrivates.emplace_back(inner_.renamed.at(variable), original->variable);
        }
        for (const Variable* variable : privates)
            if (variable->sizedLate && !reservedInside.contains(variable))
                start_.push_back(build_.evaluate(inner_.rewrite(*work_.reserves.at(variable))));
    }

    /// The loop's own reduction needs a local, which stands in for any other place.
    void addReduction(const LaneNest::Reduced& reduced) {
        const Expression* place =
            outer_.rewrite(reduced.place != nullptr ? *reduced.place : *build_.use(reduced.variable));
        const Variable* total = place->variable;
        if (place->kind != Kind::Variable || total->outer) {
            total = outer_.temporaries.emplace_back(work_.newScalar(reduced.variable->name, place->type));
            before_.push_back(assignment(total, place));
            after_.push_back(build_.evaluate(build_.assign(place, build_.use(total))));
        }
        loop_.reductions.push_back({.operation = reduced.operation,
                                    .variable = total,
                                    .copy = reduced.place != nullptr ? copyOf(reduced.place) : copyOf(reduced.variable),
                                    .inferred = reduced.inferred});
    }

    Axis ownAxis(const CountedLoop& loop) {
        const Type* type = loop.index->type;
        return {.index = copyOf(loop.index),
                .comparison = loop.comparison,
                .first = bound(*loop.first, type),
                .limit = bound(*loop.limit, loop.limit->type->size > type->size ? loop.limit->type : type),
                .step = build_.integer(type, loop.constantStep.value())};
    }

    const Expression* arithmetic(Operator operation, const Expression* a, const Expression* b) {
        return build_.operate(operation, build_.indexType(), {a, b});
    }

    const Expression* stepOf(const CountedLoop& loop) {
        if (loop.constantStep)
            return build_.index(*loop.constantStep);
        const Expression* step = bound(*loop.step, build_.indexType());
        return loop.subtracts ? fixed(arithmetic(Operator::Subtract, build_.index(0), step)) : step;
    }

    const Expression* countOf(const CountedLoop& loop, const Expression* first, const Expression* step) {
        if (const std::optional<long> known = loop.count())
            return build_.index(*known);
        const Expression* last = bound(*loop.limit, build_.indexType());
        if (!loop.includesLimit())
            last = arithmetic(Operator::Add, last, build_.index(loop.comparison == dvmh::Comparison::Less ? -1 : 1));
        const Expression* span = arithmetic(Operator::Add, arithmetic(Operator::Subtract, last, first), step);
        return fixed(build_.named(Kind::Intrinsic, "maximum", build_.indexType(),
                                  {arithmetic(Operator::Divide, span, step), build_.index(0)}));
    }

    /// One index counts the iterations of all loops, and each iteration computes their indices from it.
    Axis countingAxis() {
        const Variable* counter = work_.newScalar("", build_.indexType());
        const Expression* total = nullptr;
        for (const NotedLoop* noted : std::views::reverse(nest_.loops)) {
            const CountedLoop& loop = *noted->counted;
            const Expression* first = bound(*loop.first, build_.indexType());
            const Expression* step = stepOf(loop);
            const Expression* count = countOf(loop, first, step);
            const Expression* position = build_.use(counter);
            if (total != nullptr)
                position = arithmetic(Operator::Divide, position, total);
            if (noted != nest_.loops[0])
                position = arithmetic(Operator::Remainder, position, count);
            const Variable* index = loop_.privates.emplace_back(copyOf(loop.index));
            start_.push_back(
                assignment(index, arithmetic(Operator::Add, first, arithmetic(Operator::Multiply, position, step))));
            total = total != nullptr ? fixed(arithmetic(Operator::Multiply, total, count)) : count;
        }
        return {.index = counter, .first = build_.index(0), .limit = total, .step = build_.index(1)};
    }

    const LaneNest& nest_;
    LevelRewriter& outer_;
    LevelRewriter inner_;
    Work& work_;
    Builder& build_;
    For loop_;
    Statements before_;
    Statements start_; ///< Of each iteration.
    Statements after_;
};

/// Gives a second copy of some code labels of its own.
class Relabeller final : public Rewriter {
public:
    explicit Relabeller(Work& work) : Rewriter(work.build), build_(work.build) {
        forEachStatement(*work.body.code, [&](const Statement& s) { shift_ = std::max(shift_, s.label + 1); });
    }

private:
    const Statement* replace(const Statement& s) override {
        const bool hasLabel = s.kind == Statement::Kind::Label || s.kind == Statement::Kind::Goto;
        return hasLabel ? build_.make({.kind = s.kind, .label = s.label + shift_}) : nullptr;
    }

    Builder& build_;
    int shift_ = 0;
};

/// Chooses at run time between the two forms of a loop. The lanes load and store a reduced element outside the loop,
/// so they must not do that for an empty one.
const Statement* chooseForm(const LaneNest& nest, const Statement& forLanes, const Statement& serial, Work& work) {
    Builder& build = work.build;
    const Type* truth = build.scalarType(TypeKind::Bool, 1);
    const Statement* chosen = &forLanes;
    if (std::ranges::any_of(nest.reductions, [](const LaneNest::Reduced& one) { return one.place != nullptr; }))
        chosen = build.make({Statement::Kind::If, serial.value, {chosen}});
    return build.make({Statement::Kind::If,
                       build.named(Kind::Intrinsic, usesLanes, truth),
                       {chosen, build.block({nest.serialStart, Relabeller(work).rewrite(serial)})}});
}

const Statement* LevelRewriter::replace(const Statement& s) {
    const Statement* made = nullptr;
    if (const auto nest = work_.nests.find(&s); nest != work_.nests.end()) {
        const Statement* forLanes = LaneLoopWriter(nest->second, *this, work_).write();
        made = nest->second.serialStart != nullptr ? chooseForm(nest->second, *forLanes, s, work_) : forLanes;
    }
    const auto promise = work_.promises.find(&s);
    if (promise == work_.promises.end())
        return made;
    return work_.build.make(
        {.children = {made != nullptr ? made : copy(s)}, .promise = std::make_shared<Promise>(promise->second)});
}

/// Leaves out what only prepares the variables.
class Dropper final : public Rewriter {
public:
    Dropper(Builder& build, const VariableSet& dropped) : Rewriter(build), build_(build), dropped_(dropped) {}

private:
    const Statement* replace(const Statement& s) override {
        const bool reserves = s.kind == Statement::Kind::Evaluate && s.value->kind == Kind::Reserve;
        return reserves && dropped_.contains(s.value->variable) ? build_.block({}) : nullptr;
    }

    Builder& build_;
    const VariableSet& dropped_;
};

} // namespace

VariableSet LaneNest::copies() const {
    VariableSet all = privates;
    for (const NotedLoop* loop : loops)
        all.insert(loop->counted->index);
    return all;
}

void rewriteLaneLoops(Body& body, const std::map<const Statement*, LaneNest>& nests, Builder& build,
                      const Promises& promises) {
    Work work{body, nests, promises, build};
    forEachExpression(*body.code, [&](const Expression& e) {
        if (e.kind == Kind::Reserve)
            work.reserves.emplace(e.variable, &e);
    });
    body.code = LevelRewriter(work).rewrite(*body.code);
}

VariableSet dropUnused(Body& body, const VariableSet& candidates, Builder& build) {
    VariableSet used = namedOutside(*body.code, [](const Statement& s) {
        return s.kind == Statement::Kind::Evaluate && s.value->kind == Kind::Reserve;
    });
    for (const Reduction* reduction : reductionsInside(*body.code))
        used.insert(reduction->variable);
    VariableSet unused = candidates;
    std::erase_if(unused, [&](const Variable* variable) { return used.contains(variable); });
    body.code = Dropper(build, unused).rewrite(*body.code);
    std::erase_if(body.locals, [&](const Variable* local) { return unused.contains(local); });
    return unused;
}

} // namespace dvm::constructs
