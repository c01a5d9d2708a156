#include "translator/fortran/constructs/atomic_constructs.h"

#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/source/references.h"
#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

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

Span targetTextOf(const Statement& s, const ParsedSource& source) {
    return {s.source.begin + source.cooked(s.source).find_first_not_of("0123456789 "),
            valueTextOf(s, source).begin - 1};
}

/// The places in `text` that spell the variable as `spelling` does, each with any parentheses of its own.
std::vector<Span> occurrencesOf(Span spelling, Span text, const ParsedSource& source) {
    const std::vector<Span> wanted = tokensOf(source.cooked(spelling), spelling.begin);
    const std::vector<Span> tokens = tokensOf(source.cooked(text), text.begin);
    const auto isAlike = [&](Span a, Span b) { return source.cooked(a) == source.cooked(b); };
    std::vector<Span> found;
    // The numbers before the first token wrap around, and so give no word either.
    const auto word = [&](std::size_t at) { return at < tokens.size() ? source.cooked(tokens[at]) : " "; };
    for (std::size_t at = 0; at + wanted.size() <= tokens.size(); ++at) {
        if (!std::equal(wanted.begin(), wanted.end(), &tokens[at], isAlike) || word(at - 1) == "%")
            continue;
        const std::size_t last = at + wanted.size() - 1;
        const bool isEnclosed = word(at - 1) == "(" && word(last + 1) == ")" && !isNamePart(word(at - 2)[0]);
        found.push_back({tokens[isEnclosed ? at - 1 : at].begin, tokens[isEnclosed ? last + 1 : last].end});
    }
    return found;
}

/// Makes the assignment call the atomic variable `name`. It also turns `x = x - a - b`, which other compilers take but
/// gfortran's OpenMP does not, into `x = x + (0 - a - b)`.
void rewriteAssignment(const Statement& s, Span spelling, const std::string& name, UnitLowering& unit) {
    const Span value = valueTextOf(s, unit.source);
    bool gathers = depthOfTerm(*s.operands[1], *s.operands[0]).value_or(0) >= 2;
    for (const Span place : occurrencesOf(spelling, s.source, unit.source)) {
        if (place.begin >= value.begin && std::exchange(gathers, false)) {
            unit.host.replace({value.begin, value.begin}, {name + " + ("});
            unit.host.replace(place, {"0"});
            unit.host.replace({value.end, value.end}, {")"});
        } else if (name != unit.source.spell(place)) {
            unit.host.replace(place, {name});
        }
    }
}

/// The assignment whose target is the atomic variable.
const Statement& updateAmong(Statements assignments) {
    const bool readsFirst =
        assignments.size() > 1 && isSame(&unconverted(*assignments[0].operands[1]), assignments[1].operands[0]);
    return assignments[readsFirst ? 1 : 0];
}

/// gfortran's OpenMP refuses an allocatable variable, and a statement that uses another part of the same array or
/// structure. An ASSOCIATE name for the atomic variable avoids both.
bool needsAlias(Statements assignments, AtomicClause clause) {
    const Expr& variable = *updateAmong(assignments).operands[0];
    bool needs = variable.symbol != nullptr && variable.symbol->allocatable;
    int otherParts = 0;
    for (const Statement& s : assignments)
        for (const Expr* operand : s.operands)
            forEachPart(operand, [&](const Expr& part) {
                otherParts += static_cast<int>(part.kind == Expr::Kind::Name && part.symbol == rootOf(variable)) -
                              static_cast<int>(isSame(&part, &variable));
            });
    needs |= otherParts > 0;
    return needs && clause != AtomicClause::Read && assignments.back().label == 0;
}

/// Returns false if the program's own OpenMP directive is there already, and can stay.
bool takesOverFromOpenMp(Statements assignments, bool aliased, UnitLowering& unit) {
    if (!unit.openMp.atomicOn(assignments[0]))
        return true;
    for (const auto& [number, construct] : llvm::enumerate(unit.openMp.constructs()))
        if (aliased && construct.directive.kind == directives::OpenMp::Kind::Atomic &&
            construct.whole.contains(unit.openMp.stretchOf(assignments[0].source)))
            for (const std::size_t line : unit.openMp.linesOf(number))
                unit.host.drop(line);
    return aliased;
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
    const bool aliased = needsAlias(assignments, clause);
    if (!takesOverFromOpenMp(assignments, aliased, unit))
        return;
    if (inPure)
        directive.refuse("cannot stand in a pure procedure");
    unit.usesOpenMp = true;
    const Span spelling = targetTextOf(updateAmong(assignments), unit.source);
    const std::string variable = llvm::StringRef(unit.source.spell(spelling)).trim().str();
    const std::string name = aliased ? "dvmh_atomic" : variable;
    emit::Enclosure around{{fmt::format("!$omp atomic {}", wordOf(clause))}};
    if (captures)
        around.after.emplace_back("!$omp end atomic");
    if (aliased) {
        around.before.insert(around.before.begin(), fmt::format("associate ({} => {})", name, variable));
        around.after.emplace_back("end associate");
    }
    unit.host.insertBefore(assignments[0].source.begin, around.before);
    for (const Statement& s : assignments)
        rewriteAssignment(s, spelling, name, unit);
    if (!around.after.empty())
        unit.host.insertAfter(assignments.back().end, around.after);
}

void visit(Statements list, bool inPure, UnitLowering& unit) {
    for (const auto& [number, s] : llvm::enumerate(list)) {
        visit(s.body, inPure, unit);
        visit(s.otherwise, inPure, unit);
        const SourceDirective* directive = s.kind == Statement::Kind::Marker ? &unit.source.directiveOf(s) : nullptr;
        const Statements following = list.subspan(number + 1);
        if (directive != nullptr && directive->kind == directives::Kind::Atomic && !directive->closes)
            unit.diagnostics.attempt([&] { makeAtomic(*directive, following, inPure, unit); });
    }
}

} // namespace

void makeAtomicOnHost(const ProgramUnit& programUnit, UnitLowering& unit) {
    visit(programUnit.body, unit.isPure(programUnit), unit);
}

} // namespace dvm::fortran
