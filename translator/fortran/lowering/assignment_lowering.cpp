#include "translator/fortran/lowering/assignment_lowering.h"

#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/designator_lowering.h"
#include "translator/fortran/lowering/expression_lowering.h"
#include "translator/fortran/lowering/host_shapes.h"
#include "translator/fortran/lowering/masked_stores.h"
#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/lowering/side_effects.h"
#include "translator/fortran/lowering/statement_lowering.h"
#include "translator/fortran/lowering/variable_lowering.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {

using model::Operator;

void AssignmentLowering::assignment(const Expr& target, const Expr& value) {
    designators_.setTarget(target);
    if (ownershipIsTrusted_ || target.rank > 0 || unit_.distributed.of(rootOf(target)) == nullptr ||
        names_.isOwn(*rootOf(target))) {
        assignAnywhere(target, value);
        return;
    }
    if (const std::optional<std::string> name = sideEffectOf(target, value, unit_))
        throw Unsupported{model::effectOnAllProcesses(*name), true};
    out_.when(build_.ownership(expressions_.expression(target).value()), [&] { assignAnywhere(target, value); });
}

void AssignmentLowering::pointerAssignment(const Expr& pointer, const Expr& target) {
    const Expressions variables =
        pointer.kind == Expr::Kind::Name ? variables_.wordsOfPointer(*pointer.symbol) : Expressions();
    if (variables.empty())
        throw Unsupported{"it changes a pointer that is neither private nor local", true};
    if (target.kind == Expr::Kind::Intrinsic && target.name == "null") {
        out_.assign(variables[0], build_.make(Kind::Zero, variables[0]->type));
        return;
    }
    const Entity object = expressions_.captured(target);
    if (!isDesignator(target))
        throw Unsupported{"it takes a pointer from a function"};
    Expressions words = {out_.stable(out_.firstAddress(object))};
    for (const auto& [lower, extent, pitch] : object.dimensions)
        words.insert(words.end(), {out_.stable(lower), out_.stable(extent), out_.stable(pitch)});
    for (const auto& [variable, word] : llvm::zip_equal(variables, words))
        out_.assign(variable, word);
}

/// The mask is evaluated once, so it goes into a temporary if an assignment might change it.
void AssignmentLowering::where(const Statement& s) {
    const Expr& condition = *s.operands[0];
    const std::vector<const Expr*> targets = targetsIn(s);
    const auto changes = [&](const Expr* target) {
        if (targets.size() == 1)
            return mayOverlap(*target, condition);
        return callsReaderOf(*target, condition, unit_) ||
               readsMemoryOf(*target, &condition, [](const Expr& part) { return part.rank > 0; });
    };
    Entity mask = expressions_.expression(condition);
    if (llvm::any_of(targets, changes))
        mask = stores_.held(mask);

    stores_.underMask(mask, [&] { statements_.statements(s.body); });
    const Entity opposite = out_.computed(mask.type, mask.extents(), [this, mask](const Expressions& positions) {
        return build_.operate(Operator::Not, mask.type, {out_.nth(mask, positions)});
    });
    stores_.underMask(opposite, [&] { statements_.statements(s.otherwise); });
}

void AssignmentLowering::assignAnywhere(const Expr& target, const Expr& value) {
    Entity source = expressions_.expression(value);
    designators_.setTarget(target);
    const Entity destination = expressions_.expression(target);
    if (!destination.stored)
        throw Unsupported{"it assigns to what is not a variable", true};
    requirePlainAssignment(target.type);
    if (mayOverlap(target, value) || (target.rank > 0 && callsReaderOf(target, value, unit_)))
        source = out_.snapshot(source);

    if (!stores_.isMasked() && mayAllocate(target, value) && !unit_.checkedTargets.contains(&target))
        throw Unsupported{fmt::format("an assignment may allocate '{}'{}", target.symbol->name,
                                      target.rank > 0 ? "; assign to a section of it, with colons" : "")};
    stores_.store(destination, source);
}

} // namespace dvm::fortran
