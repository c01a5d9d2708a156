#include "translator/fortran/lowering/statement_lowering.h"

#include "translator/analysis/data_sharing/atomics.h"
#include "translator/fortran/lowering/assignment_lowering.h"
#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/call_lowering.h"
#include "translator/fortran/lowering/designator_lowering.h"
#include "translator/fortran/lowering/expression_lowering.h"
#include "translator/fortran/lowering/host_code_lowering.h"
#include "translator/fortran/lowering/intrinsic_lowering.h"
#include "translator/fortran/lowering/local_initializer.h"
#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/lowering/variable_lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using model::Operator;
using Made = model::Statement::Kind;
using Written = Statement::Kind;

/// The clause of an Atomic directive, if the statement is the marker that begins one.
std::optional<directives::AtomicClause> atomicBegunBy(const Statement& s, const ParsedSource& source) {
    const SourceDirective* directive = s.kind == Written::Marker ? &source.directiveOf(s) : nullptr;
    if (directive == nullptr || directive->kind != directives::Kind::Atomic || directive->closes)
        return std::nullopt;
    return directive->get<directives::AtomicAccess>().kind;
}

/// How many loops the marker's directive covers, if it says so with a constant. All indices of a DO CONCURRENT are
/// parallel anyway.
std::optional<long> depthAt(const Statement& marker, const Statement& loop, const ParsedSource& source) {
    const SourceDirective& directive = source.directiveOf(marker);
    const auto* depth = directive.find<directives::LoopDepth>();
    const std::size_t number = depth != nullptr ? directive.operandNumber(depth->count) : SIZE_MAX;
    if (number >= marker.operands.size())
        return std::nullopt;
    return loop.kind == Written::Concurrent ? 1 : constantOf(marker.operands[number]);
}

} // namespace

void StatementLowering::loopOfStep(const Statement& loop) {
    const Work iteration = [&] {
        if (loop.kind == Written::Do)
            loopBody(loop);
        else
            hostCode_.guarded({&loop, 1}, [&] { concurrent(loop, 0); });
    };
    jumps_.inProcedure(loop.body, [&] { jumps_.inConstruct(loop, iteration); });
}

void StatementLowering::wholeBody(Statements list) {
    const ProgramUnit* procedure = names_.procedures().empty() ? nullptr : names_.procedures().back();
    if (procedure != nullptr && !unit_.openMp.constructs().empty()) {
        const Span own{unit_.spanOf(*procedure).begin, procedure->contains.value_or(procedure->endStatement).end};
        if (const auto* limit = analysis::limitByOpenMp(unit_.openMp.constructs(), unit_.openMp.stretchOf(own), build_))
            out_.evaluate(limit);
    }
    jumps_.inProcedure(list, [&] {
        statements(list);
        if (procedure != nullptr)
            jumps_.placeLabel(procedure->endLabel);
    });
}

void StatementLowering::statements(Statements list) {
    std::optional<directives::AtomicClause> announced;
    while (!list.empty()) {
        const Statement& s = list.front();
        jumps_.placeLabel(s.label);
        build_.position = source_.position(s.source.begin);
        const auto order = calls_.beginStatement(s);
        const std::optional<directives::AtomicClause> clause = announced ? announced : unit_.openMp.atomicOn(s);
        const Statements taken = list.first(clause == directives::AtomicClause::Capture && list.size() > 1 ? 2 : 1);
        noted(taken, [&] { hostCode_.guarded(taken, [&] { clause ? atomic(taken, *clause) : statement(s); }); });
        announced = atomicBegunBy(s, source_);
        list = list.subspan(taken.size());
    }
}

/// The first of the statements gets all the code that `work` writes for them.
void StatementLowering::noted(Statements taken, const Work& work) {
    if (unit_.unit.dialect == dvmh::Dialect::Dvmh) {
        work();
        return;
    }
    const Statement& s = taken.front();
    if (const Statement* marker = s.kind != Written::Marker ? std::exchange(loopMarker_, nullptr) : nullptr)
        notes.addDirective(source_.directiveOf(*marker), &s, placesAt(*marker), depthAt(*marker, s, source_));
    for (const Statement& each : taken) {
        const std::size_t known = body_.locals.size();
        const model::Statement* code = &each == &s ? out_.collect(work) : build_.block({});
        out_.emit(code);
        notes.addStatement(&each, code, variables_.localsOf(each, known));
    }
}

constructs::LoweringNotes::PlaceOf StatementLowering::placesAt(const Statement& marker) {
    return [this, &marker](directives::Phrase name) {
        const std::size_t number = source_.directiveOf(marker).operandNumber(name);
        const Expr* path = number < marker.operands.size() ? marker.operands[number] : nullptr;
        const Expression* place = nullptr;
        if (path == nullptr || !isDesignator(*path))
            return place;
        try {
            // The place is never evaluated, so the statements that it needs are dropped.
            out_.collect([&] {
                const Entity entity = designators_.designator(*path);
                place = entity.isArray() ? out_.memory(out_.firstAddress(entity), entity.type) : entity.value();
            });
        } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): any statement that uses it says why
        }
        return place;
    };
}

void StatementLowering::atomic(Statements construct, directives::AtomicClause clause) {
    const model::Statement* plain = out_.collect([&] {
        for (const Statement& s : construct)
            statement(s);
    });
    out_.emit({Made::Block, nullptr, {analysis::makeAtomic(*plain, clause, build_, body_)}});
}

void StatementLowering::statement(const Statement& s) {
    switch (s.kind) {
    case Written::Nothing:
    case Written::Case: return;
    case Written::Assign: assignments_.assignment(*s.operands[0], *s.operands[1]); return;
    case Written::PointerAssign: assignments_.pointerAssignment(*s.operands[0], *s.operands[1]); return;
    case Written::Call:
        if (s.operands[0]->kind == Expr::Kind::Intrinsic)
            intrinsics_.intrinsicSubroutine(*s.operands[0]);
        else if (s.targets.empty())
            expressions_.expression(*s.operands[0]);
        else
            throw Unsupported{"it has a call with alternate returns", true};
        return;
    case Written::If:
        jumps_.inConstruct(s, [&] {
            out_.when(
                expressions_.scalar(*s.operands[0]), [&] { statements(s.body); },
                s.otherwise.empty() ? Work() : [&] { statements(s.otherwise); });
        });
        return;
    case Written::Do:
        jumps_.inConstruct(s, [&] {
            countedLoop(s, designators_.designator(unit_.pathOf(s.symbols)), s.operands, [&] { loopBody(s); });
        });
        return;
    case Written::DoWhile:
        jumps_.inConstruct(s, [&] {
            const Expression* condition =
                s.operands.empty() ? nullptr : out_.enclosed([&] { return expressions_.scalar(*s.operands[0]); });
            out_.emit({Made::While, condition, {out_.collect([&] { loopBody(s); })}});
        });
        return;
    case Written::Forall:
        if (!hasIndependentIterations(s)) {
            dependentForall(s);
            return;
        }
        [[fallthrough]];
    case Written::Concurrent: jumps_.inConstruct(s, [&] { concurrent(s, s.symbols.size()); }); return;
    case Written::Where: assignments_.where(s); return;
    case Written::Select:
        jumps_.inConstruct(s, [&] { select(out_.stable(expressions_.scalar(*s.operands[0])), s.body); });
        return;
    case Written::Block:
        locals_.initializeLocals({s.source.begin, s.body.empty() ? s.end : s.body[0].source.begin});
        if (!s.body.empty() && s.body[0].scope->kind == Scope::Kind::Construct)
            locals_.zeroLocals(s.body[0].scope);
        jumps_.inConstruct(s, [&] { statements(s.body); });
        return;
    case Written::Associate:
        for (const Symbol* name : s.symbols)
            names_.bind(*name, expressions_.captured(*name->value));
        jumps_.inConstruct(s, [&] { statements(s.body); });
        return;
    case Written::Marker:
        if (!source_.directiveOf(s).traits().allowedInKernels)
            throw Unsupported{"it calls a procedure that has a region or moves data", true};
        if (source_.directiveOf(s).kind == directives::Kind::Loop && !source_.directiveOf(s).closes)
            expectLoop(s);
        return;
    case Written::Other: output_.statement(s); return;
    default: jump(s);
    }
}

void StatementLowering::loopBody(const Statement& s) {
    statements(s.body);
    jumps_.endPass(s);
}

/// The number of passes is fixed on entry, and the index ends one step beyond its last value.
void StatementLowering::countedLoop(const Statement& s, const Entity& index, std::span<const Expr* const> bounds,
                                    const Work& body) {
    const model::Type* type = index.type;
    if (!type->isInteger())
        throw Unsupported{"it has a DO loop over real numbers"};
    const auto bound = [&](const Expr* e) {
        if (e == nullptr || constantOf(e))
            return build_.integer(type, constantOf(e).value_or(1));
        return out_.stable(build_.convert(expressions_.scalar(*e), type));
    };
    const Expression* first = bound(bounds[0]);
    const Expression* last = bound(bounds[1]);
    const Expression* step = bound(bounds[2]);
    const Expression* variable = index.value();
    const Expression* advance = build_.assign(variable, applyOperator(out_, "+", type, variable, step));
    const std::optional<long> known = constantOf(step);
    const Expression* condition = nullptr;
    if (known && type->size >= long{sizeof(int)}) {
        condition = out_.test(*known > 0 ? Operator::LessOrEqual : Operator::GreaterOrEqual, variable, last);
    } else {
        condition = out_.copyOf(out_.tripCount(first, last, step));
        advance = build_.sequence({advance, build_.assign(condition, out_.minus(condition, build_.index(1)))});
    }
    out_.assign(variable, first);
    const model::Statement* passes = out_.collect(body);
    build_.position = source_.position(s.source.begin);
    // An index that is a dummy argument is no variable of the model.
    if (variable->kind != Kind::Variable) {
        out_.emit({Made::While, condition, {passes}, advance});
        return;
    }
    const model::Axis axis{.index = variable->variable,
                           .comparison = model::comparisonOfDo(known),
                           .first = first,
                           .limit = last,
                           .step = step};
    out_.emit(build_.countedLoop(axis, condition, advance, passes));
}

void StatementLowering::concurrent(const Statement& s, std::size_t indices) {
    if (indices > 0)
        countedLoop(s, designators_.designator(unit_.pathOf({s.symbols[indices - 1]})),
                    std::span(s.operands).subspan((3 * indices) - 2, 3), [&] { concurrent(s, indices - 1); });
    else if (s.operands[0] != nullptr)
        out_.when(expressions_.scalar(*s.operands[0]), [&] { loopBody(s); });
    else
        loopBody(s);
}

/// The mask is evaluated for all indices first. Then each assignment computes all its values before it stores any.
void StatementLowering::dependentForall(const Statement& s) {
    const auto isPlain = [](const Statement& inner) {
        const Expr* target = inner.kind == Written::Assign ? inner.operands[0] : nullptr;
        return target != nullptr && target->rank == 0 && target->type.category != Category::Derived &&
               target->type.category != Category::Character &&
               !readsMemoryOf(*target, target, [&](const Expr& part) { return &part != target; });
    };
    if (unit_.unit.distributed || !llvm::all_of(s.body, isPlain))
        throw Unsupported{"it has a FORALL that reads other elements of an array that it assigns"};

    Expressions firsts;
    Expressions steps;
    Expressions counts;
    for (std::size_t at = 1; at < s.operands.size(); at += 3) {
        firsts.push_back(out_.stable(expressions_.scalar(*s.operands[at])));
        steps.push_back(s.operands[at + 2] ? out_.stable(expressions_.scalar(*s.operands[at + 2])) : build_.index(1));
        counts.push_back(
            out_.tripCount(firsts.back(), out_.stable(expressions_.scalar(*s.operands[at + 1])), steps.back()));
    }
    std::optional<Entity> mask;
    const auto forAll = [&](const std::function<void(const Expressions&)>& work) {
        out_.forEach(counts, [&](const Expressions& positions) {
            for (const auto& [index, first, step, position] : llvm::zip_equal(s.symbols, firsts, steps, positions))
                out_.assign(variables_.named(*index).value(), out_.plus(first, out_.times(position, step)));
            if (mask)
                out_.when(out_.nth(*mask, positions), [&] { work(positions); });
            else
                work(positions);
        });
    };
    const auto allValuesOf = [&](const Expr& value) {
        const Entity values = out_.newObject("t", unit_.types.lower(value.type), out_.shapeOf(counts));
        forAll([&](const Expressions& at) { out_.assign(out_.nth(values, at), expressions_.scalar(value)); });
        return values;
    };
    if (s.operands[0] != nullptr)
        mask = allValuesOf(*s.operands[0]);
    for (const Statement& assignment : s.body) {
        build_.position = source_.position(assignment.source.begin);
        const Entity values = allValuesOf(*assignment.operands[1]);
        forAll([&](const Expressions& at) {
            out_.assign(expressions_.scalar(*assignment.operands[0]), out_.nth(values, at));
        });
    }
}

void StatementLowering::select(const Expression* selector, Statements cases) {
    const auto matches = [&](const Expr* value, std::string_view comparison) {
        return value != nullptr
                   ? applyOperator(out_, comparison, build_.indexType(), selector, expressions_.scalar(*value))
                   : build_.index(1);
    };
    const model::Statement* rest = nullptr;
    if (const auto fallback = llvm::find_if(cases, [](const Statement& s) { return s.operands.empty(); });
        fallback != cases.end())
        rest = out_.collect([&] { statements(fallback->body); });
    for (const Statement& branch : llvm::reverse(cases)) {
        const Expression* condition = nullptr;
        for (std::size_t n = 0; n < branch.operands.size(); n += 2) {
            const Expr* low = branch.operands[n];
            const Expr* high = branch.operands[n + 1];
            const Expression* within =
                low == high ? matches(low, "==") : out_.test(Operator::And, matches(low, ">="), matches(high, "<="));
            condition = condition != nullptr ? out_.test(Operator::Or, condition, within) : within;
        }
        if (condition == nullptr)
            continue;
        model::Statement choice{Made::If, condition, {out_.collect([&] { statements(branch.body); })}};
        if (rest != nullptr)
            choice.children.push_back(rest);
        rest = build_.make(std::move(choice));
    }
    if (rest != nullptr)
        out_.emit({Made::Block, nullptr, {rest}});
}

void StatementLowering::jump(const Statement& s) {
    const auto goToTarget = [&](std::size_t number) { jumps_.goToLabel(s.targets[number]); };
    if (s.kind == Written::Goto) {
        goToTarget(0);
    } else if (s.kind == Written::Return) {
        if (!s.operands.empty())
            throw Unsupported{"it has an alternate return", true};
        jumps_.goToEnd();
    } else if (s.kind == Written::Cycle || s.kind == Written::Exit) {
        jumps_.cycleOrExit(s);
    } else if (s.kind == Written::ComputedGoto) {
        const Expression* selector = out_.stable(expressions_.scalar(*s.operands[0]));
        for (std::size_t n = 0; n < s.targets.size(); ++n)
            out_.when(out_.test(Operator::Equal, selector, build_.index(n + 1)), [&] { goToTarget(n); });
    } else {
        const Expression* number = out_.stable(expressions_.scalar(*s.operands[0]));
        const Expression* zero = build_.make(Kind::Zero, number->type);
        out_.when(out_.test(Operator::Less, number, zero), [&] { goToTarget(0); });
        out_.when(out_.test(Operator::Equal, number, zero), [&] { goToTarget(1); });
        goToTarget(2);
    }
}

} // namespace dvm::fortran
