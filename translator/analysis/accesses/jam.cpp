#include "translator/analysis/accesses/jam.h"

#include "translator/analysis/accesses/look_ahead.h"
#include "translator/model/variable_uses.h"

#include <array>
#include <utility>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;
using StatementList = std::vector<const Statement*>;

/// Each point gets a copy of the code. A longer body would take too long to compile, and too many registers.
constexpr int mostJammedExpressions = 1000;
/// This many expressions count as an operation of a pass, so that longer bodies get fewer points.
constexpr int expressionsPerOperation = 64;
constexpr long mostUnrolledOperations = 128;
constexpr std::size_t mostReductionsOfPoint = 4;
constexpr std::size_t mostStagedElements = 8;
constexpr long largestStagedElement = 16;
constexpr int mostStagedLoops = 2;
constexpr long fewestStagedPasses = 16;
constexpr long largestJammedStep = 1 << 16;
/// Neighbouring iterations share lines of memory if their elements are at most this far apart.
constexpr long largestDenseStride = 4;
/// How many operations a division or a function counts for.
constexpr int costOfFunction = 16;

/// What a value depends on, besides what is the same throughout a tile.
enum Variation : unsigned { WithColumn = 1, WithRow = 2, WithPass = 4, Unpredictably = 8 };

bool isIdentical(const Expression& a, const Expression& b) {
    const bool sameType = a.type == b.type || (a.type->kind == b.type->kind && a.type->size == b.type->size);
    return a.kind == b.kind && sameType && a.operation == b.operation && a.integer == b.integer && a.real == b.real &&
           a.variable == b.variable && a.name == b.name && a.bits.width == b.bits.width &&
           a.bits.shift == b.bits.shift &&
           std::ranges::equal(a.operands, b.operands, [](const auto* x, const auto* y) { return isIdentical(*x, *y); });
}

/// The element among `elements` that the place accesses; it is added if it is new.
template <class Element>
Element& addPlace(std::vector<Element>& elements, const Expression& place) {
    auto found = std::ranges::find_if(elements, [&](const Element& e) { return isIdentical(*e.places[0], place); });
    Element& element = found != elements.end() ? *found : elements.emplace_back();
    element.places.push_back(&place);
    return element;
}

bool fitsRegister(const Expression& place) {
    return place.bits.width == 0 && !place.type->isAggregate() && place.type->size <= largestStagedElement;
}

bool isLoopStatement(const Statement& s) {
    return s.kind == Statement::Kind::For || s.kind == Statement::Kind::While || s.kind == Statement::Kind::DoWhile;
}

bool continuesOut(const Statement& s) {
    return s.kind == Statement::Kind::Continue ||
           (!isLoopStatement(s) && std::ranges::any_of(s.children, [](const auto* c) { return continuesOut(*c); }));
}

bool holdsJump(const Statement& code) {
    bool jumps = false;
    forEachStatement(code, [&](const Statement& s) { jumps |= s.isJump(); });
    return jumps;
}

/// `last` is the last statement of the loop's body.
bool endsIteration(const Statement& s, const Statement& last) {
    return s.kind == Statement::Kind::Continue ||
           (s.kind == Statement::Kind::Goto && last.kind == Statement::Kind::Label && s.label == last.label);
}

Statement blockOf(StatementList statements) {
    return {Statement::Kind::Block, nullptr, std::move(statements)};
}

bool isDivision(const Expression& e) {
    return e.kind == Kind::Binary && (e.operation == Operator::Divide || e.operation == Operator::Remainder);
}

/// An estimate of the arithmetic in the expression, without that of addresses.
int costOf(const Expression& e) {
    if (e.kind == Kind::Memory)
        return 0;
    int cost = e.kind == Kind::Binary || e.kind == Kind::Choice || e.kind == Kind::Intrinsic ? 1 : 0;
    if (isDivision(e) || e.kind == Kind::Call || e.kind == Kind::Library)
        cost = e.name.starts_with("fm") || e.name.starts_with("fabs") ? 1 : costOfFunction;
    for (const Expression* operand : e.operands)
        cost += costOf(*operand);
    return cost;
}

/// At least 1, and more than can be unrolled if a loop among the parts is not.
long unrolledCostOf(const std::vector<JamPart>& parts) {
    long cost = 0;
    for (const JamPart& part : parts) {
        forEachStatement(blockOf(part.statements),
                         [&](const Statement& s) { cost += s.value != nullptr ? costOf(*s.value) : 0; });
        if (part.loop)
            cost += part.unrolled ? part.loop->count().value_or(1) * unrolledCostOf(part.body) : mostUnrolledOperations;
    }
    return std::max(cost, long{1});
}

/// Whether a thread may run the step's iterations side by side, each with its own variables.
bool allowsJamming(const Step& step, const Effects& effects, const FunctionEffects& functions) {
    const auto isPure = [&](const Function* callee) {
        const auto known = functions.find(callee);
        return known != functions.end() && known->second.access.empty() && known->second.callees.empty() &&
               !known->second.hasLanes;
    };
    bool allowed = std::ranges::none_of(step.body.locals, [](const Variable* v) { return v->sizedLate || v->outer; });
    forEachExpression(*step.body.code, [&](const Expression& e) {
        allowed &= e.kind != Kind::Atomic && e.kind != Kind::CopyBytes && e.kind != Kind::FillBytes;
        // One variable in memory would keep all those of the thread's points out of registers.
        allowed &= e.kind != Kind::AddressOf || e.variable->outer || !e.variable->contents.empty();
    });
    return allowed && step.carried.empty() && !effects.limits.noGpu && !effects.limits.noDevice &&
           !effects.limits.ordered && std::ranges::all_of(effects.callees, isPure) &&
           std::ranges::all_of(step.lastValues, [](const LastValue& last) { return last.whole && !last.sliced; }) &&
           step.reductions.size() + step.lastValues.size() <= mostReductionsOfPoint &&
           std::ranges::all_of(step.reductions, [](const Reduction& r) { return r.variable->rank == 0; });
}

/// Whether a loop for lanes gives the same result in order, with each reduction made in its variable.
bool runsInOrderAsWritten(const For& loop) {
    const auto isDirect = [](const Reduction& r) {
        return !r.variable->outer && r.location == nullptr && r.variable->type == r.copy->type;
    };
    return loop.firstPrivates.empty() && loop.lastValues.empty() && std::ranges::all_of(loop.reductions, isDirect);
}

class JamPlanner {
public:
    JamPlanner(const Step& step, const Effects& effects, const AccessPatterns& patterns)
        : step_(step), effects_(effects), patterns_(patterns) {
        for (const Axis& axis : step.axes)
            variations_[axis.index] = 0;
        variations_[step.axes[patterns.order.back()].index] = WithColumn;
        if (step.axes.size() > 1)
            variations_[step.axes[patterns.order.end()[-2]].index] = WithRow;
        wholeTile_ = step.axes.size() > 1 ? WithColumn | WithRow : WithColumn;
        forEachExpression(*step.body.code, [&](const Expression& e) {
            if (e.kind == Kind::Assign && e.operands[0]->kind == Kind::Memory)
                stores_.insert(e.operands[0]);
            ++expressions_;
            followsPointers_ |= e.kind == Kind::Memory && targetOf(e).shared && targetOf(e).variable == nullptr;
        });
    }

    std::optional<Jam> run() {
        if (expressions_ > mostJammedExpressions)
            return std::nullopt;
        jam_.parts = divide(takeTest(flatten(*step_.body.code)));
        if (!possible_ || !pays() || (jam_.traits.storesEarly && followsPointers_))
            return std::nullopt;
        for (const Variable* variable : updated_)
            jam_.traits.bytes += static_cast<int>(variable->type->size);
        jam_.traits.bytes = std::max(jam_.traits.bytes, 1);
        jam_.traits.operations += expressions_ / expressionsPerOperation;
        return std::move(jam_);
    }

private:
    /// What is known of the outermost fused loop that is being planned.
    struct Nest {
        std::vector<CountedLoop> open; ///< The loops around the current statement.
        std::vector<PromotedElement> promoted;
    };

    /// Without staging or a sliding window, only points that share many loads for their arithmetic gain.
    [[nodiscard]] bool pays() const {
        return sharesLoads_ && (jam_.traits.stagedLoops > 0 || slides_ ||
                                (step_.axes.size() > 1 && jam_.traits.operations < costOfFunction));
    }

    [[nodiscard]] const PointsTo& targetOf(const Expression& place) const {
        return effects_.pointsTo.at(place.operands[0]);
    }

    [[nodiscard]] bool isWritten(const Variable* variable) const {
        const auto found = variable != nullptr ? effects_.access.find(variable) : effects_.access.end();
        return found != effects_.access.end() && (found->second & dvmh::Written) != 0;
    }

    [[nodiscard]] unsigned variationOf(const Expression& e) const {
        constexpr std::array computing = {Kind::Integer, Kind::Real,      Kind::Zero,   Kind::Extent,  Kind::Offset,
                                          Kind::Unary,   Kind::Subscript, Kind::Binary, Kind::Convert, Kind::Choice};
        if (e.kind == Kind::Variable && !e.variable->outer)
            return variations_.contains(e.variable) ? variations_.at(e.variable) : Unpredictably;
        bool known = std::ranges::count(computing, e.kind) > 0;
        if (e.kind == Kind::Variable)
            known = e.variable->form == dvmh::Form::Pointer || !isWritten(e.variable);
        else if (e.kind == Kind::AddressOf)
            known = e.variable->outer;
        else if (e.kind == Kind::Memory)
            known = targetOf(e).shared && !isWritten(targetOf(e).variable);
        unsigned variation = known ? 0U : unsigned{Unpredictably};
        for (const Expression* operand : e.operands)
            variation |= variationOf(*operand);
        return variation;
    }

    /// Notes the statement's value, if it is the only assignment to a variable.
    void define(const Statement& s) {
        const Expression* e = s.kind == Statement::Kind::Evaluate ? s.value : nullptr;
        const Variable* variable = e != nullptr && e->kind == Kind::Assign ? e->operands[0]->variable : nullptr;
        if (variable == nullptr || !patterns_.accesses.definitions.contains(variable) || !isScalar(*variable) ||
            e->operands[0]->bits.width > 0 || variations_.contains(variable))
            return;
        const unsigned variation = variationOf(*e->operands[1]);
        variations_[variable] = variation;
        if ((variation & Unpredictably) == 0)
            jam_.definitions[variable] = e->operands[1];
    }

    /// Splits off a test around the rest of the body, as in a loop over a triangle. Returns what follows it.
    StatementList takeTest(const StatementList& all) {
        const auto branch =
            std::ranges::find_if(all, [](const Statement* s) { return s->kind != Statement::Kind::Evaluate; });
        if (branch == all.end() || (*branch)->kind != Statement::Kind::If ||
            ((*branch)->children.size() > 1 && !flatten(*(*branch)->children[1]).empty()))
            return all;
        const StatementList then = flatten(*(*branch)->children[0]);
        const auto isLabel = [](const Statement* s) { return s->kind == Statement::Kind::Label; };
        jam_.testSkips = then.size() == 1 && endsIteration(*then[0], *all.back());
        if (!jam_.testSkips && !std::all_of(branch + 1, all.end(), isLabel))
            return all;
        jam_.test = (*branch)->value;
        jam_.beforeTest.assign(all.begin(), branch);
        for (const Statement* s : jam_.beforeTest) {
            define(*s);
            noteStores(*s);
        }
        noteStores(*jam_.test);
        return jam_.testSkips ? StatementList(branch + 1, all.end()) : then;
    }

    template <class Node>
    void noteStores(const Node& node) {
        forEachExpression(node, [&](const Expression& e) {
            if (e.kind != Kind::Assign)
                return;
            const Expression& place = *e.operands[0];
            hasStored_ |= place.kind == Kind::Memory ? targetOf(place).shared : place.variable->outer;
        });
    }

    /// The loop that the statement is, if all iterations of a tile run it with the same bounds.
    [[nodiscard]] std::optional<CountedLoop> fusedLoop(const Statement* before, const Statement& s) const {
        if (before == nullptr || !isLoopStatement(s))
            return std::nullopt;
        std::optional<CountedLoop> loop = findCountedLoop(blockOf({before, &s}));
        if (!loop || !loop->constantStep || std::abs(*loop->constantStep) > largestJammedStep || loop->index->outer ||
            loop->index->type->size < long{sizeof(int)} || !loop->limit->type->isInteger() || jumpsOut(loop->body()))
            return std::nullopt;
        const bool ascends =
            loop->comparison == dvmh::Comparison::Less || loop->comparison == dvmh::Comparison::LessOrEqual;
        const unsigned variation = variationOf(*loop->first) | variationOf(*loop->limit);
        if (ascends != (*loop->constantStep > 0) || (variation & ~unsigned{WithPass}) != 0 ||
            (s.loop != nullptr && !runsInOrderAsWritten(*s.loop)))
            return std::nullopt;
        return loop;
    }

    std::vector<JamPart> divide(const StatementList& statements) {
        std::vector<JamPart> parts(1);
        for (const Statement* s : statements) {
            JamPart& part = parts.back();
            part.loop = fusedLoop(part.statements.empty() ? nullptr : part.statements.back(), *s);
            if (!part.loop) {
                part.statements.push_back(s);
                define(*s);
                noteStores(*s);
                continue;
            }
            part.statements.pop_back();
            examine(part);
            planLoop(part);
            parts.emplace_back();
        }
        examine(parts.back());
        return parts;
    }

    void planLoop(JamPart& part) {
        const CountedLoop& loop = *part.loop;
        const bool outermost = nest_.open.empty();
        const VariableMap<unsigned> outside = variations_;
        variations_[loop.index] = WithPass;
        nest_.open.push_back(loop);
        part.body = divide(flatten(loop.body()));
        if (part.body.size() == 1)
            stage(part, outermost);
        const long passes = loop.count().value_or(0);
        part.unrolled =
            passes > 0 && part.staged.empty() && passes <= mostUnrolledOperations / unrolledCostOf(part.body);
        for (JamPart& inner : part.body)
            inner.harmless = isHarmless(inner, part);
        nest_.open.pop_back();
        jam_.traits.storesEarly |= hasStored_;
        if (outermost)
            promote(part);
        variations_ = outside;
    }

    /// Checks the statements of a part, and takes note of what they do in a fused loop.
    void examine(const JamPart& part) {
        const Statement code = blockOf(part.statements);
        possible_ &= !jumpsOut(code) && !(part.loop && continuesOut(code));
        forEachStatement(code, [&](const Statement& s) {
            possible_ &= s.loop == nullptr || s.loop->level == Level::Serial;
            if (!nest_.open.empty() && s.value != nullptr)
                jam_.traits.operations += costOf(*s.value);
        });
        if (nest_.open.empty())
            return;
        for (const Variable* variable : assignedIn(code)) {
            possible_ &= !variable->outer;
            if (!patterns_.accesses.definitions.contains(variable))
                updated_.insert(variable);
        }
        forEachExpression(code, [&](const Expression& e) {
            if (e.kind == Kind::Memory && targetOf(e).shared)
                examineAccess(e);
        });
        for (const Statement* s : part.statements) {
            if (holdsJump(*s))
                break;
            if (s->kind == Statement::Kind::Evaluate && s->value->kind == Kind::Assign)
                noteCertainStore(*s->value->operands[0]);
        }
    }

    void examineAccess(const Expression& place) {
        const unsigned variation = variationOf(*place.operands[0]);
        possible_ &= (variation & Unpredictably) == 0;
        if (isWritten(targetOf(place).variable) && (variation & WithPass) == 0) {
            addPlace(nest_.promoted, place);
            loopsAround_.emplace(&place, nest_.open);
            return;
        }
        possible_ &= !stores_.contains(&place);
        if (isWritten(targetOf(place).variable))
            readWhileWritten_.insert(targetOf(place).variable);
        if ((variation & WithPass) == 0)
            return;
        // Where each iteration has elements of its own, a tile gains only if they are a window that slides along rows.
        const bool isOwn = (variation & wholeTile_) == wholeTile_;
        possible_ &= !isOwn || (isDenseAlong(place, patterns_.order.back()) && slides(*place.operands[0]));
        (isOwn ? slides_ : sharesLoads_) = true;
    }

    /// The expression, or if it is a variable whose value is known, that value.
    [[nodiscard]] const Expression& resolved(const Expression& e) const {
        const bool defined = e.kind == Kind::Variable && jam_.definitions.contains(e.variable);
        return defined ? resolved(*jam_.definitions.at(e.variable)) : e;
    }

    /// The variation of the indices that a sum holds as terms of their own.
    [[nodiscard]] unsigned variationOfTerms(const Expression& sum) const {
        const Expression& e = resolved(sum);
        const bool adds = e.kind == Kind::Binary && (e.operation == Operator::Add || e.operation == Operator::Subtract);
        unsigned variation = e.kind == Kind::Variable ? variationOf(e) : 0;
        if (adds || e.kind == Kind::Convert)
            for (const Expression* operand : e.operands)
                variation |= variationOfTerms(*operand);
        return variation;
    }

    /// Whether the address adds the index of a fused loop to one of the tile, as a convolution does.
    [[nodiscard]] bool slides(const Expression& address) const {
        const unsigned terms = variationOfTerms(address);
        return ((terms & WithPass) != 0 && (terms & wholeTile_) != 0) ||
               std::ranges::any_of(resolved(address).operands, [&](const Expression* e) { return slides(*e); });
    }

    void noteCertainStore(const Expression& place) {
        for (PromotedElement& element : nest_.promoted)
            if (std::ranges::count(element.places, &place) > 0 &&
                (element.loops.empty() || nest_.open.size() < element.loops.size()))
                element.loops = nest_.open;
    }

    /// Decides which of a nest's elements stay in registers. They must include all that it stores.
    void promote(JamPart& part) {
        const std::vector<PromotedElement> all = std::exchange(nest_.promoted, {});
        const auto isStore = [&](const Expression* place) { return stores_.contains(place); };
        for (const PromotedElement& element : all) {
            if (std::ranges::none_of(element.places, isStore))
                continue;
            const Expression& first = *element.places[0];
            const auto isApart = [&](const PromotedElement& other) {
                return &other == &element || areApart(first, *other.places[0]);
            };
            possible_ &= fitsRegister(first) && !readWhileWritten_.contains(targetOf(first).variable) &&
                         std::ranges::all_of(all, isApart) && isAccessedOnlyIfStored(element);
            jam_.traits.bytes += static_cast<int>(first.type->size);
            part.promoted.push_back(element);
        }
        readWhileWritten_.clear();
    }

    [[nodiscard]] bool isAccessedOnlyIfStored(const PromotedElement& element) const {
        const auto hasFixedBounds = [&](const CountedLoop& loop) {
            return (variationOf(*loop.first) | variationOf(*loop.limit)) == 0;
        };
        const auto isWithin = [&](const auto& entry) {
            return std::ranges::count(element.places, entry.first) == 0 ||
                   std::ranges::count(entry.second, element.loops.back().statement, &CountedLoop::statement) > 0;
        };
        return !element.loops.empty() && std::ranges::all_of(element.loops, hasFixedBounds) &&
               std::ranges::all_of(loopsAround_, isWithin);
    }

    [[nodiscard]] const ElementAccess* accessOf(const Expression& place) const {
        const auto found = std::ranges::find(patterns_.accesses.elements, &place, &ElementAccess::place);
        return found != patterns_.accesses.elements.end() ? &*found : nullptr;
    }

    /// Whether the two places are in different arrays, or at a constant distance that keeps them from overlapping.
    [[nodiscard]] bool areApart(const Expression& one, const Expression& other) const {
        if (targetOf(one).variable != targetOf(other).variable)
            return true;
        const ElementAccess* a = accessOf(one);
        const ElementAccess* b = accessOf(other);
        if (a == nullptr || b == nullptr || a->subscripts.size() != b->subscripts.size())
            return false;
        long distance = b->memberOffset - a->memberOffset;
        for (std::size_t n = 0; n < a->subscripts.size(); ++n) {
            const Subscript& x = a->subscripts[n];
            const Subscript& y = b->subscripts[n];
            const long gap = y.index.constant - x.index.constant;
            if (x.pitch != y.pitch || !x.index.isParallelTo(y.index) || (gap != 0 && !x.pitch.isParallelTo({})))
                return false;
            distance += gap * x.pitch.constant;
        }
        return distance >= one.type->size || -distance >= other.type->size;
    }

    [[nodiscard]] bool isDenseAlong(const Expression& place, int axis) const {
        const ElementAccess* access = accessOf(place);
        if (access == nullptr || access->subscripts.empty())
            return false;
        const std::map<int, long>& scales = access->subscripts.back().index.ofAxis;
        return scales.contains(axis) && std::abs(scales.at(axis)) <= largestDenseStride;
    }

    /// Whether the statement is a branch on that comparison, in which at most one column finds the operands equal.
    [[nodiscard]] bool singlesOutColumn(const Statement& s, Operator comparison) const {
        const auto unwidened = [](const Expression* e) {
            while (e->kind == Kind::Convert && e->type->isInteger() && e->type->size >= e->operands[0]->type->size)
                e = e->operands[0];
            return e;
        };
        const auto comparesColumn = [&](const Expression* index, const Expression* other) {
            return unwidened(index)->kind == Kind::Variable &&
                   unwidened(index)->variable == step_.axes[patterns_.order.back()].index &&
                   (variationOf(*other) & (WithColumn | Unpredictably)) == 0;
        };
        const Expression* test = s.kind == Statement::Kind::If ? unwidened(s.value) : nullptr;
        return test != nullptr && test->kind == Kind::Binary && test->operation == comparison &&
               (comparesColumn(test->operands[0], test->operands[1]) ||
                comparesColumn(test->operands[1], test->operands[0]));
    }

    /// Adds the places that all iterations read in every pass; or, if `butOne`, all but those of one column, as after
    /// `if (j == i) continue;`.
    void addReadsOfPass(const StatementList& statements, bool butOne, std::set<const Expression*>& reads) const {
        for (const Statement* s : statements) {
            if (s->value != nullptr && !isLoopStatement(*s))
                addCertainReads(*s->value, reads);
            if (butOne && singlesOutColumn(*s, Operator::NotEqual))
                addReadsOfPass(flatten(*s->children[0]), false, reads);
            if (butOne && singlesOutColumn(*s, Operator::Equal) && s->children.size() == 1)
                butOne = false;
            else if (holdsJump(*s))
                return;
        }
    }

    /// Staging pays in a long loop where rows and columns each share loads, or where a tile is one row.
    void stage(JamPart& part, bool outermost) {
        std::set<const Expression*> certain;
        addReadsOfPass(part.body[0].statements, false, certain);
        // An element that a row shares is still read if one column leaves out the pass.
        std::set<const Expression*> nearlyCertain;
        addReadsOfPass(part.body[0].statements, jam_.test == nullptr, nearlyCertain);
        for (const Expression* place : nearlyCertain)
            if ((variationOf(*place) & WithColumn) == 0)
                certain.insert(place);
        std::vector<StagedElement> staged;
        unsigned sides = 0;
        forEachExpression(part.loop->body(), [&](const Expression& e) {
            const unsigned variation = certain.contains(&e) ? variationOf(e) : unsigned{Unpredictably};
            if ((variation & (Unpredictably | WithPass)) != WithPass || (variation & wholeTile_) == wholeTile_ ||
                !fitsRegister(e))
                return;
            StagedElement& element = addPlace(staged, e);
            element.variesWithColumn = (variation & WithColumn) != 0;
            element.variesWithRow = (variation & WithRow) != 0;
            element.alongPasses = !isDenseAlong(e, patterns_.order.end()[element.variesWithRow ? -2 : -1]);
            sides |= variation & wholeTile_;
        });
        const bool pays = step_.axes.size() > 1 ? sides == wholeTile_ : outermost;
        if (!pays || staged.empty() || staged.size() > mostStagedElements ||
            jam_.traits.stagedLoops == mostStagedLoops ||
            part.loop->count().value_or(fewestStagedPasses) < fewestStagedPasses)
            return;
        ++jam_.traits.stagedLoops;
        for (const StagedElement& element : staged)
            jam_.traits.stagedBytes =
                std::max(jam_.traits.stagedBytes, static_cast<int>(element.places[0]->type->size));
        part.staged = std::move(staged);
    }

    [[nodiscard]] bool isHarmless(const JamPart& part, const JamPart& loop) const {
        const auto isAtHand = [&](const Expression& place) {
            const auto holds = [&](const auto& element) { return std::ranges::count(element.places, &place) > 0; };
            const auto isStored = [&](const PromotedElement& element) {
                return holds(element) && !element.loops.empty();
            };
            return std::ranges::any_of(loop.staged, holds) || std::ranges::any_of(nest_.promoted, isStored);
        };
        bool harmless = true;
        walk(
            blockOf(part.statements),
            [&](const Statement& s) { harmless &= !isLoopStatement(s) && s.kind != Statement::Kind::Goto; },
            [&](const Expression& e) {
                harmless &= e.kind != Kind::Call && !(isDivision(e) && e.type->isInteger()) &&
                            (e.kind != Kind::Intrinsic || (e.type != nullptr && e.type->isFloating())) &&
                            (e.kind != Kind::Memory || isAtHand(e));
            });
        return harmless;
    }

    const Step& step_;
    const Effects& effects_;
    const AccessPatterns& patterns_;
    unsigned wholeTile_;
    int expressions_ = 0;
    std::set<const Expression*> stores_;
    VariableMap<unsigned> variations_; ///< Of the variables whose values are known at the current statement.
    Nest nest_;
    std::multimap<const Expression*, std::vector<CountedLoop>> loopsAround_;
    VariableSet readWhileWritten_; ///< Written arrays whose elements the nest reads in turn.
    VariableSet updated_;
    Jam jam_;
    bool possible_ = true;
    bool sharesLoads_ = false;
    bool slides_ = false;
    bool followsPointers_ = false;
    bool hasStored_ = false;
};

} // namespace

std::optional<Jam> planJam(const Step& step, const Effects& effects, const AccessPatterns& patterns,
                           const FunctionEffects& functions) {
    if (!patterns.accesses.complete || !allowsJamming(step, effects, functions))
        return std::nullopt;
    return JamPlanner(step, effects, patterns).run();
}

} // namespace dvm::analysis
