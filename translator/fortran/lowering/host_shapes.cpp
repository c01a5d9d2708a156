#include "translator/fortran/lowering/host_shapes.h"

#include "translator/fortran/intrinsics/intrinsics.h"
#include "translator/fortran/lowering/overlap.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Expr::Kind;
using Extents = HostShapes::Extents;

void require(bool known) {
    if (!known)
        throw Unsupported{};
}

const Expr& operandOf(const Expr& e, std::size_t number) {
    require(number < e.operands.size() && e.operands[number] != nullptr);
    return *e.operands[number];
}

/// A DIM argument, counted from zero.
long dimensionIn(const Expr& argument, std::size_t rank) {
    const long dimension = constantOf(&argument).value_or(0);
    require(dimension >= 1 && std::cmp_less_equal(dimension, rank));
    return dimension - 1;
}

std::string word(long value) {
    return emit::wordInFortran(value);
}

/// Whether the target is one of the operands that the value is computed from element by element.
bool hasShapeOf(const Expr& target, const Expr* value) {
    if (value == nullptr)
        return false;
    return isSame(&target, value) || (isElementwise(*value) && llvm::any_of(value->operands, [&](const Expr* operand) {
                                          return hasShapeOf(target, operand);
                                      }));
}

} // namespace

bool mayAllocate(const Expr& target, const Expr& value) {
    const bool isWhole = target.kind == Expr::Kind::Name || target.kind == Expr::Kind::Component;
    return isWhole && target.symbol->allocatable && target.rank == value.rank && !hasShapeOf(target, &value);
}

bool isElementwise(const Expr& value) {
    if (value.kind == Kind::Call)
        return value.symbol != nullptr && value.symbol->elemental;
    return value.kind == Kind::Intrinsic && !takesWholeArrays(value.name) && !isBesselOverOrders(value) &&
           value.name != "pack" && value.name != "unpack";
}

Extents HostShapes::extentsOf(const Expr& value) {
    if (value.rank == 0)
        return {};
    Extents extents;
    if (value.kind == Kind::Constant) {
        llvm::transform(value.shape, std::back_inserter(extents), word);
    } else if (isDesignator(value)) {
        extents = ofDesignator(value);
    } else if (isElementwise(value)) {
        extents = ofElementwise(value);
    } else if (value.kind == Kind::Array) {
        extents = ofConstructor(value);
    } else if (value.kind == Kind::Intrinsic) {
        extents = ofIntrinsic(value);
    } else if (value.kind == Kind::Call && value.symbol != nullptr && value.symbol->result != nullptr) {
        for (const auto& [lower, extent] :
             constantShape(*value.symbol->result).value_or(std::vector<std::pair<long, long>>()))
            extents.push_back(word(extent));
    }
    require(std::ssize(extents) == value.rank);
    return extents;
}

std::pair<std::string, std::string> HostShapes::allocatable(const Expr& path) {
    notePath(path);
    const emit::HostVariable variable = describe(path);
    conditions.pop_back();
    return {variable.designator, variable.guards.back()};
}

void HostShapes::noteReads(const Expr* value) {
    if (value == nullptr || value->kind == Kind::Constant)
        return;
    if (isDesignator(*value)) {
        forEachPart(value, [&](const Expr& part) {
            require(mayReadElements || (part.kind != Kind::Element && part.rank == 0));
            if (part.kind == Kind::Name)
                scalars.insert(part.symbol);
        });
        return;
    }
    require(value->kind == Kind::Intrinsic);
    const bool inquires = isInquiry(value->name) && isDesignator(operandOf(*value, 0));
    if (inquires)
        notePath(*value->operands[0]);
    for (const Expr* operand : llvm::drop_begin(value->operands, inquires ? 1 : 0))
        noteReads(operand);
}

emit::HostVariable HostShapes::describe(const Expr& e) {
    emit::HostVariable variable = describeOnHost(e, source_, scope_);
    require(variable.use.empty());
    llvm::append_range(conditions, variable.guards);
    return variable;
}

std::string HostShapes::integer(const Expr& e) {
    if (const std::optional<long> value = constantOf(&e))
        return "(" + word(*value) + ")";
    noteReads(&e);
    integers.push_back(&e);
    return "(" + (isSpellable(e) ? describe(e).designator : operation(e)) + ")";
}

std::string HostShapes::operation(const Expr& e) {
    require(e.kind == Kind::Intrinsic && e.type.category == Category::Integer && e.rank == 0);
    const Expr& first = operandOf(e, 0);
    if (e.name == "size" || e.name == "lbound" || e.name == "ubound") {
        require(first.kind == Kind::Name || first.kind == Kind::Component);
        const bool hasDimension = e.operands.size() > 1 && e.operands[1] != nullptr;
        return fmt::format("dvmh_{}({}{}, kind=8)", e.name, path(first),
                           hasDimension ? ", " + integer(*e.operands[1]) : "");
    }
    require(first.type.category == Category::Integer);
    if (e.name == "convert" || e.name == "()" || e.name == "negate")
        return (e.name == "negate" ? "-" : "") + integer(first);
    if (llvm::is_contained({"+", "-", "*", "/", "**"}, e.name))
        return integer(first) + e.name + integer(operandOf(e, 1));
    require(e.name == "max" || e.name == "min" || e.name == "mod");
    std::vector<std::string> arguments;
    for (std::size_t number = 0; number < e.operands.size(); ++number)
        arguments.push_back("0_8 + " + integer(operandOf(e, number)));
    return fmt::format("dvmh_{}({})", e.name, fmt::join(arguments, ", "));
}

std::string HostShapes::path(const Expr& designator) {
    notePath(designator);
    return describe(designator).designator;
}

void HostShapes::notePath(const Expr& designator) {
    if (designator.kind == Kind::Name) {
        arrays.insert(designator.symbol);
        return;
    }
    notePath(*designator.operands[0]);
    for (const Expr* subscript : llvm::drop_begin(designator.operands)) {
        noteReads(subscript);
        integers.push_back(subscript);
    }
}

Extents HostShapes::ofDesignator(const Expr& e) {
    if (e.kind != Kind::Name && e.operands[0]->rank > 0 && e.kind != Kind::Element)
        return extentsOf(*e.operands[0]);
    if (e.kind == Kind::Element)
        return ofSection(e);
    require(!isOpenEnded(*e.symbol));
    const std::string array = path(e);
    Extents extents;
    for (int d = 1; d <= e.rank; ++d)
        extents.push_back(fmt::format("dvmh_size({}, {}, 8)", array, d));
    return extents;
}

Extents HostShapes::ofSection(const Expr& e) {
    const Expr& whole = *e.operands[0];
    require(whole.kind == Kind::Name || whole.operands[0]->rank == 0);
    const std::string array = path(whole);
    Extents extents;
    for (const auto& [d, subscript] : llvm::enumerate(llvm::drop_begin(e.operands))) {
        if (subscript->kind != Kind::Triplet) {
            llvm::append_range(extents, extentsOf(*subscript));
            continue;
        }
        const auto bound = [&, d = d, subscript = subscript](int number, const char* omitted) {
            return subscript->operands[number] != nullptr ? integer(*subscript->operands[number])
                                                          : fmt::format("dvmh_{}({}, {}, 8)", omitted, array, d + 1);
        };
        const std::string first = bound(0, "lbound");
        const std::string last = bound(1, "ubound");
        const std::string stride = integer(operandOf(*subscript, 2));
        if (!constantOf(subscript->operands[2]))
            conditions.push_back(stride + " /= 0");
        extents.push_back(fmt::format("dvmh_max((0_8 + {1} - {0} + {2}) / {2}, 0_8)", first, last, stride));
    }
    return extents;
}

/// All array operands conform, so any one that cannot be absent gives the shape.
Extents HostShapes::ofElementwise(const Expr& e) {
    for (const Expr* operand : e.operands) {
        if (operand == nullptr || operand->rank == 0 ||
            (operand->kind == Kind::Name && operand->symbol->optional && operand != e.operands[0]))
            continue;
        HostShapes trial = *this;
        try {
            Extents extents = trial.extentsOf(*operand);
            conditions = trial.conditions;
            scalars = trial.scalars;
            arrays = trial.arrays;
            integers = trial.integers;
            return extents;
        } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): the next operand may tell
        }
    }
    return {};
}

Extents HostShapes::ofConstructor(const Expr& e) {
    Extents lengths = {word(0)};
    long singles = 0;
    for (const Expr* item : e.operands) {
        require(item->kind != Kind::ImpliedLoop);
        if (item->rank == 0)
            lengths[0] = word(++singles);
        else
            lengths.push_back(fmt::to_string(fmt::join(extentsOf(*item), " * ")));
    }
    return {fmt::format("({})", fmt::join(lengths, " + "))};
}

Extents HostShapes::ofIntrinsic(const Expr& e) {
    const Expr& first = operandOf(e, 0);
    if (e.name == "reshape") {
        const Expr& shape = operandOf(e, 1);
        Extents extents;
        for (const Number& extent : shape.numbers)
            extents.push_back(word(static_cast<long>(extent.integer)));
        if (shape.kind == Kind::Array)
            for (const Expr* extent : shape.operands)
                extents.push_back(integer(*extent));
        return extents;
    }
    const bool locates = e.name == "maxloc" || e.name == "minloc";
    if (isInquiry(e.name) || (locates && e.operands.at(1) == nullptr))
        return {word(first.rank)};

    Extents extents = extentsOf(first);
    constexpr std::array reductions = {"sum", "product", "maxval", "minval", "count", "any", "all", "norm2"};
    if (e.name == "transpose") {
        std::ranges::reverse(extents);
    } else if (e.name == "matmul") {
        extents.pop_back();
        llvm::append_range(extents, llvm::drop_begin(extentsOf(operandOf(e, 1))));
    } else if (e.name == "spread") {
        const long dimension = dimensionIn(operandOf(e, 1), extents.size() + 1);
        extents.insert(extents.begin() + dimension, integer(operandOf(e, 2)));
    } else if (locates || llvm::is_contained(reductions, e.name)) {
        extents.erase(extents.begin() + dimensionIn(operandOf(e, 1), extents.size()));
    } else {
        require(e.name == "cshift" || e.name == "eoshift");
    }
    return extents;
}

} // namespace dvm::fortran
