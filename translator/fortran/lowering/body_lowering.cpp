#include "translator/fortran/lowering/body_lowering.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/constructs/planning/inner_loops.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {

std::vector<const model::Variable*> BodyLowering::declareElement(int rank) {
    std::vector<const model::Variable*> indices;
    for (int d = 1; d <= rank; ++d) {
        indices.push_back(&out_.local(fmt::format("position{}", d), out_.build.indexType()));
        out_.markSteady(indices.back());
        element_.push_back(out_.minus(out_.build.use(indices.back()), out_.build.index(1)));
    }
    stores_.selectPosition(element_);
    return indices;
}

void BodyLowering::defineStep(Statements statements, const Statement* loop) {
    if (!statements.empty())
        names_.setExtent({statements.front().source.begin, statements.back().end});
    if (loop != nullptr)
        assignments_.trustOwnership();
    context_.body.code = out_.collect([&] {
        for (const Symbol* symbol : names_.privates())
            variables_.declareIfLate(*symbol);
        for (const Symbol* symbol : copiedIn_)
            hostCode_.guarded(
                {}, [&] { out_.copy(variables_.named(*symbol), variables_.outer(context_.unit.pathOf({symbol}))); });
        for (const Symbol* symbol : names_.privates())
            if (!symbol->pointer && hasDefaultValues(symbol->type) && !llvm::is_contained(copiedIn_, symbol))
                hostCode_.guarded({}, [&] { locals_.initialize(variables_.named(*symbol), symbol->type); });
        if (loop == nullptr)
            statements_.wholeBody(statements);
        else if (redBlack_)
            hostCode_.guarded({}, [&] { out_.when(isTaken(*loop), [&] { statements_.loopOfStep(*loop); }); });
        else
            statements_.loopOfStep(*loop);
    });
}

void BodyLowering::defineReduction(const Statement& s, const model::Variable* total) {
    context_.body.code = out_.collect([&] {
        hostCode_.guarded({&s, 1}, [&] {
            Arguments arguments;
            for (const Expr* operand : s.operands[1]->operands)
                arguments.push_back(operand != nullptr ? std::optional(expressions_.expression(*operand))
                                                       : std::nullopt);
            reduceElement(out_, *s.operands[1], arguments, element_, out_.build.use(total));
        });
    });
}

const Expression* BodyLowering::isTaken(const Statement& redBlack) {
    const Expression* distance = out_.stable(
        out_.minus(variables_.named(*redBlack.symbols[0]).value(), expressions_.scalar(*redBlack.operands[0])));
    const Expression* isEven =
        out_.test(model::Operator::Equal, out_.remainder(distance, out_.build.index(2)), out_.build.index(0));
    return out_.build.operate(model::Operator::And, isEven->type,
                              {out_.test(model::Operator::GreaterOrEqual, distance, out_.build.index(0)), isEven});
}

/// Most conditions are not lowered, so they may do what no device can, such as compare texts.
void BodyLowering::defineControl(Statements heads, model::Step& step) {
    context_.body.code = out_.collect([&] {
        for (const Statement& head : heads) {
            out_.build.position = context_.unit.source.position(head.source.begin);
            for (const Expr* operand : head.operands)
                if (!hostCode_.readsOnlyByName(operand))
                    hostCode_.guarded({&head, 1}, [&] { out_.evaluate(expressions_.scalar(*operand)); });
                else if (operand != nullptr)
                    llvm::append_range(step.header, hostCode_.readsOf(*operand));
            if (head.kind == Statement::Kind::Do)
                hostCode_.guarded({&head, 1}, [&] {
                    const Entity index = designators_.designator(context_.unit.pathOf(head.symbols));
                    out_.assign(index.value(), out_.build.make(Expression::Kind::Zero, index.type));
                });
        }
    });
}

bool BodyLowering::defineBounds(Statements heads) {
    context_.body.code = out_.collect([&] {
        for (const Statement& head : heads)
            for (const Expr* operand : head.operands)
                if (!hostCode_.readsOnlyByName(operand))
                    hostCode_.guarded({&head, 1}, [&] { out_.evaluate(expressions_.scalar(*operand)); });
    });
    return !context_.body.code->children.empty();
}

void BodyLowering::defineFunction(const ProgramUnit& procedure, model::Function& function) {
    procedures_.defineFunction(procedure, function);
    const auto hasDirective = [](const auto& lowered) { return lowered.directive != nullptr; };
    if (llvm::none_of(notes().statements(), hasDirective))
        return;
    UnitLowering& unit = context_.unit;
    const auto placeOf = [&](model::Position position) { return unit.source.listing().place(position); };
    unit.diagnostics.attempt([&] { constructs::spreadInnerLoops(function, {notes(), unit.build, placeOf}); });
}

const model::Variable* BodyLowering::copyOf(const Symbol& symbol) {
    return names_.isBound(symbol) ? analysis::rootOf(*out_.firstAddress(names_.entityOf(symbol))) : nullptr;
}

} // namespace dvm::fortran
