#include "translator/analysis/dataflow/unset_reads.h"

#include "translator/model/loop.h"

#include <optional>
#include <utility>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// The variables that are set on every path to a point; nothing if no path leads there.
using Assigned = std::optional<VariableSet>;

Assigned join(Assigned a, const Assigned& b) {
    if (!a || !b)
        return a ? a : b;
    std::erase_if(*a, [&](const Variable* variable) { return !b->contains(variable); });
    return a;
}

class Flow {
public:
    /// With a `start`, all paths begin just after that statement.
    Flow(bool addressesRead, const Statement* start) : addressesRead_(addressesRead), start_(start) {}

    VariableSet run(const Statement& code) {
        do {
            changed_ = false;
            passedLabels_.clear();
            assigned_ = start_ != nullptr ? Assigned() : VariableSet();
            visit(code);
        } while (changed_);
        return std::move(unset_);
    }

private:
    void visit(const Statement& s) {
        switch (s.kind) {
        case Statement::Kind::Block:
            for (const Statement* child : s.children)
                visit(*child);
            break;
        case Statement::Kind::Evaluate: visit(*s.value); break;
        case Statement::Kind::If: visitBranches(s); break;
        case Statement::Kind::For:
        case Statement::Kind::While:
        case Statement::Kind::DoWhile: visitLoop(s); break;
        case Statement::Kind::Switch: visitSwitch(s); break;
        case Statement::Kind::Case: assigned_ = join(assigned_, atSwitch_); break;
        case Statement::Kind::Label:
            atLabel_[s.label] = assigned_ = join(assigned_, atLabel_[s.label]);
            passedLabels_.insert(s.label);
            break;
        case Statement::Kind::Goto: changed_ |= jumpTo(atLabel_[s.label]) && passedLabels_.contains(s.label); break;
        case Statement::Kind::Break: jumpTo(atBreak_); break;
        case Statement::Kind::Continue: jumpTo(atContinue_); break;
        case Statement::Kind::Return:
            if (s.value != nullptr)
                visit(*s.value);
            assigned_.reset();
            break;
        }
        if (&s == start_)
            assigned_ = VariableSet();
    }

    /// Returns whether the target has changed.
    bool jumpTo(Assigned& target) {
        const Assigned known = std::exchange(target, join(std::exchange(assigned_, std::nullopt), target));
        return known != target;
    }

    void visitBranches(const Statement& choice) {
        visit(*choice.value);
        const Assigned before = assigned_;
        visit(*choice.children[0]);
        const Assigned then = std::exchange(assigned_, before);
        if (choice.children.size() > 1)
            visit(*choice.children[1]);
        assigned_ = join(assigned_, then);
    }

    void visitSwitch(const Statement& choice) {
        visit(*choice.value);
        const Assigned outerSwitch = std::exchange(atSwitch_, assigned_);
        const Assigned outerBreak = std::exchange(atBreak_, assigned_);
        visit(*choice.children[0]);
        atSwitch_ = outerSwitch;
        assigned_ = join(assigned_, std::exchange(atBreak_, outerBreak));
    }

    void visitLoop(const Statement& loop) {
        Assigned& atHead = atHead_[&loop];
        atHead = assigned_ = join(assigned_, atHead);
        const bool testsFirst = loop.kind != Statement::Kind::DoWhile;
        if (testsFirst && loop.value != nullptr)
            visit(*loop.value);
        const bool mayBeEmpty = testsFirst && !completesAnIteration(loop);
        const Assigned outerBreak = std::exchange(atBreak_, mayBeEmpty ? assigned_ : Assigned());
        const Assigned outerContinue = std::exchange(atContinue_, std::nullopt);
        visit(*loop.children[0]);
        assigned_ = join(assigned_, std::exchange(atContinue_, outerContinue));
        if (loop.step != nullptr)
            visit(*loop.step);
        if (!testsFirst)
            visit(*loop.value);
        const Assigned after = join(assigned_, std::exchange(atBreak_, outerBreak));
        changed_ |= jumpTo(atHead);
        assigned_ = after;
        if (loop.kind == Statement::Kind::For)
            combine(*loop.loop);
    }

    /// A loop's reductions read their variables, though no expression shows it.
    void combine(const For& loop) {
        for (const Reduction& reduction : loop.reductions) {
            read(reduction.variable);
            copies_.insert(reduction.copy);
            unset_.erase(reduction.copy);
        }
    }

    void read(const Variable* variable) {
        if (assigned_ && !assigned_->contains(variable) && !copies_.contains(variable))
            unset_.insert(variable);
    }

    void visit(const Expression& e) {
        if (e.kind == Kind::Variable || (e.kind == Kind::AddressOf && addressesRead_))
            read(e.variable);
        if (e.kind == Kind::Output && assigned_)
            assigned_->insert(e.variable);
        if (e.kind == Kind::Assign && e.operands[0]->kind == Kind::Variable) {
            visit(*e.operands[1]);
            if (assigned_)
                assigned_->insert(e.operands[0]->variable);
            return;
        }
        if (e.statement != nullptr)
            visit(*e.statement);
        const bool branches = e.kind == Kind::Choice || (e.kind == Kind::Binary && e.operation >= Operator::And);
        for (std::size_t i = 0; i < e.operands.size(); ++i) {
            const Assigned before = branches && i > 0 ? assigned_ : Assigned();
            visit(*e.operands[i]);
            if (before)
                assigned_ = before;
        }
    }

    bool addressesRead_;
    const Statement* start_;
    VariableSet unset_;
    VariableSet copies_; ///< Of the reductions of inner loops, which set them.
    Assigned assigned_;
    Assigned atSwitch_;
    Assigned atBreak_;
    Assigned atContinue_;
    std::map<int, Assigned> atLabel_;
    std::map<const Statement*, Assigned> atHead_;
    std::set<int> passedLabels_;
    bool changed_ = false; ///< A jump backwards has shown that less is set, so another pass is needed.
};

} // namespace

VariableSet findUnsetReads(const Body& body) {
    return Flow(false, nullptr).run(*body.code);
}

VariableSet findInputs(const Statement& code) {
    return Flow(true, nullptr).run(code);
}

VariableSet findLiveAfter(const Statement& code, const Statement& part) {
    return Flow(true, &part).run(code);
}

} // namespace dvm::analysis
