#include "translator/fortran/distributed/distributed_arrays.h"

#include "translator/fortran/distributed/mapping_scope.h"
#include "translator/fortran/source/array_references.h"
#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Entry = DistributedNames::Entry;

/// The name of the module procedure that creates the entry. It must be in the module, since only there are all the
/// names in the module's directives visible.
std::string creatorOf(const Entry& entry) {
    return fmt::format("dvmh_create_{:x}", constructs::hashOfName(entry.scope->name + "%" + entry.name));
}

bool isMadeByDeclaration(const Entry& entry) {
    if (entry.entity == DistributedNames::Entity::Template)
        return !entry.bounds.empty() && !entry.bounds[0].second.empty();
    return entry.entity == DistributedNames::Entity::Array && !entry.symbol->dummy && !entry.symbol->allocatable &&
           !entry.symbol->pointer;
}

void createInModule(const ProgramUnit& module, const std::vector<const Entry*>& entries, UnitLowering& unit) {
    for (const Entry* entry : entries) {
        if (entry->entity != DistributedNames::Entity::Array && !isMadeByDeclaration(*entry))
            continue;
        const std::string name = creatorOf(*entry);
        unit.diagnostics.attempt(
            [&] { unit.addToModule(module, name, create(*entry, module.scope, entry->bounds, unit)); });
        if (isMadeByDeclaration(*entry))
            unit.creators.push_back(name);
    }
}

void refuseStatementFunctions(const ProgramUnit& programUnit, UnitLowering& unit) {
    for (const auto& [name, symbol] : programUnit.scope->names)
        forEachPart(symbol->kind == Symbol::Kind::StatementFunction ? symbol->value : nullptr, [&, symbol = symbol](
                                                                                                   const Expr& part) {
            if (part.kind == Expr::Kind::Name && unit.distributed.of(part.symbol) != nullptr && symbol->declaration)
                unit.diagnostics.error(
                    unit.source.position(symbol->declaration->begin),
                    fmt::format("a statement function cannot use the distributed array '{}'", part.symbol->name));
        });
}

} // namespace

emit::Statements create(const Entry& entry, const Scope* scope,
                        const std::vector<std::pair<std::string, std::string>>& bounds, UnitLowering& unit) {
    const SourceDirective& directive = *entry.declaration;
    OuterVariables outer = unit.newOuterVariables();
    MappingScope names(directive, scope, outer, unit);
    const model::Variable* array =
        entry.symbol != nullptr ? names.variableNamed(entry.mention) : outer.getTemplate(entry, bounds);

    const Symbol* symbol = entry.symbol;
    const bool lasting =
        entry.scope->kind != Scope::Kind::Procedure || entry.common ||
        (symbol != nullptr && (symbol->saved || symbol->common != nullptr || !isMadeByDeclaration(entry)));
    constructs::HostWords words = {lasting && (symbol != nullptr || isMadeByDeclaration(entry)) ? "1" : "0",
                                   names.literal(DVMH_UNKNOWN)};
    const SourceDirective& shadows = entry.shadows != nullptr ? *entry.shadows : directive;
    MappingScope widths(shadows, scope, outer, unit);
    llvm::append_range(words, constructs::MappingWords(shadows, widths).shadows(*array, entry.mention));
    llvm::append_range(words, constructs::MappingWords(directive, names).mapping(*array, entry.mention));
    return unit.addDirective(directive.position, dvmh::Action::Create, outer, words);
}

emit::Statements createAllocated(const Symbol& array, const Scope* scope, UnitLowering& unit) {
    const Entry& entry = *unit.distributed.of(&array);
    if (entry.scope->kind != Scope::Kind::Module)
        return create(entry, scope, {}, unit);
    const std::string name = creatorOf(entry);
    for (const Scope* outer = scope; outer != nullptr; outer = outer->parent)
        if (outer == entry.scope)
            return {fmt::format("call {}()", name)};
    return {"block",          "interface",     fmt::format("subroutine {}() bind(C)", name),
            "end subroutine", "end interface", fmt::format("call {}()", name),
            "end block"};
}

void createDeclaredArrays(const ProgramUnit& programUnit, UnitLowering& unit) {
    if (unit.distributed.empty())
        return;
    refuseStatementFunctions(programUnit, unit);
    const std::vector<const Entry*> entries = unit.distributed.declaredIn(programUnit.scope);
    if (programUnit.scope->kind == Scope::Kind::Module) {
        createInModule(programUnit, entries, unit);
        return;
    }
    for (const Entry* entry : entries)
        unit.diagnostics.attempt([&] {
            if (programUnit.hasEntry)
                throw model::Refusal{entry->mention.position,
                                     "a procedure with ENTRY cannot declare distributed arrays"};
            if (entry->symbol != nullptr && entry->symbol->value != nullptr && !entry->symbol->pointer)
                throw model::Refusal{entry->mention.position,
                                     fmt::format("'{}' cannot be distributed: it has an initial value", entry->name)};
            if (entry->symbol != nullptr && entry->symbol->dummy && programUnit.symbol != nullptr)
                unit.unit.inherited.push_back(
                    {linkNameOf(*programUnit.symbol),
                     static_cast<std::size_t>(llvm::find(programUnit.symbol->dummies, entry->symbol) -
                                              programUnit.symbol->dummies.begin()) +
                         1});
            if (!isMadeByDeclaration(*entry) || programUnit.body.empty())
                return;
            unit.useRuntimeIn(programUnit);
            unit.host.insertAtEntry(programUnit.body[0].source.begin,
                                    create(*entry, programUnit.scope, entry->bounds, unit));
        });
}

} // namespace dvm::fortran
