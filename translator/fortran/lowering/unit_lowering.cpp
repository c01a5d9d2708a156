#include "translator/fortran/lowering/unit_lowering.h"

#include "translator/emit/spelling.h"
#include "translator/fortran/lowering/body_lowering.h"
#include "translator/fortran/lowering/impure_procedures.h"
#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {

std::string describe(const Override& known) {
    return fmt::format("it calls '{}' through a polymorphic object, and the type '{}' overrides that",
                       known.replaced->name, known.extension);
}

UnitLowering::UnitLowering(const ParsedSource& parsed, const DistributedNames& names, model::Diagnostics& reporter,
                           const FortranSettings& chosen)
    : source(parsed), distributed(names), diagnostics(reporter), settings(chosen) {
    unit.language = dvmh::Language::Fortran;
    unit.dialect = source.dialect();
    const std::function<void(const ProgramUnit&, const ProgramUnit*)> add = [&](const ProgramUnit& inner,
                                                                                const ProgramUnit* outer) {
        if (outer != nullptr && outer->scope->kind != Scope::Kind::Module)
            internal_[inner.symbol] = &inner;
        else if (inner.scope->kind == Scope::Kind::Procedure && inner.symbol != nullptr)
            exported_.emplace_back(&inner, outer != nullptr ? outer->scope : nullptr);
        for (const ProgramUnit& child : inner.children)
            add(child, &inner);
    };
    for (const ProgramUnit& top : source.program().units)
        add(top, nullptr);
    for (const auto& [procedure, module] : exported_)
        exportedByLinkName_.emplace(linkNameOf(*procedure->symbol), procedure);
    for (const auto& [number, symbol] : llvm::enumerate(source.program().symbols))
        if (symbol.declaration)
            symbolsByOffset_.emplace(symbol.declaration->begin, number);
    madeImpure_ = makeImpureWhereNeeded(*this);
}

emit::Statements UnitLowering::addDirective(model::Position position, dvmh::Action action, const OuterVariables& outer,
                                            const std::vector<std::string>& words) {
    unit.directives.push_back({source.listing().place(position), action, {outer.variables()}});
    return emit::dataDirectiveInFortran(unit.directives.size() - 1, outer.descriptions(), words);
}

const ProgramUnit* UnitLowering::bodyOf(const Symbol& procedure) const {
    if (internal_.contains(&procedure))
        return internal_.at(&procedure);
    const auto found = exportedByLinkName_.find(linkNameOf(procedure));
    return found != exportedByLinkName_.end() ? found->second : nullptr;
}

const Symbol* UnitLowering::definitionOf(const Symbol& procedure) const {
    const ProgramUnit* body = bodyOf(procedure);
    return body != nullptr ? body->symbol : nullptr;
}

/// The files that call the replaced procedures may have been compiled before these extensions were written.
void UnitLowering::announceOverrides() {
    for (const Override& known : source.program().overrides) {
        try {
            unit.overrides.push_back({&functionFor(*known.replaced, {}, 0), describe(known)});
        } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): no device can call it anyway
        }
    }
}

void UnitLowering::lowerProcedures() {
    // All are declared before any is lowered, as they call each other.
    std::vector<model::Function*> declared;
    for (const auto& [procedure, module] : exported_) {
        declared.push_back(nullptr);
        try {
            model::Function function = signatureOf(*procedure->symbol, {}, 0);
            if (const auto [entry, isNew] = functions_.try_emplace(emit::symbolOf(function, unit)); isNew)
                entry->second = declared.back() = &unit.functions.emplace_back(std::move(function));
        } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): every call of it fails for the same reason
        }
    }
    for (const auto& [exported, function] : llvm::zip_equal(exported_, declared))
        if (function != nullptr)
            BodyLowering(*this, globals, exported.second, function->body).defineFunction(*exported.first, *function);
    unit.globals = globals.variables();
    announceOverrides();
}

UnitLowering::Passing UnitLowering::passingOf(const Symbol* dummy) {
    if (dummy == nullptr)
        return Passing::Address;
    if (dummy->shape == Symbol::Shape::AssumedShape || dummy->shape == Symbol::Shape::Deferred)
        return Passing::Shaped;
    return dummy->byValue && dummy->rank == 0 && !dummy->optional ? Passing::Value : Passing::Address;
}

model::Function UnitLowering::signatureOf(const Symbol& procedure, const DataType& result, std::size_t arguments) {
    model::Function function{
        .name = procedure.name, .linkName = linkNameOf(procedure), .levels = declarations.levelsOf(procedure)};
    const auto add = [&](const std::string& name, const model::Type* type, bool readOnly,
                         model::Aliasing aliasing = model::Aliasing::Exclusive) {
        function.parameters.push_back(
            {&build.newVariable({.name = name, .type = type, .aliasing = aliasing}), readOnly});
    };
    const Symbol* value = procedure.result;
    if (value != nullptr && (value->pointer || value->allocatable))
        throw Unsupported{fmt::format("it calls '{}', whose result is allocatable or a pointer", procedure.name), true};
    if (value != nullptr && value->rank > 0)
        add(value->name, types.pointerTo(types.lower(value->type)), false);
    else if (value != nullptr || result.category != Category::Unknown)
        function.result = types.lower(value != nullptr ? value->type : result);

    std::vector<const Symbol*> dummies = procedure.dummies;
    dummies.resize(procedure.hasInterface ? dummies.size() : arguments);
    for (const Symbol* dummy : dummies) {
        if (dummy == nullptr)
            add("argument", build.addressType(), false);
        else if (passingOf(dummy) == Passing::Value)
            add(dummy->name, types.lower(dummy->type), true);
        else
            add(dummy->name, types.pointerTo(types.layoutOf(dummy->type)),
                (dummy->intentIn && !dummy->pointer) || (procedure.pure && value != nullptr), aliasingOf(*dummy));
        for (int word = 0; passingOf(dummy) == Passing::Shaped && word < 3 * dummy->rank; ++word)
            add("shape", build.indexType(), true);
    }
    return function;
}

/// A name that was given as a string may also be that of an external procedure of this file.
std::string UnitLowering::linkNameOnDevice(const Symbol& procedure) const {
    const std::optional<std::string> name = declarations.deviceNameOf(procedure);
    if (!name)
        return linkNameOf(procedure);
    return !exportedByLinkName_.contains(*name) && exportedByLinkName_.contains(*name + "_") ? *name + "_" : *name;
}

const model::Function& UnitLowering::functionFor(const Symbol& procedure, const DataType& result,
                                                 std::size_t arguments) {
    model::Function function = signatureOf(procedure, result, arguments);
    function.linkName = linkNameOnDevice(procedure);
    const model::Function*& known = functions_[emit::symbolOf(function, unit)];
    if (known == nullptr)
        known = &unit.functions.emplace_back(std::move(function));
    return *known;
}

const ProgramUnit* UnitLowering::internalProcedure(const Symbol& procedure) const {
    return internal_.contains(&procedure) ? internal_.at(&procedure) : nullptr;
}

void UnitLowering::useRuntimeIn(const ProgramUnit& programUnit) {
    if (!usingRuntime_.insert(&programUnit).second)
        return;
    if (programUnit.header)
        host.insertAfter(programUnit.header->end, {"use dvmh_host"});
    else
        host.insertAtEntry(spanOf(programUnit).begin, {"use dvmh_host"});
}

void UnitLowering::addToModule(const ProgramUnit& module, const std::string& name, const emit::Statements& body) {
    const bool needsContains = !module.contains && extendedModules_.insert(&module).second;
    emit::Statements subroutine = {fmt::format("subroutine {}() bind(C)", name), "use dvmh_host"};
    llvm::append_range(subroutine, body);
    subroutine.emplace_back("end subroutine");
    // An insertion at an entry precedes all others at its line.
    if (!module.submodule)
        host.insertAtEntry(module.contains.value_or(module.endStatement).begin, {"public :: " + name});
    if (needsContains)
        subroutine.insert(subroutine.begin(), "contains");
    host.insertBefore(module.endStatement.begin, subroutine);
}

std::vector<const Symbol*> UnitLowering::symbolsDeclaredIn(Span span) const {
    std::set<std::size_t> numbers;
    for (auto entry = symbolsByOffset_.lower_bound(span.begin);
         entry != symbolsByOffset_.end() && entry->first <= span.end; ++entry)
        numbers.insert(entry->second);
    std::vector<const Symbol*> symbols;
    for (const std::size_t number : numbers)
        if (const Symbol& symbol = source.program().symbols[number]; contains(span, symbol.declaration))
            symbols.push_back(&symbol);
    return symbols;
}

Span UnitLowering::spanOf(const ProgramUnit& programUnit) const {
    if (programUnit.header)
        return {programUnit.header->begin, programUnit.endStatement.end};
    // Only a main program can lack its first statement.
    const std::size_t previous =
        &programUnit == source.program().units.data() ? 0 : (&programUnit - 1)->endStatement.end;
    return {source.program().cooked.find_first_not_of(" ;\n", previous), programUnit.endStatement.end};
}

std::optional<model::Refusal> UnitLowering::omissionIn(Span span) const {
    const auto found = source.omitted().lower_bound(source.lineOf(span.begin));
    if (found == source.omitted().end() || found->first > source.lineOf(span.end - 1))
        return std::nullopt;
    return model::Refusal{source.listing().position(found->first, 0), found->second};
}

const Expr& UnitLowering::pathOf(const std::vector<const Symbol*>& chain) {
    const Expr* path = nullptr;
    for (const Symbol* symbol : chain) {
        Expr& part = paths_.emplace_back(Expr{Expr::Kind::Name, symbol->type, symbol->rank, {}, symbol});
        if (path != nullptr) {
            part.kind = Expr::Kind::Component;
            part.operands = {path};
        }
        path = &part;
    }
    return *path;
}

} // namespace dvm::fortran
