// Moves a footprint up through a program: past earlier statements, out of loops and branches, and into callers.
#pragma once

#include "compare/tools/flow/flow_graph.h"
#include "compare/tools/sections/buffers.h"

namespace dvm::sections {

/// What the analyses of sections share.
struct Context {
    explicit Context(const flow::Effects& of) : effects(of) {}
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    const flow::Effects& effects;
    const flow::WholeProgram& program = effects.program();
    Algebra algebra{program};
    Names names{program};
    Definitions definitions{effects, names};
    Buffers buffers{effects, algebra, definitions};
};

/// The footprint of one use, as seen from just before a statement that holds it. After a function has returned false,
/// the array has no name there, and the object is of no more use.
class Hoisting {
public:
    /// Nothing if the array has no name at the use itself.
    static std::optional<Hoisting> from(const flow::Use& use, Context& context);

    [[nodiscard]] const Statement& statement() const { return *statement_; }
    [[nodiscard]] const Footprint& footprint() const { return footprint_; }

    /// Whether the array is a parameter that its routine steps on, so that only a caller can name it.
    [[nodiscard]] bool needsCaller() const { return needsCaller_; }

    /// Goes to the statement around this one, where the footprint is that of all its passes.
    bool toParent();
    /// Goes from the top level of a routine to the statement that calls it.
    bool toCaller(const flow::Instance& instance);
    /// Forgets what the statement changes, so that the footprint is also right just after it.
    bool outlast(const Statement& statement);

private:
    Hoisting(Footprint footprint, const Statement& statement, Context& context)
        : footprint_(std::move(footprint)), statement_(&statement), context_(&context) {}

    bool toListStart();
    bool undo(const Statement& statement);
    bool substitute(const Expression& variable, const Expression& value);
    bool rebase(const Expression& value, const Statement& place);
    bool rebaseSection(const Expression& value, const Statement& place);
    bool rename(const Expression& array);
    [[nodiscard]] Expression inCallersTerms(Expression expression) const;
    [[nodiscard]] flow::Data ownChanges(const Statement& statement) const;
    bool forget(const flow::Data& changed);
    bool guard(const Statement& branch);
    bool guardWithin(const Statement& statement, const Expression& part);
    void forgetChosenIndices();
    void replaceWalkingPointer(const Statement& loop);
    void leaveCountedLoop(const Statement& loop);
    bool spread(Extent& extent, const Expression& index, const Extent& range, bool isUnitStep);

    Footprint footprint_;
    const Statement* statement_;
    Context* context_;
    bool needsCaller_ = false;
    const flow::Instance* call_ = nullptr; ///< Set while the footprint passes from a routine to its caller.
    std::vector<Expression> facts_;        ///< None of these is negative if the use happens at all.
    flow::Data guards_; ///< What decides whether it happens. A bound that depends on it may be invalid.
};

/// Simplifies the bounds, and leaves out those that are the array's own, or that a directive cannot give there.
void tidy(Footprint& footprint, const Statement& place, Context& context);

} // namespace dvm::sections
