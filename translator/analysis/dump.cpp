#include "translator/analysis/dump.h"

#include "translator/analysis/data_sharing/reduction_fit.h"
#include "translator/model/dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace dvm::analysis {
namespace {

using namespace model;
using Lines = std::vector<std::string>;

std::string underTitle(const std::string& title, const Lines& lines, int depth) {
    std::string text = fmt::format("{:{}}{}\n", "", 2 * depth, title);
    for (const std::string& line : lines)
        text += fmt::format("{:{}}{}\n", "", 2 * (depth + 1), line);
    return text;
}

void addUses(const Uses& uses, Lines& lines) {
    constexpr auto names = std::to_array<std::pair<dvmh::Access, const char*>>({
        {dvmh::ByValue, "by value"},
        {dvmh::InMemory, "in memory"},
        {dvmh::OnHost, "used on the host"},
        {dvmh::Written, "written"},
        {dvmh::Followed, "its pointers are followed"},
        {dvmh::WrittenBeyond, "written through its pointers"},
        {dvmh::AffectsSubscripts, "affects subscripts"},
    });
    for (const auto& [variable, access] : uses) {
        std::vector<std::string_view> words;
        for (const auto& [bit, name] : names)
            if ((access & bit) != 0)
                words.emplace_back(name);
        lines.push_back(fmt::format("{}: {}{}", variable->name, fmt::join(words, ", "), words.empty() ? "read" : ""));
    }
}

void addLimits(const Limits& limits, Lines& lines) {
    for (const auto& [what, obstacle] : {std::pair("device", limits.noDevice), std::pair("GPU", limits.noGpu)})
        if (obstacle)
            lines.push_back(fmt::format("no {}: {} (line {})", what, obstacle->reason, obstacle->position.line));
    if (limits.ordered)
        lines.emplace_back("needs the serial order");
}

void addCallsAndLimits(const Effects& effects, Lines& lines) {
    for (const Function* callee : effects.callees)
        lines.push_back("calls " + callee->name);
    addLimits(effects.limits, lines);
}

void addDependences(const Step& step, const AccessPatterns& patterns, Lines& lines) {
    for (std::size_t number = 0; number < step.carried.size(); ++number) {
        std::string line = fmt::format("dependence distances in {}:", step.carried[number].array->name);
        const std::optional<std::set<Distance>>& distances = patterns.distances[number];
        for (const Distance& distance : distances.value_or(std::set<Distance>()))
            line += fmt::format(" ({})", fmt::join(distance, ", "));
        lines.push_back(line + (distances ? "" : " unknown"));
    }
    for (const Stream& stream : patterns.streams)
        lines.push_back(fmt::format("stream of {}: {} offsets", stream.first.array->name, stream.offsets.size()));
}

void addSubscriptRanges(const Step& step, const StepFacts& facts, Lines& lines) {
    for (const SubscriptRange& range : facts.subscriptRanges) {
        const std::string subscripts =
            range.axis < 0 ? "any subscript"
                           : fmt::format("{} * {} + {}..{}", range.scale, step.axes[range.axis].index->name,
                                         range.leastOffset, range.greatestOffset);
        lines.push_back(fmt::format("{} dimension {} of {} at {}", range.written ? "writes" : "reads", range.dimension,
                                    range.array->name, subscripts));
    }
}

void addFusedLoops(const std::vector<JamPart>& parts, Lines& lines) {
    for (const JamPart& part : parts) {
        if (part.loop)
            lines.push_back(fmt::format("jammed loop over {}: {} staged, {} promoted", part.loop->index->name,
                                        part.staged.size(), part.promoted.size()));
        addFusedLoops(part.body, lines);
    }
}

void addSchedule(const Step& step, const StepFacts& facts, Lines& lines) {
    std::vector<std::string_view> order;
    for (const int axis : facts.patterns.order)
        order.emplace_back(step.axes[axis].index->name);
    lines.push_back(fmt::format("indices, slowest in memory first: {}", fmt::join(order, ", ")));
    lines.push_back(fmt::format("iterations for each GPU thread: {}", facts.iterationsPerThread));
    const auto isLoad = [](const RowValues::Item& item) {
        return item.expression->kind == model::Expression::Kind::Memory;
    };
    if (const auto loads = std::ranges::count_if(facts.ahead.row.items, isLoad); loads > 0)
        lines.push_back(fmt::format("loaded once for a row: {}", loads));
    if (!facts.ahead.reads.empty() || !facts.ahead.prefetches.empty())
        lines.push_back(
            fmt::format("loaded ahead: {}; prefetched: {}", facts.ahead.reads.size(), facts.ahead.prefetches.size()));
    if (facts.patterns.transposes)
        lines.emplace_back("transposes");
    if (facts.jam)
        addFusedLoops(facts.jam->parts, lines);
    if (facts.vectorizes)
        lines.emplace_back("vectorizes on the CPU");
}

Lines describe(const Step& step, const StepFacts& facts) {
    constexpr std::array fits = {"exact", "exact for truth values", "keeps the last of equal extrema", "another update",
                                 "its running value is used"};
    Lines lines;
    addUses(facts.uses, lines);
    addCallsAndLimits(facts.effects, lines);
    if (facts.guarded)
        lines.emplace_back("the data decides which accesses it makes");
    if (step.axes.empty())
        return lines;
    for (const Reduction& reduction : step.reductions)
        lines.push_back(fmt::format("reduction of {}: {}", reduction.variable->name,
                                    fits.at(static_cast<std::size_t>(findFit(step.body, reduction).fit))));
    addDependences(step, facts.patterns, lines);
    addSubscriptRanges(step, facts, lines);
    addSchedule(step, facts, lines);
    return lines;
}

} // namespace

std::string dump(const Unit& unit, const UnitFacts& facts) {
    std::string text;
    for (const Function& function : unit.functions) {
        const auto effects = facts.functions.find(&function);
        if (effects == facts.functions.end())
            continue;
        Lines lines;
        addUses(effects->second.access, lines);
        addCallsAndLimits(effects->second, lines);
        text += underTitle("function " + function.name, lines, 0);
    }
    for (std::size_t number = 0; number < unit.regions.size(); ++number) {
        const Region& region = unit.regions[number];
        const RegionFacts& regionFacts = facts.regions[number];
        Lines lines;
        addLimits(regionFacts.limits, lines);
        text += underTitle(titleOf(region), lines, 0);
        for (std::size_t step = 0; step < region.steps.size(); ++step)
            text += underTitle(titleOf(region.steps[step]), describe(region.steps[step], regionFacts.steps[step]), 1);
    }
    return text;
}

} // namespace dvm::analysis
