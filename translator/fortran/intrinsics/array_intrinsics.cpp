#include "translator/fortran/intrinsics/intrinsics.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <cfloat>
#include <cmath>

namespace dvm::fortran {
namespace {

using model::Operator;
using model::Type;
using model::TypeKind;

/// One call of an intrinsic. It is copied into the closures that compute the result's elements later.
struct Call {
    CodeWriter& out;
    const Expr& syntax;
    Arguments arguments;

    [[nodiscard]] const Type* type() const { return out.types.lower(syntax.type); }
    [[nodiscard]] const Entity& operator[](std::size_t number) const { return *arguments[number]; }
    [[nodiscard]] bool has(std::size_t number) const { return number < arguments.size() && arguments[number]; }
    [[nodiscard]] const Expression* index(long value) const { return out.build.index(value); }
    [[nodiscard]] const Expression* number(long value) const { return out.build.convert(index(value), type()); }

    [[noreturn]] void refuse(std::string_view how) const {
        throw Unsupported{fmt::format("it calls {} {}", llvm::StringRef(syntax.name).upper(), how)};
    }

    /// The value of a DIM or BACK argument, which must be a constant; nothing if it is absent.
    [[nodiscard]] std::optional<long> constant(std::size_t number) const {
        if (!has(number))
            return std::nullopt;
        if (const std::optional<long> known = constantOf(syntax.operands[number]))
            return known;
        refuse("with a DIM or BACK that is not a constant");
    }

    [[nodiscard]] Entity vector(const Expressions& values) const {
        Entity result = out.newObject("t", type(), out.shapeOf({index(std::ssize(values))}));
        for (const auto& [number, value] : llvm::enumerate(values))
            out.assign(out.nth(result, {index(number)}), value);
        return result;
    }
};

Expressions without(Expressions items, long dimension) {
    items.erase(items.begin() + dimension - 1);
    return items;
}

Expressions with(Expressions items, long dimension, const Expression* item) {
    items.insert(items.begin() + dimension - 1, item);
    return items;
}

/// Generates the loop over the elements that contribute to one value of a reduction.
struct ReductionLoop {
    using Visit = std::function<void(const Expression* element, const Expressions& positions)>;

    CodeWriter& out;
    Entity array;
    std::optional<Entity> mask;
    std::optional<long> dimension;
    Expressions others; ///< The positions in the other dimensions.

    /// `visit` receives each element and its positions in the reduced dimensions.
    void operator()(const Visit& visit) const {
        const Expressions extents = dimension ? Expressions{array.extents()[*dimension - 1]} : array.extents();
        out.forEach(extents, [&](const Expressions& reduced) {
            const Expressions positions = dimension ? with(others, *dimension, reduced[0]) : reduced;
            const auto work = [&] { visit(out.nth(array, positions), reduced); };
            if (mask)
                out.when(out.nth(*mask, positions), work);
            else
                work();
        });
    }
};

/// `dimension` is the position of the DIM argument. If the function is `masked`, a MASK argument follows it.
Entity reduce(const Call& call, std::size_t dimension, bool masked,
              const std::function<Expressions(const ReductionLoop&)>& reduceOne) {
    const ReductionLoop loop{call.out, call[0],
                             masked && call.has(dimension + 1) ? call.arguments[dimension + 1] : std::nullopt,
                             call.constant(dimension)};
    if (call.syntax.rank == 0)
        return CodeWriter::scalar(call.out.build.convert(reduceOne(loop)[0], call.type()));
    if (!loop.dimension)
        return call.vector(reduceOne(loop));
    return call.out.computed(call.type(), without(call[0].extents(), *loop.dimension),
                             [call, loop, reduceOne](const Expressions& others) {
                                 ReductionLoop part = loop;
                                 part.others = others;
                                 return call.out.build.convert(reduceOne(part)[0], call.type());
                             });
}

struct Fold {
    const char* operation;
    long start;
    bool masked;
};

const llvm::StringMap<Fold> folds = {{"sum", {"+", 0, true}},        {"product", {"*", 1, true}},
                                     {"iall", {"iand", -1, true}},   {"iany", {"ior", 0, true}},
                                     {"iparity", {"ieor", 0, true}}, {"count", {"+", 0, false}},
                                     {"any", {"ior", 0, false}},     {"all", {"iand", 1, false}},
                                     {"parity", {"ieor", 0, false}}, {"norm2", {"hypot", 0, false}}};

Entity fold(const Call& call) {
    const Fold how = folds.at(call.syntax.name);
    return reduce(call, 1, how.masked, [call, how](const ReductionLoop& loop) {
        const Expression* total = call.out.copyOf(call.number(how.start));
        const Expr operation{.kind = Expr::Kind::Intrinsic, .type = call.syntax.type, .name = how.operation};
        loop([&](const Expression* element, const Expressions&) {
            call.out.assign(total, applyElemental(call.out, operation, {total, element}));
        });
        return Expressions{total};
    });
}

/// The result of MAXVAL (with `lowest`) or MINVAL for an empty array.
const Expression* extremumOfEmptyArray(model::Builder& build, const Type* type, bool lowest) {
    if (type->isInteger()) {
        const auto huge = static_cast<__int128_t>((__uint128_t{1} << ((8 * type->size) - 1)) - 1);
        return build.integer(type, lowest ? -huge - 1 : huge);
    }
    const long double narrow = type->size == sizeof(float) ? FLT_MAX : DBL_MAX;
    const long double huge = type->isExtended() ? LDBL_MAX : narrow;
    return build.real(type, lowest ? -huge : huge);
}

Entity extremum(const Call& call) {
    const bool greatest = call.syntax.name == "maxval";
    if (call.type()->isAggregate())
        call.refuse("on strings");
    return reduce(call, 1, true, [call, greatest](const ReductionLoop& loop) {
        CodeWriter& out = call.out;
        // Both variables are plain reductions, which lanes can share. Any number replaces a NaN.
        const Expression* ofEmpty = extremumOfEmptyArray(out.build, call.type(), greatest);
        const Expression* best = out.copyOf(call.type()->isInteger() ? ofEmpty : out.build.real(call.type(), NAN));
        const Expression* seen = out.copyOf(call.index(0));
        loop([&](const Expression* element, const Expressions&) {
            out.assign(best, applyOperator(out, greatest ? "max" : "min", best->type, best, out.stable(element)));
            out.assign(seen, out.build.operate(Operator::BitOr, seen->type, {seen, call.index(1)}));
        });
        out.assign(best, out.choice(seen, best, ofEmpty));
        return Expressions{best};
    });
}

/// Whether `element` replaces `best` in MAXLOC or MINLOC. Any number replaces a NaN.
const Expression* replacesBest(const Call& call, const Expression* element, const Expression* best, bool back) {
    CodeWriter& out = call.out;
    const std::string name = std::string(call.syntax.name == "maxloc" ? ">" : "<") + (back ? "=" : "");
    const Expression* better = applyOperator(out, name, out.build.indexType(), element, best);
    if (best->type->kind != TypeKind::Real)
        return better;
    const Expression* replacesNan =
        out.test(Operator::And, out.test(Operator::NotEqual, best, best), out.test(Operator::Equal, element, element));
    return out.test(Operator::Or, better, replacesNan);
}

Entity location(const Call& call) {
    const bool finds = call.syntax.name == "findloc";
    const std::size_t dimension = finds ? 2 : 1;
    const bool back = call.constant(dimension + 3).value_or(0) != 0;
    return reduce(call, dimension, true, [call, finds, back](const ReductionLoop& loop) {
        CodeWriter& out = call.out;
        Expressions found;
        while (found.size() < (loop.dimension ? 1 : call[0].dimensions.size()))
            found.push_back(out.copyOf(call.index(0)));
        const Expression* best = out.copyOf(out.build.make(Expression::Kind::Zero, call[0].type));
        const Expression* none = out.test(Operator::Equal, found[0], call.index(0));
        loop([&](const Expression* element, const Expressions& positions) {
            element = out.stable(element);
            const Expression* takes = finds ? applyOperator(out, "==", out.build.indexType(), element, call[1].value())
                                            : out.test(Operator::Or, none, replacesBest(call, element, best, back));
            out.when(finds && !back ? out.test(Operator::And, none, takes) : takes, [&] {
                out.assign(best, element);
                for (const auto& [subscript, position] : llvm::zip_equal(found, positions))
                    out.assign(subscript, out.plus(position, call.index(1)));
            });
        });
        return found;
    });
}

const Expression* innerProduct(const Call& call, const Expression* count,
                               const std::function<std::array<const Expression*, 2>(const Expression*)>& factors) {
    CodeWriter& out = call.out;
    const bool logical = call.syntax.type.category == Category::Logical;
    const Expression* total = out.copyOf(call.number(0));
    out.forEach({count}, [&](const Expressions& position) {
        const auto [a, b] = factors(position[0]);
        const Expression* term = applyOperator(out, logical ? "iand" : "*", total->type, a, b);
        out.assign(total, applyOperator(out, logical ? "ior" : "+", total->type, total, term));
    });
    return total;
}

Entity dotProduct(const Call& call) {
    return CodeWriter::scalar(innerProduct(call, call[0].extents()[0], [&](const Expression* k) {
        const Expression* a = call.out.nth(call[0], {k});
        if (a->type->kind == TypeKind::Complex)
            a = call.out.intrinsic("conjugate", a->type, {a});
        return std::array{a, call.out.nth(call[1], {k})};
    }));
}

Entity matrixProduct(const Call& call) {
    const bool rows = call[0].dimensions.size() == 2;
    const bool columns = call[1].dimensions.size() == 2;
    Expressions extents;
    if (rows)
        extents.push_back(call[0].extents()[0]);
    if (columns)
        extents.push_back(call[1].extents()[1]);
    return call.out.computed(call.type(), extents, [call, rows](const Expressions& at) {
        return innerProduct(call, call[1].extents()[0], [&](const Expression* k) {
            return std::array{call.out.nth(call[0], rows ? Expressions{at[0], k} : Expressions{k}),
                              call.out.nth(call[1], {k, at.back()})};
        });
    });
}

Entity transpose(const Call& call) {
    const Expressions extents = call[0].extents();
    return call.out.computed(call[0].type, {extents[1], extents[0]},
                             [call](const Expressions& at) { return call.out.nth(call[0], {at[1], at[0]}); });
}

Entity reshape(const Call& call) {
    if (call.has(2) || call.has(3))
        call.refuse("with PAD or ORDER");
    CodeWriter& out = call.out;
    const Expr& shape = *call.syntax.operands[1];
    Expressions extents;
    for (int d = 0; d < call.syntax.rank; ++d)
        extents.push_back(
            shape.kind == Expr::Kind::Constant
                ? call.index(static_cast<long>(shape.numbers[d].integer))
                : out.stable(out.build.convert(out.nth(call[1], {call.index(d)}), out.build.indexType())));
    return out.computed(call[0].type, extents, [&out, extents, row = out.flattened(call[0])](const Expressions& at) {
        const Expression* number = out.build.index(0);
        for (std::size_t d = at.size(); d-- > 0;)
            number = out.plus(out.times(number, extents[d]), at[d]);
        return out.nth(row, {number});
    });
}

Entity spread(const Call& call) {
    const long dimension = *call.constant(1);
    const Expression* copies = call.out.tripCount(call.index(1), call[2].value(), call.index(1));
    return call.out.computed(
        call[0].type, with(call[0].extents(), dimension, copies),
        [call, dimension](const Expressions& at) { return call.out.nth(call[0], without(at, dimension)); });
}

/// CSHIFT and EOSHIFT.
Entity shift(const Call& call) {
    const bool circular = call.syntax.name == "cshift";
    const long dimension = call.constant(circular ? 2 : 3).value_or(1);
    if (!circular && !call.has(2) && call[0].type->isAggregate())
        call.refuse("on strings");
    return call.out.computed(call[0].type, call[0].extents(), [call, circular, dimension](const Expressions& at) {
        CodeWriter& out = call.out;
        const Expressions others = without(at, dimension);
        const Expression* extent = call[0].extents()[dimension - 1];
        const Expression* from = out.stable(out.plus(at[dimension - 1], out.nth(call[1], others)));
        if (circular)
            return out.nth(call[0], with(others, dimension, out.intrinsic("modulo", from->type, {from, extent})));
        const Expression* inside = out.test(Operator::And, out.test(Operator::GreaterOrEqual, from, call.index(0)),
                                            out.test(Operator::Less, from, extent));
        return out.choice(inside, out.enclosed([&] { return out.nth(call[0], with(others, dimension, from)); }),
                          call.has(2) ? out.nth(call[2], others)
                                      : out.build.make(Expression::Kind::Zero, call[0].type));
    });
}

Entity transfer(const Call& call) {
    const Type* type = call.type();
    if (call[0].isArray() || call.syntax.rank > 0 || call[0].type->size != type->size || type->holdsPointers)
        call.refuse("on other than two scalars of one size");
    const Expression* source = call.out.copyOf(call[0].value());
    return CodeWriter::scalar(
        call.out.intrinsic("reinterpreted", type, {source, call.out.build.make(Expression::Kind::Zero, type)}));
}

Entity besselOrders(const Call& call) {
    const Expression* count = call.out.tripCount(call[0].value(), call[1].value(), call.index(1));
    return call.out.computed(call.type(), {count}, [call](const Expressions& at) {
        return applyElemental(call.out, call.syntax, {call.out.plus(call[0].value(), at[0]), call[2].value()});
    });
}

/// SIZE, SHAPE, LBOUND and UBOUND.
Entity inquire(const Call& call) {
    CodeWriter& out = call.out;
    const std::string& name = call.syntax.name;
    Expressions answers;
    for (const Entity::Dimension& dimension : call[0].dimensions) {
        if (name == "size" || name == "shape")
            answers.push_back(dimension.extent);
        else if (constantOf(dimension.lower) == 1)
            answers.push_back(name == "lbound" ? dimension.lower : dimension.extent);
        else // The bounds of an empty dimension are 1 and 0.
            answers.push_back(out.choice(dimension.extent,
                                         name == "lbound" ? dimension.lower : out.upperBound(dimension),
                                         call.index(name == "lbound" ? 1 : 0)));
    }
    if (call.syntax.rank > 0)
        return call.vector(answers);
    const Expression* answer = nullptr;
    if (!call.has(1))
        answer = out.product(answers);
    else if (const std::optional<long> dimension = constantOf(call.syntax.operands[1]))
        answer = answers.at(*dimension - 1);
    else
        answer = call.vector(answers).at({call[1].value()});
    if (constantOf(answer) == DVMH_UNKNOWN)
        call.refuse("on a dummy array that is declared with the extent 1");
    const std::optional<long> known = constantOf(answer);
    return CodeWriter::scalar(known ? out.build.integer(call.type(), *known) : out.build.convert(answer, call.type()));
}

const llvm::StringMap<Entity (*)(const Call&)> functions = {
    {"maxval", extremum},   {"minval", extremum},        {"maxloc", location},      {"minloc", location},
    {"findloc", location},  {"dot_product", dotProduct}, {"matmul", matrixProduct}, {"transpose", transpose},
    {"reshape", reshape},   {"spread", spread},          {"cshift", shift},         {"eoshift", shift},
    {"transfer", transfer}, {"size", inquire},           {"shape", inquire},        {"lbound", inquire},
    {"ubound", inquire}};

struct Combination {
    dvmh::Operation operation;
    const char* name; ///< Of the operator or function that does it.
};

const llvm::StringMap<Combination> combinations = {
    {"sum", {dvmh::Operation::Sum, "+"}},         {"count", {dvmh::Operation::Sum, "+"}},
    {"dot_product", {dvmh::Operation::Sum, "+"}}, {"product", {dvmh::Operation::Product, "*"}},
    {"maxval", {dvmh::Operation::Max, "max"}},    {"minval", {dvmh::Operation::Min, "min"}},
    {"iall", {dvmh::Operation::And, "iand"}},     {"all", {dvmh::Operation::And, ".and."}},
    {"iany", {dvmh::Operation::Or, "ior"}},       {"any", {dvmh::Operation::Or, ".or."}},
    {"iparity", {dvmh::Operation::Xor, "ieor"}},  {"parity", {dvmh::Operation::Xor, ".neqv."}}};

} // namespace

bool takesWholeArrays(const std::string& name) {
    return folds.contains(name) || functions.contains(name);
}

bool isBesselOverOrders(const Expr& call) {
    return (call.name == "bessel_jn" || call.name == "bessel_yn") && call.operands.size() == 3;
}

std::optional<dvmh::Operation> reductionBy(const std::string& name) {
    return combinations.contains(name) ? std::optional(combinations.at(name).operation) : std::nullopt;
}

void reduceElement(CodeWriter& out, const Expr& call, const Arguments& arguments, const Expressions& positions,
                   const Expression* total) {
    const auto add = [&] {
        const Expression* term = out.nth(*arguments[0], positions);
        if (call.name == "dot_product") {
            if (term->type->kind == TypeKind::Complex)
                term = out.intrinsic("conjugate", term->type, {term});
            term = applyOperator(out, "*", total->type, term, out.nth(*arguments[1], positions));
        }
        out.assign(total, applyOperator(out, combinations.at(call.name).name, total->type, total, term));
    };
    const bool takesMask = !folds.contains(call.name) || folds.at(call.name).masked;
    if (takesMask && arguments.size() > 2 && arguments[2])
        out.when(out.nth(*arguments[2], positions), add);
    else
        add();
}

bool isInquiry(const std::string& name) {
    return functions.lookup(name) == inquire || name == "present" || name == "allocated" || name == "associated";
}

Entity applyToWholeArrays(CodeWriter& out, const Expr& call, const Arguments& arguments) {
    Call settled{out, call, arguments};
    for (std::optional<Entity>& argument : settled.arguments)
        if (argument)
            argument = out.settled(*argument);
    if (isBesselOverOrders(call))
        return besselOrders(settled);
    return folds.contains(call.name) ? fold(settled) : functions.at(call.name)(settled);
}

} // namespace dvm::fortran
