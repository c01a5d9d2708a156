#include "translator/analysis/data_sharing/atomics.h"
#include "translator/c/lowering/body_lowering.h"
#include "translator/c/lowering/side_effects.h"
#include "translator/c/source/jumps.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::c {

using namespace clang;
using model::Statement;

std::vector<const VarDecl*> privateGlobalsOf(const Marker& marker) {
    std::vector<const VarDecl*> globals;
    for (const directives::Private& clause : marker.directive.all<directives::Private>()) {
        const VarDecl* variable = variableIn(marker.variableNamed(clause.variable));
        if (variable == nullptr || !variable->hasGlobalStorage() || llvm::is_contained(globals, variable))
            continue;
        const QualType type = variable->getType();
        if (!type->isIncompleteType() && (clause.subscripts.empty() || type->isArrayType()))
            globals.push_back(variable);
    }
    return globals;
}

const Statement* BodyLowering::statement(const Stmt& s) {
    const std::size_t earlierLocals = body_.locals.size();
    const auto marked = atomics_.find(&s);
    const std::optional<directives::AtomicClause> clause =
        marked != atomics_.end() ? marked->second : unit_.openMp.atomicOn(s);
    const Statement* code = clause ? atomicStatement(s, *clause) : plainStatement(s);
    if (notes_ != nullptr)
        notes_->addStatement(&s, code, std::span(body_.locals).subspan(earlierLocals));
    return code;
}

/// The parts of the statement are rewritten, so they get no notes.
const Statement* BodyLowering::atomicStatement(const Stmt& s, directives::AtomicClause clause) {
    const llvm::SaveAndRestore<constructs::LoweringNotes*> paused(notes_, nullptr);
    return analysis::makeAtomic(*plainStatement(s), clause, build_, body_);
}

void BodyLowering::noteDirective(const Marker& marker) {
    const auto* depth = marker.directive.find<directives::LoopDepth>();
    if (notes_ != nullptr)
        notes_->addDirective(marker.directive, &withoutLoopHints(marker.subject()), placesIn(marker),
                             depth != nullptr ? constantOf(marker.expression(depth->count), ast_) : std::nullopt);
}

const Statement* BodyLowering::control(const Stmt& s) {
    build_.position = unit_.reporter.position(s.getBeginLoc());
    if (const auto* expression = dyn_cast<Expr>(&s))
        return build_.evaluate(effect(*expression));
    std::vector<const Statement*> assignments;
    for (const Decl* declaration : llvm::cast<DeclStmt>(s).decls())
        if (const auto& variable = *llvm::cast<VarDecl>(declaration); variable.hasInit())
            assignments.push_back(
                build_.evaluate(build_.assign(outerPlace(Path::of(variable)), value(*variable.getInit()))));
    return build_.block(std::move(assignments));
}

const Statement* BodyLowering::plainStatement(const Stmt& s) {
    build_.position = unit_.reporter.position(s.getBeginLoc());
    if (const std::optional<Marker> marker = Marker::at(s, unit_.pragmas))
        return directive(*marker);
    if (const auto* expression = dyn_cast<Expr>(&s))
        return expressionStatement(*expression);
    if (const auto* block = dyn_cast<CompoundStmt>(&s))
        return statements({block->body_begin(), block->body_end()});
    if (const auto* declaration = dyn_cast<DeclStmt>(&s))
        return declarations(*declaration);
    if (const auto* attributed = dyn_cast<AttributedStmt>(&s))
        return statement(*attributed->getSubStmt());
    if (const auto* branch = dyn_cast<IfStmt>(&s)) {
        Statement result{Statement::Kind::If, value(*branch->getCond()), {statement(*branch->getThen())}};
        if (branch->getElse() != nullptr)
            result.children.push_back(statement(*branch->getElse()));
        return build_.make(result);
    }
    if (const auto* loop = dyn_cast<ForStmt>(&s))
        return forLoop(*loop);
    if (const auto* loop = dyn_cast<WhileStmt>(&s))
        return build_.make({Statement::Kind::While, value(*loop->getCond()), {statement(*loop->getBody())}});
    if (const auto* loop = dyn_cast<DoStmt>(&s)) {
        const Statement* body = statement(*loop->getBody());
        // The `do ... while (0)` of a statement macro would make the body look as if it had a loop.
        if (constantOf(*loop->getCond(), ast_) == 0 && !findCrossing(*loop->getBody(), nullptr, false))
            return body;
        return build_.make({Statement::Kind::DoWhile, value(*loop->getCond()), {body}});
    }
    if (const auto* choice = dyn_cast<SwitchStmt>(&s))
        return build_.make({Statement::Kind::Switch, value(*choice->getCond()), {statement(*choice->getBody())}});
    return isa<NullStmt>(s) ? build_.block({}) : jumpOrLabel(s);
}

const Statement* BodyLowering::forLoop(const ForStmt& loop) {
    const Statement* start = loop.getInit() != nullptr ? statement(*loop.getInit()) : build_.block({});
    const Expression* test = loop.getCond() != nullptr ? value(*loop.getCond()) : nullptr;
    const Statement* body = statement(*loop.getBody());
    const Expression* advance = loop.getInc() != nullptr ? effect(*loop.getInc()) : nullptr;
    const std::optional<model::Axis> axis =
        test != nullptr && advance != nullptr ? model::findAxis(*start, *test, *advance, *body) : std::nullopt;
    return build_.block({start, axis ? build_.countedLoop(*axis, test, advance, body)
                                     : build_.make({Statement::Kind::While, test, {body}, advance})});
}

const Statement* BodyLowering::expressionStatement(const Expr& e) {
    if (const auto* comma = dyn_cast<BinaryOperator>(e.IgnoreParens());
        comma && comma->isCommaOp() && !unit_.distributed.empty())
        return build_.block({expressionStatement(*comma->getLHS()), expressionStatement(*comma->getRHS())});
    const std::optional<ArrayReference> target =
        guardsStores_ ? storeOf(*e.IgnoreParens(), unit_.distributed) : std::nullopt;
    const Statement* evaluation = build_.evaluate(effect(e));
    if (const std::optional<std::string> name = target ? sideEffectOf(e, unit_.distributed) : std::nullopt)
        return build_.block(
            {build_.evaluate(build_.named(Kind::HostInOrder, model::effectOnAllProcesses(*name), nullptr)),
             evaluation});
    return target ? build_.make({Statement::Kind::If, build_.ownership(distributedPlace(*target)), {evaluation}})
                  : evaluation;
}

const Statement* BodyLowering::statements(llvm::ArrayRef<const Stmt*> list) {
    std::vector<const Statement*> children;
    for (const Stmt* child : list)
        children.push_back(statement(*child));
    return build_.block(std::move(children));
}

const Statement* BodyLowering::jumpOrLabel(const Stmt& s) {
    const auto labelled = [&](Statement::Kind kind, const LabelDecl* label) {
        return build_.make({.kind = kind, .label = labels_.emplace(label, labels_.size()).first->second});
    };
    if (const auto* label = dyn_cast<SwitchCase>(&s))
        return build_.block({caseLabel(*label), statement(*label->getSubStmt())});
    if (const auto* label = dyn_cast<LabelStmt>(&s))
        return build_.block({labelled(Statement::Kind::Label, label->getDecl()), statement(*label->getSubStmt())});
    if (const auto* jump = dyn_cast<GotoStmt>(&s))
        return labelled(Statement::Kind::Goto, jump->getLabel());
    if (isa<BreakStmt, ContinueStmt>(s))
        return build_.make({isa<BreakStmt>(s) ? Statement::Kind::Break : Statement::Kind::Continue});
    if (const auto* exit = dyn_cast<ReturnStmt>(&s)) {
        const Expression* returned = exit->getRetValue() != nullptr ? value(*exit->getRetValue()) : nullptr;
        if (returned != nullptr && returned->type != nullptr && result_ != nullptr)
            return build_.make({Statement::Kind::Return, returned});
        const Statement* leave = build_.make({Statement::Kind::Return, build_.make(Kind::Zero, result_)});
        return returned != nullptr ? build_.block({build_.evaluate(returned), leave}) : leave;
    }
    return build_.evaluate(hostOnly(s, isa<AsmStmt>(s) ? "it holds assembler code" : "it holds a computed goto"));
}

const Statement* BodyLowering::caseLabel(const SwitchCase& s) {
    constexpr long widestRange = 1024;
    const auto* label = dyn_cast<CaseStmt>(&s);
    if (label == nullptr)
        return build_.make({Statement::Kind::Case});
    const Expression* first = value(*label->getLHS());
    const Expression* last = label->getRHS() != nullptr ? value(*label->getRHS()) : first;
    if (last->integer - first->integer > widestRange)
        return build_.evaluate(build_.named(
            Kind::HostOnly, fmt::format("it has a case range of more than {} values", widestRange), nullptr));
    std::vector<const Statement*> labels;
    for (auto number = first->integer; number <= last->integer; ++number)
        labels.push_back(build_.make({Statement::Kind::Case, build_.integer(first->type, number)}));
    return build_.block(std::move(labels));
}

/// In a function, no step gives the iterations their copies of a private global, so the loop declares them.
const Statement* BodyLowering::loopDirective(const Marker& marker) {
    std::vector<const VarDecl*> copied;
    for (const VarDecl* variable : &outer_ == &unit_.globals ? privateGlobalsOf(marker) : std::vector<const VarDecl*>())
        if (!locals_.contains(variable))
            declare(*copied.emplace_back(variable));
    noteDirective(marker);
    const Statement* loop = statement(marker.subject());
    for (const VarDecl* variable : copied)
        locals_.erase(variable);
    return loop;
}

/// Lowers a directive in a step, or in a function that a region may call. Any loop becomes serial code here.
const Statement* BodyLowering::directive(const Marker& marker) {
    if (marker.directive.kind == directives::Kind::Loop)
        return loopDirective(marker);
    if (const auto* access = marker.directive.find<directives::AtomicAccess>())
        atomics_[&withoutBraces(marker.subject())] = access->kind;
    if (marker.directive.traits().allowedInKernels)
        return statement(marker.subject());
    return build_.evaluate(build_.named(
        Kind::HostInOrder, fmt::format("it calls a function with the directive {}", marker.directive.title), nullptr));
}

const model::Expression* BodyLowering::statementExpression(const StmtExpr& e) {
    const CompoundStmt& block = *e.getSubStmt();
    const model::Type* type = types_.lower(e.getType());
    llvm::ArrayRef<const Stmt*> list(block.body_begin(), block.body_end());
    const Expr* last = type != nullptr ? dyn_cast<Expr>(list.back()) : nullptr;
    Expression* result = build_.make(Kind::Block, type);
    result->statement = statements(list.drop_back(last != nullptr ? 1 : 0));
    if (last != nullptr)
        result->operands = {value(*last)};
    if (findCrossing(block, nullptr, false) || (type != nullptr && last == nullptr))
        return build_.named(Kind::HostOnly, "it jumps out of a statement expression, or to its end", type, {result});
    return result;
}

} // namespace dvm::c
