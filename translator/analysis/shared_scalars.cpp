#include "translator/analysis/shared_scalars.h"

#include <fmt/format.h>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// How a body treats one scalar, in the order of evaluation.
class History {
public:
    History(const Statement& body, const Variable* variable) : variable_(variable) { visit(body, false); }

    [[nodiscard]] const Expression* firstAssignment() const { return assignment_; }
    /// It is carried from one iteration to the next, or is a flag or location that only some iterations set.
    [[nodiscard]] bool accumulates() const { return readFirst_ || (!read_ && conditional_); }

private:
    void visit(const Statement& s, bool conditional) {
        if (s.value != nullptr)
            visit(*s.value, conditional);
        for (const Statement* child : s.children)
            visit(*child, conditional || s.kind == Statement::Kind::If || s.kind == Statement::Kind::Switch);
        if (s.step != nullptr)
            visit(*s.step, conditional);
    }

    void visit(const Expression& e, bool conditional) {
        if (e.kind == Kind::Assign && e.operands[0]->variable == variable_) {
            visit(*e.operands[1], conditional);
            if (assignment_ == nullptr) {
                assignment_ = &e;
                conditional_ = conditional;
            }
            return;
        }
        if (e.variable == variable_) {
            read_ = true;
            readFirst_ |= assignment_ == nullptr;
        }
        if (e.statement != nullptr)
            visit(*e.statement, conditional);
        for (const Expression* operand : e.operands)
            visit(*operand, conditional);
    }

    const Variable* variable_;
    const Expression* assignment_ = nullptr;
    bool conditional_ = false;
    bool read_ = false;
    bool readFirst_ = false;
};

} // namespace

void checkSharedScalars(const Step& loop, const Effects& effects, Diagnostics& diagnostics) {
    const Position directive = loop.place.position;
    for (const auto& [variable, access] : effects.access) {
        if ((access & dvmh::Written) == 0 || variable->member || variable->form == dvmh::Form::Array)
            continue;
        const History history(*loop.body.code, variable);
        const Expression* assignment = history.firstAssignment();
        if (assignment == nullptr) {
            if (variable->form == dvmh::Form::Scalar && !variable->type->isAggregate() && !variable->constant)
                diagnostics.warning(directive, fmt::format("the loop may change '{0}' through its address, and all "
                                                           "iterations share it; if it does, add private({0})",
                                                           variable->name));
        } else if (history.accumulates()) {
            diagnostics.error(directive,
                              fmt::format("missing-reduction: the iterations accumulate into '{}' (line {}), "
                                          "which they all share; name it in a reduction clause",
                                          variable->name, assignment->position.line));
        } else {
            diagnostics.error(directive, fmt::format("missing-private: the iterations assign '{0}' (line {1}), which "
                                                     "they all share; add private({0})",
                                                     variable->name, assignment->position.line));
        }
    }
}

} // namespace dvm::analysis
