#include "translator/analysis/dataflow/member_uses.h"

#include "translator/model/builder.h"

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// A flow-insensitive analysis of the members from which each address comes.
class MemberFinder {
public:
    MemberFinder(const Effects& effects, const FunctionEffects& functions, MemberUses& uses)
        : effects_(effects), functions_(functions), uses_(uses) {}

    void run(const Statement& code) {
        do {
            grown_ = false;
            visit(code);
        } while (grown_);
    }

private:
    using Names = std::set<std::string>;

    void visit(const Statement& statement) {
        if (statement.value != nullptr) {
            const Names names = origins(*statement.value);
            if (statement.kind == Statement::Kind::Return)
                change(names);
        }
        for (const Statement* child : statement.children)
            visit(*child);
        if (statement.step != nullptr)
            origins(*statement.step);
    }

    /// The members that the pointers in the value may point into, or come from. The entries of a table go by its name.
    Names origins(const Expression& e) {
        Names names = anyOrigins(e);
        return e.type != nullptr && e.type->holdsPointers ? names : Names();
    }

    Names anyOrigins(const Expression& e) {
        if (e.statement != nullptr)
            visit(*e.statement);
        if (e.kind == Kind::Assign)
            return assign(e);
        if (e.kind == Kind::Variable || e.kind == Kind::AddressOf)
            return ofVariable_[e.variable];
        Names names;
        for (std::size_t number = 0; number < e.operands.size(); ++number) {
            Names own = origins(*e.operands[number]);
            if (mayWriteThrough(e, number))
                change(own);
            names.merge(own);
        }
        if (e.kind == Kind::CopyBytes || e.kind == Kind::FillBytes)
            uses_.overwrites |= isShared(*e.operands[0]);
        if (e.kind != Kind::Offset || e.name.empty())
            return names;
        uses_.untyped |= e.name == Builder::anyMember;
        uses_.used.insert(e.name);
        return {e.name};
    }

    Names assign(const Expression& e) {
        const Expression& place = *e.operands[0];
        Names stored = origins(*e.operands[1]);
        if (place.kind == Kind::Memory) {
            change(origins(*place.operands[0]));
            change(stored);
            uses_.overwrites |= place.type->holdsPointers && isShared(*place.operands[0]);
            return stored;
        }
        for (const std::string& name : stored)
            grown_ |= ofVariable_[place.variable].insert(name).second;
        return stored;
    }

    [[nodiscard]] bool mayWriteThrough(const Expression& e, std::size_t operand) const {
        if (e.kind == Kind::Call) {
            const Function::Parameter& parameter = e.function->parameters[operand];
            const auto callee = functions_.find(e.function);
            if (callee == functions_.end())
                return !parameter.readOnly || parameter.variable->type->kind != TypeKind::Pointer ||
                       parameter.variable->type->inner->holdsPointers;
            const auto access = callee->second.access.find(parameter.variable);
            return access != callee->second.access.end() &&
                   (access->second & (dvmh::Written | dvmh::WrittenBeyond)) != 0;
        }
        const bool computes = e.kind == Kind::Memory || e.kind == Kind::Offset || e.kind == Kind::Unary ||
                              e.kind == Kind::Binary || e.kind == Kind::Convert || e.kind == Kind::Choice ||
                              e.kind == Kind::Sequence || e.kind == Kind::Block || e.kind == Kind::NotOnGpu;
        return !computes;
    }

    [[nodiscard]] bool isShared(const Expression& address) const {
        const auto found = effects_.pointsTo.find(&address);
        return found == effects_.pointsTo.end() || found->second.shared;
    }

    void change(const Names& names) { uses_.changed.insert(names.begin(), names.end()); }

    const Effects& effects_;
    const FunctionEffects& functions_;
    MemberUses& uses_;
    VariableMap<Names> ofVariable_;
    bool grown_ = false;
};

} // namespace

void addMemberUses(const Body& body, const Effects& effects, const FunctionEffects& functions, MemberUses& uses) {
    MemberFinder(effects, functions, uses).run(*body.code);
}

void addMemberUses(const Step& step, const Effects& effects, const FunctionEffects& functions, MemberUses& uses) {
    addMemberUses(step.body, effects, functions, uses);
    for (const Expression* expression : step.header)
        MemberFinder(effects, functions, uses).run({Statement::Kind::Evaluate, expression});
}

} // namespace dvm::analysis
