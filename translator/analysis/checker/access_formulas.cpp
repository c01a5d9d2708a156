#include "translator/analysis/checker/access_formulas.h"

#include "translator/analysis/checker/watched_variables.h"
#include "translator/model/optional_loop.h"
#include "translator/model/variable_uses.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;
using FormulaKind = dvmh::Formula::Kind;

/// Longer lists would cost more to compile than they save.
constexpr std::size_t mostFormulas = 4096;
constexpr int unknownFormula = 0;
constexpr char digitsOfWord = 63;

bool isNumberOrAddress(const Type* type) {
    return type != nullptr && (type->isInteger() || type->kind == TypeKind::Pointer) &&
           type->size <= long{sizeof(long)};
}

AccessFormula formulaOf(FormulaKind kind, const Type* type, int a = 0, int b = 0, int c = 0) {
    AccessFormula formula{{.kind = kind, .a = a, .b = b, .c = c}};
    if (isNumberOrAddress(type)) {
        formula.isSigned = type->kind == TypeKind::Signed || type->kind == TypeKind::Pointer;
        formula.digits = static_cast<char>(std::min<long>((8 * type->size) - (formula.isSigned ? 1 : 0), digitsOfWord));
    }
    return formula;
}

std::optional<FormulaKind> formulaKindOf(const Expression& e) {
    static const std::map<Operator, FormulaKind> operators = {{Operator::Add, FormulaKind::Sum},
                                                              {Operator::Subtract, FormulaKind::Difference},
                                                              {Operator::Multiply, FormulaKind::Product},
                                                              {Operator::Divide, FormulaKind::Quotient},
                                                              {Operator::Remainder, FormulaKind::Remainder}};
    static const std::map<std::string, FormulaKind> intrinsics = {{"minimum", FormulaKind::Minimum},
                                                                  {"maximum", FormulaKind::Maximum},
                                                                  {"remainderOf", FormulaKind::Remainder},
                                                                  {"modulo", FormulaKind::Modulo}};
    if (e.kind == Kind::Binary && operators.contains(e.operation))
        return operators.at(e.operation);
    if (e.kind == Kind::Intrinsic && intrinsics.contains(e.name))
        return intrinsics.at(e.name);
    return std::nullopt;
}

/// Follows one iteration through the body, and knows for each private variable the formula that gives its value.
class FormulaFinder {
public:
    /// `arrays` are the private variables that the body reaches by their addresses alone.
    FormulaFinder(const Effects& effects, const VariableSet& byValue, const VariableSet& arrays)
        : effects_(effects), byValue_(byValue), arrays_(arrays) {}

    std::vector<AccessFormula> run(const Step& step) {
        const VariableSet assigned = changedIn(*step.body.code);
        for (const Axis& axis : step.axes) {
            AccessFormula index = formulaOf(FormulaKind::Axis, axis.index->type);
            index.value = &axis - step.axes.data();
            (assigned.contains(axis.index) ? values_ : indices_)[axis.index] = add(index);
        }
        VariableSet ofIteration = arrays_;
        forEachStatement(*step.body.code, [&](const Statement& s) {
            if (s.kind == Statement::Kind::For && s.loop->level != Level::Serial)
                for (const Variable* variable : s.loop->privates)
                    ofIteration.erase(variable);
        });
        for (const Variable* array : ofIteration)
            beginLife(array);
        visit(*step.body.code);
        if (refused_ || jumpsIntoLoop() || formulas_.size() > mostFormulas)
            return {};
        return std::move(formulas_);
    }

private:
    using Values = VariableMap<int>;
    using Nest = std::vector<const Statement*>; ///< The loops around a statement, outermost first.

    static VariableSet changedIn(const Statement& code) {
        VariableSet changed = assignedIn(code);
        for (const Reduction* reduction : reductionsInside(code))
            changed.insert({reduction->variable, reduction->copy});
        forEachStatement(code, [&](const Statement& s) {
            if (s.kind == Statement::Kind::For)
                for (const Axis& axis : s.loop->axes)
                    changed.insert(axis.index);
        });
        return changed;
    }

    void forget(const VariableSet& variables) {
        std::erase_if(values_, [&](const auto& entry) { return variables.contains(entry.first); });
    }

    int refuse() {
        refused_ = true;
        return unknownFormula;
    }

    int append(AccessFormula formula) {
        formula.loop = loop_;
        formulas_.push_back(formula);
        return static_cast<int>(formulas_.size()) - 1;
    }

    /// For a formula whose value its operands decide, so that equal ones can share a number.
    int add(const AccessFormula& f) {
        if (f.digits == 0)
            return unknownFormula;
        const auto [entry, isNew] = numbers_.try_emplace({f.kind, f.digits, f.isSigned, f.a, f.b, f.c, f.value,
                                                          f.subject != nullptr ? f.subject->number : -1, loop_});
        if (isNew)
            entry->second = append(f);
        return entry->second;
    }

    int leaf(FormulaKind kind, const Variable* subject, long value = 0) {
        return add({{.kind = kind, .digits = digitsOfWord, .isSigned = true, .value = value}, subject});
    }

    int arithmetic(FormulaKind kind, const Type* type, int a, int b) {
        if (a != unknownFormula && b != unknownFormula)
            return add(formulaOf(kind, type, a, b));
        // Two unknown values may differ, so the result shares its number with no other.
        return kind <= FormulaKind::Product ? unknownFormula : append(formulaOf(kind, type, a, b));
    }

    int either(const Type* type, int a, int b) {
        if (a == unknownFormula || b == unknownFormula)
            return unknownFormula;
        return a == b ? a : append(formulaOf(FormulaKind::Either, type, a, b));
    }

    /// An array of run-time size begins its life only at its Reserve. A constant table is set from the start.
    void beginLife(const Variable* array) {
        if (array->sizedLate)
            return;
        const int life = addPrivate(array, leaf(FormulaKind::Constant, nullptr, array->type->size));
        if (!array->contents.empty())
            append({{.kind = FormulaKind::Write, .a = life, .b = life, .value = array->type->size}});
    }

    int addPrivate(const Variable* array, int bytes) {
        return lives_[array] =
                   append({{.kind = FormulaKind::Private, .digits = digitsOfWord, .isSigned = true, .a = bytes}});
    }

    int reserve(const Expression& e) {
        const int bytes = value(*e.operands[0]);
        refused_ |= branches_ > 0 || afterJump_ || !reserved_.insert(e.variable).second;
        addPrivate(e.variable, bytes);
        return unknownFormula;
    }

    int lifeOf(const Variable* array) {
        return array != nullptr && lives_.contains(array) ? lives_.at(array) : refuse();
    }

    /// Runs one of two pieces of code, as the data decides.
    template <class First, class Second>
    void branch(const First& first, const Second& second) {
        ++branches_;
        const Values before = values_;
        first();
        const Values afterFirst = std::exchange(values_, before);
        second();
        --branches_;
        for (auto& [variable, number] : values_)
            number = either(variable->type, number,
                            afterFirst.contains(variable) ? afterFirst.at(variable) : unknownFormula);
    }

    void visit(const Statement& s) {
        if (const Statement* serial = serialFormOf(s)) {
            visit(*serial);
            return;
        }
        refused_ |= s.promise != nullptr || (s.loop != nullptr && !s.loop->firstPrivates.empty());
        switch (s.kind) {
        case Statement::Kind::Block:
            for (const Statement* child : s.children)
                visit(*child);
            break;
        case Statement::Kind::Evaluate: value(*s.value); break;
        case Statement::Kind::If:
            value(*s.value);
            branch([&] { visit(*s.children[0]); },
                   [&] {
                       if (s.children.size() > 1)
                           visit(*s.children[1]);
                   });
            break;
        case Statement::Kind::For:
        case Statement::Kind::While:
        case Statement::Kind::DoWhile: visitLoop(s); break;
        case Statement::Kind::Switch: visitSwitch(s); break;
        case Statement::Kind::Case:
            refused_ |= nest_.size() != depthOfSwitch_;
            values_.clear();
            break;
        case Statement::Kind::Label:
            labels_[s.label] = nest_;
            values_.clear();
            break;
        case Statement::Kind::Goto: gotos_.emplace_back(s.label, nest_); [[fallthrough]];
        case Statement::Kind::Break:
        case Statement::Kind::Continue:
        case Statement::Kind::Return: afterJump_ = true; break;
        }
    }

    void visitSwitch(const Statement& choice) {
        value(*choice.value);
        const std::size_t outer = std::exchange(depthOfSwitch_, nest_.size());
        ++branches_;
        visit(*choice.children[0]);
        --branches_;
        depthOfSwitch_ = outer;
        values_.clear();
    }

    /// What is known at the head of a loop would not hold after such a jump.
    [[nodiscard]] bool jumpsIntoLoop() const {
        return std::ranges::any_of(gotos_, [&](const auto& jump) {
            const auto target = labels_.find(jump.first);
            return target == labels_.end() ||
                   std::ranges::mismatch(target->second, jump.second).in1 != target->second.end();
        });
    }

    /// Whether the index takes the values that the loop's axis gives, and no others.
    static bool counts(const Statement& s) {
        if (s.kind != Statement::Kind::For || s.loop->axes.size() != 1)
            return false;
        const Axis& axis = s.loop->axes[0];
        return !axis.index->outer && isNumberOrAddress(axis.index->type) &&
               !changedIn(*s.children[0]).contains(axis.index) && assignedIn(*axis.limit).empty() &&
               assignedIn(*axis.step).empty();
    }

    void visitLoop(const Statement& s) {
        const bool hasLanes = s.kind == Statement::Kind::For && s.loop->level != Level::Serial;
        const bool counted = counts(s);
        if (hasLanes)
            refused_ |= !counted || std::ranges::any_of(s.loop->reductions, [](const Reduction& reduction) {
                return reduction.variable->outer;
            });
        int first = unknownFormula;
        if (counted)
            first = hasLanes ? value(*s.loop->axes[0].first) : valueOfPrivate(s.loop->axes[0].index);
        forget(changedIn(s));
        // A jump in one pass may skip the start of the next.
        forEachStatement(s, [&](const Statement& inner) { afterJump_ |= inner.isJump(); });
        const Values atHead = values_;
        nest_.push_back(&s);
        const int loop = counted ? addLoop(s, first) : unknownFormula;
        if (loop != unknownFormula)
            visitCountedBody(s, loop);
        ++branches_;
        if (loop == unknownFormula)
            visitFrom(atHead, [&] { visit(*s.children[0]); });
        for (const Expression* part : {s.value, s.step})
            if (part != nullptr && !hasLanes)
                visitFrom(atHead, [&] { value(*part); });
        --branches_;
        nest_.pop_back();
        values_ = atHead;
    }

    template <class Visit>
    void visitFrom(const Values& values, const Visit& visitCode) {
        values_ = values;
        visitCode();
    }

    /// Gives `unknownFormula` if a bound is not known.
    int addLoop(const Statement& s, int first) {
        const Axis& axis = s.loop->axes[0];
        // A serial loop evaluates its own test and step in place of these.
        const int serial = s.loop->level == Level::Serial ? 1 : 0;
        branches_ += serial;
        const int limit = value(*axis.limit);
        const int step = value(*axis.step);
        branches_ -= serial;
        AccessFormula loop = formulaOf(FormulaKind::Loop, axis.index->type, first, limit, step);
        loop.isSigned &= axis.limit->type->kind == TypeKind::Signed;
        loop.promised = serial == 0 && axis.directive.has_value();
        loop.comparison = axis.comparison;
        if (first != unknownFormula && limit != unknownFormula && step != unknownFormula)
            return append(loop);
        return loop.promised ? refuse() : unknownFormula;
    }

    void visitCountedBody(const Statement& s, int loop) {
        const Variable* index = s.loop->axes[0].index;
        const int outer = std::exchange(loop_, loop);
        const Values outerLives = lives_;
        indices_[index] = loop;
        for (const Variable* variable : s.loop->privates)
            if (s.loop->level != Level::Serial && arrays_.contains(variable))
                beginLife(variable);
        visit(*s.children[0]);
        indices_.erase(index);
        lives_ = outerLives;
        loop_ = outer;
    }

    [[nodiscard]] int valueOfPrivate(const Variable* variable) const {
        if (const auto index = indices_.find(variable); index != indices_.end())
            return index->second;
        const auto known = values_.find(variable);
        return known != values_.end() ? known->second : unknownFormula;
    }

    int value(const Expression& e) {
        switch (e.kind) {
        case Kind::Variable:
        case Kind::Memory: return load(e);
        case Kind::Integer: return constant(e);
        case Kind::AddressOf: return e.variable->outer ? leaf(FormulaKind::Start, e.variable) : lifeOf(e.variable);
        case Kind::Extent: return leaf(FormulaKind::Shape, e.variable, static_cast<long>(e.integer));
        case Kind::Assign: return assign(e);
        case Kind::Choice: return choose(e);
        case Kind::Reserve: return reserve(e);
        case Kind::Output:
            refused_ |= e.variable->outer;
            values_.erase(e.variable);
            return unknownFormula;
        case Kind::Real:
        case Kind::Zero:
        case Kind::Offset:
        case Kind::Subscript:
        case Kind::Unary:
        case Kind::Binary:
        case Kind::Convert:
        case Kind::Sequence:
        case Kind::Block:
        case Kind::Library:
        case Kind::Intrinsic:
        case Kind::NotOnGpu: return compute(e);
        case Kind::Call:
        case Kind::Atomic:
        case Kind::CopyBytes:
        case Kind::FillBytes:
        case Kind::HostOnly:
        case Kind::HostInOrder: break;
        }
        return refuse();
    }

    int constant(const Expression& e) {
        const auto word = static_cast<long>(e.integer);
        const AccessFormula type = formulaOf(FormulaKind::Constant, e.type);
        const __int128_t end = __int128_t{1} << type.digits;
        const bool fits = type.digits > 0 && e.integer < end && e.integer >= (type.isSigned ? -end : 0);
        return fits ? leaf(FormulaKind::Constant, nullptr, word) : unknownFormula;
    }

    int choose(const Expression& e) {
        value(*e.operands[0]);
        int first = unknownFormula;
        int second = unknownFormula;
        branch([&] { first = converted(*e.operands[1], e.type); }, [&] { second = converted(*e.operands[2], e.type); });
        return either(e.type, first, second);
    }

    /// The value of `e` as one of another type.
    int converted(const Expression& e, const Type* type) { return convert(value(e), e.type, type); }

    int convert(int number, const Type* from, const Type* to) {
        if (!isNumberOrAddress(to) || from == nullptr ||
            (to->kind == TypeKind::Pointer) != (from->kind == TypeKind::Pointer))
            return unknownFormula;
        const bool widens = to->size >= from->size && (from->kind == to->kind || to->size > from->size) &&
                            (from->kind == to->kind || to->kind == TypeKind::Signed);
        if (widens && isNumberOrAddress(from))
            return number;
        AccessFormula conversion = formulaOf(FormulaKind::Convert, to, number);
        if (to->kind == TypeKind::Bool)
            conversion.digits = 1;
        return number != unknownFormula ? add(conversion) : unknownFormula;
    }

    int compute(const Expression& e) {
        if (e.kind == Kind::Binary && e.operation >= Operator::And) {
            value(*e.operands[0]);
            branch([&] { value(*e.operands[1]); }, [] {});
            return unknownFormula;
        }
        if (e.statement != nullptr)
            visit(*e.statement);
        std::vector<int> operands;
        for (const Expression* operand : e.operands)
            operands.push_back(value(*operand));
        // An intrinsic without a value may end the kernel.
        refused_ |= e.kind == Kind::Intrinsic && e.type == nullptr;
        return isNumberOrAddress(e.type) && !operands.empty() ? combine(e, operands) : unknownFormula;
    }

    int combine(const Expression& e, const std::vector<int>& operands) {
        if (e.kind == Kind::Convert || e.kind == Kind::Sequence || e.kind == Kind::Block)
            return convert(operands.back(), e.operands.back()->type, e.type);
        if (e.kind == Kind::Subscript) {
            refused_ |= std::ranges::count(operands, unknownFormula) > 0;
            return add(formulaOf(FormulaKind::Subscript, e.type, operands[0], operands[1], operands[2]));
        }
        if (e.kind == Kind::Offset) {
            const Type* wider = std::max({e.operands[1]->type, e.operands[2]->type},
                                         [](const Type* a, const Type* b) { return a->size < b->size; });
            const int bytes = arithmetic(FormulaKind::Product, wider, operands[1], operands[2]);
            return arithmetic(FormulaKind::Sum, e.type, operands[0], bytes);
        }
        const auto hasOwnType = [&](const Expression* operand) {
            return operand->type != nullptr && operand->type->kind == e.type->kind &&
                   operand->type->size == e.type->size;
        };
        if (!e.type->isInteger() || !std::ranges::all_of(e.operands, hasOwnType))
            return unknownFormula;
        if (e.kind == Kind::Unary && e.operation == Operator::Negate)
            return arithmetic(FormulaKind::Difference, e.type, leaf(FormulaKind::Constant, nullptr), operands[0]);
        const std::optional<FormulaKind> kind = operands.size() == 2 ? formulaKindOf(e) : std::nullopt;
        return kind ? arithmetic(*kind, e.type, operands[0], operands[1]) : unknownFormula;
    }

    int load(const Expression& place) {
        if (place.kind == Kind::Variable && !place.variable->outer)
            return place.bits.width > 0 ? unknownFormula : valueOfPrivate(place.variable);
        if (place.kind == Kind::Variable && place.variable->form == dvmh::Form::Pointer)
            return leaf(FormulaKind::Start, place.variable);
        const bool isInteger = place.type->isInteger() && place.bits.width == 0;
        if (place.kind == Kind::Variable && byValue_.contains(place.variable)) {
            AccessFormula scalar = formulaOf(FormulaKind::Scalar, isInteger ? place.type : nullptr);
            scalar.subject = place.variable;
            scalar.value = place.type->size;
            return add(scalar);
        }
        if (place.kind == Kind::Memory && place.type->kind == TypeKind::Pointer)
            return append(formulaOf(FormulaKind::Follow, place.type, access(FormulaKind::Read, place, place.type)));
        const int read = access(FormulaKind::Read, place, isInteger ? place.type : nullptr);
        return formulas_[read].digits > 0 ? read : unknownFormula;
    }

    int assign(const Expression& e) {
        const Expression& place = *e.operands[0];
        const int stored = converted(*e.operands[1], place.type);
        const int result = place.bits.width > 0 ? unknownFormula : stored;
        if (place.kind == Kind::Variable && !place.variable->outer)
            values_[place.variable] = result;
        else
            access(FormulaKind::Write, place, nullptr);
        return result;
    }

    /// The stored pointer that the address counts from.
    int pointerBehind(int address) {
        while (formulas_[address].kind == FormulaKind::Sum)
            address = formulas_[address].a;
        return formulas_[address].kind == FormulaKind::Follow ? address : refuse();
    }

    int access(FormulaKind kind, const Expression& place, const Type* valueType) {
        const bool named = place.kind == Kind::Variable;
        const int address = named ? leaf(FormulaKind::Start, place.variable) : value(*place.operands[0]);
        AccessFormula formula = formulaOf(kind, valueType, address);
        formula.subject = named ? place.variable : effects_.pointsTo.at(place.operands[0]).variable;
        if (formula.subject == nullptr && effects_.pointsTo.at(place.operands[0]).shared)
            formula.c = pointerBehind(address);
        else if (formula.subject == nullptr)
            formula.b = lifeOf(effects_.pointsTo.at(place.operands[0]).local);
        formula.value = place.type->size;
        formula.conditional = branches_ > 0 || afterJump_;
        return address != unknownFormula ? append(formula) : refuse();
    }

    const Effects& effects_;
    const VariableSet& byValue_;
    const VariableSet& arrays_;
    Values lives_; ///< The Private formula of each of `arrays_` that is alive.
    VariableSet reserved_;
    std::vector<AccessFormula> formulas_{AccessFormula{}};
    std::map<std::tuple<FormulaKind, char, bool, int, int, int, long, int, int>, int> numbers_;
    Values values_;
    Values indices_; ///< Of the loops around the current point. No jump changes them.
    int loop_ = 0;
    int branches_ = 0; ///< How many conditions the current point lies under.
    bool afterJump_ = false;
    bool refused_ = false;
    Nest nest_;
    std::size_t depthOfSwitch_ = 0;
    std::map<int, Nest> labels_;
    std::vector<std::pair<int, Nest>> gotos_;
};

} // namespace

std::vector<AccessFormula> findAccessFormulas(const Step& step, const Effects& effects, const Uses& uses) {
    VariableSet byValue;
    for (const auto& [variable, access] : uses)
        if ((access & dvmh::ByValue) != 0)
            byValue.insert(variable);
    if (!effects.callees.empty() || effects.limits.noDevice || !step.firstPrivates.empty())
        return {};
    VariableSet arrays = findWatchedVariables(step, byValue);
    std::erase_if(arrays, [](const Variable* variable) { return variable->outer; });
    VariableSet named;
    forEachExpression(*step.body.code, [&](const Expression& e) {
        if (e.kind == Kind::AddressOf && !e.variable->outer)
            arrays.insert(e.variable);
        if (e.kind == Kind::Variable || e.kind == Kind::Output)
            named.insert(e.variable);
    });
    for (const Reduction* reduction : reductionsInside(*step.body.code))
        named.insert(reduction->variable);
    if (intersect(arrays, named))
        return {};
    return FormulaFinder(effects, byValue, arrays).run(step);
}

} // namespace dvm::analysis
