#include "translator/fortran/constructs/unit_view.h"

#include "translator/fortran/source/jumps.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using constructs::StatementView;
using ViewKind = StatementView::Kind;

StatementView opaque(const char* description) {
    return {.kind = ViewKind::Opaque, .description = description};
}

/// Sets only the kind and the description.
StatementView classify(const Statement& s) {
    using enum Statement::Kind;
    switch (s.kind) {
    case Marker: return {ViewKind::Directive};
    case Do: return {ViewKind::CountedLoop};
    case Case: return {ViewKind::Branch};
    case If: return isLogicalIf(s) ? classify(s.body[0]) : StatementView{ViewKind::Control};
    case DoWhile:
    case Select:
    case Goto:
    case ComputedGoto:
    case ArithmeticIf:
    case Cycle:
    case Exit:
    case Return: return {ViewKind::Control};
    case Block: return opaque("a BLOCK construct");
    case Associate: return opaque("an ASSOCIATE construct");
    case Concurrent: return opaque("a DO CONCURRENT loop");
    case Call: return opaque("a call with alternate returns");
    case Forall:
    case Where:
    case Other: return opaque("a construct of this kind");
    case Nothing:
    case Assign:
    case PointerAssign: break;
    }
    return {ViewKind::Simple};
}

} // namespace

Statements nodesOf(constructs::StatementViews statements) {
    return statements.empty() ? Statements() : Statements(&statements[0].as<Statement>(), statements.size());
}

const Statement* elseIfOf(const Statement& branch) {
    const bool hasOne = branch.kind == Statement::Kind::If && branch.otherwise.size() == 1;
    return hasOne && branch.otherwise[0].end == branch.end ? branch.otherwise.data() : nullptr;
}

UnitView::UnitView(const ProgramUnit& unit, const ParsedSource& source) : programUnit(unit), source_(source) {
    name = unit.scope->name;
    for (const Scope* host = unit.scope->parent; host != nullptr && !host->name.empty(); host = host->parent)
        name = host->name + "::" + name;
    body = viewsOf(unit.body, nullptr);
}

std::vector<StatementView> UnitView::viewsOf(Statements list, const Statement* owner) const {
    // The CONTINUE that ends a loop is the loop's own.
    if (owner != nullptr && !list.empty() && list.back().kind == Statement::Kind::Nothing &&
        list.back().end == owner->end)
        list = list.first(list.size() - 1);
    std::vector<StatementView> views;
    for (const Statement& s : list) {
        StatementView& view = views.emplace_back(classify(s));
        if (s.kind == Statement::Kind::Concurrent && source_.dialect() == dvmh::Dialect::OpenAcc)
            view.kind = ViewKind::CountedLoop;
        view.node = &s;
        view.position = source_.position(s.source.begin);
        if (s.kind == Statement::Kind::Marker)
            view.directive = &source_.directiveOf(s);
        if (owner != nullptr && &s == elseIfOf(*owner))
            view.kind = ViewKind::Branch;
        for (const Statements inner : {Statements(s.body), Statements(s.otherwise)})
            if (!inner.empty() && !isLogicalIf(s))
                view.lists.push_back(viewsOf(inner, &s));
    }
    return views;
}

/// A jump may lead to the first statement, as its label can move before the step.
std::size_t UnitView::closedPrefix(constructs::StatementViews statements) const {
    const Statements run = nodesOf(statements);
    if (isClosed(run, programUnit.body, false))
        return run.size();
    const auto breaksRun = [&](const Statement& s) {
        return !isClosed({&s, 1}, programUnit.body, true) || (&s != run.data() && isJumpTarget(s, programUnit.body));
    };
    return llvm::find_if(run, breaksRun) - run.begin();
}

void UnitView::requireClosed(constructs::StatementViews statements, std::string_view what) const {
    fortran::requireClosed(nodesOf(statements), programUnit.body, nullptr, what, source_);
}

} // namespace dvm::fortran
