#include "translator/model/builder.h"

#include <algorithm>

namespace dvm::model {
namespace {

/// Widens `i + 1` before the sum, which no valid subscript overflows. A GPU's compiler then sees that a stencil's
/// elements lie at constant distances, and computes one address for them all.
const Expression* widenIndex(Builder& build, const Expression* value) {
    const bool shifts = value->kind == Expression::Kind::Binary && value->type->kind == TypeKind::Signed &&
                        (value->operation == Operator::Add || value->operation == Operator::Subtract) &&
                        value->operands[1]->kind == Expression::Kind::Integer;
    if (!shifts || value->type->size >= build.indexType()->size)
        return build.convert(value, build.indexType());
    const Expression* distance = build.index(static_cast<long>(value->operands[1]->integer));
    return build.operate(value->operation, build.indexType(), {widenIndex(build, value->operands[0]), distance});
}

} // namespace

const Type* Builder::scalarType(TypeKind kind, long size) {
    const Type*& known = scalarTypes_[{kind, size}];
    if (known != nullptr)
        return known;
    Type type{kind, size, static_cast<int>(size)};
    if (kind == TypeKind::Complex) {
        type.inner = scalarType(TypeKind::Real, size / 2);
        type.alignment = type.inner->alignment;
    } else if (kind == TypeKind::Pointer) {
        type.inner = scalarType(TypeKind::Bytes, 1);
        type.holdsPointers = true;
    }
    return known = &newType(type);
}

Variable& Builder::newVariable(Variable variable) {
    variable.number = static_cast<int>(variables_.size());
    return variables_.emplace_back(std::move(variable));
}

Expression* Builder::make(Kind kind, const Type* type, Expressions operands) {
    return &expressions_.emplace_back(Expression{kind, type, std::move(operands), position});
}

const Expression* Builder::integer(const Type* type, __int128_t value) {
    Expression* constant = make(Kind::Integer, type);
    constant->integer = value;
    return constant;
}

const Expression* Builder::real(const Type* type, long double value) {
    Expression* constant = make(Kind::Real, type);
    constant->real = value;
    return constant;
}

const Expression* Builder::use(const Variable* variable) {
    Expression* place = make(Kind::Variable, variable->form == dvmh::Form::Pointer ? addressType() : variable->type);
    place->variable = variable;
    return place;
}

const Expression* Builder::addressOf(const Expression* place) {
    if (place->kind == Kind::Memory)
        return place->operands[0];
    Expression* address = make(Kind::AddressOf, addressType());
    address->variable = place->variable;
    return address;
}

const Expression* Builder::part(const Expression* place, long offset, const Type* type, BitRange bits) {
    Expression* memory = make(Kind::Memory, type, {this->offset(addressOf(place), index(offset), index(1))});
    memory->bits = bits;
    return memory;
}

const Expression* Builder::member(const Expression* place, std::string name, long offset, const Type* type,
                                  BitRange bits) {
    const Type* element = type;
    while (element->kind == TypeKind::Array)
        element = element->inner;
    // A structure with pointers is known by its own members. Those of an array descriptor have no names.
    const auto isNamed = [](const Field& field) { return !field.name.empty(); };
    if (element->holdsPointers && std::ranges::any_of(element->fields, isNamed))
        return part(place, offset, type, bits);
    Expression* memory = make(Kind::Memory, type,
                              {named(Kind::Offset, name.empty() ? std::string(anyMember) : std::move(name),
                                     addressType(), {addressOf(place), index(offset), index(1)})});
    memory->bits = bits;
    return memory;
}

const Expression* Builder::untyped(const Expression* pointer) {
    return named(Kind::Offset, std::string(anyMember), addressType(), {pointer, index(0), index(1)});
}

const Expression* Builder::offset(const Expression* address, const Expression* count, const Expression* bytesEach) {
    if (count->kind == Kind::Integer && count->integer == 0)
        return address;
    return make(Kind::Offset, addressType(), {address, widenIndex(*this, count), bytesEach});
}

const Expression* Builder::subscript(const Expression* value, const Expression* lower, const Expression* extent,
                                     int dimension) {
    const bool constant = value->kind == Kind::Integer && lower->kind == Kind::Integer && extent->kind == Kind::Integer;
    if (constant && lower->integer <= value->integer && value->integer < lower->integer + extent->integer)
        return index(static_cast<long>(value->integer - lower->integer));
    Expression* result = make(Kind::Subscript, indexType(),
                              {widenIndex(*this, value), convert(lower, indexType()), convert(extent, indexType())});
    result->integer = dimension;
    return result;
}

const Expression* Builder::shapeWord(const Variable* variable, int number) {
    Expression* word = make(Kind::Extent, indexType());
    word->variable = variable;
    word->integer = number;
    return word;
}

const Expression* Builder::ownership(const Expression* place) {
    const Type* truth = scalarType(TypeKind::Bool, 1);
    const Expression* all = nullptr;
    for (const Expression* e = place->kind == Kind::Memory ? place->operands[0] : nullptr;
         e != nullptr && e->kind == Kind::Offset; e = e->operands[0]) {
        const Expression& count = *e->operands[1];
        const Variable* array = count.kind == Kind::Subscript ? count.operands[1]->variable : nullptr;
        if (array == nullptr || array->distributionKind != dvmh::DistributionKind::Array)
            continue;
        const int firstOwned = (3 * array->rank) + static_cast<int>(count.integer);
        const Expression* index = convert(count.operands[0], indexType());
        const Expression* within =
            operate(Operator::And, truth,
                    {operate(Operator::GreaterOrEqual, truth, {index, shapeWord(array, firstOwned)}),
                     operate(Operator::LessOrEqual, truth, {index, shapeWord(array, firstOwned + array->rank)})});
        all = all != nullptr ? operate(Operator::And, truth, {all, within}) : within;
    }
    return all;
}

const Expression* Builder::operate(Operator operation, const Type* type, Expressions operands) {
    const Kind kind = operands.size() == 1 ? Kind::Unary : Kind::Binary;
    Expression* result = make(kind, type, std::move(operands));
    result->operation = operation;
    return result;
}

const Expression* Builder::convert(const Expression* value, const Type* type) {
    const Type* from = value->type;
    if (from == type || from == nullptr || type == nullptr || type->isAggregate() ||
        (from->kind == TypeKind::Pointer && type->kind == TypeKind::Pointer))
        return value;
    if (type->kind == TypeKind::Bool)
        return make(Kind::Convert, type, {value});
    if (from->kind == TypeKind::Complex && type->kind != TypeKind::Complex)
        return convert(named(Kind::Intrinsic, "realPart", from->inner, {value}), type);
    if (type->kind == TypeKind::Complex && from->kind != TypeKind::Complex)
        value = convert(value, type->inner);
    return make(Kind::Convert, type, {value});
}

const Expression* Builder::assign(const Expression* place, const Expression* value) {
    return make(Kind::Assign, place->type, {place, convert(value, place->type)});
}

const Expression* Builder::reserve(const Variable* array, const Expression* bytes) {
    Expression* request = make(Kind::Reserve, nullptr, {bytes});
    request->variable = array;
    return request;
}

const Expression* Builder::sequence(Expressions steps) {
    const Expression* last = steps.back();
    return steps.size() == 1 ? last : make(Kind::Sequence, last->type, std::move(steps));
}

const Expression* Builder::named(Kind kind, std::string name, const Type* type, Expressions operands) {
    Expression* expression = make(kind, type, std::move(operands));
    expression->name = std::move(name);
    return expression;
}

const Statement* Builder::countedLoop(const Axis& axis, const Expression* test, const Expression* advance,
                                      const Statement* body) {
    return countedLoop(For{.axes = {axis}}, test, advance, body);
}

const Statement* Builder::countedLoop(For loop, const Expression* test, const Expression* advance,
                                      const Statement* body) {
    return make({.kind = Statement::Kind::For,
                 .value = test,
                 .children = {body},
                 .step = advance,
                 .loop = &loops_.emplace_back(std::move(loop))});
}

} // namespace dvm::model
