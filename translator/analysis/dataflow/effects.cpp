#include "translator/analysis/dataflow/effects.h"

#include "translator/model/host_output.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// Memory that a pointer may point into.
struct Root {
    enum class Level : char {
        Own,     ///< The variable's memory; for an outer pointer, the array that it points to.
        Pointee, ///< What a parameter points to.
        Beyond,  ///< What the pointers stored in that memory lead to.
    };

    const Variable* variable = nullptr; ///< Null for whatever a function returned.
    Level level = Level::Own;

    [[nodiscard]] bool isPrivate() const { return variable != nullptr && !variable->outer && level == Level::Own; }
    auto operator<=>(const Root&) const = default;
};

using Level = Root::Level;
using Roots = std::set<Root>;

bool holdsPointers(const Type* type) {
    return type != nullptr && type->holdsPointers;
}

class EffectFinder {
public:
    explicit EffectFinder(const EffectsOfCallee& effectsOfCallee) : effectsOfCallee_(effectsOfCallee) {}

    Effects run(const Body& body, const std::vector<Function::Parameter>& parameters) {
        for (const auto& [variable, readOnly] : parameters) {
            const bool isPointer = variable->type->kind == TypeKind::Pointer;
            if (variable->type->holdsPointers)
                contents_[variable] = {{variable, isPointer ? Level::Pointee : Level::Beyond}};
            recordsHoldDevicePointers_ |= variable->type->holdsPointers && !isPointer;
        }
        do {
            changed_ = false;
            visit(*body.code);
        } while (changed_);
        if (recordsHoldDevicePointers_ && sharedRecordStore_ != nullptr)
            refusePointerStore(*sharedRecordStore_);
        return std::move(effects_);
    }

private:
    void visit(const Statement& statement) {
        effects_.hasLanes |= statement.kind == Statement::Kind::For && statement.loop->level == model::Level::Lanes;
        const Roots roots = statement.value != nullptr ? value(*statement.value) : Roots();
        if (statement.kind == Statement::Kind::Return && statement.value != nullptr)
            escape(roots, *statement.value);
        for (const Statement* child : statement.children)
            visit(*child);
        if (statement.step != nullptr)
            value(*statement.step);
    }

    /// The caller may write to a global through a pointer that is returned to it.
    void escape(const Roots& roots, const Expression& where) {
        for (const Root& root : roots)
            if (root.variable != nullptr && root.variable->outer)
                apply({root}, worstCase(root.variable->type, false), where);
    }

    /// Evaluates an expression. Returns what the pointers in its value may point into.
    Roots value(const Expression& e) {
        if (e.type != nullptr && e.type->isExtended())
            effects_.limits.add({.noGpu = Obstacle{"it computes in long double", e.position}});
        switch (e.kind) {
        case Kind::Variable:
            mark({e.variable}, 0);
            return e.variable->form == dvmh::Form::Pointer ? Roots{{e.variable}} : load({{e.variable}}, e);
        case Kind::Memory: return load(access(*e.operands[0]), e);
        case Kind::AddressOf:
        case Kind::Extent:
            mark({e.variable}, 0);
            if (e.kind == Kind::AddressOf && e.variable->form == dvmh::Form::Pointer)
                keepOnHost(fmt::format("it takes the address of the pointer '{}'", e.variable->name), e);
            return e.kind == Kind::AddressOf ? Roots{{e.variable}} : Roots();
        case Kind::Assign: return assign(e);
        case Kind::Call: return call(e);
        case Kind::Atomic: return atomic(e);
        case Kind::CopyBytes:
        case Kind::FillBytes: return moveBytes(e);
        case Kind::HostOnly: return hostOnly(e);
        case Kind::HostInOrder: return recordedItem(e) ? recordedOutput(e) : hostOnly(e);
        case Kind::NotOnGpu: effects_.limits.add({.noGpu = Obstacle{e.name, e.position}}); return operands(e);
        default: return operands(e);
        }
    }

    Roots operands(const Expression& e) {
        if (e.statement != nullptr)
            visit(*e.statement);
        Roots roots;
        for (const Expression* operand : e.operands) {
            if (e.kind == Kind::Sequence)
                roots.clear();
            roots.merge(value(*operand));
        }
        return holdsPointers(e.type) ? roots : Roots();
    }

    /// Evaluates the address of a load or store.
    Roots access(const Expression& address) {
        Roots roots = value(address);
        const bool single = roots.size() == 1 && roots.begin()->level == Level::Own;
        const Variable* variable = single ? roots.begin()->variable : nullptr;
        effects_.pointsTo[&address] = {!std::ranges::all_of(roots, &Root::isPrivate),
                                       variable != nullptr && variable->outer ? variable : nullptr,
                                       variable != nullptr && !variable->outer ? variable : nullptr};
        return roots;
    }

    Roots load(const Roots& from, const Expression& e) {
        if (!holdsPointers(e.type))
            return {};
        Roots roots = storedIn(from);
        if (e.type->kind == TypeKind::Pointer)
            follow(roots, e);
        return roots;
    }

    Roots storedIn(const Roots& holders) {
        Roots roots;
        for (const Root& holder : holders)
            if (holder.isPrivate())
                roots.insert(contents_[holder.variable].begin(), contents_[holder.variable].end());
            else
                roots.insert({holder.variable, Level::Beyond});
        return roots;
    }

    Roots storedAtAnyDepth(const Roots& holders) {
        Roots roots = storedIn(holders);
        for (std::size_t known = 0; known != roots.size();) {
            known = roots.size();
            roots.merge(storedIn(roots));
        }
        return roots;
    }

    void follow(const Roots& roots, const Expression& where) {
        for (const Root& root : roots) {
            if (root.level != Level::Beyond || root.variable == nullptr)
                continue;
            if (root.variable->outer && !root.variable->type->holdsPointers)
                keepOnHost(fmt::format("it reads a pointer from '{}', whose type shows none", root.variable->name),
                           where);
            mark(root, dvmh::Followed);
        }
    }

    void mark(const Root& root, unsigned access) {
        if (root.variable != nullptr && !root.isPrivate())
            effects_.access[root.variable] |= access;
    }

    void write(const Roots& roots) {
        for (const Root& root : roots)
            mark(root, root.level == Level::Beyond ? dvmh::WrittenBeyond : dvmh::Written);
    }

    Roots assign(const Expression& e) {
        const Expression& place = *e.operands[0];
        Roots stored = value(*e.operands[1]);
        if (place.kind == Kind::Variable && place.variable->form == dvmh::Form::Pointer) {
            keepOnHost(fmt::format("it changes the pointer '{}'", place.variable->name), e);
            // From here on, either array may be written under the other's name.
            write(stored);
        }
        const Roots targets = place.kind == Kind::Memory ? access(*place.operands[0]) : Roots{{place.variable}};
        write(targets);
        const bool isPointer = e.type->kind == TypeKind::Pointer;
        recordsHoldDevicePointers_ |= isPointer && place.kind == Kind::Memory && !stored.empty();
        store(targets, stored, isPointer, e);
        return stored;
    }

    /// Notes that pointers are stored. One that the device computed means nothing to the host, so it must not reach
    /// shared memory; one that is only copied as part of a record keeps its host value.
    void store(const Roots& targets, const Roots& stored, bool isPointer, const Expression& where) {
        if (stored.empty())
            return;
        for (const Root& target : targets) {
            if (target.isPrivate())
                for (const Root& root : stored)
                    changed_ |= contents_[target.variable].insert(root).second;
            else if (isPointer)
                refusePointerStore(where);
            else
                sharedRecordStore_ = &where;
        }
    }

    Roots atomic(const Expression& e) {
        const Roots targets = access(*e.operands[0]);
        if (e.atomic != AtomicOperation::Load)
            write(targets);
        for (std::size_t n = 1; n < e.operands.size(); ++n)
            value(*e.operands[n]);
        return {};
    }

    Roots moveBytes(const Expression& e) {
        Roots targets = access(*e.operands[0]);
        write(targets);
        if (e.kind == Kind::CopyBytes) {
            Roots sources = access(*e.operands[1]);
            std::erase_if(sources, [](const Root& root) { return !mayHoldPointers(root); });
            store(targets, storedIn(sources), false, e);
        } else {
            value(*e.operands[1]);
        }
        value(*e.operands[2]);
        return targets;
    }

    static bool mayHoldPointers(const Root& root) {
        if (root.variable == nullptr)
            return true;
        const Type* type = root.variable->type;
        return (root.level == Level::Pointee ? type->inner : type)->holdsPointers;
    }

    static unsigned worstCase(const Type* pointee, bool readOnly) {
        return (readOnly ? 0U : unsigned{dvmh::Written}) |
               (pointee->holdsPointers ? dvmh::Followed | dvmh::WrittenBeyond : 0U);
    }

    /// Applies to `roots` the accesses that a callee makes through the matching parameter.
    void apply(const Roots& roots, unsigned access, const Expression& where) {
        if ((access & dvmh::Written) != 0)
            write(roots);
        if ((access & dvmh::Followed) != 0)
            applyBeyond(storedIn(roots), access, where);
    }

    void applyBeyond(const Roots& first, unsigned access, const Expression& where) {
        Roots roots = storedAtAnyDepth(first);
        std::erase_if(roots, [](const Root& root) { return !mayHoldPointers(root) && root.level == Level::Beyond; });
        roots.insert(first.begin(), first.end());
        follow(roots, where);
        if ((access & dvmh::WrittenBeyond) != 0)
            write(roots);
    }

    Roots call(const Expression& e) {
        const Function& callee = *e.function;
        if (std::ranges::find(effects_.callees, &callee) == effects_.callees.end())
            effects_.callees.push_back(&callee);
        if (e.dispatched)
            effects_.dispatched.insert(&callee);
        const Effects* known = effectsOfCallee_(callee);
        if (known != nullptr ? known->hasLanes : !callee.defined() && callee.levels.any()) {
            effects_.calleesWithLanes.insert(&callee);
            effects_.hasLanes = true;
        }
        Roots returned{Root{}};
        for (std::size_t i = 0; i < e.operands.size(); ++i) {
            const auto& [parameter, readOnly] = callee.parameters[i];
            const bool isPointer = parameter->type->kind == TypeKind::Pointer;
            unsigned access = worstCase(isPointer ? parameter->type->inner : parameter->type, readOnly);
            if (known != nullptr)
                access = known->access.contains(parameter) ? known->access.at(parameter) : 0;
            Roots argument = value(*e.operands[i]);
            if (isPointer)
                apply(argument, access, e);
            else if ((access & dvmh::Followed) != 0)
                applyBeyond(argument, access, e);
            if ((access & dvmh::Followed) != 0)
                returned.merge(storedAtAnyDepth(argument));
            returned.merge(argument);
        }
        recordsHoldDevicePointers_ |= holdsPointers(e.type) && e.type->isAggregate();
        return holdsPointers(e.type) ? returned : Roots();
    }

    Roots recordedOutput(const Expression& e) {
        effects_.limits.add({.ordered = true});
        if (e.operands.size() == 2)
            access(*e.operands[0]);
        return operands(e);
    }

    Roots hostOnly(const Expression& e) {
        effects_.limits.add({.noDevice = Obstacle{e.name, e.position}, .ordered = e.kind == Kind::HostInOrder});
        if (e.statement != nullptr)
            visit(*e.statement);
        Roots all{Root{}};
        for (const Expression* operand : e.operands)
            all.merge(value(*operand));
        const unsigned writes = isOutput(e) ? 0U : dvmh::Written | dvmh::WrittenBeyond;
        for (const Root& root : all)
            if (root.variable != nullptr)
                apply({root}, writes | (mayHoldPointers(root) ? unsigned{dvmh::Followed} : 0U), e);
        return holdsPointers(e.type) ? all : Roots();
    }

    void refusePointerStore(const Expression& where) { keepOnHost("it stores a pointer in shared memory", where); }

    void keepOnHost(std::string reason, const Expression& where) {
        effects_.limits.add({.noDevice = Obstacle{std::move(reason), where.position}});
    }

    const EffectsOfCallee& effectsOfCallee_;
    Effects effects_;
    VariableMap<Roots> contents_;
    bool changed_ = false;
    bool recordsHoldDevicePointers_ = false;
    const Expression* sharedRecordStore_ = nullptr;
};

} // namespace

bool Limits::add(const Limits& other) {
    const bool isNew = (!noGpu && other.noGpu) || (!noDevice && other.noDevice) || (!ordered && other.ordered);
    if (!noGpu)
        noGpu = other.noGpu;
    if (!noDevice)
        noDevice = other.noDevice;
    ordered |= other.ordered;
    return isNew;
}

Effects findEffects(const Body& body, const std::vector<Function::Parameter>& parameters,
                    const EffectsOfCallee& effectsOfCallee) {
    return EffectFinder(effectsOfCallee).run(body, parameters);
}

} // namespace dvm::analysis
