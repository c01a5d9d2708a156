#include "compare/tools/sections/footprint.h"

#include "compare/tools/sections/names.h"

namespace dvm::sections {
namespace {

Expression asIndex(const Expression& expression) {
    return isSpellable(expression) && expression.type == outline::Type::Integer ? expression : Expression();
}

/// Whether the member lies within one of several records that a subscript chooses from, or within all of them.
bool isInArrayOfRecords(const Expression& member, const flow::WholeProgram& program) {
    if (member.kind != Expression::Kind::Member)
        return false;
    const outline::Variable& variable = program.variable(member.value);
    const Expression& base = member.operands[0];
    if (base.kind != Expression::Kind::Element)
        return !variable.isPointer && !variable.isAllocatable &&
               (base.type == outline::Type::Array || isInArrayOfRecords(base, program));
    const bool isArrow = base.operands[0].type == outline::Type::Pointer && base.operands[1] == number(0);
    return !variable.isPointer && !variable.isAllocatable && !isArrow;
}

Extent extentOf(const Expression& subscript, bool& isExact) {
    if (subscript.kind != Expression::Kind::Range) {
        const Expression index = asIndex(subscript);
        isExact &= !flow::isAbsent(index);
        return {index, index};
    }
    const Expression& stride = subscript.operands[2];
    Extent extent{asIndex(subscript.operands[0]), asIndex(subscript.operands[1])};
    isExact &= (flow::isAbsent(stride) || stride == number(1)) && extent.first == subscript.operands[0] &&
               extent.last == subscript.operands[1];
    return flow::isAbsent(stride) || (stride.kind == Expression::Kind::Number && stride.value > 0) ? extent : Extent();
}

} // namespace

bool Footprint::isOneElement() const {
    return extents.empty() ? !flow::isAddress(array) : std::ranges::all_of(extents, &Extent::isOneIndex);
}

int Footprint::knownBounds() const {
    int count = 0;
    for (const Extent& extent : extents)
        count += (flow::isAbsent(extent.first) ? 0 : 1) + (flow::isAbsent(extent.last) ? 0 : 1);
    return count;
}

void Footprint::forget(Expression& bound) {
    bound = {};
    isExact = false;
}

void Footprint::forgetAll() {
    extents.assign(extents.size(), {});
    isExact = false;
}

std::optional<Footprint> footprintOf(const Expression& designator, const flow::WholeProgram& program) {
    Footprint footprint;
    const Expression* base = &designator;
    for (; base->kind == Expression::Kind::Element; base = base->operands.data())
        for (std::size_t position = base->operands.size() - 1; position > 0; --position)
            footprint.extents.insert(footprint.extents.begin(), extentOf(base->operands[position], footprint.isExact));

    const bool isPointedTo = base != &designator && base->type == outline::Type::Pointer;
    if (!isPointedTo && isInArrayOfRecords(*base, program)) {
        std::optional<Footprint> records = footprintOf(base->operands[0], program);
        if (records)
            records->isExact = false;
        return records;
    }
    if (flow::isNamed(*base)) {
        footprint.array = *base;
        return isSpellable(*base) ? std::optional(footprint) : std::nullopt;
    }
    const std::optional<Start> start = base != &designator ? startOf(*base, program) : std::nullopt;
    if (!start)
        return std::nullopt;
    footprint.array = start->array;
    if (!start->isKnown || start->subscripts.size() != 1)
        return Footprint{start->array, {}, false};
    Extent& slowest = footprint.extents.front();
    slowest = {start->subscripts[0] + slowest.first, start->subscripts[0] + slowest.last};
    return footprint;
}

std::optional<Start> startOf(const Expression& address, const flow::WholeProgram& program) {
    using enum Expression::Kind;
    if (flow::isDesignator(address) || address.kind == Address) {
        Expression element = address.kind == Address ? address.operands[0] : address;
        const Expression* root = &element;
        while (!root->operands.empty())
            root = root->operands.data();
        if (address.kind != Address && root->kind == Variable && !program.isFortran(root->value))
            element = {.kind = Element, .operands = {address, number(0)}};
        const std::optional<Footprint> footprint = footprintOf(element, program);
        if (!footprint)
            return std::nullopt;
        Start start{footprint->array, {}, footprint->isExact};
        for (const Extent& extent : footprint->extents) {
            start.subscripts.push_back(extent.first);
            start.isKnown &= extent.isOneIndex();
        }
        return start;
    }
    if (address.kind != Add && address.kind != Subtract && address.kind != Reinterpret && address.kind != Modify)
        return std::nullopt;
    const std::size_t side = address.kind == Add && !flow::isAddress(address.operands[0]) ? 1 : 0;
    std::optional<Start> start = startOf(address.operands[side], program);
    if (!start)
        return std::nullopt;
    start->isKnown &= (address.kind == Add || address.kind == Subtract) && !start->subscripts.empty();
    if (start->isKnown) {
        Expression& last = start->subscripts.back();
        const Expression offset = asIndex(address.operands[1 - side]);
        last = address.kind == Add ? last + offset : last - offset;
        start->isKnown = !flow::isAbsent(last);
    }
    return start;
}

} // namespace dvm::sections
