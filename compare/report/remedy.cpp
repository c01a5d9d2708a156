#include "compare/report/remedy.h"

#include <algorithm>

namespace dvm {
namespace {

using namespace remedy;

// Each `absorb` makes `known` do the work of `other` too. If it cannot, it changes nothing and returns false.

bool covers(const Section& section, const Section& other) {
    return section.variable == other.variable && (section.mayBeAbsent || !other.mayBeAbsent) &&
           ((section.subscripts.empty() && section.text.empty()) ||
            (section.subscripts == other.subscripts && section.text == other.text));
}

template <class WithSection>
    requires requires(WithSection action) { action.section; }
bool absorb(const WithSection& known, const WithSection& other) {
    return covers(known.section, other.section);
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
    if (known.anchor != other.anchor || known.position != other.position ||
        known.action.index() != other.action.index())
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
    const bool isDirective = std::holds_alternative<AwaitQueues>(action) ||
                             std::holds_alternative<UpdateHost>(action) || std::holds_alternative<UpdateDevice>(action);
    return isDirective == (position != Position::InDirective);
}

bool extend(Remedies& remedies, const Remedies& more) {
    const std::size_t known = remedies.size();
    for (const Remedy& remedy : more)
        if (std::ranges::find(remedies, remedy) == remedies.end())
            remedies.push_back(remedy);
    return remedies.size() > known;
}

Remedies reconcile(const Remedies& remedies) {
    Remedies joined;
    for (Remedy next : remedies) {
        if (std::ranges::any_of(joined, [&](Remedy& known) { return absorbRemedy(known, next); }))
            continue;
        // A whole array takes the place of its sections.
        std::erase_if(joined, [&](const Remedy& known) { return absorbRemedy(next, known); });
        joined.push_back(std::move(next));
    }
    return joined;
}

} // namespace dvm
