#pragma once

#include "translator/model/loop.h"

#include <deque>

namespace dvm::model {

/// Makes and owns the nodes of a unit.
class Builder {
public:
    using Kind = Expression::Kind;
    using Expressions = std::vector<const Expression*>;

    static constexpr std::string_view anyMember = "*";

    /// The position that new expressions get.
    Position position;

    Type& newType(Type type) { return types_.emplace_back(std::move(type)); }
    const Type* scalarType(TypeKind kind, long size);
    const Type* indexType() { return scalarType(TypeKind::Signed, sizeof(long)); }
    const Type* addressType() { return scalarType(TypeKind::Pointer, sizeof(long)); }

    Variable& newVariable(Variable variable);
    Expression* make(Kind kind, const Type* type, Expressions operands = {});
    const Statement* make(Statement statement) { return &statements_.emplace_back(std::move(statement)); }

    const Expression* integer(const Type* type, __int128_t value);
    const Expression* real(const Type* type, long double value);
    const Expression* index(long value) { return integer(indexType(), value); }
    /// The variable as a place. The place of an outer pointer holds an address.
    const Expression* use(const Variable* variable);
    const Expression* addressOf(const Expression* place);
    /// The part of `place` that begins `offset` bytes into it.
    const Expression* part(const Expression* place, long offset, const Type* type, BitRange bits = {});
    /// The same for a member of a structure that holds pointers. Its address is an Offset with the member's name.
    const Expression* member(const Expression* place, std::string name, long offset, const Type* type,
                             BitRange bits = {});
    /// The pointer, marked as one through which any member may be reached without its name.
    const Expression* untyped(const Expression* pointer);
    const Expression* offset(const Expression* address, const Expression* count, const Expression* bytesEach);
    /// `value - lower`, for the count of an `offset`; the checker compares it with the extent if the element is
    /// accessed. Dimensions count from zero, in the order of the source.
    const Expression* subscript(const Expression* value, const Expression* lower, const Expression* extent,
                                int dimension);
    /// Word `number` of the shape of an outer variable.
    const Expression* shapeWord(const Variable* variable, int number);
    /// Whether the process owns the element that the place lies in; null unless it is in a distributed array.
    const Expression* ownership(const Expression* place);
    const Expression* operate(Operator operation, const Type* type, Expressions operands);
    const Expression* convert(const Expression* value, const Type* type);
    /// Allocates a local array.
    const Expression* reserve(const Variable* array, const Expression* bytes);
    const Expression* assign(const Expression* place, const Expression* value);
    const Expression* sequence(Expressions steps);
    const Expression* named(Kind kind, std::string name, const Type* type, Expressions operands = {});

    const Statement* evaluate(const Expression* value) { return make({Statement::Kind::Evaluate, value}); }
    const Statement* block(std::vector<const Statement*> children) {
        return make({Statement::Kind::Block, nullptr, std::move(children)});
    }
    /// A serial For. `test` and `advance` spell out the axis. The caller sets the index just before it.
    const Statement* countedLoop(const Axis& axis, const Expression* test, const Expression* advance,
                                 const Statement* body);
    /// The same for a loop of any level.
    const Statement* countedLoop(For loop, const Expression* test, const Expression* advance, const Statement* body);

private:
    std::deque<Type> types_;
    std::map<std::pair<TypeKind, long>, const Type*> scalarTypes_;
    std::deque<Variable> variables_;
    std::deque<Expression> expressions_;
    std::deque<Statement> statements_;
    std::deque<For> loops_;
};

} // namespace dvm::model
