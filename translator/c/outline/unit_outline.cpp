#include "translator/c/outline/unit_outline.h"

#include "translator/c/outline/counted_loops.h"
#include "translator/c/outline/expression_outliner.h"
#include "translator/c/outline/macro_names.h"
#include "translator/c/outline/statement_places.h"
#include "translator/outline/directive_statements.h"

#include <clang/Basic/CharInfo.h>

namespace dvm::c {
namespace {

using namespace clang;
using outline::Statement;
using outline::Statements;
using StatementKind = Statement::Kind;

class MarkerPhrases final : public outline::PhraseReader {
public:
    MarkerPhrases(const Marker& marker, ExpressionOutliner& expressions, const Preprocessor& preprocessor)
        : marker_(marker), expressions_(expressions), preprocessor_(preprocessor) {}

    outline::Expression value(directives::Phrase phrase) override {
        const Expr* expression = marker_.variableNamed(phrase);
        return expression != nullptr ? expressions_.convert(*expression, tokensOf(phrase)) : outline::Expression();
    }

    std::string written(directives::Phrase phrase) override {
        std::string text = textExpandedTo(tokensOf(phrase), preprocessor_).str();
        std::erase_if(text, [](char c) { return isWhitespace(c) || c == '\\'; });
        return text.empty() ? marker_.directive.spellCompactly(phrase) : text;
    }

private:
    [[nodiscard]] SourceRange tokensOf(directives::Phrase phrase) const {
        const auto locationOf = [&](std::size_t token) {
            return SourceLocation::getFromRawEncoding(marker_.directive.tokens[token].position.handle);
        };
        return {locationOf(phrase.begin), locationOf(phrase.end - 1)};
    }

    const Marker& marker_;
    ExpressionOutliner& expressions_;
    const Preprocessor& preprocessor_;
};

bool neverReturns(const Expr& expression) {
    const auto* call = dyn_cast<CallExpr>(expression.IgnoreParenCasts());
    return call != nullptr && call->getDirectCallee() != nullptr && call->getDirectCallee()->isNoReturn();
}

bool mayFallThrough(const Statements& list) {
    using enum Statement::Kind;
    if (list.empty())
        return true;
    const Statement::Kind last = list.back().kind;
    return last == Block ? mayFallThrough(list.back().lists[0])
                         : last != Break && last != Continue && last != Return && last != Stop;
}

/// Makes the statements of one function.
class FunctionOutliner {
public:
    FunctionOutliner(const OutlineSource& source, const outline::Unit& unit, ExpressionOutliner& expressions,
                     StatementPlaces& places)
        : source_(source), unit_(unit), expressions_(expressions), places_(places) {}

    Statements contentsOf(const Stmt& block) {
        Statements list;
        for (const Stmt* inner : block.children())
            append(*inner, list);
        return list;
    }

private:
    Statement start(const Stmt& statement, StatementKind kind, std::initializer_list<const Expr*> evaluated = {}) {
        Statement made = places_.place(statement);
        made.kind = kind;
        evaluate(evaluated, made);
        return made;
    }

    void evaluate(std::initializer_list<const Expr*> evaluated, Statement& made) {
        for (const Expr* expression : evaluated)
            if (expression != nullptr)
                made.expressions.push_back(expressions_.convert(*expression));
    }

    int labelOf(const void* target) {
        return labels_.try_emplace(target, static_cast<int>(labels_.size()) + 1).first->second;
    }

    /// A directive beside a body without braces needs both of its ends, to add them.
    Statements bareBody(const Stmt& body) {
        Statements list;
        append(body, list);
        const bool isOne = list.size() == 1 || (list.size() == 2 && isa<Expr>(body));
        for (Statement& statement : list)
            if (!isOne || !statement.canBePreceded || !statement.canBeFollowed)
                outline::pin(statement);
        list.front().isBareBody = true;
        return list;
    }

    Statements bodyOf(const Stmt* body) {
        if (body == nullptr)
            return {};
        const bool hasBraces = isa<CompoundStmt>(body) && !source_.editor.pragmaBefore(body->getBeginLoc());
        return hasBraces ? contentsOf(*body) : bareBody(*body);
    }

    /// Adds at least one statement.
    void append(const Stmt& written, Statements& list) {
        const Stmt& statement = withoutLoopHints(written);
        if (const auto* attributed = dyn_cast<AttributedStmt>(&statement)) {
            const std::size_t first = list.size();
            append(*attributed->getSubStmt(), list);
            outline::pin(list[first]);
        } else if (const auto* label = dyn_cast<LabelStmt>(&statement)) {
            list.push_back(
                labelAt({label->getIdentLoc(), source_.editor.next(label->getIdentLoc())}, label->getDecl()));
            append(*label->getSubStmt(), list);
        } else if (const auto* entry = dyn_cast<SwitchCase>(&statement)) {
            list.push_back(labelAt({entry->getKeywordLoc(), entry->getColonLoc()}, entry));
            append(*entry->getSubStmt(), list);
        } else {
            list.push_back(convert(statement));
            if (const auto* expression = dyn_cast<Expr>(&statement); expression && neverReturns(*expression))
                list.push_back(outline::impliedAtEndOf(list.back(), StatementKind::Stop));
        }
    }

    /// A label is an empty statement, so that a directive can stand on either side of it.
    Statement labelAt(SourceRange tokens, const void* target) {
        Statement made = places_.place(tokens);
        made.label = labelOf(target);
        return made;
    }

    Statement convert(const Stmt& statement) {
        if (const std::optional<Marker> marker = Marker::at(statement, source_.pragmas))
            return directive(*marker);
        if (const auto* expression = dyn_cast<Expr>(&statement))
            return start(statement, StatementKind::Simple, {expression});
        if (const auto* loop = dyn_cast<ForStmt>(&statement))
            return forLoop(*loop);
        if (const auto* selection = dyn_cast<SwitchStmt>(&statement))
            return switchStatement(*selection);
        if (const auto* loop = dyn_cast<WhileStmt>(&statement))
            return withBodies(start(statement, StatementKind::Loop, {loop->getCond()}), {loop->getBody()});
        if (const auto* loop = dyn_cast<DoStmt>(&statement))
            return withBodies(start(statement, StatementKind::Loop, {loop->getCond()}), {loop->getBody()});
        if (const auto* branch = dyn_cast<IfStmt>(&statement))
            return withBodies(start(statement, StatementKind::Branch, {branch->getCond()}),
                              {branch->getThen(), branch->getElse()});
        if (!isa<CompoundStmt>(statement))
            return withoutBody(statement);
        Statement block = start(statement, StatementKind::Block);
        block.lists.push_back(contentsOf(statement));
        return block;
    }

    Statement withBodies(Statement made, std::initializer_list<const Stmt*> bodies) {
        for (const Stmt* body : bodies)
            made.lists.push_back(bodyOf(body));
        return made;
    }

    Statement withoutBody(const Stmt& statement) {
        Statement made = start(statement, StatementKind::Simple);
        if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
            declare(*declarations, made);
        } else if (isa<BreakStmt, ContinueStmt>(statement)) {
            made.kind = isa<BreakStmt>(statement) ? StatementKind::Break : StatementKind::Continue;
            made.depth = 1;
        } else if (const auto* exit = dyn_cast<ReturnStmt>(&statement)) {
            made.kind = StatementKind::Return;
            evaluate({exit->getRetValue()}, made);
        } else if (const auto* jump = dyn_cast<GotoStmt>(&statement)) {
            made.kind = StatementKind::Jump;
            made.targets = {labelOf(jump->getLabel())};
        } else if (const auto* assembly = dyn_cast<GCCAsmStmt>(&statement); assembly && !assembly->isAsmGoto()) {
            made.expressions.push_back(expressions_.convert(*assembly));
        } else if (!isa<NullStmt>(statement)) {
            expressions_.isIncomplete = true;
        }
        return made;
    }

    void declare(const DeclStmt& declarations, Statement& made) {
        for (const Decl* declaration : declarations.decls()) {
            if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
                made.declared.push_back(expressions_.indexOf(*variable));
                std::ranges::move(expressions_.evaluatedBy(*variable), std::back_inserter(made.expressions));
            }
        }
    }

    Statement forLoop(const ForStmt& loop) {
        Statement made = start(loop, StatementKind::Loop, {dyn_cast_or_null<Expr>(loop.getInit())});
        if (const auto* declarations = dyn_cast_or_null<DeclStmt>(loop.getInit()))
            declare(*declarations, made);
        const bool mayCount = made.expressions.size() == 1 && loop.getCond() != nullptr;
        evaluate({loop.getCond(), loop.getInc()}, made);
        const int entry = expressions_.now();
        made.lists.push_back(bodyOf(loop.getBody()));

        std::optional<outline::Expressions> count =
            mayCount ? countOf(made.expressions, *loop.getCond()) : std::nullopt;
        if (count && staysCounted(*count, entry)) {
            made.kind = StatementKind::CountedLoop;
            made.expressions = std::move(*count);
        }
        return made;
    }

    /// Whether the body, which was converted from that time on, leaves the index, the last value and the step alone.
    [[nodiscard]] bool staysCounted(const outline::Expressions& count, int entry) const {
        const outline::Variable::Kind index = unit_.variables[count[0].value].kind;
        const bool isShared = index == outline::Variable::Kind::Global || index == outline::Variable::Kind::Saved;
        return !(isShared && expressions_.calledSince(entry)) && llvm::none_of(std::array{0, 2, 3}, [&](int part) {
            return expressions_.changedSince(entry, count[part]);
        });
    }

    /// The statements before the first `case` are dead, but their declarations count.
    Statement switchStatement(const SwitchStmt& selection) {
        Statement made = start(selection, StatementKind::Branch, {selection.getCond()});
        made.isSwitch = true;
        std::set<const SwitchCase*> direct;
        if (isa<CompoundStmt>(selection.getBody()))
            for (const Stmt* inner : selection.getBody()->children())
                addToCases(*inner, made, direct);
        else
            made.lists.push_back(bareBody(*selection.getBody()));

        bool hasDefault = false;
        for (const SwitchCase* entry = selection.getSwitchCaseList(); entry; entry = entry->getNextSwitchCase()) {
            hasDefault |= isa<DefaultStmt>(entry);
            if (!direct.contains(entry))
                made.lists.push_back(outline::listOf(jumpTo(labelOf(entry), made)));
        }
        if (!hasDefault)
            made.lists.emplace_back();
        return made;
    }

    void addToCases(const Stmt& statement, Statement& selection, std::set<const SwitchCase*>& direct) {
        std::vector<Statements>& lists = selection.lists;
        const Stmt* inner = &statement;
        if (const auto* entry = dyn_cast<SwitchCase>(inner); entry != nullptr || lists.empty()) {
            Statements next;
            if (!lists.empty() && mayFallThrough(lists.back())) {
                next.push_back(labelAt({entry->getKeywordLoc(), entry->getColonLoc()}, entry));
                outline::pin(next.back());
                lists.back().push_back(jumpTo(next.back().label, lists.back().back()));
            }
            lists.push_back(std::move(next));
        }
        for (; isa<SwitchCase>(inner); inner = cast<SwitchCase>(inner)->getSubStmt())
            direct.insert(cast<SwitchCase>(inner));
        append(*inner, lists.back());
    }

    static Statement jumpTo(int label, const Statement& after) {
        Statement jump = outline::impliedAtEndOf(after, StatementKind::Jump);
        jump.targets = {label};
        return jump;
    }

    Statement directive(const Marker& marker) {
        Statement own = places_.place(marker.node);
        MarkerPhrases phrases(marker, expressions_, source_.preprocessor);
        outline::describeDirective(marker.directive, phrases, unit_, own);
        if (!marker.directive.precedesItsSubject())
            return own;
        Statements subject = bareBody(marker.subject());
        if (isa<CompoundStmt>(marker.subject())) {
            subject[0].isBareBody = false;
            outline::pin(subject[0]);
        }
        return outline::applyDirective(marker.directive, std::move(own), std::move(subject));
    }

    const OutlineSource& source_;
    const outline::Unit& unit_;
    ExpressionOutliner& expressions_;
    StatementPlaces& places_;
    llvm::DenseMap<const void*, int> labels_;
};

class UnitOutliner {
public:
    explicit UnitOutliner(const OutlineSource& source) : source_(source) {}

    outline::Unit run() {
        for (const Decl* declaration : source_.ast.getTranslationUnitDecl()->decls()) {
            if (isFromSystem(*declaration))
                continue;
            if (const auto* variable = dyn_cast<VarDecl>(declaration))
                addGlobal(*variable);
            else if (const auto* function = dyn_cast<FunctionDecl>(declaration);
                     function != nullptr && function->doesThisDeclarationHaveABody())
                addFunction(*function);
        }
        return std::move(unit_);
    }

private:
    void addGlobal(const VarDecl& variable) {
        expressions_.function = nullptr;
        const int index = expressions_.indexOf(variable);
        if (int& first = unit_.variables[index].firstProcedure; first < 0)
            first = static_cast<int>(unit_.procedures.size());
    }

    void addFunction(const FunctionDecl& function) {
        // A directive at file scope is the body of a function of its own.
        const bool isDirective = source_.pragmas.directives.contains(function.getLocation());
        expressions_.function = isDirective ? nullptr : &function;
        expressions_.isIncomplete = false;
        places_.enter(function);
        outline::Procedure procedure{
            .name = function.getNameAsString(), .key = expressions_.keyOf(function), .isMain = function.isMain()};
        for (const ParmVarDecl* parameter : function.parameters())
            procedure.parameters.push_back(expressions_.indexOf(*parameter));
        try {
            procedure.body = FunctionOutliner(source_, unit_, expressions_, places_).contentsOf(*function.getBody());
            procedure.isIncomplete = expressions_.isIncomplete;
        } catch (const model::Refusal&) {
            procedure.isIncomplete = true; // Some of its tokens lie in a system header.
        }
        if (!isDirective)
            unit_.procedures.push_back(std::move(procedure));
        else if (!procedure.body.empty())
            llvm::append_range(unit_.declaredData, procedure.body[0].listings);
    }

    const OutlineSource& source_;
    /// With `-fopenacc`, a file without directives is one of OpenACC.
    outline::Unit unit_{.language = dvmh::Language::C,
                        .dialect = source_.pragmas.seenAny ? source_.pragmas.dialect->id()
                                                           : source_.pragmas.dialects.back()->id()};
    ExpressionOutliner expressions_{source_, unit_};
    StatementPlaces places_{source_, unit_};
};

} // namespace

outline::Unit outlineOf(const OutlineSource& source) {
    return UnitOutliner(source).run();
}

} // namespace dvm::c
