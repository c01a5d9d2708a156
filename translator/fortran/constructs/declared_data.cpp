#include "translator/fortran/constructs/declared_data.h"

#include "translator/fortran/constructs/lifetimes.h"
#include "translator/fortran/constructs/mapped_sections.h"
#include "translator/fortran/source/enclosing_units.h"
#include "translator/fortran/source/jumps.h"
#include "translator/fortran/source/references.h"
#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using dvmh::Action;
using dvmh::Direction;

emit::Enclosure addDirective(const SourceDirective& directive, Action action, const Scope* scope, UnitLowering& unit) {
    OuterVariables outer = unit.newOuterVariables();
    MappedSections mapped = listedSections(directive, nullptr, scope, outer, unit);
    if (mapped.sections.empty())
        return {};
    mapped.addClauses(nullptr);
    return addMappingDirective(directive.position, action, outer, mapped, unit);
}

/// A copy of the directive with only the items that `keeps` accepts.
SourceDirective withItems(const SourceDirective& directive,
                          const std::function<bool(const directives::Section&)>& keeps) {
    SourceDirective part = directive;
    std::erase_if(part.clauses, [&](const directives::Clause& clause) {
        return std::holds_alternative<directives::Section>(clause) && !keeps(std::get<directives::Section>(clause));
    });
    return part;
}

/// The device's copy of a static variable keeps its values between calls, as the host's does.
bool outlivesCall(const SourceDirective& directive, const directives::Section& item, const Scope* scope) {
    const Symbol* variable = lookUp(scope, llvm::StringRef(directive.textOf(item.variable)).lower());
    return item.direction == Direction::MapOnly &&
           (item.commonBlock || (variable != nullptr && (variable->saved || isGlobal(*variable))));
}

void mapInModule(const ProgramUnit& module, const SourceDirective& directive, UnitLowering& unit) {
    for (const directives::Section& item : directive.all<directives::Section>())
        if (item.direction != Direction::MapOnly && item.direction != Direction::MapTo &&
            item.direction != Direction::IfMapped)
            throw model::Refusal{item.keyword.position,
                                 fmt::format("in a module, {} cannot have '{}'", directive.title, item.keyword.text)};
    const SourceDirective mapping =
        withItems(directive, [](const auto& i) { return i.direction != Direction::IfMapped; });
    const emit::Statements call = addDirective(mapping, Action::DeclareData, module.scope, unit).before;
    if (call.empty())
        return;
    unit.creators.push_back(fmt::format("dvmh_map_{}_{}", unit.unit.tag, unit.creators.size()));
    unit.addToModule(module, unit.creators.back(), call);
}

/// The calls for a directive in a procedure or a BLOCK. Those after its statements end the mappings.
emit::Enclosure mapLocally(const SourceDirective& directive, const Scope* scope, UnitLowering& unit) {
    const auto isLasting = [&](const auto& item) { return outlivesCall(directive, item, scope); };
    const auto isTransient = [&](const auto& item) {
        return !isLasting(item) && item.direction != Direction::IsDeviceAddress;
    };
    emit::Statements before = addDirective(withItems(directive, isLasting), Action::DeclareData, scope, unit).before;
    const emit::Enclosure transient = addDirective(withItems(directive, isTransient), Action::BeginData, scope, unit);
    llvm::append_range(before, transient.before);
    return {before, transient.after};
}

void mapInBlock(const Statement& block, const ProgramUnit& procedure, const SourceDirective& directive,
                UnitLowering& unit) {
    if (block.body.empty())
        return;
    const Span end = unit.source.logicalLine(block.end - 1);
    if (!findExits(block.body).empty() || block.endLabel != 0 || end.begin < block.body.back().source.end)
        directive.refuse("is supported in a BLOCK only if that always runs to its END BLOCK, on a line of its own");
    const emit::Enclosure calls = mapLocally(directive, block.body[0].scope, unit);
    unit.useRuntimeIn(procedure);
    unit.host.insertAtEntry(block.body[0].source.begin, calls.before);
    unit.host.insertBefore(end.begin, calls.after);
}

void mapInProcedure(const ProgramUnit& procedure, const SourceDirective& directive, emit::Enclosure& calls,
                    UnitLowering& unit) {
    const emit::Enclosure own = mapLocally(directive, procedure.scope, unit);
    if (!own.after.empty() && !hasKnownExits(procedure, unit))
        directive.refuse("cannot stand in a procedure with an ENTRY, an alternate return, or a statement that dvm "
                         "cannot read");
    llvm::append_range(calls.before, own.before);
    llvm::append_range(calls.after, own.after);
}

/// The names that begin the items of an ALLOCATE statement, which Flang gives only as text.
std::vector<const Symbol*> objectsOfAllocate(const Statement& s, const ParsedSource& source) {
    const std::vector<Span> tokens = tokensOf(source.cooked(s.source), s.source.begin);
    const auto word = [&](std::size_t at) { return at < tokens.size() ? source.cooked(tokens[at]) : ""; };
    const std::size_t first = s.label != 0 ? 1 : 0;
    std::vector<const Symbol*> objects;
    int depth = 0;
    for (std::size_t at = first + 1; at < tokens.size() && word(first) == "allocate"; ++at) {
        const bool beginsItem = depth == 1 && (word(at - 1) == "(" || word(at - 1) == "," || word(at - 1) == ":");
        if (beginsItem && word(at + 1) != "=" && word(at + 1) != "%")
            objects.push_back(lookUp(s.scope, std::string(word(at))));
        depth += static_cast<int>(word(at) == "(") - static_cast<int>(word(at) == ")");
    }
    return objects;
}

/// The variables that the statement may allocate. Some may be null.
std::vector<const Symbol*> allocatedBy(const Statement& s, const ParsedSource& source) {
    if (s.kind == Statement::Kind::Other)
        return objectsOfAllocate(s, source);
    std::vector<const Symbol*> variables;
    const auto addWhole = [&](const Expr* e) {
        if (e != nullptr && e->kind == Expr::Kind::Name && e->symbol->allocatable)
            variables.push_back(e->symbol);
    };
    if (s.kind == Statement::Kind::Assign && s.operands[0]->rank == s.operands[1]->rank)
        addWhole(s.operands[0]);
    if (s.kind != Statement::Kind::Call)
        return variables;
    const Expr& call = *s.operands[0];
    for (const auto& [number, argument] : llvm::enumerate(call.operands)) {
        const bool described = call.symbol != nullptr && number < call.symbol->dummies.size();
        const Symbol* dummy = described ? call.symbol->dummies[number] : nullptr;
        if (call.name == "move_alloc" || (dummy != nullptr && dummy->allocatable && !dummy->intentIn))
            addWhole(argument);
    }
    return variables;
}

} // namespace

emit::Enclosure mapDeclaredData(const ProgramUnit& programUnit, UnitLowering& unit) {
    // A procedure that devices call finds its data where its caller has them, and a pure one can call no runtime.
    const Symbol* procedure = programUnit.scope->kind == Scope::Kind::Procedure ? programUnit.symbol : nullptr;
    if (procedure != nullptr && (unit.isPure(programUnit) || unit.declarations.isRoutine(*procedure)))
        return {};
    emit::Enclosure calls;
    for (const SourceDirective* directive : unit.declarations.dataDirectivesOf(programUnit))
        unit.diagnostics.attempt([&] {
            if (programUnit.scope->kind == Scope::Kind::Module)
                mapInModule(programUnit, *directive, unit);
            else if (const Statement* block = blockAround(directive->line, programUnit, unit.source))
                mapInBlock(*block, programUnit, *directive, unit);
            else
                mapInProcedure(programUnit, *directive, calls, unit);
        });
    return calls;
}

emit::Statements mapAllocatedData(const Statement& statement, UnitLowering& unit) {
    if (!unit.declarations.declaresVariables())
        return {};
    const model::Position position = unit.source.position(statement.source.begin);
    OuterVariables outer = unit.newOuterVariables();
    MappedSections mapped;
    for (const Symbol* variable : allocatedBy(isLogicalIf(statement) ? statement.body[0] : statement, unit.source)) {
        const DeviceDeclarations::Declared* declared = variable != nullptr ? unit.declarations.of(*variable) : nullptr;
        if (declared == nullptr ||
            (declared->direction != Direction::MapOnly && declared->direction != Direction::MapTo))
            continue;
        try {
            mapped.addWhole({.variable = outer.getListed(unit.pathOf({variable}), statement.scope),
                             .direction = declared->direction,
                             .zeroed = declared->zeroed},
                            outer);
        } catch (const Unsupported& failure) {
            throw model::Refusal{position, fmt::format("'{}' cannot be mapped, as {}", variable->name, failure.reason)};
        }
    }
    if (mapped.sections.empty())
        return {};
    mapped.addClauses(nullptr);
    return addMappingDirective(position, Action::DeclareData, outer, mapped, unit).before;
}

} // namespace dvm::fortran
