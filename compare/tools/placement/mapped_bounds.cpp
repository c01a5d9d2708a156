#include "compare/tools/placement/mapped_bounds.h"

#include "compare/tools/sections/translation.h"

namespace dvm::placement {
namespace {

using flow::Expression;
using flow::isAbsent;

bool areSameCalls(const flow::Instance* one, const flow::Instance* other) {
    for (; one != nullptr && other != nullptr; one = one->caller, other = other->caller)
        if (one->call != other->call)
            return false;
    return one == other;
}

/// A section that a construct or directive maps.
struct Mapping {
    flow::Spot spot;
    Footprint listed;
};

/// Those that may begin the datum's life on the device, outside regions.
std::vector<Mapping> mappingsOf(const DatumFlow& own, Flows& flows) {
    sections::Context& context = flows.context();
    std::vector<Mapping> mappings;
    for (const Node& node : own.graph().nodes()) {
        if (node.statement == nullptr || node.statement->kind == Statement::Kind::Region || !own.isBoundary(node))
            continue;
        if (node.kind == Node::Kind::Enter)
            for (const Footprint& listed : flows.premises().mappedAround.at(node.statement).listed)
                mappings.push_back({node.spot(), listed});
        if (!node.is(flow::Touch::Map) || node.use->listing == nullptr)
            continue;
        if (std::optional<Footprint> listed = sections::footprintOf(*node.use->expression, context.program)) {
            tidy(*listed, *node.statement, context);
            mappings.push_back({node.spot(), std::move(*listed)});
        }
    }
    std::erase_if(mappings, [](const Mapping& mapping) { return mapping.listed.isWhole(); });
    return mappings;
}

/// The mapped section in the terms of the spot. Bounds that cannot be named there are Absent.
Footprint mappedAt(Mapping mapping, flow::Spot spot, sections::Context& context) {
    const Statement* own = mapping.spot.statement;
    const bool isAround = std::ranges::count(flow::spotsAround(spot, context.program), own, &flow::Spot::statement) > 0;
    for (sections::Extent& extent : mapping.listed.extents)
        for (Expression* bound : {&extent.first, &extent.last})
            if (!isAbsent(*bound))
                *bound =
                    context.algebra.simplify(translate(*bound, mapping.spot, spot, isAround ? own : nullptr, context));
    return mapping.listed;
}

/// Keeps the extent within the mapped one, where it surely reaches beyond. Returns false if nothing remains.
bool clip(sections::Extent& extent, const sections::Extent& mapped, sections::Algebra& algebra) {
    const auto exceeds = [&](const Expression& one, const Expression& other) {
        return algebra.valueOf(sections::operator-(one, other)).value_or(0) > 0;
    };
    if (exceeds(mapped.first, extent.last) || exceeds(extent.first, mapped.last))
        return false;
    if (isAbsent(extent.first) || exceeds(mapped.first, extent.first))
        extent.first = mapped.first;
    if (isAbsent(extent.last) || exceeds(extent.last, mapped.last))
        extent.last = mapped.last;
    return true;
}

/// The spot of the same statement and calls in this datum's graph; null if it has none.
const Node* findEntry(flow::Spot spot, const DatumFlow& flow) {
    for (const Node* node : flow.graph().nodesOf(*spot.statement, Node::Kind::Enter))
        if (areSameCalls(node->instance, spot.instance))
            return node;
    return nullptr;
}

} // namespace

bool addMappedBounds(Footprint& footprint, const flow::Data& data, flow::Spot spot, Flows& flows) {
    sections::Context& context = flows.context();
    const bool isPointer = footprint.array.type == outline::Type::Pointer;
    const bool isOpen = footprint.extents.empty() || footprint.knownBounds() < 2 * std::ssize(footprint.extents);
    if (flows.premises().dialect == dvmh::Dialect::Dvmh || !flow::isAddress(footprint.array))
        return true;

    std::optional<Footprint> common;
    bool isPartial = false;
    bool agree = true;
    for (const flow::Datum datum : data) {
        const DatumFlow& own = flows.of(datum);
        const Node* here = findEntry(spot, own);
        for (const Mapping& mapping : here != nullptr ? mappingsOf(own, flows) : std::vector<Mapping>()) {
            const Footprint& listed = mapping.listed;
            isPartial |= listed.array.type != outline::Type::Pointer || listed.extents[0].first != sections::number(0);
            const bool isSameView = context.algebra.isSame(listed.array, footprint.array) ||
                                    (isPointer && !context.effects.storage().hasInteriorPointers(datum));
            const Footprint mapped = mappedAt(mapping, here->spot(), context);
            const auto isSame = [&](const sections::Extent& a, const sections::Extent& b) {
                return context.algebra.isSame(a.first, b.first) && context.algebra.isSame(a.last, b.last);
            };
            agree &= isSameView && mapped.knownBounds() == listed.knownBounds() &&
                     (footprint.extents.empty() || footprint.extents.size() == mapped.extents.size()) &&
                     (!common || std::ranges::equal(common->extents, mapped.extents, isSame));
            common = mapped;
        }
    }
    if (!common || !agree)
        return !isPartial || !isOpen;
    footprint.extents.resize(common->extents.size());
    for (std::size_t d = 0; d < footprint.extents.size(); ++d)
        if (!clip(footprint.extents[d], common->extents[d], context.algebra))
            return false;
    return true;
}

} // namespace dvm::placement
