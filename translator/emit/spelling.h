// How the model's names, types and constants are written in generated code.
#pragma once

#include "translator/model/unit.h"

#include <algorithm>

namespace dvm::emit {

/// The type's name in the kernel prelude; `void` for null.
std::string typeName(const model::Type* type);

/// The name of the operation's type in the kernel prelude.
std::string operationName(dvmh::Operation operation);

/// The spaces at the start of a line.
std::string indent(int depth);

/// The user's name, made unique and safe from C++'s keywords.
std::string nameOf(const model::Variable& variable);

/// The symbol encodes the signature, so that a call is never bound to a definition with other parameters.
std::string symbolOf(const model::Function& function, const model::Unit& unit);

std::string integerLiteral(__int128_t value, const model::Type& type);
std::string realLiteral(long double value, const model::Type& type);

/// A literal for C and C++. The text may hold any bytes.
std::string stringLiteral(std::string_view text);

std::string unitSymbol(const model::Unit& unit);
std::string binderSymbol(const model::Unit& unit);
// These two take the unit's tag, because a link has no model.
std::string globalBaseSymbol(const std::string& tag);
std::string addedFunctionsSymbol(const std::string& tag);

/// The number by which the runtime knows a variable of the list.
inline long numberIn(const std::vector<const model::Variable*>& variables, const model::Variable* variable) {
    return variable != nullptr ? std::ranges::find(variables, variable) - variables.begin() : -1;
}

} // namespace dvm::emit
