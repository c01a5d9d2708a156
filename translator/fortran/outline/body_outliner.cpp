#include "translator/fortran/outline/body_outliner.h"

#include "translator/fortran/constructs/unit_view.h"
#include "translator/fortran/outline/action_statements.h"
#include "translator/fortran/outline/cooked_text.h"
#include "translator/fortran/outline/hidden_calls.h"
#include "translator/fortran/source/device_declarations.h"
#include "translator/outline/directive_statements.h"

#include <llvm/Support/DJB.h>

namespace dvm::fortran {
namespace {

using llvm::StringRef;
using outline::Expression;
using outline::node;
using outline::Type;
using NodeKind = Expression::Kind;
using MadeKind = outline::Statement::Kind;

class DirectivePhrases final : public outline::PhraseReader {
public:
    DirectivePhrases(const SourceDirective& directive, const Scope* scope, SymbolTable& symbols)
        : directive_(directive), scope_(scope), symbols_(symbols) {}

    Expression value(directives::Phrase phrase) override {
        try {
            return TextParser(symbols_, scope_).value(StringRef(written(phrase)).lower());
        } catch (const TextParser::Unreadable&) {
            return node(NodeKind::Other, Type::Integer);
        }
    }

    outline::Expressions membersOfCommon(const directives::Section& section) override {
        outline::Expressions all;
        for (const Symbol* member : fortran::membersOfCommon(directive_, section, scope_))
            all.push_back(symbols_.reference(*member, nameIn(scope_, *member).value_or(member->name), scope_));
        return all;
    }

    std::string written(directives::Phrase phrase) override { return directive_.spellCompactly(phrase); }

private:
    const SourceDirective& directive_;
    const Scope* scope_;
    SymbolTable& symbols_;
};

template <class Visit>
void forEachMade(outline::Statements& list, const Visit& visit) {
    for (outline::Statement& statement : list) {
        visit(statement);
        for (outline::Statements& inner : statement.lists)
            forEachMade(inner, visit);
    }
}

/// Nothing can follow the statements that end where the loop around them does.
void forbidFollowing(outline::Statements& list, outline::Point end) {
    if (list.empty() || list.back().end != end)
        return;
    list.back().canBeFollowed = false;
    list.back().canBePreceded &= !list.back().isBareBody;
    for (outline::Statements& inner : list.back().lists)
        forbidFollowing(inner, end);
}

outline::Statement labelAtEndOf(const outline::Statement& construct, int label) {
    outline::Statement made = outline::impliedAtEndOf(construct, MadeKind::Simple);
    made.label = label;
    return made;
}

/// A counted loop has a fixed list of expressions, so any that come before them join its first value.
void setCount(Expression index, outline::Expressions values, std::size_t bounds, outline::Statement& loop) {
    const std::size_t extra = values.size() - std::min(bounds, values.size());
    if (extra > 0) {
        Expression first = outline::reading(Type::Integer, {values.begin(), values.begin() + extra + 1});
        values.erase(values.begin(), values.begin() + extra);
        values[0] = std::move(first);
    }
    values.resize(3, values.size() < 2 ? node(NodeKind::Other, Type::Integer) : outline::number(1));
    if (values[2].kind == NodeKind::Absent)
        values[2] = outline::number(1);
    values.insert(values.begin(), std::move(index));
    loop.kind = MadeKind::CountedLoop;
    loop.expressions = std::move(values);
}

} // namespace

void BodyOutliner::addBody(const ProgramUnit& programUnit, outline::Procedure& procedure) {
    isIncomplete_ = programUnit.hasEntry;
    std::ranges::move(listOf(programUnit.body), std::back_inserter(procedure.body));
    procedure.isIncomplete |= isIncomplete_;

    std::set<int> targets;
    forEachMade(procedure.body, [&](outline::Statement& s) { targets.insert(s.targets.begin(), s.targets.end()); });
    forEachMade(procedure.body, [&](outline::Statement& s) { s.label = targets.contains(s.label) ? s.label : 0; });
    if (targets.contains(programUnit.endLabel))
        procedure.body.push_back(labelAtEndOf(procedure.body.back(), programUnit.endLabel));
}

outline::Statement BodyOutliner::describe(const SourceDirective& directive, const Scope* scope) {
    outline::Statement own = places_.place(directive);
    DirectivePhrases phrases(directive, scope, symbols_);
    outline::describeDirective(directive, phrases, unit_, own);
    return own;
}

outline::Statements BodyOutliner::listOf(Statements list) {
    outline::Statements made;
    while (!list.empty())
        made.push_back(next(list));
    return made;
}

outline::Statement BodyOutliner::next(Statements& list) {
    const Statement& s = list.front();
    const std::size_t line = source_.lineOf(s.source.begin);
    const std::vector<analysis::OpenMpConstruct>& constructs = openMp_.constructs();
    while (nextOpenMp_ < constructs.size() && constructs[nextOpenMp_].whole.first < line)
        if (constructs[nextOpenMp_++].whole.last >= line)
            return threaded(nextOpenMp_ - 1, list);
    if (s.kind == Statement::Kind::Marker)
        return directive(list);
    list = list.subspan(1);
    return convert(s);
}

/// An OpenMP construct is the one statement that it holds, or a block of them.
outline::Statement BodyOutliner::threaded(std::size_t construct, Statements& list) {
    const analysis::TextRange lines = openMp_.constructs()[construct].whole;
    outline::Statements inside;
    while (!list.empty() && source_.lineOf(list.front().source.begin) <= lines.last)
        inside.push_back(next(list));
    outline::Statement whole = places_.placeOfLine(lines.first);
    whole.canBePreceded &= !places_.areSeparated(whole.file, whole.begin, inside.front().begin);
    extendTo(inside.back(), whole);
    if (const outline::Statement closing = places_.placeOfLine(openMp_.linesOf(construct).back());
        closing.begin > whole.end) {
        const bool isSeparated = places_.areSeparated(whole.file, whole.end, closing.begin);
        extendTo(closing, whole);
        whole.canBeFollowed &= !isSeparated;
    }
    if (inside.size() > 1) {
        std::ranges::for_each(inside, outline::pin);
        whole.kind = MadeKind::Block;
        whole.lists = outline::listOf(std::move(inside));
    } else {
        whole = outline::inPlaceOf(std::move(whole), std::move(inside[0]));
    }
    whole.isThreaded = true;
    return whole;
}

outline::Statement BodyOutliner::directive(Statements& list) {
    using directives::Subject;
    const auto directiveAhead = [&]() -> const SourceDirective* {
        return !list.empty() && list[0].kind == Statement::Kind::Marker ? &source_.directiveOf(list[0]) : nullptr;
    };
    const SourceDirective& opening = *directiveAhead();
    const auto isAtEnd = [&] {
        return directiveAhead() != nullptr && directiveAhead()->closes && directiveAhead()->kind == opening.kind;
    };
    outline::Statement own = describe(opening, list[0].scope);
    list = list.subspan(1);
    if (opening.subject == Subject::None || opening.closes)
        return own;

    outline::Statements subject;
    for (bool more = true; more && !list.empty() && !isAtEnd();) {
        more = opening.subject == Subject::UpToEnd || (directiveAhead() && directiveAhead()->subject == Subject::None);
        subject.push_back(next(list));
        extendTo(subject.back(), own);
    }
    if (isAtEnd()) {
        extendTo(places_.place(*directiveAhead()), own);
        list = list.subspan(1);
    }
    return outline::applyDirective(opening, std::move(own), std::move(subject));
}

outline::Statement BodyOutliner::convert(const Statement& s) {
    outline::Statement made = places_.place(s);
    made.label = s.label;
    enclosing_.push_back({&s});
    fill(s, made);
    for (const int label : {isLoop(s) ? 0 : s.endLabel, enclosing_.back().exitLabel})
        if (label != 0 && !made.lists.empty())
            made.lists.back().push_back(labelAtEndOf(made, label));
    enclosing_.pop_back();
    return made;
}

void BodyOutliner::fill(const Statement& s, outline::Statement& made) {
    using enum Statement::Kind;
    switch (s.kind) {
    case Nothing:
    case Marker: break;
    case Assign:
    case PointerAssign:
    case Call: action(s, made); break;
    case Other: s.end > s.source.end ? guardedBlocks(s, made) : action(s, made); break;
    case If: branch(s, made); break;
    case Select: select(s, made); break;
    case Where: where(s, made); break;
    case Do:
    case DoWhile: loop(s, made); break;
    case Concurrent:
    case Forall: concurrent(s, made); break;
    case Associate: associate(s, made); break;
    case Case:
    case Block: block(s, made); break;
    case Goto:
    case ComputedGoto:
    case ArithmeticIf:
        made.kind = MadeKind::Jump;
        made.targets = s.targets;
        made.expressions = parse(s, [&](TextParser& parser) -> outline::Expressions {
            StringRef rest = textOf(s);
            const StringRef inside = takeParenthesized(rest);
            return valuesOf(parser.items(s.kind == ComputedGoto ? rest.ltrim(", ") : inside));
        });
        break;
    case Cycle:
    case Exit: leave(s, made); break;
    case Return: made.kind = MadeKind::Return; break;
    }
}

StringRef BodyOutliner::textOf(const Statement& s) const {
    return StringRef(source_.cooked(s.source)).ltrim("0123456789 ").rtrim();
}

outline::Expressions BodyOutliner::parse(const Statement& s,
                                         llvm::function_ref<outline::Expressions(TextParser&)> read) {
    TextParser parser(symbols_, s.scope, indices_);
    parser.isTyped = isFullyTyped(s);
    outline::Expressions shown;
    try {
        shown = read(parser);
    } catch (const TextParser::Unreadable&) {
        isIncomplete_ = true;
        return {parser.anythingWith(textOf(s))};
    }
    std::erase_if(parser.aside, [](const Expression& e) { return e.kind == NodeKind::Other && e.operands.empty(); });
    shown.insert(shown.begin(), parser.aside.begin(), parser.aside.end());
    const outline::Expressions hidden = hiddenCallsOf(s, shown, symbols_);
    shown.insert(shown.begin(), hidden.begin(), hidden.end());
    return shown;
}

outline::Expressions BodyOutliner::condition(const Statement& s) {
    StringRef text = textOf(s);
    const StringRef inside = takeParenthesized(text);
    outline::Expressions values = parse(s, [&](TextParser& parser) { return valuesOf(parser.items(inside)); });
    std::string letters = inside.lower();
    std::erase(letters, ' ');
    for (Expression& value : values)
        if (value.kind == NodeKind::Other && value.type == Type::Scalar)
            value.value = llvm::djbHash(letters);
    return values;
}

void BodyOutliner::action(const Statement& s, outline::Statement& made) {
    StringRef text = textOf(s);
    // The assignment of a WHERE statement has the text of the whole.
    const Statement* outer = enclosing_.size() > 1 ? enclosing_[enclosing_.size() - 2].construct : nullptr;
    if (outer != nullptr && outer->kind == Statement::Kind::Where && outer->source.begin == s.source.begin)
        takeParenthesized(text);
    made.expressions = parse(s, [&](TextParser& parser) {
        if (!outlineAction(s, text, parser, symbols_, made))
            throw TextParser::Unreadable();
        return std::move(made.expressions);
    });
}

void BodyOutliner::branch(const Statement& s, outline::Statement& made) {
    made.kind = MadeKind::Branch;
    const Statement* last = &s;
    for (const Statement* part = &s; part != nullptr; part = elseIfOf(*part)) {
        std::ranges::move(condition(*part), std::back_inserter(made.expressions));
        made.lists.push_back(listOf(part->body));
        last = part;
    }
    made.lists.push_back(listOf(last->otherwise));
    if (!isLogicalIf(s))
        return;
    outline::Statement& action = made.lists[0][0];
    action.isBareBody = true;
    if (!action.canBePreceded || !action.canBeFollowed || !made.canBePreceded)
        outline::pin(action);
}

void BodyOutliner::select(const Statement& s, outline::Statement& made) {
    made.kind = MadeKind::Branch;
    made.expressions = condition(s);
    for (const Statement& way : s.body)
        made.lists.push_back(listOf(way.body));
    if (llvm::none_of(s.body, [](const Statement& way) { return way.operands.empty(); }))
        made.lists.emplace_back();
}

/// WHERE and ELSEWHERE both run, so their statements share one list.
void BodyOutliner::where(const Statement& s, outline::Statement& made) {
    made.kind = MadeKind::Branch;
    made.isMasked = true;
    made.expressions = condition(s);
    outline::Statements inside = listOf(s.body);
    std::ranges::move(listOf(s.otherwise), std::back_inserter(inside));
    forEachMade(inside, outline::pin);
    made.lists = outline::listOf(std::move(inside), outline::Statements());
}

outline::Statements BodyOutliner::loopBody(const Statement& s, const outline::Statement& made) {
    outline::Statements body = listOf(s.body);
    forbidFollowing(body, made.end);
    if (s.endLabel != 0 && isLoop(s))
        body.push_back(labelAtEndOf(made, s.endLabel));
    return body;
}

void BodyOutliner::loop(const Statement& s, outline::Statement& made) {
    made.kind = MadeKind::Loop;
    if (s.kind == Statement::Kind::Do) {
        outline::Expressions bounds = parse(s, [&](TextParser& parser) {
            outline::Expressions values;
            for (const Span span : s.operandSources)
                values.push_back(parser.value(source_.cooked(span)));
            return values;
        });
        const Symbol& index = *s.symbols[0];
        setCount(symbols_.reference(index, nameIn(s.scope, index).value_or(index.name), s.scope), std::move(bounds),
                 s.operandSources.size(), made);
    } else if (!s.operands.empty()) {
        made.expressions = condition(s);
    }
    made.lists.push_back(loopBody(s, made));
}

/// There is a loop for each index, the first outermost, and within them a branch for any mask.
void BodyOutliner::concurrent(const Statement& s, outline::Statement& made) {
    llvm::append_range(indices_, s.symbols);
    outline::Expressions controls;
    const outline::Expressions before = parse(s, [&](TextParser& parser) {
        StringRef text = textOf(s);
        controls = valuesOf(parser.items(afterDoubleColon(takeParenthesized(text))));
        return controls;
    });
    outline::Statements inside = loopBody(s, made);
    indices_.resize(indices_.size() - s.symbols.size());
    forEachMade(inside, outline::pin);
    made.isMasked = controls.size() > s.symbols.size();
    if (before.size() != controls.size() || controls.size() < s.symbols.size()) {
        made.kind = MadeKind::Loop;
        for (const Symbol* index : s.symbols)
            made.expressions.push_back(inputOf(symbols_.reference(*index, index->name, s.scope)));
        made.expressions.push_back(outline::reading(Type::Scalar, before));
        made.lists.push_back(std::move(inside));
        return;
    }

    outline::Statement part = made;
    outline::pin(part);
    part.label = 0;
    if (made.isMasked) {
        outline::Statement mask = part;
        mask.kind = MadeKind::Branch;
        mask.expressions = {controls.back()};
        mask.lists = outline::listOf(std::move(inside), outline::Statements());
        inside = outline::listOf(std::move(mask));
    }
    for (std::size_t number = s.symbols.size(); number-- > 0;) {
        outline::Statement counted = number > 0 ? part : made;
        const Symbol& index = *s.symbols[number];
        setCount(symbols_.reference(index, index.name, s.scope), std::move(controls[number].operands), 3, counted);
        counted.lists.push_back(std::move(inside));
        inside = outline::listOf(std::move(counted));
    }
    made = std::move(inside[0]);
}

void BodyOutliner::block(const Statement& s, outline::Statement& made) {
    made.kind = MadeKind::Block;
    const Scope* scope = s.body.empty() ? nullptr : s.body[0].scope;
    for (; scope != nullptr && scope->kind == Scope::Kind::Construct; scope = scope->parent)
        for (const auto& [name, symbol] : scope->names)
            if (isObject(*symbol) && contains({s.source.end, s.body[0].source.begin}, symbol->declaration))
                made.declared.push_back(symbols_.indexOf(*symbol, name));
    made.lists.push_back(listOf(s.body));
}

void BodyOutliner::associate(const Statement& s, outline::Statement& made) {
    made.kind = MadeKind::Block;
    made.expressions = parse(s, [&](TextParser& parser) {
        // The selectors do not see the construct's own names.
        const bool seesOwnNames = !s.symbols.empty() && s.scope == s.symbols[0]->owner;
        TextParser outside(symbols_, seesOwnNames ? s.scope->parent : s.scope, indices_);
        outside.isTyped = parser.isTyped;
        StringRef text = textOf(s);
        outline::Expressions points;
        for (const auto& [name, association] : llvm::zip(s.symbols, splitAtCommas(takeParenthesized(text)))) {
            const Expression pointer = symbols_.reference(*name, name->name, s.scope);
            points.push_back(
                node(NodeKind::Point, pointer.type, pointer, outside.value(association.split("=>").second)));
            made.declared.push_back(static_cast<int>(pointer.value));
        }
        parser.aside = std::move(outside.aside);
        return points;
    });
    made.lists.push_back(listOf(s.body));
}

/// SELECT TYPE and SELECT RANK, whose blocks each have a symbol of their own for the selector. Any other construct may
/// do anything with what it names, any number of times.
void BodyOutliner::guardedBlocks(const Statement& s, outline::Statement& made) {
    StringRef text = textOf(s);
    if (s.name.find("SELECT") == std::string::npos) {
        made.kind = MadeKind::Loop;
        made.expressions = {TextParser(symbols_, s.scope).anythingWith(text)};
        made.lists.push_back(loopBody(s, made));
        return;
    }
    const StringRef inside = takeParenthesized(text);
    const auto [name, selector] = inside.contains("=>") ? inside.split("=>") : std::pair(inside, inside);
    const Expression target =
        parse(s, [&](TextParser& parser) { return outline::listOf(parser.value(selector)); }).back();
    made.kind = MadeKind::Branch;
    made.expressions = {node(NodeKind::Inquiry, Type::Scalar, target)};
    for (const Statement& guarded : s.body) {
        outline::Statement way = convert(guarded);
        outline::pin(way);
        const Symbol* own = guarded.body.empty() ? nullptr : lookUp(guarded.body[0].scope, name.trim().str());
        if (own != nullptr && own->kind == Symbol::Kind::Association) {
            const Expression pointer = symbols_.reference(*own, own->name, s.scope);
            way.expressions = {node(NodeKind::Point, pointer.type, pointer, target)};
            way.declared = {static_cast<int>(pointer.value)};
            way.end = way.lists[0].back().end;
        }
        made.lists.push_back(outline::listOf(std::move(way)));
    }
    made.lists.emplace_back();
}

void BodyOutliner::leave(const Statement& s, outline::Statement& made) {
    int depth = 0;
    for (Enclosing& outer : llvm::drop_begin(llvm::reverse(enclosing_))) {
        const bool isOfLoop = isLoop(*outer.construct);
        depth += static_cast<int>(isOfLoop);
        if (s.name.empty() ? !isOfLoop : s.name != outer.construct->name)
            continue;
        if (isOfLoop) {
            made.kind = s.kind == Statement::Kind::Exit ? MadeKind::Break : MadeKind::Continue;
            made.depth = depth;
        } else {
            outer.exitLabel = outer.exitLabel != 0 ? outer.exitLabel : ++lastLabel_;
            made.kind = MadeKind::Jump;
            made.targets = {outer.exitLabel};
        }
        return;
    }
    isIncomplete_ = true;
}

} // namespace dvm::fortran
