#include "compare/tools/tuning/tune.h"

#include "compare/tools/tuning/clauses.h"
#include "compare/tools/tuning/data_regions.h"
#include "compare/tools/tuning/updates.h"

namespace dvm {

std::vector<Saving> tune(std::vector<outline::Unit> outlines, const std::vector<Traffic>& traffic,
                         const std::set<std::string>& imports) {
    const flow::WholeProgram program(std::move(outlines));
    const flow::Effects effects(program);
    sections::Context context(effects);
    std::vector<Saving> savings;
    const auto add = [&](std::vector<Saving> more) { std::ranges::move(more, std::back_inserter(savings)); };

    tuning::Survey tracked(context, dvmh::Dialect::Dvmh, traffic, imports);
    add(tuneUpdates(tracked));
    add(tuneRegionClauses(tracked));

    tuning::Survey mapped(context, dvmh::Dialect::OpenAcc, traffic, imports);
    add(tuneRepeatedMappings(mapped));
    add(tuneUpdates(mapped));
    add(tuneMappings(mapped));

    // An edit for a few bytes only makes the diff longer.
    constexpr std::int64_t smallestShare = 2000;
    std::int64_t moved = 0;
    for (const Traffic& copies : traffic)
        moved += copies.bytes;
    std::erase_if(savings, [&](const Saving& saving) { return saving.bytes * smallestShare < moved; });
    std::ranges::stable_sort(savings, std::greater(), &Saving::bytes);
    return savings;
}

} // namespace dvm
