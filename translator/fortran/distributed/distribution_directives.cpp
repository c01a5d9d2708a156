#include "translator/fortran/distributed/distribution_directives.h"

#include "translator/fortran/distributed/distributed_arrays.h"
#include "translator/fortran/distributed/mapping_scope.h"
#include "translator/fortran/source/references.h"
#include "translator/model/invariant.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using dvmh::Action;

const DistributedNames::Entry& templateNamed(const directives::Token& name, const Marker& marker, UnitLowering& unit) {
    const DistributedNames::Entry* entry = unit.distributed.named(marker.node.scope, name.text);
    if (entry == nullptr || entry->entity != directives::Entity::Template)
        throw model::Refusal{name.position, fmt::format("'{}' is not a template", name.text)};
    return *entry;
}

emit::Statements createTemplate(const directives::ListedName& listed, const Marker& marker, UnitLowering& unit) {
    const DistributedNames::Entry& entry = templateNamed(listed.name, marker, unit);
    if (entry.declaration == nullptr || listed.bounds.size() != entry.bounds.size())
        throw model::Refusal{
            listed.name.position,
            fmt::format("'{}' must be declared in this file, with as many dimensions", listed.name.text)};
    return create(entry, marker.node.scope, boundsOf(listed, marker.directive), unit);
}

/// The call for one of the names that the directive lists. If it lists none, `listed` is empty.
emit::Statements callFor(const directives::ListedName& listed, const Marker& marker, UnitLowering& unit) {
    const SourceDirective& directive = marker.directive;
    OuterVariables outer = unit.newOuterVariables();
    MappingScope scope(directive, marker.node.scope, outer, unit);
    constructs::MappingWords encoder(directive, scope);
    const auto call = [&](Action action, const constructs::HostWords& words) {
        return unit.addDirective(directive.position, action, outer, words);
    };
    switch (directive.kind) {
    case directives::Kind::Remap: return call(Action::Remap, encoder.remap(listed.name));
    case directives::Kind::RemoteCopy: return call(Action::RemoteCopy, encoder.remoteCopy());
    case directives::Kind::DefineShadowGroup: return call(Action::DefineShadowGroup, encoder.shadowGroup());
    case directives::Kind::ExchangeShadowGroup:
        return call(Action::RenewShadowGroup, {scope.literal(constructs::hashOfName(listed.name.text))});
    case directives::Kind::Barrier: return call(Action::Barrier, {});
    case directives::Kind::MapTask: {
        constructs::HostWords words = scope.task(listed);
        llvm::append_range(words, scope.processes(directive.get<directives::OntoProcesses>().processes));
        return call(Action::MapTask, words);
    }
    case directives::Kind::OnOwner: {
        emit::Statements text = call(Action::On, encoder.onBlock());
        text.emplace_back("if (dvmh_runs_owner_code() /= 0) then");
        return text;
    }
    case directives::Kind::CreateTemplate: return createTemplate(listed, marker, unit);
    case directives::Kind::DeleteTemplate:
        outer.getTemplate(templateNamed(listed.name, marker, unit), {});
        return call(Action::Delete, {});
    case directives::Kind::Region:
    case directives::Kind::ParallelLoop:
    case directives::Kind::HostSection:
    case directives::Kind::HostWrite:
    case directives::Kind::HostRead:
    case directives::Kind::Routine:
    case directives::Kind::Declare:
    case directives::Kind::DistributedParameters:
    case directives::Kind::AsynchronousCopies:
    case directives::Kind::Interval:
    case directives::Kind::Loop:
    case directives::Kind::Atomic:
    case directives::Kind::DataRegion:
    case directives::Kind::HostData:
    case directives::Kind::EnterData:
    case directives::Kind::ExitData:
    case directives::Kind::Update:
    case directives::Kind::DeclareData:
    case directives::Kind::Wait:
    case directives::Kind::StartDevice:
    case directives::Kind::StopDevice:
    case directives::Kind::SelectDevice:
    case directives::Kind::NoEffect: break;
    }
    model::brokenInvariant("{} at line {} has no call for distributed arrays", directive.title,
                           directive.position.line);
}

bool isVisibleIn(const Scope* scope, const Symbol& symbol) {
    const auto names = namesIn(symbol.name, scope);
    return symbol.owner->kind != Scope::Kind::Construct || (!names.empty() && names[0][0] == &symbol);
}

} // namespace

/// Only the owners run the block, so the runtime sends the other processes the ordinary variables that it may change.
emit::Statements endOfOwnerBlock(const Marker& end, Statements body, UnitLowering& unit) {
    std::multimap<std::string, const Symbol*> changed;
    for (const Symbol* symbol : changedBy(body, unit.source))
        if (symbol != nullptr && symbol->kind == Symbol::Kind::Variable && !symbol->intentIn &&
            unit.distributed.of(symbol) == nullptr && isVisibleIn(end.node.scope, *symbol))
            changed.emplace(symbol->name, symbol);
    OuterVariables outer = unit.newOuterVariables();
    for (const auto& [name, symbol] : changed) {
        try {
            // Addresses differ between processes.
            if (!unit.types.lower(symbol->type)->holdsPointers)
                outer.get(unit.pathOf({symbol}), end.node.scope);
        } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): host code cannot describe it
        }
    }
    emit::Statements text{"end if"};
    llvm::append_range(text, unit.addDirective(end.directive.position, Action::EndOn, outer, {}));
    return text;
}

emit::Statements distributionDirective(const Marker& marker, UnitLowering& unit) {
    std::vector<directives::ListedName> names = marker.directive.all<directives::ListedName>();
    names.resize(std::max<std::size_t>(names.size(), 1));
    emit::Statements text;
    for (const directives::ListedName& listed : names)
        llvm::append_range(text, callFor(listed, marker, unit));
    return text;
}

bool isOnTask(const Marker& marker, const UnitLowering& unit) {
    const auto* on = marker.directive.find<directives::OnOwner>();
    const DistributedNames::Entry* entry =
        on != nullptr ? unit.distributed.named(marker.node.scope, on->element.name.text) : nullptr;
    return entry != nullptr && entry->entity == DistributedNames::Entity::Task;
}

} // namespace dvm::fortran
