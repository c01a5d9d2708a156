#include "compare/tools/placement/region_clauses.h"

#include "compare/tools/placement/evidence.h"
#include "compare/tools/placement/to_remedies.h"
#include "compare/tools/sections/union.h"

namespace dvm::placement {
namespace {

/// A clause with more sections of one array is no longer easy to read.
constexpr std::size_t mostListings = 6;

Remedies narrowed(const remedy::SendWhole& send, const Anchor& anchor, Flows& flows) {
    sections::Context& context = flows.context();
    const Statement* region = directiveAt({anchor.path, anchor.line}, context.program);
    const flow::Expression* array = region != nullptr ? findArray(*region, send.variable, context.program) : nullptr;
    if (array == nullptr || context.program.variable(array->value).isDistributed)
        return {};
    std::optional<RegionFootprints> footprints = footprintsOf(*region, *array, flows);
    if (!footprints || footprints->inputs.size() + footprints->outputs.size() > mostListings)
        return {};
    const bool wantsInputs = send.use == remedy::SendWhole::Use::Read;
    if (wantsInputs)
        footprints->outputs.clear();
    std::vector<const outline::Listing*> old = listingsOf(*region, *array, context);
    std::erase_if(
        old, [&](const outline::Listing* listing) { return wantsInputs && listing->direction != dvmh::Direction::In; });
    std::vector<remedy::Listed> listed =
        clausesFor(*footprints, send.use == remedy::SendWhole::Use::Scratch, *region, context);
    const auto isAll = [](const remedy::Listed& one) {
        return one.section.subscripts.empty() && one.direction != dvmh::Direction::Out &&
               one.direction != dvmh::Direction::In;
    };
    // If the clauses would stay as they are, the fault lies in something that the outline does not show.
    const auto isOld = [&](const remedy::Listed& one) {
        return std::ranges::any_of(old, [&](const outline::Listing* listing) {
            return listing->direction == one.direction && flow::isNamed(listing->data) &&
                   one.section.subscripts.empty();
        });
    };
    if (std::ranges::any_of(listed, isAll) || std::ranges::all_of(listed, isOld) ||
        (wantsInputs && listed[0].section.subscripts.empty()))
        return {};
    return replaceListings(*region, old, std::move(listed), context.program);
}

} // namespace

std::vector<const outline::Listing*> listingsOf(const Statement& region, const flow::Expression& array,
                                                sections::Context& context) {
    std::vector<const outline::Listing*> listings;
    for (const outline::Listing& listing : region.listings) {
        const std::optional<Footprint> listed = sections::footprintOf(listing.data, context.program);
        if (listed && context.algebra.isSame(listed->array, array) && listing.direction != dvmh::Direction::Resident)
            listings.push_back(&listing);
    }
    return listings;
}

Remedies replaceListings(const Statement& region, const std::vector<const outline::Listing*>& old,
                         std::vector<remedy::Listed> listed, const flow::WholeProgram& program) {
    if (old.empty())
        return {relist(region, {}, std::move(listed), program)};
    Remedies remedies;
    for (const outline::Listing* listing : old)
        remedies.push_back(relist(region, *listing, std::exchange(listed, {}), program));
    return remedies;
}

std::vector<remedy::Listed> clausesFor(const RegionFootprints& footprints, bool isScratch, const Statement& region,
                                       sections::Context& context) {
    using enum dvmh::Direction;
    const auto covers = [&](const Footprint& outer, const Footprint& inner) {
        return sections::covers(outer, inner, context.algebra);
    };
    std::vector<Footprint> inputs = footprints.inputs;
    std::vector<remedy::Listed> outputs;
    for (const Footprint& output : footprints.outputs) {
        const auto isSame = [&](const Footprint& input) { return covers(output, input) && covers(input, output); };
        const bool isSent = !output.isExact || !output.isCertain || std::ranges::any_of(inputs, isSame);
        if (isSent)
            std::erase_if(inputs, [&](const Footprint& input) { return covers(output, input); });
        const dvmh::Direction kept = isSent ? InOut : Out;
        const dvmh::Direction dropped = isSent ? InLocal : Local;
        outputs.push_back({isScratch ? dropped : kept, sectionOf(output, region, context)});
    }
    std::vector<remedy::Listed> listed;
    for (const Footprint& input : inputs)
        listed.push_back({In, sectionOf(input, region, context)});
    listed.insert(listed.end(), outputs.begin(), outputs.end());
    return listed;
}

void narrowClauses(Finding& finding, Flows& flows) {
    Remedies remedies;
    for (const Remedy& remedy : finding.remedies) {
        const auto* send = std::get_if<remedy::SendWhole>(&remedy.action);
        const Remedies narrow = send != nullptr ? narrowed(*send, remedy.anchor, flows) : Remedies();
        extend(remedies, narrow.empty() ? Remedies{remedy} : narrow);
    }
    finding.remedies = std::move(remedies);
}

} // namespace dvm::placement
