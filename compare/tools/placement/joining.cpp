#include "compare/tools/placement/joining.h"

#include "compare/tools/flow/jumps.h"
#include "compare/tools/sections/union.h"

namespace dvm::placement {
namespace {

/// More sections of one array than this, in one fetch, become the whole array. A box has six faces.
constexpr std::size_t mostSections = 12;

flow::Data inputsOfSection(const Footprint& footprint, const flow::Effects& effects) {
    flow::Data inputs = footprint.array.type == outline::Type::Pointer ? effects.inputsOf(footprint.array)
                                                                       : effects.inputsOfPlace(footprint.array);
    for (const sections::Extent& extent : footprint.extents) {
        inputs.merge(effects.inputsOf(extent.first));
        inputs.merge(effects.inputsOf(extent.last));
    }
    return inputs;
}

/// Whether the transfer does the same on either side of the statement.
bool canPass(const Transfer& transfer, const Statement& statement, Flows& flows) {
    const flow::Effects& effects = flows.context().effects;
    const DatumFlow::Activity activity = flows.activityIn(statement, transfer.data);
    const auto ordersData = [&](const flow::Use* use) {
        return use->touch == flow::Touch::Complete ||
               (use->touch == flow::Touch::Send && flow::overlap(use->data, transfer.data));
    };
    return !effects.runsRegion(statement) && !activity.isFetched && !activity.isRemapped && !activity.deviceReads &&
           !activity.deviceWrites && statement.kind != Statement::Kind::Wait && !effects.runsExchange(statement) &&
           statement.label == 0 && !flow::canBeLeft(statement) && !flow::canBeEntered(statement, effects.program()) &&
           !flow::overlap(effects.changedBy(statement), inputsOfSection(transfer.footprint, effects)) &&
           std::ranges::none_of(effects.usesUnder(statement), ordersData);
}

void absorb(Transfer& transfer, const Transfer& other) {
    transfer.data.insert(other.data.begin(), other.data.end());
    transfer.uses.insert(other.uses.begin(), other.uses.end());
}

/// A send must not grow by elements that the host has not written.
void addUnited(Transfers& transfers, Transfer next, sections::Algebra& algebra) {
    for (auto other = transfers.begin(); other != transfers.end(); ++other) {
        if (!other->standsWith(next))
            continue;
        Footprint one = other->footprint;
        Footprint two = next.footprint;
        one.isExact = two.isExact = true;
        std::optional<Footprint> both = unite(one, two, algebra);
        if (!both || (next.direction == flow::Touch::Send && !both->isExact))
            continue;
        next.footprint = std::move(*both);
        absorb(next, *other);
        transfers.erase(other);
        addUnited(transfers, std::move(next), algebra);
        return;
    }
    transfers.push_back(std::move(next));
}

Transfers united(Transfers transfers, sections::Algebra& algebra) {
    std::vector<Transfers> groups;
    std::map<const Statement*, std::size_t> groupOf;
    for (Transfer& transfer : transfers) {
        const auto [entry, isNew] = groupOf.try_emplace(transfer.statement, groups.size());
        addUnited(isNew ? groups.emplace_back() : groups[entry->second], std::move(transfer), algebra);
    }
    transfers.clear();
    for (Transfers& group : groups)
        std::ranges::move(group, std::back_inserter(transfers));
    return transfers;
}

std::set<const Statement*> placesOf(const Transfers& transfers, bool isAfter) {
    std::set<const Statement*> places;
    for (const Transfer& transfer : transfers)
        if (transfer.isAfter == isAfter)
            places.insert(transfer.statement);
    return places;
}

void widenCrowded(Transfers& fetches, Flows& flows) {
    std::map<std::pair<const Statement*, std::int64_t>, std::size_t> counts;
    for (const Transfer& fetch : fetches)
        ++counts[{fetch.statement, fetch.footprint.array.value}];
    for (Transfer& fetch : fetches)
        if (counts[{fetch.statement, fetch.footprint.array.value}] > mostSections &&
            flows.premises().dialect == dvmh::Dialect::Dvmh &&
            !flows.context().program.isFortran(fetch.footprint.array.value))
            fetch.footprint.forgetAll();
}

/// Whether the fetch takes all of one datum, whenever it runs.
bool takesAll(const Transfer& fetch, const flow::Effects& effects) {
    return fetch.footprint.isWhole() && fetch.data.size() == 1 && effects.storage().isSingle(*fetch.data.begin()) &&
           effects.storage().standsForAll(fetch.footprint.array, *fetch.data.begin());
}

/// A fetch that is dropped hands its uses to those that serve it.
void dropServed(Transfers& fetches, Flows& flows) {
    std::map<flow::Datum, std::vector<Transfer*>> whole;
    for (Transfer& fetch : fetches)
        if (takesAll(fetch, flows.context().effects))
            whole[*fetch.data.begin()].push_back(&fetch);
    for (const auto& [datum, serving] : whole) {
        const DatumFlow& own = flows.of(datum);
        const auto serves = [&, &serving = serving](const Node& node) {
            return std::ranges::any_of(serving, [&](const Transfer* fetch) {
                return fetch->statement == node.statement && fetch->end() == node.kind;
            });
        };
        const auto stale =
            own.graph().after([](const Node& node) { return node.isOnDevice(flow::Touch::Write); }, serves);
        for (Transfer& fetch : fetches) {
            const auto holds = [&](const std::function<bool(const DatumFlow&, const Node&)>& test) {
                return flows.holdsAt(*fetch.statement, fetch.end(), fetch.data, test);
            };
            if (fetch.data != flow::Data{datum} || !holds(&DatumFlow::mayBeStale) ||
                holds([&](const DatumFlow&, const Node& node) { return stale(node); }))
                continue;
            for (Transfer* other : serving)
                if (other != &fetch && !other->data.empty())
                    other->uses.insert(fetch.uses.begin(), fetch.uses.end());
            fetch.data.clear();
        }
    }
    std::erase_if(fetches, [](const Transfer& fetch) { return fetch.data.empty(); });
}

} // namespace

Transfers joinFetches(Transfers fetches, const Transfers& sends, Flows& flows) {
    sections::Context& context = flows.context();
    fetches = united(std::move(fetches), context.algebra);
    const std::set<const Statement*> shared = placesOf(fetches, false);
    for (Transfer& fetch : fetches) {
        // Before the host's writes, a fetch does not keep their sends apart.
        std::set<const Statement*> places = shared;
        for (const Transfer& send : sends)
            if (send.statement->canBePreceded && flow::overlap(send.data, fetch.data))
                places.insert(send.statement);
        const Statement* first = context.program.siteOf(*fetch.statement).list->data();
        const auto earliest = places.lower_bound(first);
        if (fetch.isAfter || fetch.statement->label != 0)
            continue;
        for (const Statement* at = fetch.statement; at != *earliest && canPass(fetch, at[-1], flows); --at)
            fetch.statement = places.contains(at - 1) ? at - 1 : fetch.statement;
    }
    fetches = united(std::move(fetches), context.algebra);
    widenCrowded(fetches, flows);
    dropServed(fetches, flows);
    return united(std::move(fetches), context.algebra);
}

Transfers joinSends(Transfers sends, const Transfers& fetches, Flows& flows) {
    sections::Context& context = flows.context();
    sends = united(std::move(sends), context.algebra);
    const std::set<const Statement*> places = placesOf(sends, true);
    for (Transfer& send : sends) {
        const auto isFetched = [&](const Statement& statement) {
            return std::ranges::any_of(fetches, [&](const Transfer& fetch) {
                std::set<const Statement*> around;
                if (flow::overlap(fetch.data, send.data))
                    context.effects.markEnclosing(*fetch.statement, around);
                return around.contains(&statement);
            });
        };
        const Statement* latest = *std::prev(places.upper_bound(&context.program.siteOf(*send.statement).list->back()));
        for (const Statement* at = send.statement; at != latest && canPass(send, at[1], flows) && !isFetched(at[1]);
             ++at)
            send.statement = places.contains(at + 1) ? at + 1 : send.statement;
    }
    return united(std::move(sends), context.algebra);
}

FetchesWithin findFetchesWithin(const Transfers& fetches, const flow::Effects& effects) {
    FetchesWithin within;
    for (const Transfer& fetch : fetches) {
        const flow::Site& site = effects.program().siteOf(*fetch.statement);
        for (const flow::Datum datum : fetch.data)
            for (const Statement* around : site.parent != nullptr ? std::vector{site.parent} : site.routine->callers)
                effects.markEnclosing(*around, within[datum]);
    }
    return within;
}

} // namespace dvm::placement
