#include "translator/fortran/lowering/expression_lowering.h"

#include "translator/fortran/lowering/call_lowering.h"
#include "translator/fortran/lowering/designator_lowering.h"
#include "translator/fortran/lowering/intrinsic_lowering.h"
#include "translator/fortran/lowering/masked_stores.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace dvm::fortran {
namespace {

using model::TypeKind;
using Part = Expr::Kind;

constexpr long mostConstructedValues = 1024;

template <class T>
void appendBytes(std::vector<unsigned char>& bytes, T value, long count = sizeof(T)) {
    std::array<unsigned char, sizeof(T)> all{};
    // The padding of an extended real is left zero.
    std::memcpy(all.data(), &value, std::is_same_v<T, long double> ? 10 : sizeof(T));
    bytes.insert(bytes.end(), all.begin(), all.begin() + count);
}

void appendReal(std::vector<unsigned char>& bytes, long double value, long size) {
    if (size == sizeof(float))
        appendBytes(bytes, static_cast<float>(value));
    else if (size == sizeof(double))
        appendBytes(bytes, static_cast<double>(value));
    else
        appendBytes(bytes, value);
}

} // namespace

bool isConstantData(const Expr& e) {
    const bool hasParts = e.kind == Part::Structure || (e.kind == Part::Array && !e.shape.empty());
    return e.kind == Part::Constant || (hasParts && llvm::all_of(llvm::make_pointee_range(e.operands), isConstantData));
}

Entity ExpressionLowering::expression(const Expr& e) {
    switch (e.kind) {
    case Part::Constant: return constant(e);
    case Part::Intrinsic: return intrinsics_.intrinsic(e);
    case Part::Call: return calls_.call(e);
    case Part::Array: return arrayConstructor(e);
    case Part::Structure: return structure(e);
    case Part::ImpliedIndex: return CodeWriter::scalar(impliedIndices_.at(e.name));
    case Part::Unknown: throw Unsupported{e.name.empty() ? "" : "it uses " + e.name, true};
    default: return designators_.designator(e);
    }
}

Entity ExpressionLowering::captured(const Expr& e) {
    Entity entity = expression(e);
    if (!isDesignator(e) || !entity.stored)
        return entity.isArray() ? out_.snapshot(entity) : out_.settled(entity);
    if (entity.isArray() || entity.value()->kind == Kind::Variable)
        return entity;
    Entity element = out_.objectAt(out_.stable(out_.firstAddress(entity)), entity.type, {});
    element.exists = entity.exists;
    return element;
}

Entity ExpressionLowering::constant(const Expr& e) {
    const model::Type* type = unit_.types.lower(e.type);
    if (e.rank > 0 || e.kind != Part::Constant || type->kind == TypeKind::Bytes)
        return table(e);
    const auto& [integer, real, imaginary] = e.numbers[0];
    if (type->kind == TypeKind::Complex)
        return CodeWriter::scalar(
            out_.intrinsic("makeComplex", type, {build_.real(type->inner, real), build_.real(type->inner, imaginary)}));
    return CodeWriter::scalar(type->isInteger() ? build_.integer(type, integer) : build_.real(type, real));
}

std::vector<unsigned char> ExpressionLowering::bytesOf(const Expr& e) {
    const model::Type* type = unit_.types.lower(e.type);
    std::vector<unsigned char> bytes;
    if (type->holdsPointers)
        throw Unsupported{"it uses a constant structure that has allocatable or pointer components"};
    if (e.kind == Part::Array) {
        for (const Expr* element : e.operands)
            llvm::append_range(bytes, bytesOf(*element));
        return bytes;
    }
    if (e.kind == Part::Structure) {
        bytes.resize(type->size);
        for (const auto& [component, value] : llvm::zip_equal(e.components, e.operands)) {
            const model::Field field = unit_.types.fieldOf(*e.type.record, *component).value();
            const std::vector<unsigned char> own = bytesOf(*value);
            if (std::ssize(own) != field.type->size)
                throw Unsupported{fmt::format("it uses a constant whose component '{}' dvm cannot read", field.name)};
            std::ranges::copy(own, bytes.begin() + field.offset);
        }
        return bytes;
    }
    if (type->kind == TypeKind::Bytes && llvm::any_of(e.name, [](unsigned char c) { return c > '~' || c == '\\'; }))
        throw Unsupported{"it uses a string with a backslash or letters beyond ASCII"};
    bytes.assign(e.name.begin(), e.name.end());
    for (const auto& [integer, real, imaginary] : e.numbers) {
        if (type->isInteger())
            appendBytes(bytes, integer, type->size);
        else
            appendReal(bytes, real, type->kind == TypeKind::Complex ? type->inner->size : type->size);
        if (type->kind == TypeKind::Complex)
            appendReal(bytes, imaginary, type->inner->size);
    }
    return bytes;
}

Entity ExpressionLowering::table(const Expr& e) {
    const model::Type* type = unit_.types.lower(e.type);
    std::vector<unsigned char> bytes = bytesOf(e);
    model::Variable& variable = out_.local("t", unit_.types.arrayOf(type, std::ssize(bytes) / type->size));
    variable.contents = std::move(bytes);
    Expressions extents;
    for (const long extent : e.shape)
        extents.push_back(build_.index(extent));
    return out_.objectAt(build_.addressOf(build_.use(&variable)), type, out_.shapeOf(extents));
}

/// Implied loops are unrolled: the length must be a constant anyway.
void ExpressionLowering::gather(std::span<const Expr* const> values, std::vector<Entity>& items) {
    for (const Expr* value : values) {
        if (value->kind != Part::ImpliedLoop) {
            const Entity item = expression(*value);
            items.push_back(item.isArray() ? out_.flattened(item) : out_.settled(item));
            continue;
        }
        const auto bound = [&](int number) { return scalar(*value->operands[number]); };
        const std::optional<long> count = constantOf(out_.tripCount(bound(0), bound(1), bound(2)));
        if (!count || *count + std::ssize(items) > mostConstructedValues)
            throw Unsupported{fmt::format("it has an array constructor whose length is not a constant up to {}",
                                          mostConstructedValues)};
        for (long pass = 0; pass < *count; ++pass) {
            impliedIndices_[value->name] = out_.plus(bound(0), out_.times(build_.index(pass), bound(2)));
            gather(std::span(value->operands).subspan(3), items);
        }
    }
}

Entity ExpressionLowering::arrayConstructor(const Expr& e) {
    std::vector<Entity> items;
    gather(e.operands, items);
    const Expression* length = build_.index(0);
    for (const Entity& item : items)
        length = out_.plus(length, out_.product(item.extents()));
    const Entity array = out_.newObject("t", unit_.types.lower(e.type), out_.shapeOf({length}));
    if (array.type->holdsPointers)
        throw Unsupported{"it constructs structures that have allocatable or pointer components"};

    const Expression* start = build_.index(0);
    for (const Entity& item : items) {
        out_.forEach(item.extents(), [&](const Expressions& at) {
            stores_.store(CodeWriter::variable(out_.nth(array, {at.empty() ? start : out_.plus(at[0], start)})),
                          CodeWriter::scalar(out_.nth(item, at)));
        });
        start = out_.plus(start, out_.product(item.extents()));
    }
    Expressions extents;
    for (const long extent : e.shape)
        extents.push_back(build_.index(extent));
    return extents.size() > 1 ? out_.objectAt(out_.firstAddress(array), array.type, out_.shapeOf(extents)) : array;
}

Entity ExpressionLowering::structure(const Expr& e) {
    Entity record = out_.newObject("t", unit_.types.lower(e.type), {});
    if (record.type->holdsPointers)
        throw Unsupported{"it constructs a structure that has allocatable or pointer components"};
    const auto unmasked = stores_.suspendMasks();
    // The padding is copied with the structure, so it must have a value.
    out_.assign(record.value(), build_.make(Kind::Zero, record.type));
    for (const auto& [symbol, value] : llvm::zip_equal(e.components, e.operands))
        stores_.store(designators_.component(record, {.kind = Part::Component, .operands = {&e}, .symbol = symbol}),
                      expression(*value));
    return record;
}

} // namespace dvm::fortran
