#include "translator/fortran/outline/symbol_table.h"

#include "translator/fortran/outline/cooked_text.h"
#include "translator/fortran/source/intrinsic_names.h"
#include "translator/fortran/source/references.h"

#include <fmt/format.h>

namespace dvm::fortran {
namespace {

using llvm::StringRef;

/// Zero for a derived type, and for a string of unknown length.
int elementBytesOf(const DataType& type) {
    if (type.category == Category::Character)
        return static_cast<int>(type.kind * std::max(type.length, 0L));
    constexpr int extendedKind = 10;
    return (type.kind == extendedKind ? 16 : type.kind) * (type.category == Category::Complex ? 2 : 1);
}

std::optional<long> foldedValueOf(const Expr* value) {
    const bool isInteger = value != nullptr && value->kind == Expr::Kind::Constant && value->rank == 0 &&
                           value->type.category == Category::Integer && value->numbers.size() == 1;
    return isInteger ? std::optional(static_cast<long>(value->numbers[0].integer)) : std::nullopt;
}

/// The innermost scope that is no construct.
const Scope* unitScopeOf(const Scope* scope) {
    while (scope != nullptr && scope->kind == Scope::Kind::Construct)
        scope = scope->parent;
    return scope;
}

/// The many names of MPI and of the intrinsic modules are listed only where they are used.
bool comesFromLibrary(const Symbol& symbol) {
    const auto isLibrarys = [&](const char* prefix) {
        return symbol.name.starts_with(prefix) || symbol.owner->name.starts_with(prefix);
    };
    return llvm::any_of(std::array{"mpi_", "ompi_", "omp_", "iso_", "ieee_", "openacc", "acc_", "__"}, isLibrarys);
}

} // namespace

std::string pathOf(const Scope& scope) {
    const bool isOutermost = scope.parent == nullptr || scope.parent->kind == Scope::Kind::Global;
    return isOutermost ? scope.name : pathOf(*scope.parent) + "%" + scope.name;
}

std::string procedureKeyOf(const Symbol& procedure) {
    const Scope::Kind owner = procedure.owner->kind;
    const bool isInternal = procedure.hasInterface && (owner == Scope::Kind::Procedure || owner == Scope::Kind::Main);
    return isInternal ? pathOf(*procedure.owner) + "%" + procedure.name : linkNameOf(procedure);
}

outline::Type outlineTypeOf(const DataType& type, int rank) {
    if (rank != 0)
        return outline::Type::Array;
    if (type.category == Category::Derived)
        return outline::Type::Record;
    return type.category == Category::Integer ? outline::Type::Integer : outline::Type::Scalar;
}

bool isObject(const Symbol& symbol) {
    return symbol.kind == Symbol::Kind::Variable || symbol.kind == Symbol::Kind::Association;
}

SymbolTable::SymbolTable(const ParsedSource& source, const DistributedNames& distributed, outline::Unit& unit,
                         Evaluate evaluate)
    : lacksDeclarations_(source.incomplete()), distributed_(distributed), unit_(unit), evaluate_(std::move(evaluate)),
      texts_(source) {
    for (const Record& record : source.program().records)
        for (const Symbol* component : record.components)
            records_.emplace(component, &record);
    for (const Expr& expression : source.program().expressions)
        if (expression.kind == Expr::Kind::Call)
            calledNames_.insert(expression.name);
}

bool SymbolTable::isIntrinsic(const Symbol* symbol, const std::string& name) const {
    if (symbol != nullptr && (symbol->hasInterface || symbol->dummy || symbol->pointer || symbol->implicitlyExternal))
        return false;
    return name.starts_with("__builtin_") || (!calledNames_.contains(name) && isIntrinsicName(name));
}

int SymbolTable::indexOf(const Symbol& symbol, StringRef name) {
    const int index = static_cast<int>(unit_.variables.size());
    if (const auto [known, isNew] = indices_.try_emplace({&symbol, name.str()}, index); !isNew)
        return known->second;
    // Its bounds may add further variables.
    unit_.variables.emplace_back();
    outline::Variable described = describe(symbol);
    described.name = name;
    unit_.variables[index] = std::move(described);
    return index;
}

int SymbolTable::indexOfUndeclared(StringRef name, outline::Variable::Kind kind) {
    const std::string key = (kind == outline::Variable::Kind::Member ? "?." : "?%") + name.str();
    const auto [entry, isNew] = indices_.try_emplace({nullptr, key}, unit_.variables.size());
    if (isNew)
        unit_.variables.push_back({.name = name.str(), .key = key, .kind = kind});
    return entry->second;
}

outline::Expression SymbolTable::reference(const Symbol& symbol, StringRef name, const Scope* scope) {
    using enum outline::Expression::Kind;
    const outline::Type type = outlineTypeOf(symbol.type, symbol.rank);
    if (symbol.kind == Symbol::Kind::Constant) {
        const std::optional<long> value = foldedValueOf(symbol.value);
        return value ? outline::Expression{Constant, type, *value, name.str()} : outline::node(Other, type);
    }
    const int index = indexOf(symbol, name);
    outline::Variable& variable = unit_.variables[index];
    // An internal procedure shares the variable with its host.
    if (variable.key.empty() && unitScopeOf(symbol.owner) != unitScopeOf(scope)) {
        variable.kind = outline::Variable::Kind::Global;
        variable.key = pathOf(*symbol.owner) + "%" + symbol.name;
    }
    return {Variable, type, index};
}

outline::Expression SymbolTable::member(outline::Expression base, const Symbol& component) {
    if (component.isParent)
        return base;
    const outline::Type type = outlineTypeOf(component.type, base.type == outline::Type::Array ? 1 : component.rank);
    outline::Expression selected = outline::node(outline::Expression::Kind::Member, type, std::move(base));
    selected.value = indexOf(component, component.name);
    return selected;
}

outline::Variable SymbolTable::describe(const Symbol& symbol) {
    using enum outline::Variable::Kind;
    outline::Variable variable{.kind = symbol.saved ? Saved : Local,
                               .type = outlineTypeOf(symbol.type, symbol.rank),
                               .bounds = boundsOf(symbol),
                               .elementType = outlineTypeOf(symbol.type, 0),
                               .elementBytes = elementBytesOf(symbol.type),
                               .isPointer = symbol.pointer || symbol.kind == Symbol::Kind::Association,
                               .isAllocatable = symbol.allocatable,
                               .isOptional = symbol.optional,
                               .isByValue = symbol.byValue,
                               .isOverlaid = symbol.equivalenced || symbol.crayPointee,
                               .isDistributed = distributed_.of(&symbol) != nullptr};
    if (const auto record = records_.find(&symbol); record != records_.end()) {
        variable.kind = Member;
        variable.key = record->second->name + "." + symbol.name;
        return variable;
    }
    if (symbol.kind == Symbol::Kind::Association) {
        variable.kind = Local;
    } else if (symbol.dummy) {
        variable.kind = Parameter;
    } else if (isGlobal(symbol)) {
        variable.kind = Global;
        variable.key = symbol.common != nullptr ? commonKeyOf(symbol) : pathOf(*symbol.owner) + "%" + symbol.name;
        variable.key = symbol.bindName.empty() ? variable.key : symbol.bindName;
    } else if (lacksDeclarations_ && symbol.rank == 0 && !symbol.isResult &&
               (symbol.implicit || symbol.type.category == Category::Unknown)) {
        // It may belong to a module that dvm has not compiled.
        variable.kind = Global;
        variable.key = "?%" + symbol.name;
    }
    if (symbol.kind == Symbol::Kind::Variable && symbol.value != nullptr && variable.type == outline::Type::Integer) {
        const StringRef text = texts_.of(symbol).initial;
        variable.initial = text.empty() ? outline::node(outline::Expression::Kind::Other, variable.type)
                                        : evaluate_(text, symbol.owner);
    }
    return variable;
}

std::vector<outline::Variable::Bounds> SymbolTable::boundsOf(const Symbol& symbol) {
    std::vector<outline::Variable::Bounds> all(std::max(symbol.rank, 0));
    if (all.empty() || symbol.shape == Symbol::Shape::Deferred || symbol.kind == Symbol::Kind::Association)
        return all;
    const std::vector<StringRef> dimensions = splitAtCommas(texts_.of(symbol).shape);
    for (std::size_t number = 0; dimensions.size() == all.size() && number < all.size(); ++number) {
        const std::size_t colon = findOutsideBrackets(dimensions[number], ":");
        const StringRef first = colon != StringRef::npos ? dimensions[number].take_front(colon).trim() : "";
        const StringRef last = dimensions[number].substr(colon + 1).trim();
        all[number].first = first.empty() ? outline::number(1) : evaluate_(first, symbol.owner);
        if (!last.empty() && last != "*")
            all[number].last = evaluate_(last, symbol.owner);
    }
    if (symbol.shape == Symbol::Shape::AssumedSize)
        all.back().last = outline::node(outline::Expression::Kind::Other, outline::Type::Integer);
    return all;
}

/// The offset leaves out padding, and counts a record as one byte. It only has to be the same for the same layout.
std::string SymbolTable::commonKeyOf(const Symbol& member) {
    if (!commonOffsets_.contains(&member)) {
        long offset = 0;
        for (const Symbol* next : member.common->members) {
            commonOffsets_[next] = offset;
            long bytes = std::max(elementBytesOf(next->type), 1);
            for (const Symbol::Bounds& bounds : next->bounds)
                bytes *=
                    std::max(foldedValueOf(bounds.upper).value_or(1) - foldedValueOf(bounds.lower).value_or(1) + 1, 0L);
            offset += bytes;
        }
    }
    return fmt::format("/{}/{}", member.common->name, commonOffsets_[&member]);
}

const SymbolTable::Visible& SymbolTable::visibleIn(const Scope& scope) {
    const auto [entry, isNew] = visible_.try_emplace(&scope);
    Visible& visible = entry->second;
    if (!isNew || scope.parent == nullptr)
        return visible;
    visible = visibleIn(*scope.parent);
    std::erase_if(visible.variables, [&](int index) { return scope.names.contains(unit_.variables[index].name); });
    std::erase_if(visible.constants, [&](int index) { return scope.names.contains(unit_.constants[index].text); });
    for (const auto& [name, symbol] : scope.names) {
        const bool isConstant = symbol->kind == Symbol::Kind::Constant;
        if (isObject(*symbol) && (symbol->common == nullptr || !comesFromLibrary(*symbol))) {
            visible.variables.push_back(indexOf(*symbol, name));
        } else if (isConstant && foldedValueOf(symbol->value) && !comesFromLibrary(*symbol)) {
            const auto [known, isFirst] = indices_.try_emplace({symbol, name}, unit_.constants.size());
            if (isFirst)
                unit_.constants.push_back(reference(*symbol, name, &scope));
            visible.constants.push_back(known->second);
        }
    }
    return visible;
}

void SymbolTable::listVisible(const Scope& scope, outline::Procedure& procedure) {
    const Visible& visible = visibleIn(scope);
    procedure.visible = visible.variables;
    procedure.constants = visible.constants;
}

} // namespace dvm::fortran
