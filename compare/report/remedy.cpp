#include "compare/report/remedy.h"

#include <algorithm>
#include <map>

namespace dvm {
namespace {

using namespace remedy;

// Each `absorb` makes `known` do the work of `other` too. If it cannot, it changes nothing and returns false.

bool absorb(Section& known, const Section& other) {
    if (!covers(known, other))
        return false;
    known.mayBeAbsent |= other.mayBeAbsent;
    return true;
}

template <class WithSection>
    requires requires(WithSection action) { action.section; }
bool absorb(WithSection& known, const WithSection& other) {
    return absorb(known.section, other.section);
}

/// The clause that copies all that either of two does; nothing if both must stay.
std::optional<dvmh::Direction> joinDirections(dvmh::Direction one, dvmh::Direction other) {
    using enum dvmh::Direction;
    const auto [low, high] = std::minmax(one, other);
    if (low == high)
        return low;
    if (high <= InOut)
        return InOut;
    if (low >= MapToFrom && high <= MapOnly)
        return high == MapOnly ? low : MapToFrom;
    return std::nullopt;
}

/// A region may read one section and write another, but a variable is mapped in one piece.
bool absorb(Listed& known, const Listed& other) {
    const std::optional<dvmh::Direction> joined = joinDirections(known.direction, other.direction);
    if (!joined ||
        (*joined != known.direction && *joined == dvmh::Direction::InOut && !covers(other.section, known.section)))
        return false;
    if (!absorb(known.section, other.section))
        return false;
    known.direction = *joined;
    return true;
}

/// Adds an item that no other absorbs, in place of those that it absorbs.
template <class Item, class Absorb>
void addAbsorbing(std::vector<Item>& items, Item next, const Absorb& absorbs) {
    if (std::ranges::any_of(items, [&](Item& known) { return absorbs(known, next); }))
        return;
    std::erase_if(items, [&](const Item& known) { return absorbs(next, known); });
    items.push_back(std::move(next));
}

bool absorb(MapAround& known, const MapAround& other) {
    return absorb(known.listed, other.listed);
}

bool absorb(Relist& known, const Relist& other) {
    if (known.listed != other.listed || known.from != other.from)
        return false;
    for (const Listed& listed : other.replacement)
        addAbsorbing(known.replacement, listed, [](Listed& one, const Listed& next) { return absorb(one, next); });
    return true;
}

bool absorb(SendWhole& known, const SendWhole& other) {
    if (known.variable != other.variable)
        return false;
    known.use = std::max(known.use, other.use);
    known.wasScratch |= other.wasScratch;
    return true;
}

template <class Plain>
bool absorb(const Plain& known, const Plain& other) {
    return known == other;
}

bool absorb(const AwaitQueues& known, const AwaitQueues& other) {
    return known.queue.empty() || known == other;
}

bool absorb(const MakeAtomic& /*known*/, const MakeAtomic& /*other*/) {
    return true;
}

bool absorb(CopyWithMapping& known, const CopyWithMapping& other) {
    if (known.variable != other.variable || known.from != other.from)
        return false;
    if (known.to != other.to)
        known.to = dvmh::Direction::MapToFrom;
    return true;
}

/// A variable can have only one reduction, so the first operation stands.
bool absorb(Reduce& known, const Reduce& other) {
    if (known.variable != other.variable)
        return false;
    if (known.location.empty() && known.operation == other.operation) {
        known.location = other.location;
        known.locationCount = other.locationCount;
    }
    known.replaces |= other.replaces;
    return true;
}

bool absorb(OrderIterations& known, const OrderIterations& other) {
    if (known.variable != other.variable)
        return false;
    for (std::size_t d = 0; d < std::min(known.lengths.size(), other.lengths.size()); ++d) {
        known.lengths[d].low = std::max(known.lengths[d].low, other.lengths[d].low);
        known.lengths[d].high = std::max(known.lengths[d].high, other.lengths[d].high);
    }
    known.writesNeighbours |= other.writesNeighbours;
    known.replaces |= other.replaces;
    if (known.walks.empty()) {
        known.walks = other.walks;
        known.indices = other.indices;
    }
    return true;
}

bool absorb(RenewShadows& known, const RenewShadows& other) {
    if (known.variable != other.variable)
        return false;
    known.corners |= other.corners;
    return true;
}

bool absorbRemedy(Remedy& known, const Remedy& other) {
    if (known.action.index() != other.action.index())
        return false;
    return std::visit([&]<class Kind>(Kind& action) { return absorb(action, std::get<Kind>(other.action)); },
                      known.action);
}

} // namespace

bool remedy::canStandAt(const Action& action, Position position) {
    if (std::holds_alternative<CopyRemote>(action))
        return position == Position::InDirective || position == Position::BeforeLine;
    if (std::holds_alternative<MakeAtomic>(action))
        return position == Position::BeforeLine;
    if (std::holds_alternative<MapAround>(action) || position == Position::AroundStatements)
        return std::holds_alternative<MapAround>(action) && position == Position::AroundStatements;
    const bool isDirective = std::holds_alternative<AwaitQueues>(action) ||
                             std::holds_alternative<UpdateHost>(action) || std::holds_alternative<UpdateDevice>(action);
    return isDirective == (position != Position::InDirective);
}

bool remedy::covers(const Section& section, const Section& other) {
    if (section.variable != other.variable)
        return false;
    if (!section.text.empty())
        return section.text == other.text;
    const auto includes = [](const Subscript& own, const Subscript& others) {
        return own.kind == Subscript::Kind::All || own == others;
    };
    return section.subscripts.empty() ||
           (other.text.empty() && std::ranges::equal(section.subscripts, other.subscripts, includes));
}

bool extend(Remedies& remedies, const Remedies& more) {
    const std::size_t known = remedies.size();
    for (const Remedy& remedy : more)
        if (std::ranges::find(remedies, remedy) == remedies.end())
            remedies.push_back(remedy);
    return remedies.size() > known;
}

std::vector<Remedies> groupByPlace(const Remedies& remedies) {
    std::vector<Remedies> groups;
    std::map<std::pair<Anchor, Position>, std::size_t> numbers;
    for (const Remedy& remedy : remedies) {
        const auto [number, isNew] = numbers.try_emplace({remedy.anchor, remedy.position}, groups.size());
        if (isNew)
            groups.emplace_back();
        groups[number->second].push_back(remedy);
    }
    return groups;
}

Remedies reconcile(const Remedies& remedies) {
    Remedies joined;
    for (Remedies& group : groupByPlace(remedies)) {
        Remedies kept;
        for (Remedy& next : group)
            addAbsorbing(kept, std::move(next), absorbRemedy);
        std::ranges::move(kept, std::back_inserter(joined));
    }
    return joined;
}

} // namespace dvm
