#include "translator/fortran/lowering/designator_lowering.h"

#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/expression_lowering.h"
#include "translator/fortran/lowering/globals.h"
#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/lowering/variable_lowering.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Dimensions = std::vector<Entity::Dimension>;
using Part = Expr::Kind;

constexpr long wordBytes = 8;

/// Throws Unsupported if the triplet ends with a dimension whose extent is not known.
bool takesWholeDimension(const Expr& triplet, std::optional<long> stride, std::optional<long> extent) {
    if (!triplet.operands[1] && extent == DVMH_UNKNOWN)
        throw Unsupported{"it takes a range of a dummy array that is declared with the extent 1"};
    return !triplet.operands[0] && !triplet.operands[1] && stride == 1;
}

} // namespace

Entity DesignatorLowering::designator(const Expr& e) {
    if (names_.hostFollows(e, false))
        return variables_.outer(e);
    if (e.kind == Part::Name)
        return variables_.named(*e.symbol);
    if (e.kind == Part::Element && names_.hostFollows(*e.operands[0], false) && e.operands[0]->kind == Part::Name &&
        unit_.distributed.of(e.operands[0]->symbol) != nullptr)
        return distributedElements(e);
    const Entity base = designator(*e.operands[0]);
    if (e.kind == Part::ComplexPart)
        return part(base, e.name == "im" ? base.type->inner->size : 0, base.type->inner);
    return e.kind == Part::Component ? component(base, e) : subscripted(base, e);
}

Entity DesignatorLowering::component(const Entity& base, const Expr& e) {
    const Symbol& symbol = *e.symbol;
    const Record* record = e.operands[0]->type.record;
    const std::optional<model::Field> field = record != nullptr ? unit_.types.fieldOf(*record, symbol) : std::nullopt;
    if (!field)
        throw Unsupported{fmt::format("it uses the component '{}', whose place dvm does not know", symbol.name)};
    const model::Type* type = unit_.types.lower(symbol.type);
    const std::string member = base.type->holdsPointers ? field->name : "";
    if (isIndirect(symbol))
        return pointedTo(part(base, field->offset, field->type, member).value(), symbol);
    Entity first = part(base, field->offset, type, member);
    if (symbol.rank == 0)
        return first;
    if (base.isArray())
        throw Unsupported{fmt::format("it takes the array component '{}' of several structures at once", symbol.name)};
    return out_.objectAt(out_.firstAddress(first), type, variables_.declaredDimensions(symbol));
}

Entity DesignatorLowering::distributedElements(const Expr& e) {
    const Expr& name = *e.operands[0];
    if (changed_ == nullptr && !isBindable(*name.symbol, unit_))
        throw Unsupported{fmt::format("it uses '{}', which dvm cannot find from another file", name.symbol->name),
                          true};
    const auto written = llvm::ArrayRef(e.operands).drop_front();
    const auto covers = [&](const Remote& remote) {
        return remote.array == name.symbol &&
               std::ranges::equal(remote.subscripts, written, [](const Expr* listed, const Expr* own) {
                   return listed == nullptr || isSame(&unconverted(*listed), &unconverted(*own));
               });
    };
    bool isTarget = false;
    for (const Expr* part = target_; part != nullptr && isDesignator(*part) && !part->operands.empty();
         part = part->operands[0])
        isTarget |= part == &e;
    const auto remote = isTarget || !names_.procedures().empty() ? remotes_.end() : llvm::find_if(remotes_, covers);
    const model::Variable* array = remote != remotes_.end() ? remote->copy : outer_.get(name, scope_);

    Dimensions dimensions;
    for (const auto& [number, subscript] : llvm::enumerate(written)) {
        const int d = static_cast<int>(number);
        dimensions.push_back({build_.shapeWord(array, array->rank + d), build_.shapeWord(array, d),
                              d > 0 ? build_.shapeWord(array, (2 * array->rank) + d) : nullptr});
        if (subscript->kind == Part::Triplet && (!subscript->operands[0] || !subscript->operands[1]) &&
            remote == remotes_.end())
            array->wholeDimensions |= 1U << number;
    }
    return subscripted(out_.objectAt(build_.addressOf(build_.use(array)), unit_.types.lower(name.type), dimensions), e);
}

Entity DesignatorLowering::part(const Entity& base, long offset, const model::Type* type, const std::string& member) {
    const Entity whole = base.stored ? base : out_.snapshot(base);
    const auto at = [this, whole, offset, type, member](const Expressions& subscripts) {
        return member.empty() ? build_.part(whole.at(subscripts), offset, type)
                              : build_.member(whole.at(subscripts), member, offset, type);
    };
    const Entity parts{type, whole.dimensions, at, true, !whole.isArray()};
    return whole.isArray() ? out_.rebased(parts, Expressions(whole.dimensions.size(), build_.index(1))) : parts;
}

/// Reads gfortran's descriptor.
Entity DesignatorLowering::pointedTo(const Expression* holder, const Symbol& component) {
    const model::Type* type = unit_.types.lower(component.type);
    if (component.type.polymorphic && component.rank > 0)
        throw Unsupported{fmt::format("it uses the polymorphic array '{}'", component.name)};
    holder = out_.memory(out_.stable(build_.addressOf(holder)), holder->type);
    const auto word = [&](long offset) { return build_.part(holder, offset, build_.indexType()); };
    Dimensions dimensions;
    for (int d = 0; d < component.rank; ++d) {
        const long at = descriptor::dimensions + (d * descriptor::bytesPerDimension);
        const Expression* lower = word(at + wordBytes);
        const Expression* count = out_.plus(out_.minus(word(at + (2 * wordBytes)), lower), build_.index(1));
        dimensions.push_back({lower, out_.intrinsic("maximum", build_.indexType(), {count, build_.index(0)}),
                              component.pointer ? out_.times(word(at), word(descriptor::span)) : nullptr});
    }
    const Expression* address = build_.part(holder, 0, unit_.types.pointerTo(type));
    Entity target = out_.objectAt(address, type, dimensions);
    target.exists = out_.isNotNull(address);
    return target;
}

const Expression* DesignatorLowering::tripletPart(const Expr& triplet, int number, const Expression* omitted) {
    return out_.stable(triplet.operands[number] ? expressions_.scalar(*triplet.operands[number]) : omitted);
}

Entity DesignatorLowering::subscripted(const Entity& array, const Expr& e) {
    const auto written = llvm::ArrayRef(e.operands).drop_front();
    if (written.size() != array.dimensions.size())
        throw Unsupported{"it subscripts an array component of several structures at once"};
    /// Gives a subscript of the array from a position in the section.
    using Selector = std::function<const Expression*(const Expression*)>;
    std::vector<std::pair<Selector, bool>> selectors;
    Entity section{array.type, {}, {}, array.stored, e.rank == 0 || (array.contiguous && keepsContiguous(e))};
    for (const auto& [subscript, dimension] : llvm::zip_equal(written, array.dimensions)) {
        if (subscript->kind == Part::Triplet) {
            const Expression* first = tripletPart(*subscript, 0, dimension.lower);
            const Expression* stride = tripletPart(*subscript, 2, nullptr);
            const bool whole = takesWholeDimension(*subscript, constantOf(stride), constantOf(dimension.extent));
            section.dimensions.push_back(
                {build_.index(1),
                 whole ? dimension.extent
                       : out_.tripCount(first, tripletPart(*subscript, 1, out_.upperBound(dimension)), stride),
                 dimension.pitch != nullptr ? out_.times(dimension.pitch, stride) : nullptr});
            selectors.emplace_back([=, this](const Expression* n) { return out_.plus(out_.times(n, stride), first); },
                                   true);
        } else if (subscript->rank > 0) {
            // A store through a vector subscript may change that vector.
            const Entity given = expressions_.expression(*subscript);
            const Entity list = mayOverlap(*e.operands[0], *subscript, false) ? out_.snapshot(given) : given;
            section.dimensions.push_back({build_.index(1), list.extents()[0]});
            selectors.emplace_back([=, this](const Expression* n) { return out_.nth(list, {n}); }, true);
        } else {
            const Expression* value =
                e.rank > 0 ? out_.stable(expressions_.scalar(*subscript)) : expressions_.scalar(*subscript);
            selectors.emplace_back([=](const Expression*) { return value; }, false);
        }
    }
    section.at = [this, array, selectors](const Expressions& own) {
        Expressions subscripts;
        auto next = own.begin();
        for (const auto& [select, varies] : selectors)
            subscripts.push_back(select(varies ? out_.minus(*next++, build_.index(1)) : nullptr));
        return array.at(subscripts);
    };
    return section;
}

} // namespace dvm::fortran
