#include "translator/fortran/outline/calls.h"

#include "translator/fortran/outline/symbol_table.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using outline::Expression;
using outline::node;
using outline::Type;

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
    return llvm::is_contained(names, name);
}

std::string_view withoutBuiltinPrefix(std::string_view name) {
    const std::string_view prefix = "__builtin_";
    return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

/// An argument whose keyword is not among the names comes last, and counts as read and perhaps set.
outline::Expressions inOrderOf(const std::vector<std::string>& names, ListItems arguments) {
    outline::Expressions ordered(std::max(names.size(), arguments.size()));
    std::size_t used = names.size();
    for (auto&& [position, argument] : llvm::enumerate(arguments)) {
        const std::size_t named = llvm::find(names, argument.keyword) - names.begin();
        if (argument.keyword.empty() || named < names.size()) {
            ordered[argument.keyword.empty() ? position : named] = std::move(argument.value);
            used = std::max(used, position + 1);
        } else {
            Expression input = inputOf(argument.value);
            ordered.resize(std::max(ordered.size(), ++used));
            ordered[used - 1] =
                node(Expression::Kind::Other, Type::Scalar, std::move(argument.value), std::move(input));
        }
    }
    return ordered;
}

} // namespace

outline::Expressions valuesOf(ListItems items) {
    outline::Expressions values;
    for (ListItem& item : items)
        values.push_back(std::move(item.value));
    return values;
}

bool isDesignator(const Expression& expression) {
    using enum Expression::Kind;
    return expression.kind == Variable || expression.kind == Member || expression.kind == Element;
}

Expression inputOf(Expression target) {
    return isDesignator(target) ? node(Expression::Kind::Input, Type::Scalar, std::move(target)) : std::move(target);
}

Expression elementalOf(Type type, outline::Expressions operands) {
    const bool isArray = std::ranges::find(operands, Type::Array, &Expression::type) != operands.end();
    return outline::reading(isArray ? Type::Array : type, std::move(operands));
}

Expression callOf(const Symbol& procedure, ListItems arguments) {
    std::vector<std::string> dummies;
    for (const Symbol* dummy : procedure.dummies)
        dummies.push_back(dummy != nullptr ? dummy->name : "*");
    const Symbol& result = procedure.result != nullptr ? *procedure.result : procedure;
    const auto isArray = [](const ListItem& argument) { return argument.value.type == Type::Array; };
    const int rank = procedure.elemental && llvm::any_of(arguments, isArray) ? 1 : result.rank;
    const bool isKnown = procedure.kind == Symbol::Kind::Procedure && !procedure.dummy && !procedure.pointer;
    return {.kind = isKnown ? Expression::Kind::Call : Expression::Kind::CallUnknown,
            .type = outlineTypeOf(result.type, rank),
            .text = isKnown ? procedureKeyOf(procedure) : "",
            .operands = inOrderOf(dummies, std::move(arguments))};
}

Expression intrinsicFunctionOf(std::string_view name, ListItems arguments) {
    using enum Expression::Kind;
    name = withoutBuiltinPrefix(name);
    const bool hasDimension = arguments.size() > 1 && isAmong(arguments[1].keyword, {"", "dim"});
    outline::Expressions operands = valuesOf(std::move(arguments));
    const auto made = [&](Expression::Kind kind, Type type) {
        return Expression{.kind = kind, .type = type, .operands = std::move(operands)};
    };
    const Type ofFirst = operands.empty() ? Type::Scalar : operands[0].type;
    if (name == "null")
        return {};
    if (isAmong(name, {"loc", "c_loc"}) && operands.size() == 1)
        return made(Address, name == "loc" ? Type::Integer : Type::Record);
    if (isAmong(name, {"lbound", "ubound", "shape"}))
        return made(Inquiry, hasDimension && name != "shape" ? Type::Integer : Type::Array);
    if (isAmong(name, {"size", "len", "kind", "rank", "sizeof", "c_sizeof", "storage_size", "bit_size", "digits"}))
        return made(Inquiry, Type::Integer);
    if (isAmong(name, {"allocated", "associated", "present", "is_contiguous", "huge", "tiny", "epsilon", "precision",
                       "range", "radix", "same_type_as", "extends_type_of"}))
        return made(Inquiry, Type::Scalar);
    if (name == "dot_product" ||
        (!hasDimension && isAmong(name, {"sum", "product", "maxval", "minval", "count", "any", "all", "norm2"})))
        return outline::reading(name == "count" ? Type::Integer : Type::Scalar, std::move(operands));
    const bool isInteger =
        isAmong(name, {"int", "nint", "ifix", "idint", "idnint", "floor", "ceiling", "len_trim", "index", "ichar"}) ||
        (ofFirst == Type::Integer && isAmong(name, {"min", "max", "min0", "max0", "mod", "modulo", "abs", "iabs",
                                                    "sign", "isign", "dim", "merge", "iand", "ior", "ieor", "ishft"}));
    return elementalOf(isInteger ? Type::Integer : Type::Scalar, std::move(operands));
}

outline::Expressions intrinsicSubroutineOf(std::string_view name, ListItems arguments) {
    using enum Expression::Kind;
    name = withoutBuiltinPrefix(name);
    if (name == "move_alloc") {
        outline::Expressions parts = inOrderOf({"from", "to", "stat", "errmsg"}, std::move(arguments));
        return outline::listOf(node(Point, parts[1].type, parts[1], parts[0]),
                               node(Point, parts[0].type, parts[0], Expression()), inputOf(parts[2]));
    }
    if (name == "c_f_pointer") {
        outline::Expressions parts = inOrderOf({"cptr", "fptr", "shape"}, std::move(arguments));
        return outline::listOf(outline::reading(Type::Scalar, {parts[2]}),
                               node(Point, parts[1].type, parts[1], node(Reinterpret, Type::Array, parts[0])));
    }
    const outline::Expressions operands = valuesOf(std::move(arguments));
    outline::Expressions all;
    if (!isAmong(name, {"random_number", "cpu_time", "system_clock", "date_and_time"}))
        all.push_back(outline::reading(Type::Scalar, operands));
    for (const Expression& operand : operands)
        if (isDesignator(operand))
            all.push_back(inputOf(operand));
    return all;
}

} // namespace dvm::fortran
