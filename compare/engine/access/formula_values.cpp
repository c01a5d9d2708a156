#include "compare/engine/access/formula_values.h"

#include "core-runtime/include/dvmh_formulas.h"

#include <algorithm>

namespace dvm {
namespace {

/// Evaluates formulas over linear forms. A value that is not linear becomes a symbol of its own, with its range.
class FormulaEvaluator {
public:
    FormulaEvaluator(const FormulaInputs& inputs, const IterationSpace& space)
        : inputs_(inputs), step_(inputs.step), space_(space), formulas_(step_.step.formulas), loops_(formulas_.count) {}

    std::optional<SymbolicRun> run() {
        for (std::size_t axis = 0; axis < space_.axes.size(); ++axis)
            if (space_.axes[axis].count > 1)
                run_.axes.push_back(symbolOfAxis(axis));
        values_.reserve(formulas_.count);
        for (const dvmh::Formula& formula : formulas_) {
            loops_[number()] = loops_[formula.loop];
            Value value = loops_[number()].passes > 0 ? evaluate(formula) : std::nullopt;
            if (failed_)
                return std::nullopt;
            values_.push_back(value && fits(*value, formula) ? std::move(value) : std::nullopt);
        }
        return std::move(run_);
    }

private:
    using Wide = LinearForm::Wide;
    using Kind = dvmh::Formula::Kind;
    using Value = std::optional<LinearForm>; ///< Nothing if it may be any number.

    static constexpr int digitsOfIndex = 63;
    static constexpr Index mostPasses = Index{1} << 40;

    /// The inner loops around a formula.
    struct Nest {
        Index passes = 1;  ///< At most.
        bool exact = true; ///< Their indices take all values of their symbols.
        std::vector<int> symbols;
    };

    /// The number of the formula that is being evaluated.
    [[nodiscard]] int number() const { return static_cast<int>(values_.size()); }

    static Wide greatestOf(const dvmh::Formula& type) { return (Wide{1} << type.digits) - 1; }
    static Wide leastOf(const dvmh::Formula& type) { return type.isSigned ? -greatestOf(type) - 1 : 0; }
    static bool fits(const LinearForm& form, const dvmh::Formula& type) {
        return form.least() >= leastOf(type) && form.greatest() <= greatestOf(type);
    }

    static bool excludesZero(const LinearForm& form) { return form.least() > 0 || form.greatest() < 0; }

    Value fail() {
        failed_ = true;
        return std::nullopt;
    }

    [[nodiscard]] Value between(Wide least, Wide greatest) const {
        if (greatest - least >= std::numeric_limits<Index>::max())
            return std::nullopt;
        return LinearForm::progression(least, 1, number(), static_cast<Index>(greatest - least + 1));
    }

    [[nodiscard]] Value anyOf(const dvmh::Formula& type) const {
        return type.digits > 0 && type.digits < digitsOfIndex ? between(leastOf(type), greatestOf(type)) : std::nullopt;
    }

    Value evaluate(const dvmh::Formula& f) {
        const Value& a = f.a < number() ? values_[f.a] : none_;
        const Value& b = f.b < number() ? values_[f.b] : none_;
        switch (f.kind) {
        case Kind::Unknown: break;
        case Kind::Constant: return LinearForm{f.value};
        case Kind::Scalar: return operandOf(f).view.base != 0 ? integerAt(operandOf(f).view.base, f) : std::nullopt;
        case Kind::Shape: return shapeWord(f);
        case Kind::Start: return LinearForm{operandOf(f).view.firstElement()};
        case Kind::Axis: {
            const IterationSpace::Axis& axis = space_.axes[f.value];
            return LinearForm::progression(axis.first, axis.step, symbolOfAxis(f.value), axis.count);
        }
        case Kind::Private: return LinearForm{};
        case Kind::Convert: return a && fits(*a, f) ? a : anyOf(f);
        case Kind::Sum:
        case Kind::Difference:
        case Kind::Product:
        case Kind::Minimum:
        case Kind::Maximum:
        case Kind::Either: return a && b ? combine(f.kind, *a, *b) : std::nullopt;
        case Kind::Quotient:
        case Kind::Remainder:
        case Kind::Modulo: return b && excludesZero(*b) ? divide(f, a, *b) : fail();
        case Kind::Follow: return a && a->isConstant() ? a : fail();
        case Kind::Subscript: return a && b ? subscript(*a - *b, values_[f.c]) : fail();
        case Kind::Loop: return a && b && values_[f.c] ? loop(f, *a, *b, *values_[f.c]) : fail();
        case Kind::Read:
        case Kind::Write: return a ? access(f, *a) : fail();
        }
        return std::nullopt;
    }

    /// For the operations that never fail.
    Value combine(Kind kind, const LinearForm& a, const LinearForm& b) {
        switch (kind) {
        case Kind::Sum: return a + b;
        case Kind::Difference: return a - b;
        case Kind::Product: return product(a, b);
        case Kind::Either: return either(a, b);
        default: return extremum(kind == Kind::Maximum, a, b);
        }
    }

    [[nodiscard]] const Operand& operandOf(const dvmh::Formula& f) const { return step_.region.operands[f.variable]; }

    static Value integerAt(Address address, const dvmh::Formula& f) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytesAt(address), f.value);
        const int unused = 64 - (8 * static_cast<int>(f.value));
        return LinearForm{f.isSigned ? Wide{static_cast<Index>(bits << unused) >> unused} : Wide{bits}};
    }

    [[nodiscard]] Value shapeWord(const dvmh::Formula& f) const {
        std::vector<dvmh::Word> words;
        operandOf(f).appendShape(words);
        return LinearForm{words.at(f.value)};
    }

    /// The range of an operation that is monotonic in each operand.
    template <class Operation>
    [[nodiscard]] Value overCorners(const LinearForm& a, const LinearForm& b, const Operation& operation) const {
        const auto [least, greatest] =
            std::minmax({operation(a.least(), b.least()), operation(a.least(), b.greatest()),
                         operation(a.greatest(), b.least()), operation(a.greatest(), b.greatest())});
        return between(least, greatest);
    }

    [[nodiscard]] Value product(const LinearForm& a, const LinearForm& b) const {
        if (a.isConstant() || b.isConstant())
            return a.isConstant() ? b * a.constant : a * b.constant;
        return overCorners(a, b, std::multiplies());
    }

    [[nodiscard]] Value divide(const dvmh::Formula& f, const Value& a, const LinearForm& divisor) const {
        if (f.kind == Kind::Quotient)
            return a ? overCorners(*a, divisor, std::divides()) : std::nullopt;
        if (divisor.least() < 0)
            return std::nullopt;
        const bool natural = a && a->least() >= 0;
        if (natural && a->isConstant() && divisor.isConstant())
            return LinearForm{a->constant % divisor.constant};
        if (natural && a->greatest() < divisor.least())
            return a;
        const bool negative = !natural && f.kind == Kind::Remainder && f.isSigned;
        return between(negative ? 1 - divisor.greatest() : 0, divisor.greatest() - 1);
    }

    [[nodiscard]] Value extremum(bool greater, const LinearForm& a, const LinearForm& b) const {
        const LinearForm excess = a - b;
        if (excess.least() >= 0 || excess.greatest() <= 0)
            return (excess.least() >= 0) == greater ? a : b;
        return overCorners(a, b, [&](Wide x, Wide y) { return greater ? std::max(x, y) : std::min(x, y); });
    }

    [[nodiscard]] Value either(const LinearForm& a, const LinearForm& b) const {
        if (const LinearForm gap = b - a; gap.isConstant())
            return a + LinearForm::progression(0, gap.constant, number(), 2);
        return between(std::min(a.least(), b.least()), std::max(a.greatest(), b.greatest()));
    }

    Value subscript(const LinearForm& offset, const Value& extent) {
        const bool within = extent && offset.least() >= 0 &&
                            (offset.greatest() < extent->least() || *extent == LinearForm{DVMH_UNKNOWN});
        return within ? offset : fail();
    }

    Value loop(const dvmh::Formula& f, const LinearForm& first, const LinearForm& limit, const LinearForm& step) {
        using enum dvmh::Comparison;
        const Wide sign = step.constant > 0 ? 1 : -1;
        const bool ascends = f.comparison == Less || f.comparison == LessOrEqual;
        if (!step.isConstant() || step.constant == 0 || (f.comparison != BySignOfStep && ascends != (sign > 0)) ||
            !fits(first, f) || !fits(limit, f))
            return fail();
        const LinearForm last = limit - LinearForm{f.comparison == Less || f.comparison == Greater ? sign : 0};
        const LinearForm length = (last - first) * sign;
        const Wide passes = length.greatest() < 0 ? 0 : (length.greatest() / (step.constant * sign)) + 1;
        Nest& nest = loops_[number()];
        if (passes > mostPasses / nest.passes)
            return fail();
        nest.passes *= static_cast<Index>(passes);
        if (passes == 0)
            return std::nullopt;
        nest.exact &= length.isConstant();
        if (passes > 1)
            nest.symbols.push_back(number());
        Value index = first + LinearForm::progression(0, step.constant, number(), static_cast<Index>(passes));
        if (!length.isConstant())
            index = sign > 0 ? between(first.least(), last.greatest()) : between(last.least(), first.greatest());
        // The index must not overflow when it leaves the loop.
        return index && fits(*index + step, f) ? index : fail();
    }

    /// Gives null if the access may leave the allowed bytes.
    SymbolicAccess* addAccess(const dvmh::Formula& f, const LinearForm& address, ByteRange allowed) {
        if (f.value <= 0 || address.least() < allowed.begin || address.greatest() + f.value > allowed.end)
            return nullptr;
        const Nest& nest = loops_[number()];
        const bool always = !f.conditional && nest.exact;
        run_.accessesPerIteration += nest.passes;
        run_.countIsTight &= always || nest.passes == 1;
        const auto isIndex = [&](const LinearForm::Term& term) {
            return term.symbol < 0 || formulas_[term.symbol].kind == Kind::Loop;
        };
        return &run_.accesses.emplace_back(
            SymbolicAccess{.place = {address, f.value},
                           .write = f.kind == Kind::Write,
                           .certain = always && std::ranges::all_of(address.terms, isIndex),
                           .loops = nest.symbols});
    }

    Value accessPrivate(const dvmh::Formula& f, const LinearForm& address) {
        const Value& bytes = values_[formulas_[f.b].a];
        SymbolicAccess* access = bytes ? addAccess(f, address, {0, static_cast<Address>(bytes->least())}) : nullptr;
        if (access == nullptr)
            return fail();
        access->privateArray = f.b;
        access->loopsWithOwnCopies = std::ssize(loops_[f.b].symbols);
        return anyOf(f);
    }

    /// Null if no area holds the address.
    [[nodiscard]] const ScratchArea* areaAt(Address address) const {
        const auto next = std::ranges::upper_bound(inputs_.areas, address, {},
                                                   [](const ScratchArea& area) { return area.range.begin; });
        return next != inputs_.areas.begin() && next[-1].range.contains(address) ? &next[-1] : nullptr;
    }

    Value access(const dvmh::Formula& f, const LinearForm& address) {
        if (f.b != 0)
            return accessPrivate(f, address);
        if (f.c != 0) {
            const auto pointer = static_cast<Address>(values_[f.c].value_or(LinearForm{}).constant);
            const ScratchArea* area = areaAt(pointer);
            const ByteRange block = area != nullptr ? area->blockNear(pointer) : ByteRange{};
            return block.contains(pointer) ? accessShared(f, address, area, block) : fail();
        }
        const Operand& operand = operandOf(f);
        const auto use = std::ranges::find(step_.uses, &operand, &StepRun::Use::operand);
        if (use == step_.uses.end() || operand.view.base == 0 || operand.holding == Holding::DeviceAddress)
            return fail();
        if (use->has(dvmh::ByValue))
            return accessShared(f, address, nullptr, operand.view.declared());
        const ScratchArea* area = operand.storage != nullptr ? areaAt(operand.storage->range.begin) : nullptr;
        if (area == nullptr || area->storage != operand.storage)
            return fail();
        return accessShared(f, address, area,
                            accessibleBytes(operand, step_) & area->blockNear(static_cast<Address>(address.least())));
    }

    Value accessShared(const dvmh::Formula& f, const LinearForm& address, const ScratchArea* area, ByteRange allowed) {
        const bool writable = area != nullptr && area->writable;
        SymbolicAccess* access = addAccess(f, address, allowed);
        if (access == nullptr || (access->write && !writable))
            return fail();
        access->area = area;
        // Memory that the step may not read at all need not exist.
        const bool invariant =
            address.isConstant() && access->certain && !writable && inputs_.knowledge == Knowledge::Contents;
        return invariant && f.digits > 0 ? integerAt(static_cast<Address>(address.constant), f) : anyOf(f);
    }

    const FormulaInputs& inputs_;
    const StepRun& step_;
    const IterationSpace& space_;
    dvmh::List<dvmh::Formula> formulas_;
    std::vector<Nest> loops_; ///< For each formula. That of a Loop includes itself.
    std::vector<Value> values_;
    const Value none_;
    SymbolicRun run_;
    bool failed_ = false;
};

} // namespace

std::span<const int> commonLoops(const SymbolicAccess& a, const SymbolicAccess& b) {
    return {a.loops.begin(), std::ranges::mismatch(a.loops, b.loops).in1};
}

bool mayConflictInLanes(const SymbolicAccess& a, const SymbolicAccess& b, const SymbolicRun& run,
                        const dvmh::Step& step) {
    std::vector<int> same = run.axes;
    for (Index depth = 0; const int loop : commonLoops(a, b)) {
        if (depth++ >= a.loopsWithOwnCopies && step.formulas[loop].promised) {
            const auto meetings = findMeetings(a.place, b.place, same, {&loop, 1});
            if (!meetings || meetings->size() > meetings->count({0}))
                return true;
        }
        same.push_back(loop);
    }
    return false;
}

std::vector<int> axesThatSelectPointers(const dvmh::Step& step) {
    std::vector<unsigned> axesOf(step.formulas.count);
    unsigned selecting = 0;
    for (int number = 0; const dvmh::Formula& f : step.formulas) {
        const unsigned axes = axesOf[number++] =
            f.kind == dvmh::Formula::Kind::Axis ? 1U << f.value : axesOf[f.a] | axesOf[f.b] | axesOf[f.c];
        selecting |= f.kind == dvmh::Formula::Kind::Follow ? axes : 0;
    }
    std::vector<int> numbers;
    for (int axis = 0; axis < step.axes.count; ++axis)
        if ((selecting >> axis) % 2 != 0)
            numbers.push_back(axis);
    return numbers;
}

std::optional<SymbolicRun> evaluateFormulas(const FormulaInputs& inputs, const IterationSpace& space) {
    return FormulaEvaluator(inputs, space).run();
}

} // namespace dvm
