// How the model's names, types and constants are written in generated code.
#pragma once

#include "translator/model/unit.h"

#include <algorithm>

namespace dvm::emit {

/// As the kernel prelude calls it; `void` for null.
std::string typeName(const model::Type* type);

/// The user's name, made unique and safe from C++'s keywords.
std::string nameOf(const model::Variable& variable);

/// Holds the signature, so that a call and a definition that disagree do not link.
std::string symbolOf(const model::Function& function, const model::Unit& unit);

std::string integerLiteral(__int128_t value, const model::Type& type);
std::string realLiteral(long double value, const model::Type& type);

/// For C and C++, whatever bytes the text holds.
std::string stringLiteral(std::string_view text);

std::string unitSymbol(const model::Unit& unit);
std::string globalBaseSymbol(const model::Unit& unit);

/// The number by which the runtime knows a variable of the list.
inline long numberIn(const std::vector<const model::Variable*>& variables, const model::Variable* variable) {
    return variable != nullptr ? std::ranges::find(variables, variable) - variables.begin() : -1;
}

} // namespace dvm::emit
