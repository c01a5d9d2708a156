#include "translator/fortran/outline/declaration_texts.h"

#include "translator/fortran/outline/cooked_text.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace dvm::fortran {
namespace {

using llvm::StringRef;

constexpr StringRef statementEnds = ";\n";
constexpr StringRef digitsAndBlank = "0123456789 ";

/// Removes the keyword and the kind of a statement that can give bounds. Returns whether it is such a statement.
bool takeDeclarationHead(StringRef& text) {
    constexpr std::array keywords = {"real",      "integer",         "logical",       "complex",     "character",
                                     "byte",      "doubleprecision", "doublecomplex", "allocatable", "target",
                                     "dimension", "common",          "pointer",       "type",        "class"};
    if (llvm::none_of(keywords, [&](const char* keyword) { return takeKeyword(text, keyword); }))
        return false;
    if (text.consume_front("*"))
        text = text.ltrim(digitsAndBlank);
    if (text.starts_with("("))
        takeParenthesized(text);
    return true;
}

/// How the statement changes the depth of interface blocks and type definitions.
int nestingOfBlocks(StringRef text) {
    if (takeKeyword(text, "endinterface") || takeKeyword(text, "endtype"))
        return -1;
    const bool isType = takeKeyword(text, "type") && !text.starts_with("(");
    return static_cast<int>(isType || takeKeyword(text, "interface") || takeKeyword(text, "abstractinterface"));
}

} // namespace

DeclarationTexts::DeclarationTexts(const ParsedSource& source) : cooked_(source.program().cooked) {
    addUnits(source.program().units, 0);
}

void DeclarationTexts::addUnits(const std::vector<ProgramUnit>& units, std::size_t begin) {
    for (const ProgramUnit& unit : units) {
        const std::size_t end =
            unit.body.empty() ? unit.contains.value_or(unit.endStatement).begin : unit.body[0].source.begin;
        ofUnits_[unit.scope] = readSpecification(cooked_.slice(unit.header ? unit.header->end : begin, end));
        addUnits(unit.children, end);
        begin = unit.endStatement.end;
    }
}

DeclarationTexts::Entities DeclarationTexts::readSpecification(StringRef text) {
    Entities entities;
    for (int depth = 0; !text.empty();) {
        const StringRef statement = text.take_front(text.find_first_of(statementEnds));
        text = text.substr(statement.size() + 1);
        depth += nestingOfBlocks(statement);
        if (depth == 0)
            read(statement, entities);
    }
    return entities;
}

void DeclarationTexts::read(StringRef statement, Entities& entities) {
    statement = statement.ltrim(digitsAndBlank);
    if (!takeDeclarationHead(statement))
        return;
    const StringRef list = afterDoubleColon(statement);
    StringRef sharedShape;
    for (StringRef attribute : splitAtCommas(statement.drop_back(list.size())))
        if (takeKeyword(attribute, "dimension"))
            sharedShape = takeParenthesized(attribute);
    for (StringRef item : splitAtCommas(list)) {
        // The names of COMMON blocks stand between slashes, with or without a comma before them.
        do {
            if (takeKeyword(item, "/"))
                item = item.split('/').second;
            Entity& entity = entities[takeName(item)];
            if (const StringRef shape = item.starts_with("(") ? takeParenthesized(item) : sharedShape; !shape.empty())
                entity.shape = shape;
            if (item.starts_with("=") && !item.starts_with("=>"))
                entity.initial = item.drop_front();
        } while (item.starts_with("/"));
    }
}

DeclarationTexts::Entity DeclarationTexts::of(const Symbol& symbol) {
    if (!symbol.declaration)
        return {};
    if (const auto unit = ofUnits_.find(symbol.owner); unit != ofUnits_.end())
        return unit->second[symbol.name];
    // It is a component, or belongs to a BLOCK.
    const std::size_t begin = cooked_.find_last_of(statementEnds, symbol.declaration->begin) + 1;
    const auto [entry, isNew] = ofStatements_.try_emplace(begin);
    if (isNew)
        read(cooked_.slice(begin, cooked_.find_first_of(statementEnds, begin)), entry->second);
    return entry->second[symbol.name];
}

} // namespace dvm::fortran
