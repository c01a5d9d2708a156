// The parts of a region: its steps, and the control flow and host sections between them.
#include "translator/c/constructs/function_lowering.h"
#include "translator/c/constructs/function_view.h"
#include "translator/c/constructs/planned_step.h"
#include "translator/c/lowering/body_lowering.h"
#include "translator/c/lowering/side_effects.h"
#include "translator/c/source/jumps.h"

namespace dvm::c {

using namespace clang;
using constructs::Constructs;

void FunctionLowering::body(const Constructs& list, const Stmt& statement, SourceLocation before) {
    host_.add(TextEdit{TextEdit::Where::After, before, " {"});
    lower(list);
    host_.add(TextEdit{TextEdit::Where::After, lastToken(statement, editor_), " }"});
}

void FunctionLowering::control(const Construct& construct) {
    const auto& s = construct.first().as<Stmt>();
    const std::vector<Constructs>& lists = construct.children;
    if (const auto* declarations = dyn_cast<DeclStmt>(&s)) {
        moveDeclarations(*declarations);
        const auto hasValue = [](const Decl* declaration) { return cast<VarDecl>(declaration)->hasInit(); };
        controlStep(llvm::any_of(declarations->decls(), hasValue) ? &s : nullptr, tokenBefore(s));
    } else if (const auto* branch = dyn_cast<IfStmt>(&s)) {
        controlStep(branch->getCond(), branch->getLParenLoc());
        body(lists[0], *branch->getThen(), branch->getRParenLoc());
        if (branch->getElse() != nullptr)
            body(lists[1], *branch->getElse(), branch->getElseLoc());
    } else if (const auto* choice = dyn_cast<SwitchStmt>(&s)) {
        controlStep(choice->getCond(), choice->getLParenLoc());
        body(lists[0], *choice->getBody(), choice->getRParenLoc());
    } else if (isa<ForStmt, WhileStmt, DoStmt>(s)) {
        serialLoop(s, lists[0]);
    } else {
        // A block, a label, a jump or a statement with attributes needs no code of its own.
        lowerChildren(construct);
    }
}

/// The planner has asked the trial already whether they can move.
void FunctionLowering::moveDeclarations(const DeclStmt& statement) {
    if (open_->plan == nullptr)
        open_->loopVariables.check(statement, scope_);
    open_->loopVariables.move(statement);
}

void FunctionLowering::serialLoop(const Stmt& loop, const Constructs& list) {
    if (const auto* whileLoop = dyn_cast<WhileStmt>(&loop)) {
        controlStep(whileLoop->getCond(), whileLoop->getLParenLoc());
        body(list, *whileLoop->getBody(), whileLoop->getRParenLoc());
        return;
    }
    if (const auto* doLoop = dyn_cast<DoStmt>(&loop)) {
        body(list, *doLoop->getBody(), doLoop->getDoLoc());
        controlStep(doLoop->getCond(), editor_.next(doLoop->getWhileLoc()));
        return;
    }
    const auto& forLoop = cast<ForStmt>(loop);
    const FunctionScope::Level level = scope_.enter(forLoop);
    if (const auto* declarations = dyn_cast_or_null<DeclStmt>(forLoop.getInit())) {
        moveDeclarations(*declarations);
        scope_.enter(*declarations);
    }
    SourceLocation before = forLoop.getLParenLoc();
    for (const Stmt* part :
         std::initializer_list<const Stmt*>{forLoop.getInit(), forLoop.getCond(), forLoop.getInc()}) {
        controlStep(part, before);
        before = part != nullptr ? lastToken(*part, editor_) : editor_.next(before);
    }
    body(list, *forLoop.getBody(), forLoop.getRParenLoc());
    scope_.leave(forLoop, level);
}

void FunctionLowering::controlStep(const Stmt* part, SourceLocation before) {
    if (part == nullptr || (isa<Expr>(part) && constantOf(*cast<Expr>(part), unit_.ast)))
        return;
    if (!isClosed(part, *function_.getBody()))
        unit_.reporter.refuse(part->getBeginLoc(),
                              "in a region, a jump to another step cannot leave a statement expression");
    if (const Stmt* change = findPointerChange(*part))
        unit_.reporter.refuse(change->getBeginLoc(), "a condition or loop header among the steps of a region cannot "
                                                     "change a pointer; do that in a host section");
    host_.add(ControlStepCall{nextStep(), before});
    model::Step& step =
        open_->region.steps.emplace_back(unit_.reporter.place(part->getBeginLoc()), model::StepKind::Control);
    open_->layout.steps.emplace_back();
    step.body.code = BodyLowering(unit_, open_->outer, step.body).control(*part);
}

void FunctionLowering::boundsStep(const model::Step& loop, SourceLocation before) {
    bool indirect = false;
    std::vector<const model::Statement*> evaluations;
    for (const model::Expression* part : loop.header) {
        evaluations.push_back(unit_.build.evaluate(part));
        model::forEachExpression(*part, [&](const model::Expression& e) {
            using enum model::Expression::Kind;
            indirect |= e.kind == Call || (e.kind == Memory && e.type->holdsPointers);
        });
    }
    if (!indirect)
        return;
    host_.add(ControlStepCall{nextStep(), before});
    host_.add(TextEdit{TextEdit::Where::After, before, "(void)0;"});
    open_->layout.steps.emplace_back();
    open_->region.steps.emplace_back(loop.place, model::StepKind::Bounds).body.code = unit_.build.block(evaluations);
}

const Stmt& FunctionLowering::blockOf(llvm::ArrayRef<const Stmt*> statements) const {
    std::vector<Stmt*> members;
    for (const Stmt* statement : statements)
        members.push_back(const_cast<Stmt*>(statement)); // NOLINT(*-const-cast): Clang's factory changes nothing
    return *CompoundStmt::Create(unit_.ast, members, {}, statements[0]->getBeginLoc(), {});
}

void FunctionLowering::hostStep(const Construct& construct) {
    const Stmt& statement = *nodesOf(construct.statements).front();
    host_.add(ControlStepCall{nextStep(), tokenBefore(statement)});
    host_.add(TextEdit{TextEdit::Where::After, tokenBefore(statement), "(void)0;"});
    open_->layout.steps.emplace_back();
    model::Step& step =
        open_->region.steps.emplace_back(unit_.reporter.place(statement.getBeginLoc()), model::StepKind::Control);
    step.body.code = BodyLowering(unit_, open_->outer, step.body).statement(statement);
}

void FunctionLowering::serialStep(const Construct& construct) {
    const std::vector<const Stmt*> statements = nodesOf(construct.statements);
    if (llvm::all_of(statements, llvm::IsaPred<NullStmt>))
        return;
    SerialStepCalls calls{nextStep(), tokenBefore(*statements.front()), lastToken(*statements.back(), editor_)};
    if (open_->plan != nullptr) {
        PlannedStep planned(open_->plan->of(construct), *open_->trial, &blockOf(statements), unit_, open_->outer);
        planned.spreadInnerLoops(open_->region);
        calls.privates = planned.hostPrivates();
        open_->region.steps.push_back(planned.step());
    } else {
        model::Step& step = open_->region.steps.emplace_back(unit_.reporter.place(statements[0]->getBeginLoc()));
        step.body.code = BodyLowering(unit_, open_->outer, step.body).statement(blockOf(statements));
    }
    host_.add(std::move(calls));
    open_->layout.steps.push_back(
        {{stretchOf(*statements.front(), editor_).first, stretchOf(*statements.back(), editor_).last}});
}

void FunctionLowering::requireClosed(const ParallelLoop& loop) const {
    if (const std::optional<Crossing> crossing = findCrossing(loop.body(), function_.getBody(), true))
        unit_.reporter.refuse(crossing->jump->getBeginLoc(), crossing->what + " a parallel loop");
}

const VariableFlow& FunctionLowering::flow() {
    return flow_ ? *flow_ : flow_.emplace(function_, unit_.pragmas);
}

void FunctionLowering::parallelStep(const Construct& construct) {
    const auto& whole = construct.first().as<Stmt>();
    if (open_->plan != nullptr) {
        PlannedStep loop(open_->plan->of(construct), *open_->trial, nullptr, unit_, open_->outer);
        loop.keepSerialValues(flow(), false);
        loop.spreadInnerLoops(open_->region);
        addParallelStep(loop, whole, tokenBefore(construct.statements.back().as<Stmt>()));
        return;
    }
    const Marker marker = markerOf(construct);
    ParallelLoop loop(marker, unit_, open_->outer, lookUp(), false);
    requireClosed(loop);
    loop.keepSerialValues(flow(), open_->region.oneThread);
    addParallelStep(loop, whole, marker.location);
}

void FunctionLowering::addParallelStep(StepLowering& loop, const Stmt& whole, SourceLocation start) {
    if (!open_->region.implicit)
        boundsStep(loop.step(), tokenBefore(whole));
    loop.editBody();
    LoopRewrite rewrite = loop.rewrite(nextStep(), start);
    rewrite.opensAfter = open_->plan != nullptr;
    host_.add(std::move(rewrite));
    open_->layout.steps.push_back({stretchOf(whole, editor_), loop.stretchOfBody()});
    open_->region.steps.push_back(loop.step());
}

void FunctionLowering::hostSection(const Construct& construct) {
    const Marker marker = markerOf(construct);
    const FunctionScope::Level level = scope_.enter(marker.subject());
    lowerChildren(construct);
    scope_.leave(marker.subject(), level);
    host_.add(HostSectionCalls{spanOf(marker), open_->number, open_->region.hostSections.size()});
    open_->layout.hostSections.push_back(stretchOf(marker.node, editor_));
    // Other directives may be stacked between this one and its block.
    const Stmt* block = &marker.subject();
    while (const std::optional<Marker> inner = Marker::at(*block, unit_.pragmas))
        block = &inner->subject();
    open_->region.hostSections.push_back(endsOf(cast<CompoundStmt>(*block)));
}

model::HostSection FunctionLowering::endsOf(const CompoundStmt& block) const {
    const auto ifBelow = [&](SourceLocation location, SourceLocation previous) {
        model::Place place = unit_.reporter.place(location);
        if (place.position.line <= unit_.reporter.position(previous).line)
            place.position.line = 0;
        return place;
    };
    const SourceLocation open = block.getLBracLoc();
    const SourceLocation close = block.getRBracLoc();
    return {ifBelow(block.body_empty() ? close : block.body_front()->getBeginLoc(), open),
            ifBelow(close, block.body_empty() ? open : lastToken(*block.body_back(), editor_))};
}

} // namespace dvm::c
