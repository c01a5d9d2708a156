#include "translator/fortran/source/distributed_names.h"

#include "translator/constructs/mapping_words.h"
#include "translator/fortran/source/enclosing_units.h"
#include "translator/fortran/source/module_files.h"
#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <sstream>

namespace dvm::fortran {
namespace {

using model::Refusal;

/// In a module file, this begins the comment that holds an entry.
constexpr std::string_view entryMark = "!dvmh";

/// The reason why the symbol cannot be distributed; null if it can.
const char* whyNotDistributable(const Symbol* symbol, const Scope* scope, const ParsedSource& source) {
    if (symbol == nullptr || symbol->kind != Symbol::Kind::Variable || symbol->rank == 0)
        return source.incomplete() ? "is not an array that dvm can see" : "is not declared as an array or a template";
    if (symbol->owner != scope)
        return "can be mapped only by the program unit that declares it";
    if (symbol->equivalenced || symbol->inNamelist || symbol->isResult || symbol->crayPointee)
        return "cannot be distributed: it is a function's result, or in an EQUIVALENCE or NAMELIST";
    return nullptr;
}

} // namespace

std::vector<std::pair<std::string, std::string>> boundsOf(const directives::ListedName& named,
                                                          const SourceDirective& directive) {
    std::vector<std::pair<std::string, std::string>> bounds;
    for (const directives::Subscript& range : named.bounds) {
        const std::string lower = range.first ? directive.textOf(*range.first) : "";
        const std::string upper = range.last ? directive.textOf(*range.last) : "";
        bounds.emplace_back(range.single ? "1" : lower, range.single ? lower : upper);
    }
    return bounds;
}

long DistributedNames::Entry::key() const {
    const bool shared = common || entity == Entity::Task;
    const std::string host = scope->parent != nullptr ? scope->parent->name : "";
    return constructs::hashOfName(shared ? name : fmt::format("{}%{}%{}", host, scope->name, name));
}

DistributedNames::DistributedNames(const ParsedSource& source, const std::vector<SourceDirective>& directives,
                                   const FortranSettings& settings, model::Diagnostics& diagnostics) {
    const Program& program = source.program();
    for (const Scope& scope : program.scopes)
        if (scope.kind == Scope::Kind::Module && std::ranges::count(program.units, &scope, &ProgramUnit::scope) == 0)
            readModule(scope, settings.searchFolders);

    // Other entities come before arrays, since a template may be declared after the directive that maps it.
    for (const bool arrays : {false, true})
        for (const SourceDirective& directive : directives) {
            if ((directive.kind != directives::Kind::Declare &&
                 directive.kind != directives::Kind::DistributedParameters) ||
                (directive.get<directives::Declares>().entity == Entity::Array) != arrays)
                continue;
            diagnostics.attempt([&] {
                const ProgramUnit& unit = unitDeclaring(directive, source);
                // In an interface, a directive only repeats what the procedure itself declares.
                if (!interfaceAround(directive.line, unit, source))
                    declare(directive, unit.scope, source);
            });
        }
    std::erase_if(entries_, [&](const auto& keyed) {
        const Entry& entry = keyed.second;
        const bool isBare = entry.symbol != nullptr && entry.declaration == nullptr;
        if (isBare && entry.shadows != nullptr)
            diagnostics.error(entry.shadows->position,
                              fmt::format("'{}' has a {}, but is not distributed", entry.name,
                                          entry.shadows->dialect->spell(directives::Term::ShadowWidths)));
        return isBare;
    });
    for (const ModuleInterface& module : program.modules)
        writeModule(module, settings.moduleFolder);
}

void DistributedNames::declare(const SourceDirective& directive, const Scope* scope, const ParsedSource& source) {
    const Entity entity = directive.get<directives::Declares>().entity;
    const bool maps = directive.has<directives::Mapping>();
    for (const directives::ListedName& listed : directive.all<directives::ListedName>()) {
        const std::string name = llvm::StringRef(listed.name.text).lower();
        const bool isArray = entity == Entity::Array && !entries_.contains({scope, name});
        const Symbol* symbol = isArray ? lookUp(scope, name) : nullptr;
        const auto refuse = [&](std::string_view why) {
            throw Refusal{listed.name.position, fmt::format("'{}' {}", listed.name.text, why)};
        };
        if (const char* fault = isArray ? whyNotDistributable(symbol, scope, source) : nullptr)
            refuse(fault);

        Entry& entry = entries_.try_emplace({scope, name}, Entry{entity, name, scope, false, {}, symbol}).first->second;
        if (directive.kind == directives::Kind::DistributedParameters &&
            (entry.symbol == nullptr || !entry.symbol->dummy))
            refuse("is not a dummy array, so it cannot be inherited");
        if (maps && entry.declaration != nullptr && entry.declaration->has<directives::Mapping>())
            refuse(fmt::format("is already mapped, at line {}", entry.declaration->position.line));
        if (maps || (entry.declaration == nullptr &&
                     (directive.kind == directives::Kind::DistributedParameters || entity != Entity::Array))) {
            entry.declaration = &directive;
            entry.mention = listed.name;
        }
        entry.common |= directive.has<directives::SharedByName>();
        entry.shadows = directive.has<directives::ShadowWidths>() ? &directive : entry.shadows;
        if (entity != Entity::Array)
            entry.bounds = boundsOf(listed, directive);
    }
}

const DistributedNames::Entry* DistributedNames::of(const Symbol* symbol) const {
    const auto found = symbol != nullptr ? entries_.find({symbol->owner, symbol->name}) : entries_.end();
    return found != entries_.end() && found->second.entity == Entity::Array ? &found->second : nullptr;
}

const DistributedNames::Entry* DistributedNames::named(const Scope* scope, const std::string& name) const {
    const std::string wanted = llvm::StringRef(name).lower();
    for (const Scope* outer = scope; outer != nullptr; outer = outer->parent)
        if (const auto found = entries_.find({outer, wanted}); found != entries_.end())
            return found->second.entity != Entity::Array ? &found->second : nullptr;
    if (const Symbol* symbol = lookUp(scope, wanted); symbol != nullptr && symbol->rank > 0)
        return nullptr;
    for (const auto& [key, entry] : entries_)
        if (entry.scope->kind == Scope::Kind::Module && entry.name == wanted && entry.entity != Entity::Array)
            return &entry;
    return nullptr;
}

std::vector<const DistributedNames::Entry*> DistributedNames::declaredIn(const Scope* scope) const {
    std::vector<const Entry*> ordered;
    std::set<const Entry*> seen;
    const std::function<void(const std::string&)> add = [&](const std::string& name) {
        const auto found = entries_.find({scope, name});
        if (found == entries_.end() || !seen.insert(&found->second).second)
            return;
        add(llvm::StringRef(found->second.declaration->get<directives::Mapping>().target.name.text).lower());
        ordered.push_back(&found->second);
    };
    for (const auto& [key, entry] : entries_)
        if (entry.scope == scope)
            add(entry.name);
    return ordered;
}

void DistributedNames::writeModule(ModuleInterface module, const std::string& folder) const {
    const std::size_t plain = module.text.size();
    for (const auto& [key, entry] : entries_) {
        if (entry.scope->kind != Scope::Kind::Module || entry.scope->name != module.name)
            continue;
        module.text +=
            fmt::format("{} {} {} {:d}", entryMark, static_cast<int>(entry.entity), entry.name, entry.common);
        for (const auto& [lower, upper] : entry.bounds)
            module.text += fmt::format(" {}:{}", lower, upper);
        module.text += "\n";
    }
    if (module.text.size() > plain)
        writeModuleFile(module, folder);
}

void DistributedNames::readModule(const Scope& module, const std::vector<std::string>& folders) {
    for (const std::string& comment : readModuleComments(module.name, entryMark, folders)) {
        std::istringstream words(comment);
        Entry entry{.scope = &module};
        int entity = 0;
        words >> entity >> entry.name >> entry.common;
        entry.entity = static_cast<Entity>(entity);
        for (std::string bounds; words >> bounds;)
            entry.bounds.emplace_back(llvm::StringRef(bounds).split(':'));
        entries_[{&module, entry.name}] = entry;
    }
}

} // namespace dvm::fortran
