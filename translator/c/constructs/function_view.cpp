#include "translator/c/constructs/function_view.h"

#include "translator/c/source/jumps.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;
using constructs::StatementView;
using Kind = StatementView::Kind;

constexpr const char* statementExpression = "a statement expression";

/// The statements directly inside this one, other than those of a block. The second may be null.
std::array<const Stmt*, 2> bodiesOf(const Stmt& s) {
    if (const auto* branch = dyn_cast<IfStmt>(&s))
        return {branch->getThen(), branch->getElse()};
    if (const auto* doLoop = dyn_cast<DoStmt>(&s))
        return {doLoop->getBody()};
    const Stmt* last = nullptr;
    if (isa<ForStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(s))
        for (const Stmt* child : s.children())
            last = child != nullptr ? child : last;
    return {last};
}

/// Only a statement expression can make an expression hold a directive or a jump, so expressions count as opaque.
Kind kindOf(const Stmt& s) {
    const auto* attributed = dyn_cast<AttributedStmt>(&s);
    if (isa<ForStmt>(attributed != nullptr ? attributed->getSubStmt() : &s))
        return Kind::CountedLoop;
    if (isa<CompoundStmt>(s))
        return Kind::Block;
    if (isa<DeclStmt>(s))
        return Kind::Declaration;
    if (isa<NullStmt>(s))
        return Kind::Simple;
    return bodiesOf(s)[0] != nullptr || isa<BreakStmt, ContinueStmt, GotoStmt>(s) ? Kind::Control : Kind::Opaque;
}

/// `fallthrough` must stay right before its label, so no step can end with it.
bool isFallthrough(const Stmt* s) {
    return isa<AttributedStmt>(s) && isa<NullStmt>(cast<AttributedStmt>(s)->getSubStmt());
}

} // namespace

std::vector<const Stmt*> nodesOf(constructs::StatementViews statements) {
    std::vector<const Stmt*> nodes;
    bool isSubject = false;
    for (const StatementView& statement : statements)
        if (!std::exchange(isSubject, statement.directive != nullptr && statement.directive->precedesItsSubject()))
            nodes.push_back(&statement.as<Stmt>());
    return nodes;
}

FunctionView::FunctionView(const FunctionDecl& definition, const Pragmas& pragmas, const Reporter& reporter)
    : function(definition), pragmas_(pragmas), reporter_(reporter) {
    name = function.getNameAsString();
    for (const Stmt* statement : function.getBody()->children())
        append(*statement, false, body);
}

void FunctionView::append(const Stmt& statement, bool isBareBody, std::vector<StatementView>& list) const {
    const std::optional<Marker> marker = Marker::at(statement, pragmas_);
    if (!marker) {
        list.push_back(viewOf(withoutLoopHints(statement), isBareBody));
        return;
    }
    list.push_back({Kind::Directive, &statement, marker->directive.position, &marker->directive, isBareBody});
    if (marker->directive.precedesItsSubject())
        append(marker->subject(), true, list);
}

StatementView FunctionView::viewOf(const Stmt& statement, bool isBareBody) const {
    StatementView view{kindOf(statement), &statement, reporter_.position(statement.getBeginLoc()),
                       nullptr,           isBareBody, statementExpression};
    if (view.kind == Kind::Block) {
        view.lists.resize(1);
        for (const Stmt* inner : statement.children())
            append(*inner, false, view.lists[0]);
        return view;
    }
    const std::array<const Stmt*, 2> bodies = bodiesOf(statement);
    for (const Stmt* child : statement.children()) {
        if (child != nullptr && llvm::is_contained(bodies, child))
            append(*child, isBareBody || !isa<LabelStmt, SwitchCase>(statement), view.lists.emplace_back());
        else if (child != nullptr)
            addStatementExpressions(*child, view);
    }
    return view;
}

void FunctionView::addStatementExpressions(const Stmt& part, StatementView& view) const {
    traverse(&part, [&](const Stmt& inner) {
        const bool isBlock = isa<CompoundStmt>(inner);
        if (isBlock && Marker::within(&inner, pragmas_)) {
            view.kind = Kind::Opaque;
            append(inner, false, view.lists.emplace_back());
        }
        return !isBlock;
    });
}

std::size_t FunctionView::closedPrefix(constructs::StatementViews statements) const {
    std::vector<const Stmt*> nodes;
    for (const StatementView& statement : statements)
        nodes.push_back(&statement.as<Stmt>());
    const llvm::ArrayRef<const Stmt*> run = llvm::ArrayRef(nodes).take_until(isFallthrough);
    const auto closed = [&](llvm::ArrayRef<const Stmt*> part) { return isClosed(part, *function.getBody()); };
    return closed(run) ? run.size() : run.take_while(closed).size();
}

/// In C the subject of a directive is one statement. If it begins with a marker, that holds the rest.
void FunctionView::requireClosed(constructs::StatementViews statements, std::string_view what) const {
    if (const std::optional<Crossing> crossing = findCrossing(statements[0].as<Stmt>(), function.getBody(), false))
        reporter_.refuse(crossing->jump->getBeginLoc(), fmt::format("{} {}", crossing->what, what));
}

} // namespace dvm::c
