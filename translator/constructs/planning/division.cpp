#include "translator/constructs/planning/division.h"

#include "translator/constructs/planning/loop_checks.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using analysis::Change;
using model::Variable;
using Kind = Construct::Kind;
using Order = NotedLoop::Order;
using ConstructSpan = std::span<const Construct>;

bool isLoopDirective(const Construct& construct) {
    return construct.kind == Kind::Directive && construct.directive().kind == directives::Kind::Loop;
}

/// The statement that a Loop directive applies to; any other construct stands for itself.
const Construct& withoutDirective(const Construct& construct) {
    return isLoopDirective(construct) ? withoutDirective(construct.children[0].back()) : construct;
}

StatementViews statementsOf(ConstructSpan run) {
    return {run.front().statements.data(), run.back().statements.data() + run.back().statements.size()};
}

/// The bounds of all axes are evaluated even if an outer one is empty, and a divisor may then be zero.
bool dividesByVariable(const analysis::CountedLoop& loop) {
    bool found = false;
    loop.forEachInBounds([&](const model::Expression& e) {
        found |= e.kind == model::Expression::Kind::Binary && e.type->isInteger() &&
                 (e.operation == model::Operator::Divide || e.operation == model::Operator::Remainder) &&
                 !model::namedIn(*e.operands[1]).empty();
    });
    return found;
}

class Divider {
public:
    Divider(RegionScope& scope, const ProcedureView& procedure) : scope_(scope), procedure_(procedure) {
        for (const NotedLoop& loop : scope.loops.all()) {
            for (const auto& [variable, named] : loop.reductions)
                reduced_.insert(variable);
            for (const auto& [variable, change] : scope.loops.changesOf(loop).of)
                if (change.kind == Change::Kind::Reduced && loop.order == Order::Free)
                    reduced_.insert(variable);
        }
    }

    Division run() {
        const Constructs& list = scope_.region.children[0];
        const bool hasSteps = scope_.kind != dvmh::RegionKind::Serial && holdsSteps(list);
        std::optional<Constructs> parts = hasSteps ? divide(list) : std::nullopt;
        if (changesPointer_)
            parts.reset();
        if (parts)
            result_.parts = std::move(*parts);
        else if (!list.empty())
            result_.parts = {serialStep(list)};
        return std::move(result_);
    }

private:
    [[nodiscard]] bool holdsSteps(const Constructs& list) {
        return std::ranges::any_of(list, [&](const Construct& construct) { return holdsSteps(construct); });
    }

    /// Whether the construct is a parallel step, or holds one.
    [[nodiscard]] bool holdsSteps(const Construct& construct) {
        if (construct.kind == Kind::Directive && !isLoopDirective(construct))
            return false;
        return nestOf(construct) != nullptr ||
               std::ranges::any_of(withoutDirective(construct).children,
                                   [&](const Constructs& list) { return holdsSteps(list); });
    }

    /// Nothing if the host cannot run all that stands between the steps.
    std::optional<Constructs> divide(const Constructs& list) {
        Constructs parts;
        for (ConstructSpan rest = list; !rest.empty();) {
            const std::size_t serial = serialPrefix(rest);
            if (serial > 0)
                addSerial(rest.first(serial), parts);
            else if (!addControlOrStep(rest, parts))
                return std::nullopt;
            rest = rest.subspan(std::max<std::size_t>(serial, 1));
        }
        return parts;
    }

    /// How many of the first constructs can be one serial step.
    std::size_t serialPrefix(ConstructSpan list) {
        const auto endsRun = [&](const Construct& construct) {
            return construct.first().kind == StatementView::Kind::Branch || holdsSteps(construct);
        };
        ConstructSpan run(list.begin(), std::ranges::find_if(list, endsRun));
        if (run.empty())
            return 0;
        const StatementView* end = run.front().statements.data() + procedure_.closedPrefix(statementsOf(run));
        run = run.first(std::ranges::count_if(run, [&](const Construct& one) { return &one.statements.back() < end; }));
        // A declaration must be visible to the steps that follow.
        const auto isDeclaration = [](const Construct& one) {
            return one.first().kind == StatementView::Kind::Declaration;
        };
        const auto declaration = run.size() < list.size() ? std::ranges::find_if(run, isDeclaration) : run.end();
        return declaration == run.end() ? run.size() : serialPrefix({run.begin(), declaration});
    }

    bool addControlOrStep(ConstructSpan list, Constructs& parts) {
        const Construct& construct = list[0];
        if (const Nest* nest = nestOf(construct)) {
            result_.nests[&construct.first()] = *nest;
            parts.push_back({Kind::ParallelStep, construct.context, construct.statements, construct.previous});
            return true;
        }
        if (std::optional<Construct> part = control(construct)) {
            parts.push_back(std::move(*part));
            return true;
        }
        // One gang can still run the statement, with its loops divided among the lanes.
        const StatementView::Kind kind = construct.first().kind;
        if (kind == StatementView::Kind::Declaration || kind == StatementView::Kind::Branch ||
            procedure_.closedPrefix(construct.statements) < construct.statements.size())
            return false;
        parts.push_back(serialStep(list.first(1)));
        return true;
    }

    std::optional<Construct> control(const Construct& construct) {
        Construct part{construct.kind, construct.context, construct.statements, construct.previous};
        if (construct.kind == Kind::Directive) {
            std::optional<Construct> loop =
                isLoopDirective(construct) ? control(withoutDirective(construct)) : std::nullopt;
            if (loop)
                part.children = {{std::move(*loop)}};
            return loop ? std::optional(std::move(part)) : std::nullopt;
        }
        // The checker can test a loop's promise of independence only within a step.
        const NotedLoop* loop = scope_.loops.find(construct.first().node);
        if ((loop != nullptr && loop->order == Order::Free) || !scope_.trial.canStandBetweenSteps(construct.first()))
            return std::nullopt;
        part.kind = Kind::Control;
        if (construct.first().kind == StatementView::Kind::Declaration)
            notePointers(scope_.codeOf(construct.statements), true);
        for (const Constructs& list : construct.children) {
            std::optional<Constructs> parts = divide(list);
            if (!parts)
                return std::nullopt;
            part.children.push_back(std::move(*parts));
        }
        return part;
    }

    void addSerial(ConstructSpan run, Constructs& parts) {
        notePointers(scope_.codeOf(statementsOf(run)), false);
        if (!std::ranges::all_of(run, [&](const Construct& construct) { return suitsHost(construct); })) {
            parts.push_back(serialStep(run));
            return;
        }
        for (const Construct& construct : run)
            parts.push_back({Kind::HostStep, construct.context, construct.statements, construct.previous});
    }

    /// Steps cannot hand a pointer on to each other, as it differs between the host and a device.
    void notePointers(const model::Statement& code, bool localsToo) {
        for (const Variable* variable : model::assignedIn(code))
            changesPointer_ |=
                variable->form == dvmh::Form::Pointer || (localsToo && variable->type->kind == dvmh::TypeKind::Pointer);
    }

    static Construct serialStep(ConstructSpan run) {
        return {Kind::SerialStep, run[0].context, statementsOf(run), run[0].previous, {{run.begin(), run.end()}}};
    }

    /// Whether the statement only computes with scalars whose values the host has anyway.
    [[nodiscard]] bool suitsHost(const Construct& construct) const {
        const LoweringNotes::Lowered* note = scope_.noteOf(construct.first());
        if (construct.kind != Kind::HostStatement || !construct.children.empty() || note == nullptr ||
            construct.first().kind == StatementView::Kind::Declaration || model::flatten(*note->code).empty())
            return false;
        bool suits = true;
        const auto onStatement = [&](const model::Statement& s) {
            suits &= s.kind == model::Statement::Kind::Block || s.kind == model::Statement::Kind::Evaluate;
        };
        model::walk(*note->code, onStatement, [&](const model::Expression& e) {
            using enum model::Expression::Kind;
            if (e.kind == Variable)
                suits &= scope_.isScalarOfGang(e.variable) && !reduced_.contains(e.variable);
            else
                suits &= e.kind == Integer || e.kind == Real || e.kind == Extent || e.kind == Unary ||
                         e.kind == Binary || e.kind == Convert || e.kind == Choice || e.kind == Assign ||
                         e.kind == Sequence || e.kind == Intrinsic || e.kind == Library;
        });
        return suits;
    }

    /// Null unless the construct can be a parallel step.
    const Nest* nestOf(const Construct& construct) {
        const auto [entry, isNew] = nests_.try_emplace(&construct);
        if (isNew && withoutDirective(construct).kind == Kind::HostStatement)
            entry->second = findNest(withoutDirective(construct));
        return entry->second.statements.empty() ? nullptr : &entry->second;
    }

    Nest findNest(const Construct& outermost) {
        const StatementView& statement = outermost.first();
        const NotedLoop* loop = scope_.loops.find(statement.node);
        if (loop != nullptr && loop->order == Order::Serial)
            return {};
        if (scope_.trial.isParallelStatement(statement))
            return {{&statement}, {loop}, true};
        if (loop == nullptr || statement.kind != StatementView::Kind::CountedLoop)
            return {};
        Nest nest{{&statement}, {loop}};
        if (const std::string why = whyNoStep(nest); !why.empty()) {
            result_.whySerial[loop] = why;
            return {};
        }
        for (const Construct* inner = onlyLoopIn(outermost); inner != nullptr && extend(nest, *inner);)
            inner = onlyLoopIn(*inner);
        return nest;
    }

    std::string whyNoStep(const Nest& nest) {
        const NotedLoop& loop = *nest.loops[0];
        if (std::string why = whyNoAxis(loop); !why.empty())
            return why;
        if (!scope_.trial.canBeAxes(nest.statements))
            return "the host cannot divide a loop of this form";
        if (loop.order == Order::Free)
            return "";
        const bool hasBetter = std::ranges::any_of(loopsInside(loop), [&](const NotedLoop* inner) {
            return inner->order == Order::Free && inner->levels.gang;
        });
        if (hasBetter && !loop.levels.gang)
            return "a loop inside it is divided among gangs";
        // A kernel for a few iterations, started again and again, would be slower than one thread.
        const bool repeats = loop.parent != nullptr && loop.isShort() && loop.children.empty();
        return repeats && loop.directive == nullptr ? "it has too few iterations" : "";
    }

    std::string whyNoAxis(const NotedLoop& loop) {
        if (const std::string& why = scope_.loops.whySerial(loop); !why.empty() || loop.order == Order::Free)
            return why;
        for (const auto& [variable, change] : scope_.loops.changesOf(loop).of) {
            const bool losesValue = variable->form == dvmh::Form::Pointer && variable->fileScope;
            if (variable->outer && model::isScalar(*variable) && !loop.privates.contains(variable) &&
                !loop.reductions.contains(variable) && (losesValue || !scope_.trial.canBeCopied(*variable)))
                return fmt::format("its iterations cannot have copies of '{}'", variable->name);
        }
        return "";
    }

    /// The loop that is the only statement in the body of this one, within any braces; otherwise null.
    [[nodiscard]] const Construct* onlyLoopIn(const Construct& outer) const {
        const Construct* only = nullptr;
        for (const Constructs& list : outer.children)
            for (const Construct& construct : list) {
                const LoweringNotes::Lowered* note = scope_.noteOf(construct.first());
                const bool isEmpty = construct.first().kind == StatementView::Kind::Simple &&
                                     (note == nullptr || model::flatten(*note->code).empty());
                if (!isEmpty && std::exchange(only, &withoutDirective(construct)) != nullptr)
                    return nullptr;
            }
        if (only != nullptr && only->first().kind == StatementView::Kind::Block)
            return onlyLoopIn(*only);
        return only != nullptr && only->first().kind == StatementView::Kind::CountedLoop ? only : nullptr;
    }

    /// Makes the loop another axis, if it can be one and that is worth while.
    bool extend(Nest& nest, const Construct& inner) {
        const NotedLoop* loop = scope_.loops.rectangularChild(*nest.loops.back(), *nest.loops[0]);
        if (loop == nullptr || loop->note->node != inner.first().node || nest.loops.size() == DVMH_MAX_DEPTH ||
            !whyNoAxis(*loop).empty() || scope_.trial.isParallelStatement(inner.first()))
            return false;
        const bool covered = nest.loops.back()->depth > 1;
        if (!covered &&
            (!sharesNothing(nest, *loop) || !paysAsAxis(nest, *loop) || dividesByVariable(loop->counted.value())))
            return false;
        nest.statements.push_back(&inner.first());
        if (!scope_.trial.canBeAxes(nest.statements)) {
            nest.statements.pop_back();
            return false;
        }
        nest.loops.push_back(loop);
        return true;
    }

    /// Whether the iterations of the inner loop share no variable that belongs to an iteration of the nest.
    bool sharesNothing(const Nest& nest, const NotedLoop& inner) {
        const analysis::Changes& changes = scope_.loops.changesOf(inner);
        const auto isPrivateAround = [&](const Variable* variable) {
            return scope_.privateSectionOf(variable) != nullptr ||
                   std::ranges::any_of(nest.loops,
                                       [&](const NotedLoop* outer) { return outer->privates.contains(variable); });
        };
        const auto isSharedArray = [&](const Variable* variable) {
            const bool isArray = !model::isScalar(*variable) || !changes.of.contains(variable);
            return isArray && isPrivateAround(variable) && !inner.privates.contains(variable);
        };
        const auto belongsToNest = [&](const auto& entry) {
            const bool reducedAround = nest.loops[0]->reductions.contains(entry.first);
            return !reducedAround && (isPrivateAround(entry.first) || !entry.second.subscripts().empty());
        };
        return std::ranges::none_of(changes.variables(), isSharedArray) &&
               std::ranges::none_of(changes.targets, isSharedArray) &&
               std::ranges::none_of(inner.reductions, belongsToNest);
    }

    static bool paysAsAxis(const Nest& nest, const NotedLoop& inner) {
        if (inner.directive != nullptr)
            return true;
        const NotedLoop& outer = *nest.loops.back();
        const bool hasVector =
            std::ranges::any_of(nest.loops, [](const NotedLoop* loop) { return loop->levels.vector; });
        return !hasVector && (!inner.isShort() || !inner.children.empty() || outer.isShort());
    }

    RegionScope& scope_;
    const ProcedureView& procedure_;
    model::VariableSet reduced_; ///< The variables that a step may reduce, which makes them the device's.
    std::map<const Construct*, Nest> nests_;
    bool changesPointer_ = false;
    Division result_;
};

} // namespace

Division divide(RegionScope& scope, const ProcedureView& procedure) {
    return Divider(scope, procedure).run();
}

} // namespace dvm::constructs
