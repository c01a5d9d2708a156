#include "translator/fortran/builder/code_writer.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace dvm::fortran {
namespace {

using model::Operator;
using Kind = Expression::Kind;

/// Half of the local memory that CUDA gives a thread.
constexpr long mostLocalBytes = 256L * 1024;

} // namespace

Expressions Entity::extents() const {
    Expressions all;
    for (const Dimension& dimension : dimensions)
        all.push_back(dimension.extent);
    return all;
}

std::optional<long> Entity::size() const {
    long count = 1;
    for (const Dimension& dimension : dimensions) {
        const std::optional<long> extent = constantOf(dimension.extent);
        if (!extent || *extent == DVMH_UNKNOWN)
            return std::nullopt;
        count *= *extent;
    }
    return count;
}

std::optional<long> constantOf(const Expression* expression) {
    while (expression->kind == Kind::Convert && expression->type->size == sizeof(long) && expression->type->isInteger())
        expression = expression->operands[0];
    return expression->kind == Kind::Integer ? std::optional(static_cast<long>(expression->integer)) : std::nullopt;
}

const model::Statement* CodeWriter::collect(const Work& work) {
    std::vector<const model::Statement*> outer = std::exchange(statements_, {});
    const auto restore = llvm::make_scope_exit([&] { statements_ = std::move(outer); });
    work();
    return build.block(std::move(statements_));
}

const Expression* CodeWriter::enclosed(const std::function<const Expression*()>& compute) {
    const Expression* value = nullptr;
    const model::Statement* needed = collect([&] { value = compute(); });
    if (needed->children.empty())
        return value;
    Expression* block = build.make(Kind::Block, value->type, {value});
    block->statement = needed;
    return block;
}

void CodeWriter::when(const Expression* condition, const Work& then, const Work& otherwise) {
    model::Statement choice{model::Statement::Kind::If, condition, {collect(then)}};
    if (otherwise)
        choice.children.push_back(collect(otherwise));
    emit(std::move(choice));
}

void CodeWriter::forEach(const Expressions& extents, const std::function<void(const Expressions&)>& work) {
    Expressions positions;
    for (std::size_t d = 0; d < extents.size(); ++d) {
        positions.push_back(build.use(&local("elements", build.indexType())));
        markSteady(positions[d]->variable);
    }
    const model::Statement* inner = collect([&] { work(positions); });
    for (const auto& [position, extent] : llvm::zip_equal(positions, extents))
        inner = collect([&, position = position, extent = extent] {
            const model::Axis axis{
                .index = position->variable, .first = build.index(0), .limit = extent, .step = build.index(1)};
            assign(position, axis.first);
            emit(build.countedLoop(axis, test(Operator::Less, position, extent),
                                   build.assign(position, plus(position, axis.step)), inner));
        });
    statements_.push_back(inner);
}

model::Variable& CodeWriter::local(std::string name, const model::Type* type) {
    model::Variable& variable = build.newVariable({std::move(name), type});
    body_.locals.push_back(&variable);
    return variable;
}

const Expression* CodeWriter::copyOf(const Expression* value) {
    const Expression* copy = temporary(value->type);
    assign(copy, value);
    return copy;
}

bool CodeWriter::isSteady(const Expression& value) const {
    switch (value.kind) {
    case Kind::Variable: return steady_.contains(value.variable);
    case Kind::Integer:
    case Kind::Real:
    case Kind::Zero:
    case Kind::Extent:
    case Kind::AddressOf:
    case Kind::Offset:
    case Kind::Subscript:
    case Kind::Convert:
    case Kind::Binary:
        return (value.kind != Kind::Binary || !value.type->isFloating()) &&
               llvm::all_of(value.operands, [&](const Expression* operand) { return isSteady(*operand); });
    default: return false;
    }
}

const Expression* CodeWriter::stable(const Expression* value) {
    if (isSteady(*value))
        return value;
    const Expression* copy = copyOf(value);
    markSteady(copy->variable);
    return copy;
}

const Expression* CodeWriter::arithmetic(Operator operation, const Expression* a, const Expression* b) {
    return build.operate(operation, build.indexType(),
                         {build.convert(a, build.indexType()), build.convert(b, build.indexType())});
}

const Expression* CodeWriter::plus(const Expression* a, const Expression* b) {
    const std::optional<long> x = constantOf(a);
    const std::optional<long> y = constantOf(b);
    if (x && y)
        return build.index(*x + *y);
    if (x == 0 || y == 0)
        return build.convert(x == 0 ? b : a, build.indexType());
    return arithmetic(Operator::Add, a, b);
}

const Expression* CodeWriter::minus(const Expression* a, const Expression* b) {
    const std::optional<long> y = constantOf(b);
    if (y && (y == 0 || constantOf(a)))
        return plus(a, build.index(-*y));
    const bool undoes = a->kind == Kind::Binary && a->operation == Operator::Add &&
                        (a->operands[1] == b || (y && constantOf(a->operands[1]) == y));
    return undoes ? build.convert(a->operands[0], build.indexType()) : arithmetic(Operator::Subtract, a, b);
}

const Expression* CodeWriter::times(const Expression* a, const Expression* b) {
    const std::optional<long> x = constantOf(a);
    const std::optional<long> y = constantOf(b);
    if (x && y)
        return build.index(*x * *y);
    if (x == 1 || y == 1)
        return build.convert(x == 1 ? b : a, build.indexType());
    return arithmetic(Operator::Multiply, a, b);
}

const Expression* CodeWriter::quotient(const Expression* a, const Expression* b) {
    const std::optional<long> x = constantOf(a);
    const std::optional<long> y = constantOf(b);
    if (x && y && y != 0)
        return build.index(*x / *y);
    return y == 1 ? build.convert(a, build.indexType()) : arithmetic(Operator::Divide, a, b);
}

const Expression* CodeWriter::remainder(const Expression* a, const Expression* b) {
    return arithmetic(Operator::Remainder, a, b);
}

const Expression* CodeWriter::product(const Expressions& factors) {
    const Expression* result = build.index(1);
    for (const Expression* factor : factors)
        result = times(result, factor);
    return result;
}

const Expression* CodeWriter::tripCount(const Expression* first, const Expression* last, const Expression* step) {
    const Expression* count = quotient(plus(minus(last, first), step), step);
    if (const std::optional<long> known = constantOf(count))
        return build.index(std::max(*known, 0L));
    return stable(intrinsic("maximum", build.indexType(), {count, build.index(0)}));
}

const Expression* CodeWriter::upperBound(const Entity::Dimension& dimension) {
    return plus(minus(dimension.lower, build.index(1)), dimension.extent);
}

const Expression* CodeWriter::test(Operator operation, const Expression* a, const Expression* b) {
    return build.operate(operation, build.scalarType(model::TypeKind::Bool, 1), {a, b});
}

const Expression* CodeWriter::choice(const Expression* condition, const Expression* then, const Expression* otherwise) {
    return build.make(Kind::Choice, then->type, {condition, then, otherwise});
}

const Expression* CodeWriter::intrinsic(std::string name, const model::Type* type, Expressions operands) {
    return build.named(Kind::Intrinsic, std::move(name), type, std::move(operands));
}

const Expression* CodeWriter::memory(const Expression* address, const model::Type* type) {
    return build.make(Kind::Memory, type, {address});
}

const Expression* CodeWriter::isNotNull(const Expression* address) {
    return test(Operator::NotEqual, address, build.make(Kind::Zero, build.addressType()));
}

Entity CodeWriter::scalar(const Expression* value) {
    return {value->type, {}, [value](const Expressions&) { return value; }};
}

Entity CodeWriter::variable(const Expression* place) {
    Entity entity = scalar(place);
    entity.stored = entity.contiguous = true;
    return entity;
}

Entity CodeWriter::objectAt(const Expression* address, const model::Type* type,
                            std::vector<Entity::Dimension> dimensions) {
    const bool contiguous = dimensions.empty() || dimensions[0].pitch == nullptr;
    for (std::size_t d = 0; d < dimensions.size(); ++d)
        if (dimensions[d].pitch == nullptr)
            dimensions[d].pitch =
                d == 0 ? build.index(type->size) : times(dimensions[d - 1].pitch, dimensions[d - 1].extent);
    const auto element = [this, address, type, dimensions](const Expressions& subscripts) {
        const Expression* sum = address;
        for (int d = static_cast<int>(dimensions.size()) - 1; d >= 0; --d) {
            const auto& [lower, extent, pitch] = dimensions[d];
            const std::optional<long> constant = constantOf(subscripts[d]);
            sum = build.offset(
                sum, build.subscript(constant ? build.index(*constant) : subscripts[d], lower, extent, d), pitch);
        }
        return memory(sum, type);
    };
    return {type, std::move(dimensions), element, true, contiguous};
}

Entity CodeWriter::newObject(const std::string& name, const model::Type* type,
                             std::vector<Entity::Dimension> dimensions) {
    const std::optional<long> count = Entity{type, dimensions}.size();
    if (!count || !fitsThread(*count * type->size))
        return lateArray(name, type, std::move(dimensions));
    // Each use gets its own node, so that it has the right line number.
    if (dimensions.empty())
        return {type, {}, [this, own = &local(name, type)](const Expressions&) { return build.use(own); }, true, true};
    return objectAt(build.addressOf(build.use(&local(name, types.arrayOf(type, *count)))), type, std::move(dimensions));
}

bool CodeWriter::fitsThread(long bytes) {
    return bytes <= mostLocalBytes;
}

Entity CodeWriter::lateArray(const std::string& name, const model::Type* type,
                             std::vector<Entity::Dimension> dimensions) {
    const std::string what = name == "t" ? "a temporary array" : fmt::format("its own '{}'", name);
    for (Entity::Dimension& dimension : dimensions) {
        if (constantOf(dimension.extent) == DVMH_UNKNOWN)
            throw Unsupported{fmt::format("each iteration needs {}, whose size is not known", what)};
        dimension.extent = stable(dimension.extent);
    }
    model::Variable& memory = local(name, type);
    memory.sizedLate = true;
    Entity array = objectAt(build.addressOf(build.use(&memory)), type, std::move(dimensions));
    evaluate(build.reserve(&memory, times(product(array.extents()), build.index(type->size))));
    return array;
}

std::vector<Entity::Dimension> CodeWriter::shapeOf(const Expressions& extents) {
    std::vector<Entity::Dimension> dimensions;
    for (const Expression* extent : extents)
        dimensions.push_back({build.index(1), extent});
    return dimensions;
}

Entity CodeWriter::computed(const model::Type* type, const Expressions& extents, AtPosition element) {
    return {type, shapeOf(extents), [this, element = std::move(element)](Expressions subscripts) {
                for (const Expression*& subscript : subscripts)
                    subscript = minus(subscript, build.index(1));
                return element(subscripts);
            }};
}

const Expression* CodeWriter::nth(const Entity& entity, const Expressions& positions) {
    Expressions subscripts;
    for (const Entity::Dimension& dimension : entity.dimensions)
        subscripts.push_back(plus(positions[subscripts.size()], dimension.lower));
    return entity.at(subscripts);
}

const Expression* CodeWriter::firstAddress(const Entity& entity) {
    return build.addressOf(nth(entity, Expressions(entity.dimensions.size(), build.index(0))));
}

Entity CodeWriter::rebased(const Entity& entity, const Expressions& lowers) {
    Entity result = entity;
    for (const auto& [dimension, lower] : llvm::zip_equal(result.dimensions, lowers))
        dimension.lower = lower;
    result.at = [this, entity, lowers](Expressions subscripts) {
        for (const auto& [subscript, lower] : llvm::zip_equal(subscripts, lowers))
            subscript = minus(subscript, lower);
        return nth(entity, subscripts);
    };
    return result;
}

Entity CodeWriter::flattened(const Entity& entity) {
    Entity row = computed(entity.type, {product(entity.extents())}, [this, entity](const Expressions& number) {
        Expressions positions;
        const Expression* rest = stable(number[0]);
        for (const Entity::Dimension& dimension : llvm::drop_end(entity.dimensions)) {
            positions.push_back(remainder(rest, dimension.extent));
            rest = quotient(rest, dimension.extent);
        }
        positions.push_back(rest);
        return nth(entity, positions);
    });
    row.stored = entity.stored;
    return row;
}

Entity CodeWriter::settled(const Entity& entity) {
    return entity.isArray() ? entity : scalar(stable(entity.value()));
}

Entity CodeWriter::snapshot(const Entity& entity) {
    Entity holder = newObject("t", entity.type, shapeOf(entity.extents()));
    copy(holder, entity);
    return holder;
}

void CodeWriter::copy(const Entity& target, const Entity& source) {
    const Entity value = target.isArray() ? settled(source) : source;
    forEach(target.extents(), [&](const Expressions& positions) {
        const Expression* element = nth(value, positions);
        assign(nth(target, positions), element);
    });
}

} // namespace dvm::fortran
