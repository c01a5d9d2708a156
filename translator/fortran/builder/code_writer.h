#pragma once

#include "translator/fortran/builder/types.h"
#include "translator/model/unit.h"

#include <functional>

namespace dvm::fortran {

using model::Expression;
using Expressions = model::Builder::Expressions;

/// The value of a Fortran expression: a scalar or an array, stored or computed. A computed array is never built whole;
/// its elements are computed one by one, in the loops of the code that uses it.
struct Entity {
    struct Dimension {
        const Expression* lower;
        const Expression* extent;
        const Expression* pitch = nullptr; ///< In bytes; null if the elements are not evenly spaced in memory.
    };

    const model::Type* type = nullptr;
    std::vector<Dimension> dimensions;
    /// Returns the element with these subscripts. It may emit statements, which must run before the element is used.
    std::function<const Expression*(const Expressions& subscripts)> at;
    bool stored = false; ///< Its elements are places in memory, not computed values.
    bool contiguous = false;
    /// The condition that it is present, allocated or associated; null if it always is.
    const Expression* exists = nullptr;

    [[nodiscard]] bool isArray() const { return !dimensions.empty(); }
    [[nodiscard]] const Expression* value() const { return at({}); }
    [[nodiscard]] Expressions extents() const;
    /// Its number of elements, if that is a constant.
    [[nodiscard]] std::optional<long> size() const;
};

std::optional<long> constantOf(const Expression* expression);

/// Emits the statements of one body, with the temporaries, loops and index arithmetic that they need.
class CodeWriter {
public:
    using Work = std::function<void()>;
    /// Computes the element at these positions, which count from zero.
    using AtPosition = std::function<const Expression*(const Expressions& positions)>;

    CodeWriter(model::Builder& builder, Types& layouts, model::Body& body)
        : build(builder), types(layouts), body_(body) {}

    model::Builder& build;
    Types& types;

    void emit(model::Statement statement) { statements_.push_back(build.make(std::move(statement))); }
    void emit(const model::Statement* statement) { statements_.push_back(statement); }
    void evaluate(const Expression* value) { statements_.push_back(build.evaluate(value)); }
    void assign(const Expression* place, const Expression* value) { evaluate(build.assign(place, value)); }
    /// Runs `work`, and returns what it emits as one statement instead of emitting that.
    const model::Statement* collect(const Work& work);
    /// Packs the statements that `compute` emits into its expression, for a value that may be evaluated never or often.
    const Expression* enclosed(const std::function<const Expression*()>& compute);
    void when(const Expression* condition, const Work& then, const Work& otherwise = {});
    /// Emits nested loops over the extents, with the first one innermost.
    void forEach(const Expressions& extents, const std::function<void(const Expressions& positions)>& work);

    model::Variable& local(std::string name, const model::Type* type);
    const Expression* temporary(const model::Type* type) { return build.use(&local("t", type)); }
    const Expression* copyOf(const Expression* value);
    /// The current value, in a form that may be used again later: a copy, unless the expression cannot change.
    const Expression* stable(const Expression* value);
    /// Declares that the variable does not change once it is set, so that `stable` need not copy it.
    void markSteady(const model::Variable* variable) { steady_.insert(variable); }

    // Arithmetic on indices, which folds constants.
    const Expression* plus(const Expression* a, const Expression* b);
    const Expression* minus(const Expression* a, const Expression* b);
    const Expression* times(const Expression* a, const Expression* b);
    const Expression* quotient(const Expression* a, const Expression* b);
    const Expression* remainder(const Expression* a, const Expression* b);
    const Expression* product(const Expressions& factors);
    const Expression* tripCount(const Expression* first, const Expression* last, const Expression* step);
    const Expression* upperBound(const Entity::Dimension& dimension);

    const Expression* test(model::Operator operation, const Expression* a, const Expression* b);
    const Expression* choice(const Expression* condition, const Expression* then, const Expression* otherwise);
    const Expression* intrinsic(std::string name, const model::Type* type, Expressions operands);
    const Expression* memory(const Expression* address, const model::Type* type);
    const Expression* isNotNull(const Expression* address);

    static Entity scalar(const Expression* value);
    static Entity variable(const Expression* place);
    /// The object at an address; a scalar if there are no dimensions. Dimensions without a pitch are contiguous.
    Entity objectAt(const Expression* address, const model::Type* type, std::vector<Entity::Dimension> dimensions);
    /// A new local object. If its size is not a constant or fails `fitsThread`, it is allocated each time that this
    /// code runs.
    Entity newObject(const std::string& name, const model::Type* type, std::vector<Entity::Dimension> dimensions);
    /// Whether a GPU thread has room for a local object of this size.
    static bool fitsThread(long bytes);
    /// Dimensions with these extents, and lower bounds of 1.
    std::vector<Entity::Dimension> shapeOf(const Expressions& extents);
    Entity computed(const model::Type* type, const Expressions& extents, AtPosition element);

    /// The element at these positions, which count from zero. A scalar is the same at every position.
    const Expression* nth(const Entity& entity, const Expressions& positions);
    const Expression* firstAddress(const Entity& entity);
    /// The same elements with other lower bounds.
    Entity rebased(const Entity& entity, const Expressions& lowers);
    /// The elements as a one-dimensional array, in storage order.
    Entity flattened(const Entity& entity);
    /// For a scalar, its `stable` value; an array is returned unchanged.
    Entity settled(const Entity& entity);
    /// Copies the entity into a new temporary.
    Entity snapshot(const Entity& entity);
    void copy(const Entity& target, const Entity& source);

private:
    const Expression* arithmetic(model::Operator operation, const Expression* a, const Expression* b);
    Entity lateArray(const std::string& name, const model::Type* type, std::vector<Entity::Dimension> dimensions);
    [[nodiscard]] bool isSteady(const Expression& value) const;

    model::Body& body_;
    std::vector<const model::Statement*> statements_;
    model::VariableSet steady_;
};

} // namespace dvm::fortran
