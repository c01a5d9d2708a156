#include "translator/fortran/constructs/lifetimes.h"

#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Statement::Kind;

/// A procedure with no directive may be called very often, so it announces only arrays of at least this size.
constexpr long bytesWorthAnnouncing = 16384;

bool holdsArray(const model::Type& type) {
    return type.kind == model::TypeKind::Array || llvm::any_of(type.fields, [](const model::Field& field) {
               return !field.name.empty() && holdsArray(*field.type);
           });
}

struct ProcedureSummary {
    bool hasDirectives = false;
    bool calls = false;
    std::vector<const Statement*> returns;
};

ProcedureSummary summarize(const ProgramUnit& programUnit, const ParsedSource& source) {
    ProcedureSummary found;
    forEachStatement(programUnit.body, [&](const Statement& s) {
        found.hasDirectives |= s.kind == Kind::Marker && !source.directiveOf(s).traits().allowedInKernels;
        found.calls |= s.kind == Kind::Call;
        for (const Expr* operand : s.operands)
            forEachPart(operand, [&](const Expr& part) { found.calls |= part.kind == Expr::Kind::Call; });
        if (s.kind == Kind::Return)
            found.returns.push_back(&s);
    });
    for (const ProgramUnit& internal : programUnit.children)
        found.hasDirectives |= summarize(internal, source).hasDirectives;
    return found;
}

/// Automatic and allocatable arrays are on the heap, which the runtime watches.
std::vector<const Symbol*> objectsOf(const ProgramUnit& programUnit, long leastBytes, UnitLowering& unit) {
    std::vector<const Symbol*> objects;
    for (const auto& [name, symbol] : programUnit.scope->names) {
        if (symbol->kind != Symbol::Kind::Variable || symbol->owner != programUnit.scope || symbol->dummy ||
            symbol->isResult || symbol->common != nullptr || symbol->allocatable || symbol->pointer ||
            symbol->crayPointee)
            continue;
        const model::Type* storage = unit.types.storageOf(*symbol);
        // Variables that share memory must be announced together.
        if (storage != nullptr && (symbol->equivalenced || (holdsArray(*storage) && storage->size >= leastBytes)))
            objects.push_back(symbol);
    }
    if (llvm::all_of(objects, [&](const Symbol* symbol) { return unit.types.storageOf(*symbol)->size < leastBytes; }))
        objects.clear();
    return objects;
}

/// Makes every exit from the procedure run `statements` first.
void addEpilogue(const ProgramUnit& procedure, const ProcedureSummary& found, emit::Statements statements,
                 UnitLowering& unit) {
    int label = 99999;
    while (unit.source.cooked(unit.spanOf(procedure)).find(std::to_string(label)) != std::string_view::npos)
        --label;
    for (const Statement* exit : found.returns)
        unit.host.replace(exit->source,
                          {fmt::format("{} goto {}", exit->label != 0 ? std::to_string(exit->label) : "", label)});
    if (!found.returns.empty())
        statements.insert(statements.begin(), fmt::format("{} continue", label));
    if (procedure.endLabel != 0) {
        const Span end = procedure.endStatement;
        unit.host.replace({end.begin, end.begin + unit.source.cooked(end).find_first_not_of("0123456789")}, {});
        statements.insert(statements.begin(), fmt::format("{} continue", procedure.endLabel));
    }
    unit.host.insertBefore(procedure.contains.value_or(procedure.endStatement).begin, statements);
}

} // namespace

bool hasKnownExits(const ProgramUnit& programUnit, const UnitLowering& unit) {
    bool hasAlternateReturn = false;
    forEachStatement(programUnit.body,
                     [&](const Statement& s) { hasAlternateReturn |= s.kind == Kind::Return && !s.operands.empty(); });
    return !programUnit.hasEntry && !hasAlternateReturn && !unit.omissionIn(unit.spanOf(programUnit));
}

void announceObjects(const ProgramUnit& programUnit, const emit::Enclosure& mappings, UnitLowering& unit) {
    const bool isMain = programUnit.scope->kind == Scope::Kind::Main;
    ProcedureSummary found = summarize(programUnit, unit.source);
    // A distributed array lives as long as its declared memory, so that must be announced.
    found.hasDirectives |= !unit.distributed.declaredIn(programUnit.scope).empty() || !mappings.before.empty();
    if (programUnit.body.empty() || (!found.hasDirectives && !found.calls) || unit.isPure(programUnit))
        return;
    const std::vector<const Symbol*> objects =
        objectsOf(programUnit, isMain || found.hasDirectives ? 1 : bytesWorthAnnouncing, unit);

    const bool allSaved = isMain || unit.settings.mostStackBytes == 0;
    const bool equivalentsSaved = llvm::any_of(objects, [](const Symbol* s) { return s->equivalenced && s->saved; });
    const bool exitsKnown = hasKnownExits(programUnit, unit);
    std::vector<std::string> saved;
    std::vector<std::string> unsaved;
    for (const Symbol* object : objects)
        if (allSaved || object->saved || (object->equivalenced && equivalentsSaved))
            saved.push_back(object->name);
        else if (exitsKnown)
            unsaved.push_back(object->name);

    emit::Enclosure calls = emit::objectsInFortran(saved, unsaved);
    if (calls.before.empty() && mappings.before.empty())
        return;
    for (const Symbol* object : objects)
        if (object->equivalenced && object->rank == 0 && object->type.category != Category::Derived)
            calls.before.push_back(emit::sharedScalarInFortran(object->name));
    llvm::append_range(calls.before, mappings.before);
    calls.after.insert(calls.after.begin(), mappings.after.begin(), mappings.after.end());
    unit.useRuntimeIn(programUnit);
    unit.host.insertAtEntry(programUnit.body[0].source.begin, calls.before);
    if (!calls.after.empty())
        addEpilogue(programUnit, found, calls.after, unit);
}

} // namespace dvm::fortran
