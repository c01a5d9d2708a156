#include "translator/fortran/constructs/atomic_constructs.h"

#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/source/references.h"
#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using directives::AtomicClause;
using model::Refusal;

const char* wordOf(AtomicClause clause) {
    switch (clause) {
    case AtomicClause::Read: return "read";
    case AtomicClause::Write: return "write";
    case AtomicClause::Update: return "update";
    case AtomicClause::Capture: break;
    }
    return "capture";
}

const Expr& unconverted(const Expr& e) {
    return e.kind == Expr::Kind::Intrinsic && e.name == "convert" ? unconverted(*e.operands[0]) : e;
}

bool uses(const Expr& value, const Expr& variable) {
    bool found = false;
    forEachPart(&value, [&](const Expr& part) { found |= isSame(&part, &variable); });
    return found;
}

/// What the assignments lack for this clause; null if they have its form.
const char* faultOf(Statements assignments, AtomicClause clause) {
    const Expr& target = *assignments[0].operands[0];
    const Expr& value = unconverted(*assignments[0].operands[1]);
    switch (clause) {
    case AtomicClause::Read: return isDesignator(value) ? nullptr : "must have the form 'v = x'";
    case AtomicClause::Write: return uses(value, target) ? "cannot read the variable that it writes" : nullptr;
    case AtomicClause::Update: return uses(value, target) ? nullptr : "must have the form 'x = x op expression'";
    case AtomicClause::Capture: break;
    }
    const bool captures =
        isSame(&value, assignments[1].operands[0]) || isSame(&unconverted(*assignments[1].operands[1]), &target);
    return captures ? nullptr : "must assign to a variable 'x', and have 'v = x' before or after that";
}

void check(const SourceDirective& directive, Statements assignments, const ParsedSource& source) {
    for (const Statement& s : assignments) {
        const model::Position position = source.position(s.source.begin);
        if (s.kind != Statement::Kind::Assign)
            throw Refusal{position, fmt::format("{} applies only to assignments", directive.title)};
        if (const Expr& target = *s.operands[0];
            target.rank > 0 || target.type.category == Category::Derived || target.type.category == Category::Character)
            throw Refusal{position, fmt::format("{} needs a scalar that is a number or a logical", directive.title)};
    }
    if (const char* fault = faultOf(assignments, directive.get<directives::AtomicAccess>().kind))
        throw Refusal{source.position(assignments[0].source.begin),
                      fmt::format("the statement of {} {}", directive.title, fault)};
}

/// How many additions and subtractions lead from the value down to the variable, if that is one of its positive terms.
std::optional<int> depthOfTerm(const Expr& value, const Expr& variable) {
    const Expr& sum = unconverted(value);
    if (isSame(&sum, &variable))
        return 0;
    if (sum.kind != Expr::Kind::Intrinsic || (sum.name != "+" && sum.name != "-"))
        return std::nullopt;
    std::optional<int> depth = depthOfTerm(*sum.operands[0], variable);
    if (!depth && sum.name == "+")
        depth = depthOfTerm(*sum.operands[1], variable);
    return depth ? std::optional(*depth + 1) : std::nullopt;
}

/// Turns `x = x - a - b`, which other compilers take but gfortran's OpenMP does not, into `x = x + (0 - a - b)`.
void gatherTerms(const Statement& s, UnitLowering& unit) {
    if (depthOfTerm(*s.operands[1], *s.operands[0]).value_or(0) < 2)
        return;
    const ParsedSource& source = unit.source;
    const Span value = valueTextOf(s, source);
    const std::size_t start = s.source.begin + source.cooked(s.source).find_first_not_of("0123456789 ");
    const Span target{start, value.begin - 1};
    const std::vector<Span> tokens = tokensOf(source.cooked(value), value.begin);
    const auto term = std::ranges::search(tokens, tokensOf(source.cooked(target), target.begin),
                                          [&](Span a, Span b) { return source.cooked(a) == source.cooked(b); });
    if (term.empty() || (term.begin() != tokens.begin() && source.cooked(term.begin()[-1]) == "%"))
        return;
    unit.host.replace({value.begin, value.begin}, {source.spell(target) + " + ("});
    unit.host.replace({term.front().begin, term.back().end}, {"0"});
    unit.host.replace({value.end, value.end}, {")"});
}

/// `following` are the statements after the directive in its list.
void makeAtomic(const SourceDirective& directive, Statements following, bool inPure, UnitLowering& unit) {
    const AtomicClause clause = directive.get<directives::AtomicAccess>().kind;
    const bool captures = clause == AtomicClause::Capture;
    if (captures && (following.size() < 3 || following[2].kind != Statement::Kind::Marker))
        directive.refuse("must hold two assignments");
    if (following.empty())
        return;
    const Statements assignments = following.first(captures ? 2 : 1);
    check(directive, assignments, unit.source);
    if (inPure)
        directive.refuse("cannot stand in a pure procedure");
    unit.usesOpenMp = true;
    unit.host.insertBefore(assignments[0].source.begin, {fmt::format("!$omp atomic {}", wordOf(clause))});
    for (const Statement& s : assignments)
        gatherTerms(s, unit);
    if (captures)
        unit.host.insertAfter(assignments[1].end, {"!$omp end atomic"});
}

void visit(Statements list, bool inPure, UnitLowering& unit) {
    for (const auto& [number, s] : llvm::enumerate(list)) {
        visit(s.body, inPure, unit);
        visit(s.otherwise, inPure, unit);
        const SourceDirective* directive = s.kind == Statement::Kind::Marker ? &unit.source.directiveOf(s) : nullptr;
        const Statements following = list.subspan(number + 1);
        // The program's own OpenMP directive may be there already.
        if (directive != nullptr && directive->kind == directives::Kind::Atomic && !directive->closes &&
            (following.empty() || !unit.openMp.atomicOn(following[0])))
            unit.diagnostics.attempt([&] { makeAtomic(*directive, following, inPure, unit); });
    }
}

} // namespace

void makeAtomicOnHost(const ProgramUnit& programUnit, UnitLowering& unit) {
    visit(programUnit.body, programUnit.symbol != nullptr && programUnit.symbol->pure, unit);
}

} // namespace dvm::fortran
