#include "translator/fortran/source/references.h"

#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Expr::Kind;

const Symbol* componentOf(const DataType& type, std::string_view name) {
    if (type.record == nullptr || type.record->components.empty())
        return nullptr;
    const std::vector<const Symbol*>& components = type.record->components;
    const auto found = std::ranges::find(components, name, &Symbol::name);
    if (found != components.end())
        return *found;
    return components[0]->isParent ? componentOf(components[0]->type, name) : nullptr;
}

void addChangedArguments(const Expr& call, SymbolSet& changed) {
    const bool subroutine = call.kind == Kind::Intrinsic && call.type.category == Category::Unknown;
    if (call.kind != Kind::Call && !subroutine)
        return;
    for (const auto& [number, argument] : llvm::enumerate(call.operands)) {
        const bool described = call.symbol != nullptr && number < call.symbol->dummies.size();
        const Symbol* dummy = described ? call.symbol->dummies[number] : nullptr;
        const bool onlyRead = dummy != nullptr && (dummy->intentIn || dummy->byValue ||
                                                   call.symbol->kind == Symbol::Kind::StatementFunction);
        if (argument != nullptr && isDesignator(*argument) && !onlyRead)
            changed.insert(chainOf(*argument)[0]);
    }
}

} // namespace

Span valueTextOf(const Statement& assignment, const ParsedSource& source) {
    const std::string_view text = source.cooked(assignment.source);
    std::size_t equals = 0;
    for (int depth = 0; depth > 0 || text.at(equals) != '='; ++equals)
        depth += static_cast<int>(text.at(equals) == '(') - static_cast<int>(text.at(equals) == ')');
    return {assignment.source.begin + equals + 1, assignment.source.end};
}

bool isDesignator(const Expr& expression) {
    return expression.kind == Kind::Name || expression.kind == Kind::Component || expression.kind == Kind::Element ||
           expression.kind == Kind::ComplexPart;
}

const Symbol* rootOf(const Expr& expression) {
    if (!isDesignator(expression))
        return nullptr;
    return expression.kind == Kind::Name ? expression.symbol : rootOf(*expression.operands[0]);
}

std::vector<const Symbol*> chainOf(const Expr& designator) {
    if (designator.kind == Kind::Name) {
        const Symbol& symbol = *designator.symbol;
        const bool isAlias = symbol.kind == Symbol::Kind::Association && isDesignator(*symbol.value);
        return isAlias ? chainOf(*symbol.value) : std::vector{&symbol};
    }
    std::vector<const Symbol*> chain = chainOf(*designator.operands[0]);
    if (designator.kind == Kind::Component && !designator.symbol->isParent)
        chain.push_back(designator.symbol);
    return chain;
}

const Symbol* lookUp(const Scope* scope, const std::string& name) {
    for (; scope != nullptr; scope = scope->parent)
        if (const auto found = scope->names.find(name); found != scope->names.end())
            return found->second;
    return nullptr;
}

std::optional<std::string> nameIn(const Scope* scope, const Symbol& symbol) {
    if (lookUp(scope, symbol.name) == &symbol)
        return symbol.name;
    for (const Scope* outer = scope; outer != nullptr; outer = outer->parent)
        for (const auto& [name, named] : outer->names)
            if (named == &symbol && lookUp(scope, name) == &symbol)
                return name;
    return std::nullopt;
}

bool contains(Span span, const std::optional<Span>& inner) {
    return inner && span.begin <= inner->begin && inner->end <= span.end;
}

bool isIndirect(const Symbol& symbol) {
    return symbol.allocatable || symbol.pointer;
}

bool isGlobal(const Symbol& symbol) {
    return symbol.common != nullptr || symbol.owner->kind == Scope::Kind::Module;
}

std::set<std::string> globalNamesIn(const Scope* scope) {
    std::set<std::string> names;
    for (const Scope* outer = scope; outer != nullptr; outer = outer->parent)
        for (const auto& [name, symbol] : outer->names)
            if (symbol->kind == Symbol::Kind::Variable && isGlobal(*symbol) && symbol->name == name &&
                lookUp(scope, name) == symbol)
                names.insert(name);
    return names;
}

std::string linkNameOf(const Symbol& procedure) {
    if (!procedure.bindName.empty())
        return procedure.bindName;
    const Scope* module = procedure.owner;
    if (module->kind != Scope::Kind::Module || !procedure.hasInterface)
        return procedure.name + "_";
    while (module->parent->kind == Scope::Kind::Module)
        module = module->parent;
    return fmt::format("{}_MOD_{}", module->name, procedure.name);
}

bool isLibraryProcedure(const Symbol& procedure) {
    const auto begins = [](const std::string& name) {
        return llvm::any_of(std::array{"mpi_", "omp_", "iso_", "__fortran_"},
                            [&](const char* prefix) { return name.starts_with(prefix); });
    };
    if (procedure.bindName.starts_with("acc_") || procedure.name.starts_with("dvmh_acc_"))
        return true;
    const bool external = procedure.owner->kind != Scope::Kind::Module || !procedure.hasInterface;
    return procedure.kind == Symbol::Kind::Procedure &&
           (external
                ? procedure.name.starts_with("mpi_") || procedure.name.starts_with("omp_") || procedure.name == "dvtime"
                : begins(procedure.owner->name) && !procedure.declaration);
}

std::vector<std::vector<const Symbol*>> namesIn(std::string_view text, const Scope* scope) {
    const std::vector<Span> tokens = tokensOf(text);
    const auto word = [&](std::size_t number) {
        return number < tokens.size() ? llvm::StringRef(text).slice(tokens[number].begin, tokens[number].end).lower()
                                      : "";
    };
    std::vector<std::vector<const Symbol*>> found;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        std::vector<const Symbol*> chain;
        for (const Symbol* next = lookUp(scope, word(at)); next != nullptr;) {
            chain.push_back(next);
            next = next->rank == 0 && word(at + 1) == "%" ? componentOf(next->type, word(at += 2)) : nullptr;
        }
        if (!chain.empty())
            found.push_back(std::move(chain));
    }
    return found;
}

SymbolSet changedBy(Statements statements, const ParsedSource& source) {
    SymbolSet changed;
    forEachStatement(statements, [&](const Statement& statement) {
        bool understood = statement.kind != Statement::Kind::Other;
        for (const Expr* operand : statement.operands)
            forEachPart(operand, [&](const Expr& part) {
                understood &= part.kind != Kind::Unknown;
                addChangedArguments(part, changed);
            });
        if (statement.kind == Statement::Kind::Assign || statement.kind == Statement::Kind::PointerAssign) {
            understood &= isDesignator(*statement.operands[0]);
            changed.insert(understood ? chainOf(*statement.operands[0])[0] : nullptr);
        }
        changed.insert(statement.symbols.begin(), statement.symbols.end());
        if (!understood)
            for (const std::vector<const Symbol*>& chain : namesIn(source.cooked(statement.source), statement.scope))
                changed.insert(chain[0]);
    });
    return changed;
}

} // namespace dvm::fortran
