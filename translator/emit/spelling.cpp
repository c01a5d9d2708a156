#include "translator/emit/spelling.h"

#include "translator/emit/initializer.h"

#include <fmt/format.h>

#include <cmath>

namespace dvm::emit {
namespace {

using namespace model;

std::string identifier(std::string_view text) {
    std::string plain;
    for (const unsigned char c : text)
        if (c < 0x80 && std::isalnum(c) != 0)
            plain += static_cast<char>(c);
        else if (!plain.empty() && plain.back() != '_')
            plain += '_';
    return plain.empty() || std::isdigit(plain[0]) != 0 ? "v" + plain : plain;
}

} // namespace

std::string typeName(const Type* type) {
    if (type == nullptr)
        return "void";
    const long bits = type->size * 8;
    switch (type->kind) {
    case TypeKind::Bool: return "bool";
    case TypeKind::Signed: return fmt::format("i{}", bits);
    case TypeKind::Unsigned: return fmt::format("u{}", bits);
    case TypeKind::Real: return type->isExtended() ? "f80" : fmt::format("f{}", bits);
    case TypeKind::Complex: return fmt::format("Complex<{}>", typeName(type->inner));
    case TypeKind::Pointer: return "Address";
    case TypeKind::Bytes:
    case TypeKind::Array:
    case TypeKind::Record: break;
    }
    return fmt::format("Blob<{}, {}>", type->size, type->alignment);
}

std::string operationName(dvmh::Operation operation) {
    const std::string qualified = enumeratorName(operation);
    return qualified.substr(qualified.rfind(':') + 1);
}

std::string indent(int depth) {
    return std::string(std::size_t{4} * depth, ' '); // NOLINT(modernize-return-braced-init-list): that would list two
}

std::string nameOf(const Variable& variable) {
    return fmt::format("{}_{}", identifier(variable.name), variable.number);
}

std::string symbolOf(const Function& function, const Unit& unit) {
    // Names that differ only in underscores or in letters of other scripts must stay apart.
    std::string symbol = "call_";
    for (const unsigned char c : function.linkName.empty() ? function.name : function.linkName)
        symbol += c < 0x80 && c != '$' ? std::string(1, static_cast<char>(c)) : fmt::format("x{:02x}", c);
    symbol += "_" + identifier(typeName(function.result));
    for (const Function::Parameter& parameter : function.parameters)
        symbol += "_" + identifier(typeName(parameter.variable->type));
    return function.internal ? symbol + "_" + unit.tag : symbol;
}

std::string integerLiteral(__int128_t value, const Type& type) {
    if (type.kind == TypeKind::Signed && type.size == sizeof(int) && value >= 0)
        return fmt::format("{}", static_cast<int>(value));
    if (value >= -LONG_MAX && value <= LONG_MAX)
        return fmt::format("{}({})", typeName(&type), static_cast<long>(value));
    const auto low = static_cast<unsigned long>(value);
    if (type.size <= long{sizeof(long)})
        return fmt::format("{}({}UL)", typeName(&type), low);
    return fmt::format("{}(u128({}UL) << 64 | {}UL)", typeName(&type), static_cast<unsigned long>(value >> 64), low);
}

std::string realLiteral(long double value, const Type& type) {
    const std::string name = typeName(&type);
    if (!std::isfinite(value))
        return fmt::format("({}{}<{}>())", std::signbit(value) ? "-" : "",
                           std::isnan(value) ? "notANumber" : "infinity", name);
    if (type.isExtended())
        return fmt::format("({:.21e}L)", value);
    return fmt::format("{}({:#})", name, static_cast<double>(value));
}

std::string stringLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const unsigned char c : text)
        if (c == '\n')
            literal += "\\n";
        else if (c == '"' || c == '\\' || c == '?')
            literal += {'\\', static_cast<char>(c)};
        else if (c < ' ' || c > '~')
            literal += fmt::format("\\{:03o}", c);
        else
            literal += static_cast<char>(c);
    return literal + '"';
}

std::string unitSymbol(const Unit& unit) {
    return "dvmh_unit_" + unit.tag;
}

std::string binderSymbol(const Unit& unit) {
    return "dvmh_bind_" + unit.tag;
}

std::string globalBaseSymbol(const std::string& tag) {
    return "dvmh_first_global_" + tag;
}

std::string addedFunctionsSymbol(const std::string& tag) {
    return "dvmh_added_functions_" + tag;
}

} // namespace dvm::emit
