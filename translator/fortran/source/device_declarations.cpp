#include "translator/fortran/source/device_declarations.h"

#include "translator/fortran/source/enclosing_units.h"
#include "translator/fortran/source/module_files.h"
#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <sstream>

namespace dvm::fortran {
namespace {

using model::Refusal;

// In a module file, these begin the comments that hold the entries.
constexpr std::string_view routineMark = "!device routine ";
constexpr std::string_view dataMark = "!device data ";

std::string keyOfVariable(const Symbol& variable) {
    return variable.owner->name + "%" + variable.name;
}

/// The modules that the source uses or extends. Flang's scopes lack those that give it only interfaces.
std::set<std::string> modulesNamedIn(const ParsedSource& source) {
    static const llvm::Regex use("(^|;) *(use *(, *[a-z_]+ *)?(::)?|submodule *\\() *([a-z][a-z0-9_$]*)");
    std::set<std::string> names;
    for (const llvm::StringRef line : llvm::split(source.program().cooked, '\n'))
        if (llvm::SmallVector<llvm::StringRef> parts;
            (line.contains("use") || line.contains("submodule")) && use.match(line, &parts))
            names.insert(parts[5].str());
    return names;
}

/// A name that the scope does not declare as a procedure is that of an external one.
const Symbol* procedureNamed(const std::string& name, const Scope* scope) {
    for (; scope != nullptr; scope = scope->parent)
        if (const auto found = scope->names.find(name);
            found != scope->names.end() && found->second->kind == Symbol::Kind::Procedure)
            return found->second;
    return nullptr;
}

} // namespace

DeviceDeclarations::DeviceDeclarations(const ParsedSource& source, const FortranSettings& settings,
                                       model::Diagnostics& diagnostics) {
    if (source.dialect() == dvmh::Dialect::Dvmh)
        return;
    const Program& program = source.program();
    for (const std::string& module : modulesNamedIn(source))
        if (std::ranges::count(program.modules, module, &ModuleInterface::name) == 0)
            readModule(module, settings);
    for (const SourceDirective& directive : source.directives())
        diagnostics.attempt([&] {
            if (directive.kind == directives::Kind::Routine)
                addRoutine(directive, source);
            if (directive.kind == directives::Kind::DeclareData)
                addData(directive, source);
        });
    // A module passes on the entries of the modules that it uses, as it passes on their names.
    if (const std::string comments = moduleComments(); !comments.empty())
        for (const ModuleInterface& module : program.modules)
            writeModuleFile({module.name, module.text + comments}, settings.moduleFolder);
}

/// An internal procedure has no link name.
std::string DeviceDeclarations::keyOfProcedure(const Symbol& procedure) {
    const Scope::Kind owner = procedure.owner->kind;
    const bool internal = procedure.hasInterface && (owner == Scope::Kind::Procedure || owner == Scope::Kind::Main);
    return internal ? keyOfVariable(procedure) : linkNameOf(procedure);
}

void DeviceDeclarations::addRoutine(const SourceDirective& directive, const ParsedSource& source) {
    const auto* listed = directive.find<directives::ListedName>();
    const ProgramUnit* unit = listed != nullptr ? unitAt(directive.line, source) : &unitDeclaring(directive, source);
    const Scope* scope = unit != nullptr ? unit->scope : nullptr;
    const auto keyOfName = [&](const std::string& name) {
        const bool isOwn = unit != nullptr && unit->scope->kind == Scope::Kind::Procedure && unit->scope->name == name;
        const Symbol* procedure = isOwn ? unit->symbol : procedureNamed(name, scope);
        return procedure != nullptr ? keyOfProcedure(*procedure) : name + "_";
    };

    std::vector<std::string> names;
    for (const directives::ListedName& each : directive.all<directives::ListedName>())
        names.push_back(llvm::StringRef(each.name.text).lower());
    if (listed == nullptr) {
        const std::optional<std::string> name = interfaceAround(directive.line, *unit, source);
        if (name ? name->empty() : scope->kind != Scope::Kind::Procedure)
            directive.refuse(
                "must name its procedure, or stand among the declarations of a procedure or its interface");
        names.push_back(name.value_or(scope->name));
    }
    for (const std::string& name : names) {
        Routine& routine = routines_[keyOfName(name)];
        routine.levels = directive.get<directives::LoopSchedule>().levels;
        if (const auto* other = directive.find<directives::DeviceName>())
            routine.deviceName =
                other->isLinkName ? other->name.text : keyOfName(llvm::StringRef(other->name.text).lower());
    }
}

void DeviceDeclarations::addData(const SourceDirective& directive, const ParsedSource& source) {
    const ProgramUnit& unit = unitDeclaring(directive, source);
    // In an interface, a directive only repeats what the procedure itself declares.
    if (interfaceAround(directive.line, unit, source))
        return;
    dataDirectives_.emplace(&unit, &directive);
    const Statement* block = blockAround(directive.line, unit, source);
    const Scope* scope = block != nullptr && !block->body.empty() ? block->body[0].scope : unit.scope;
    for (const directives::Section& item : directive.all<directives::Section>()) {
        const std::vector<const Symbol*> variables =
            item.commonBlock ? membersOfCommon(directive, item, scope)
                             : std::vector{lookUp(scope, llvm::StringRef(directive.textOf(item.variable)).lower())};
        for (const Symbol* variable : variables) {
            if (variable == nullptr)
                continue;
            const bool exported = unit.scope->kind == Scope::Kind::Module && variable->owner->kind == unit.scope->kind;
            (exported ? ofModules_[keyOfVariable(*variable)] : variables_[variable]) = {item.direction, item.zeroed};
        }
    }
}

void DeviceDeclarations::readModule(const std::string& module, const FortranSettings& settings) {
    std::string key;
    for (const std::string& comment : readModuleComments(module, routineMark, settings.searchFolders)) {
        Routine routine;
        std::istringstream(comment) >> key >> routine.levels.gang >> routine.levels.worker >> routine.levels.vector >>
            routine.deviceName;
        routines_[key] = routine;
    }
    for (const std::string& comment : readModuleComments(module, dataMark, settings.searchFolders)) {
        int direction = 0;
        bool zeroed = false;
        std::istringstream(comment) >> key >> direction >> zeroed;
        ofModules_[key] = {static_cast<dvmh::Direction>(direction), zeroed};
    }
}

std::string DeviceDeclarations::moduleComments() const {
    std::string comments;
    for (const auto& [key, routine] : routines_)
        comments += fmt::format("{}{} {:d} {:d} {:d} {}\n", routineMark, key, routine.levels.gang,
                                routine.levels.worker, routine.levels.vector, routine.deviceName);
    for (const auto& [key, declared] : ofModules_)
        comments += fmt::format("{}{} {} {:d}\n", dataMark, key, static_cast<int>(declared.direction), declared.zeroed);
    return comments;
}

model::Levels DeviceDeclarations::levelsOf(const Symbol& procedure) const {
    return isRoutine(procedure) ? routines_.at(keyOfProcedure(procedure)).levels : model::Levels();
}

std::optional<std::string> DeviceDeclarations::deviceNameOf(const Symbol& procedure) const {
    const std::string name = isRoutine(procedure) ? routines_.at(keyOfProcedure(procedure)).deviceName : "";
    return name.empty() ? std::nullopt : std::optional(name);
}

const DeviceDeclarations::Declared* DeviceDeclarations::of(const Symbol& variable) const {
    if (const auto found = ofModules_.find(keyOfVariable(variable));
        found != ofModules_.end() && variable.owner->kind == Scope::Kind::Module)
        return &found->second;
    const auto found = variables_.find(&variable);
    return found != variables_.end() ? &found->second : nullptr;
}

std::vector<const SourceDirective*> DeviceDeclarations::dataDirectivesOf(const ProgramUnit& unit) const {
    std::vector<const SourceDirective*> own;
    for (auto [entry, end] = dataDirectives_.equal_range(&unit); entry != end; ++entry)
        own.push_back(entry->second);
    return own;
}

std::vector<const Symbol*> membersOfCommon(const directives::Directive& directive, const directives::Section& item,
                                           const Scope* scope) {
    const std::string written = directive.spellCompactly(item.variable);
    for (; scope != nullptr; scope = scope->parent)
        for (const auto& [name, symbol] : scope->names)
            if (symbol->common != nullptr && symbol->common->name == llvm::StringRef(written).lower())
                return symbol->common->members;
    throw Refusal{directive.positionOf(item.variable), fmt::format("no COMMON block /{}/ is declared here", written)};
}

} // namespace dvm::fortran
