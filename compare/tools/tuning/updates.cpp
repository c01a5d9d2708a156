#include "compare/tools/tuning/updates.h"

#include "compare/tools/placement/planner.h"
#include "compare/tools/placement/to_remedies.h"

#include <fmt/format.h>

namespace dvm::tuning {
namespace {

using flow::Touch;
using placement::Footprint;
using Updates = std::vector<const flow::Use*>;

/// What an update costs, as far as the source tells.
struct Cost {
    enum class Size : char { Element, Part, Volume };

    int loops = 0;
    Size size = Size::Volume;
    int conditions = 0; ///< Those within its innermost loop.

    /// A loop over a few faces is cheaper than the whole array.
    [[nodiscard]] bool isBelow(const Cost& old) const {
        if (loops != old.loops)
            return loops < old.loops || (loops == old.loops + 1 && size == Size::Part && old.size == Size::Volume);
        return size <= old.size && conditions >= old.conditions && (size < old.size || conditions > old.conditions);
    }
    bool operator==(const Cost&) const = default;
};

Cost::Size sizeOf(const Footprint& footprint, bool isMessage, sections::Algebra& algebra) {
    constexpr long thickestFace = 8;
    const auto isPart = [&](const sections::Extent& extent) {
        if (flow::isAbsent(extent.first) || flow::isAbsent(extent.last))
            return false;
        return algebra.difference(extent.last, extent.first).value_or(thickestFace) < thickestFace || isMessage;
    };
    if (footprint.isOneElement())
        return Cost::Size::Element;
    // In a flat array, a strip begins somewhere in the middle.
    const bool isStrip =
        footprint.extents.size() == 1 && footprint.knownBounds() == 2 && !algebra.valueOf(footprint.extents[0].first);
    return isStrip || std::ranges::any_of(footprint.extents, isPart) ? Cost::Size::Part : Cost::Size::Volume;
}

Cost costOf(const Statement& statement, const flow::Data& data, Cost::Size size, placement::Flows& flows) {
    Cost highest{.loops = -1};
    for (const flow::Datum datum : data)
        for (const Node* node : flows.of(datum).graph().nodesOf(statement, Node::Kind::Enter)) {
            Cost cost{.size = size};
            for (const flow::Spot around : flow::spotsAround(node->spot(), flows.context().program)) {
                cost.conditions += cost.loops == 0 && around.statement->kind == Statement::Kind::Branch ? 1 : 0;
                cost.loops += flow::isLoop(*around.statement) ? 1 : 0;
            }
            if (std::pair(cost.loops, -cost.conditions) > std::pair(highest.loops, -highest.conditions))
                highest = cost;
        }
    return highest;
}

/// The trial of one set of updates.
class Replacement {
public:
    Replacement(Updates updates, Survey& survey)
        : updates_(std::move(updates)), survey_(survey), context_(survey.context()) {}

    std::optional<Saving> findSaving();

private:
    /// What becomes of the updates in one direction.
    struct Outcome {
        bool isWorse = false;
        bool isUpperBound = false;
        long bytes = 0;
    };

    [[nodiscard]] const flow::Data& dataOf(const flow::Use& update) const {
        return update.data.empty() ? survey_.dataOfRegions() : update.data;
    }
    bool addDependentSends();
    Outcome judge(Touch direction, const placement::Transfers& transfers, placement::Flows& flows);

    Updates updates_;
    Survey& survey_;
    sections::Context& context_;
};

/// A send after a removed fetch could discard the device's values, so it is replaced too.
bool Replacement::addDependentSends() {
    for (std::size_t next = 0; next < updates_.size(); ++next) {
        const flow::Use& update = *updates_[next];
        if (update.listing == nullptr || !survey_.isFullyKnown(dataOf(update)) || survey_.isTaken(dataOf(update)))
            return false;
        for (const flow::Datum datum : update.touch == Touch::Fetch ? dataOf(update) : flow::Data()) {
            const placement::DatumFlow& own = survey_.flows().of(datum);
            const auto later = own.graph().after(
                [&](const Node& node) { return node.use == &update; },
                [&](const Node& node) { return own.isSureBoundary(node) || own.updatesAll(node, Touch::Fetch); });
            for (const Node& node : own.graph().nodes())
                if (node.is(Touch::Send) && later(node) && std::ranges::count(updates_, node.use) == 0)
                    updates_.push_back(node.use);
        }
    }
    return true;
}

Replacement::Outcome Replacement::judge(Touch direction, const placement::Transfers& transfers,
                                        placement::Flows& flows) {
    std::vector<Cost> old;
    Movement moved;
    for (const flow::Use* update : updates_) {
        if (update->touch != direction)
            continue;
        const std::optional<Footprint> listed = sections::footprintOf(*update->expression, context_.program);
        old.push_back(costOf(*update->statement, dataOf(*update),
                             listed ? sizeOf(*listed, false, context_.algebra) : Cost::Size::Volume, flows));
        const Movement own = survey_.movedAt(*update->statement, dataOf(*update), direction == Touch::Send);
        moved.bytes += own.bytes;
        moved.copies += own.copies;
    }
    Outcome outcome{.bytes = moved.bytes};
    std::vector<Cost> unmatched = old;
    for (const placement::Transfer& transfer : transfers) {
        if (transfer.direction != direction)
            continue;
        const bool isMessage =
            std::ranges::all_of(transfer.uses, [](const flow::Use* use) { return use->buffer != nullptr; });
        const Cost cost =
            costOf(*transfer.statement, transfer.data, sizeOf(transfer.footprint, isMessage, context_.algebra), flows);
        const auto same = std::ranges::find(unmatched, cost);
        if (same != unmatched.end()) {
            unmatched.erase(same);
            outcome.bytes -= moved.bytes / std::ssize(old);
            continue;
        }
        outcome.isWorse |= std::ranges::none_of(old, [&](const Cost& other) { return cost.isBelow(other); });
        if (cost.loops == 0 && cost.size == Cost::Size::Volume && moved.copies > 1)
            outcome.bytes -= moved.bytes / moved.copies;
        else
            outcome.isUpperBound = true;
    }
    outcome.bytes = unmatched.empty() ? 0 : std::max(outcome.bytes, 0L);
    return outcome;
}

std::optional<Saving> Replacement::findSaving() {
    if (!addDependentSends())
        return std::nullopt;
    placement::Premises premises{.dialect = survey_.dialect()};
    placement::Demands demands{.completes = false};
    for (const flow::Use* update : updates_) {
        premises.removed.insert(update->listing);
        demands.data.insert(dataOf(*update).begin(), dataOf(*update).end());
    }
    placement::Flows flows(context_, std::move(premises));
    const placement::Plan plan = planTransfers(demands, flows);
    for (const placement::Transfer& transfer : plan.transfers)
        demands.data.insert(transfer.data.begin(), transfer.data.end());
    const Outcome fetches = judge(Touch::Fetch, plan.transfers, flows);
    const Outcome sends = judge(Touch::Send, plan.transfers, flows);
    if (!plan.unserved.empty() || fetches.isWorse || sends.isWorse || fetches.bytes + sends.bytes == 0 ||
        !survey_.isFullyKnown(demands.data) || survey_.isTaken(demands.data))
        return std::nullopt;

    const flow::Use& first = *updates_.front();
    const std::string name = first.listing->text.empty() ? "all data" : first.listing->text;
    const char* reason = first.touch == Touch::Fetch ? "the host reads nothing that this copy of {} brings"
                                                     : "this copy of {} brings the device nothing new that it uses";
    if (!plan.transfers.empty())
        reason = "the host uses only a part of {}, or uses it less often";
    Saving saving = survey_.savingAt(*first.statement, fmt::format(fmt::runtime(reason), name));
    saving.bytes = fetches.bytes + sends.bytes;
    saving.isUpperBound = fetches.isUpperBound || sends.isUpperBound;
    for (const flow::Use* update : updates_)
        saving.remedies.push_back(placement::relist(*update->statement, *update->listing, {}, context_.program));
    for (const placement::Transfer& transfer : plan.transfers)
        extend(saving.remedies, remediesFor(transfer, flows));
    survey_.take(demands.data);
    return saving;
}

/// All updates of the data in the same direction, which may serve the same accesses.
Updates withItsKind(const flow::Use& update, const flow::Effects& effects) {
    Updates updates = {&update};
    for (const flow::Datum datum : update.data)
        for (const flow::Use* use : effects.usesOf(datum))
            if (use->touch == update.touch && !use->data.empty() && std::ranges::count(updates, use) == 0)
                updates.push_back(use);
    return updates;
}

} // namespace

std::vector<Saving> tuneUpdates(Survey& survey) {
    const flow::Effects& effects = survey.context().effects;
    std::vector<Saving> savings;
    std::set<const flow::Use*> tried;
    for (const Movement& movement : survey.movements())
        for (const flow::Use& update : effects.usesIn(*movement.directive)) {
            const bool isMeant =
                update.data.empty() || movement.data.empty() || flow::overlap(update.data, movement.data);
            if ((update.touch != Touch::Fetch && update.touch != Touch::Send) || !isMeant ||
                !tried.insert(&update).second)
                continue;
            const Updates all = withItsKind(update, effects);
            std::optional<Saving> saving = Replacement(all, survey).findSaving();
            if (!saving && all.size() > 1)
                saving = Replacement({&update}, survey).findSaving();
            if (saving)
                savings.push_back(std::move(*saving));
        }
    return savings;
}

} // namespace dvm::tuning
