#include "translator/analysis/loops/symbolic_accesses.h"

#include "translator/model/variable_uses.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

struct Offset {
    Polynomial count;
    Polynomial pitch;
    bool checked = false; ///< It is a subscript that must stay within its dimension.
};

/// An integer, or an address: that is `number` with the offsets added.
struct Value {
    Polynomial number;
    const Variable* root = nullptr;
    bool indirect = false;
    std::vector<Offset> offsets;
};

/// Each offset is a dimension of its own only if all but the first stay within their bounds.
std::optional<std::map<Polynomial, Polynomial>> subscriptsOf(const std::vector<Offset>& offsets, long bytes) {
    std::map<Polynomial, Polynomial> subscripts;
    for (const Offset& offset : offsets) {
        const bool continuesFirst = offset.pitch == offsets[0].pitch && subscripts.size() <= 1;
        const bool isNew = offset.checked && !subscripts.contains(offset.pitch);
        if (offset.count.constant() && offset.pitch.constant() == 1 && bytes != 1)
            continue; // It selects a member.
        if ((!continuesFirst && !isNew && !offset.count.constant()) || offset.pitch.constant().value_or(bytes) < bytes)
            return std::nullopt;
        subscripts[offset.pitch] = subscripts[offset.pitch] + offset.count;
    }
    return subscripts;
}

class Interpreter {
public:
    Interpreter(const VariableSet& changed, KnownCallees& callees) : changed_(changed), callees_(callees) {}

    SymbolicIteration run(const CountedLoop& loop) {
        forEachExpression(loop.body(), [&](const Expression& e) {
            if (e.kind == Kind::AddressOf && changed_.contains(e.variable))
                addressed_.insert(e.variable);
        });
        index_ = loop.index;
        value(*loop.limit);
        value(*loop.step);
        visit(loop.body());
        return std::move(result_);
    }

private:
    void visit(const Statement& s) {
        if (s.kind == Statement::Kind::Block) {
            visitBlock(s);
            return;
        }
        const bool repeats = s.kind != Statement::Kind::If && !s.children.empty();
        if (s.isJumpTarget())
            known_.clear();
        else if (repeats)
            forget(s);
        if (s.value != nullptr)
            value(*s.value);
        for (const Statement* child : s.children) {
            visit(*child);
            forget(*child);
        }
        if (s.step != nullptr) {
            value(*s.step);
            forget(*s.step);
        }
    }

    /// A counted loop is the statement that sets its index, and the one after it.
    void visitBlock(const Statement& block) {
        const std::vector<const Statement*> list = flatten(block);
        for (std::size_t n = 0; n < list.size(); ++n) {
            const Statement pair{Statement::Kind::Block, nullptr, {list[n > 0 ? n - 1 : n], list[n]}};
            if (const std::optional<CountedLoop> loop = findCountedLoop(pair))
                visitCounted(*loop);
            else
                visit(*list[n]);
        }
    }

    void visitCounted(const CountedLoop& loop) {
        const Polynomial first = read(loop.index).number;
        forget(*loop.statement);
        Polynomial last = value(*loop.limit).number;
        value(*loop.step);
        const Polynomial::Symbol symbol = newVarying();
        const std::size_t known = facts_.size();
        if (loop.constantStep && !addressed_.contains(loop.index)) {
            const bool ascends = *loop.constantStep > 0;
            if (!loop.includesLimit())
                last = last + Polynomial(ascends ? -1 : 1);
            result_.varying[symbol] = {ascends ? first : last, ascends ? last : first};
            facts_.push_back(ascends ? last - first : first - last);
        }
        enclosing_[loop.index] = {Polynomial::of(symbol)};
        visit(loop.body());
        enclosing_.erase(loop.index);
        facts_.resize(known);
        forget(*loop.statement);
    }

    template <class Node>
    void forget(const Node& code) {
        for (const Variable* variable : assignedIn(code))
            known_.erase(variable);
    }

    Polynomial::Symbol newVarying() { return result_.varying.emplace(++symbols_, std::nullopt).first->first; }
    Value unknown() { return {Polynomial::of(newVarying())}; }

    [[nodiscard]] bool varies(const Polynomial& number) const {
        return std::ranges::any_of(number.terms(), [&](const auto& term) {
            return std::ranges::any_of(term.first, [&](Polynomial::Symbol symbol) {
                return symbol == SymbolicIteration::index || result_.varying.contains(symbol);
            });
        });
    }

    /// A value that is equal wherever the same operation is applied to the same invariant operands.
    Value opaque(const std::string& operation, const std::vector<Polynomial>& operands = {}) {
        if (std::ranges::any_of(operands, [&](const Polynomial& operand) { return varies(operand); }))
            return unknown();
        const auto [entry, isNew] = invariants_.try_emplace({operation, operands}, symbols_ + 1);
        symbols_ += isNew ? 1 : 0;
        return {Polynomial::of(entry->second)};
    }

    Value read(const Variable* variable) {
        if (variable == index_)
            return addressed_.contains(variable) ? unknown() : Value{Polynomial::of(SymbolicIteration::index)};
        if (enclosing_.contains(variable))
            return enclosing_.at(variable);
        if (changed_.contains(variable))
            return known_.contains(variable) && !addressed_.contains(variable) ? known_.at(variable) : unknown();
        Value result = opaque(fmt::format("value {}", variable->number));
        result.root = variable;
        return result;
    }

    Value value(const Expression& e) {
        switch (e.kind) {
        case Kind::Variable: return read(e.variable);
        case Kind::Memory: return load(e);
        case Kind::Integer: return small({Polynomial(static_cast<long>(e.integer))});
        case Kind::AddressOf: return {opaque(fmt::format("address {}", e.variable->number)).number, e.variable};
        case Kind::Offset: return offset(e);
        case Kind::Assign: return assign(e);
        case Kind::Call: return call(e);
        case Kind::Output: known_.erase(e.variable); return unknown();
        case Kind::CopyBytes:
        case Kind::FillBytes:
            for (const Expression* operand : e.operands)
                accessAnywhere(*operand, operand == e.operands[0]);
            return unknown();
        case Kind::Atomic: return giveUp("it has an atomic access");
        case Kind::HostOnly:
        case Kind::HostInOrder: return giveUp(e.name);
        default: return compute(e);
        }
    }

    Value small(Value result) { return result.number.isSmall() ? std::move(result) : unknown(); }

    Value giveUp(const std::string& reason) {
        if (result_.unknownEffect.empty())
            result_.unknownEffect = reason;
        return unknown();
    }

    Value compute(const Expression& e) {
        if (e.statement != nullptr)
            visit(*e.statement);
        const bool branches = e.kind == Kind::Choice || (e.kind == Kind::Binary && e.operation >= Operator::And);
        std::vector<Polynomial> operands;
        Value last;
        for (const Expression* operand : e.operands) {
            last = value(*operand);
            operands.push_back(last.offsets.empty() ? last.number : unknown().number);
            if (branches)
                forget(*operand);
        }
        if ((e.kind == Kind::Sequence || e.kind == Kind::Block) && !operands.empty())
            return last;
        if (e.type == nullptr || !e.type->isInteger())
            return unknown();
        if (const std::optional<Polynomial> exact = arithmetic(e, operands))
            return small({*exact});
        return opaque(fmt::format("{} {} {} {} {} {} {}", static_cast<int>(e.kind), static_cast<int>(e.operation),
                                  static_cast<int>(e.type->kind), e.type->size, e.name,
                                  e.variable != nullptr ? e.variable->number : -1, static_cast<long>(e.integer)),
                      operands);
    }

    /// No subscript of a valid program overflows `int`.
    static std::optional<Polynomial> arithmetic(const Expression& e, const std::vector<Polynomial>& operands) {
        if (e.kind == Kind::Subscript)
            return operands[0] - operands[1];
        if (e.kind == Kind::Convert && e.operands[0]->type->isInteger() && e.type->size >= long{sizeof(int)})
            return operands[0];
        if (e.kind == Kind::Unary && e.operation == Operator::Negate)
            return Polynomial() - operands[0];
        if (e.kind != Kind::Binary || e.type->size < long{sizeof(int)})
            return std::nullopt;
        if (e.operation == Operator::Multiply)
            return operands[0] * operands[1];
        if (e.operation == Operator::Add)
            return operands[0] + operands[1];
        return e.operation == Operator::Subtract ? std::optional(operands[0] - operands[1]) : std::nullopt;
    }

    Value offset(const Expression& e) {
        Value address = value(*e.operands[0]);
        const Polynomial count = value(*e.operands[1]).number;
        const Polynomial pitch = value(*e.operands[2]).number;
        if (varies(pitch))
            address.number = unknown().number;
        address.offsets.push_back({count, pitch, e.operands[1]->kind == Kind::Subscript});
        return address;
    }

    /// A load from an invariant address is invariant, unless another iteration stores there, which is a dependence.
    Value load(const Expression& place) {
        const Value address = access(place, false);
        std::vector<Polynomial> parts{address.number};
        for (const Offset& offset : address.offsets)
            parts.insert(parts.end(), {offset.count, offset.pitch});
        const bool mayChange = address.root == nullptr || changed_.contains(address.root);
        const std::string what = fmt::format("load {} {} {}", place.type->size, place.bits.shift, place.bits.width);
        return {(mayChange ? unknown() : opaque(what, parts)).number, address.root, true};
    }

    Value access(const Expression& place, bool written) {
        Value address = value(*place.operands[0]);
        result_.accesses.push_back({address.root, address.number, address.indirect,
                                    subscriptsOf(address.offsets, place.type->size), written, facts_});
        result_.accesses.back().place = &place;
        for (const Offset& offset : address.offsets)
            if (!offset.count.constant()) {
                result_.accesses.back().finestSubscript = offset.count;
                result_.accesses.back().withinBounds = offset.checked || offset.pitch != Polynomial(place.type->size);
            }
        return address;
    }

    void accessAnywhere(const Expression& operand, bool written) {
        const Value address = value(operand);
        if (operand.type != nullptr && operand.type->kind == TypeKind::Pointer)
            result_.accesses.push_back({address.root, address.number, address.indirect, std::nullopt, written});
    }

    Value assign(const Expression& e) {
        const Expression& place = *e.operands[0];
        Value stored = value(*e.operands[1]);
        if (place.kind == Kind::Memory)
            access(place, true);
        else
            known_[place.variable] = stored;
        return stored;
    }

    Value call(const Expression& e) {
        std::set<const Function*> seen;
        if (e.dispatched || !addCallee(*e.function, seen))
            return giveUp(fmt::format("it calls '{}', whose effects are not known", e.function->name));
        for (std::size_t number = 0; number < e.operands.size(); ++number)
            accessAnywhere(*e.operands[number], callees_.mayWrite(e, number));
        return unknown();
    }

    /// Returns false unless the function's only effects are stores to what its arguments point to. If it reads more
    /// than its arguments and constants, it counts as reading everything.
    bool addCallee(const Function& function, std::set<const Function*>& seen) {
        if (!seen.insert(&function).second)
            return true;
        const Effects* effects = callees_.effectsOf(function);
        if (effects == nullptr || effects->limits.noDevice || effects->limits.ordered || !effects->dispatched.empty())
            return false;
        for (const auto& [variable, access] : effects->access) {
            if ((access & dvmh::WrittenBeyond) != 0 || (variable->outer && (access & dvmh::Written) != 0))
                return false;
            const bool readsGlobal = variable->outer && !variable->constant;
            const auto isIt = [&](const Variable* own) { return own->fileScope && own->name == variable->name; };
            if (readsGlobal && std::ranges::any_of(changed_, isIt))
                return false;
            if ((readsGlobal && variable->rank > 0) || (access & dvmh::Followed) != 0)
                result_.accesses.push_back({.base = unknown().number});
        }
        return std::ranges::all_of(effects->callees, [&](const Function* inner) { return addCallee(*inner, seen); });
    }

    const VariableSet& changed_;
    KnownCallees& callees_;
    const Variable* index_ = nullptr;
    VariableSet addressed_;        ///< The changed variables that may also change under other names.
    VariableMap<Value> known_;     ///< The values of changed variables at the current point.
    VariableMap<Value> enclosing_; ///< The indices of the inner loops around the current point.
    std::vector<Polynomial> facts_;
    std::map<std::pair<std::string, std::vector<Polynomial>>, Polynomial::Symbol> invariants_;
    Polynomial::Symbol symbols_ = SymbolicIteration::index;
    SymbolicIteration result_;
};

} // namespace

SymbolicIteration runSymbolically(const CountedLoop& loop, const VariableSet& changed, KnownCallees& callees) {
    return Interpreter(changed, callees).run(loop);
}

} // namespace dvm::analysis
