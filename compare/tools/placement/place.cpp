#include "compare/tools/placement/place.h"

#include "compare/tools/placement/evidence.h"
#include "compare/tools/placement/loop_clauses.h"
#include "compare/tools/placement/planner.h"
#include "compare/tools/placement/region_clauses.h"
#include "compare/tools/placement/to_remedies.h"
#include "compare/tools/placement/unjudged_data.h"

#include <fmt/format.h>

namespace dvm {
namespace {

using namespace placement;

bool isUpdate(const Remedy& remedy) {
    return std::holds_alternative<remedy::UpdateHost>(remedy.action) ||
           std::holds_alternative<remedy::UpdateDevice>(remedy.action) ||
           std::holds_alternative<remedy::AwaitQueues>(remedy.action);
}

/// A fault that another clause repairs needs no update.
bool needsUpdates(const Finding& finding) {
    return !finding.trace.accesses.empty() && std::ranges::all_of(finding.remedies, [](const Remedy& remedy) {
        return isUpdate(remedy) || std::holds_alternative<remedy::MakeResident>(remedy.action);
    });
}

bool sendsWhole(const Finding& finding) {
    return finding.dialect == dvmh::Dialect::Dvmh && std::ranges::any_of(finding.remedies, [](const Remedy& remedy) {
               return std::holds_alternative<remedy::SendWhole>(remedy.action);
           });
}

struct Case {
    Finding* finding;
    Evidence evidence;

    [[nodiscard]] bool names(const std::set<const flow::Use*>& uses) const {
        return std::ranges::any_of(evidence.uses, [&](const flow::Use* use) { return uses.contains(use); });
    }
};

/// The finding whose fix also has the directives that no run has asked for: the first about the same data.
Case& ownerOf(const flow::Data& data, std::vector<Case>& cases) {
    const auto own =
        std::ranges::find_if(cases, [&](const Case& one) { return flow::overlap(one.evidence.data, data); });
    return own == cases.end() ? cases.front() : *own;
}

/// A new fetch may cover elements that the device has not written. The host's earlier values survive it only if the
/// mapping has sent them.
Remedies sendWithMappings(const DatumFlow& own, sections::Context& context) {
    const auto written =
        own.graph().after([](const Node& node) { return node.isOnHost(flow::Touch::Write) && !node.use->isAssumed; },
                          [&](const Node& node) { return own.isSureBoundary(node); });
    Remedies remedies;
    for (const Node& node : own.graph().nodes()) {
        if (!node.is(flow::Touch::Map) || node.use->listing == nullptr ||
            node.statement->kind == Statement::Kind::Region || !own.isBoundary(node) || !written(node))
            continue;
        using enum dvmh::Direction;
        const dvmh::Direction from = node.use->listing->direction;
        const std::optional<Footprint> listed = sections::footprintOf(*node.use->expression, context.program);
        if (listed && (from == MapOnly || from == MapFrom))
            extend(remedies, {{remedy::CopyWithMapping{sectionOf(*listed, *node.statement, context).variable, from,
                                                       from == MapOnly ? MapTo : MapToFrom},
                               anchorOfDirective(*node.statement, context.program)}});
    }
    return remedies;
}

void giveRemedies(std::vector<Case>& cases, const Plan& plan, Flows& flows) {
    const flow::WholeProgram& program = flows.context().program;
    for (Case& one : cases) {
        std::erase_if(one.finding->remedies, isUpdate);
        one.finding->advice.clear();
        for (const flow::Use* send : one.evidence.discarding)
            extend(one.finding->remedies, {relist(*send->statement, *send->listing, {}, program)});
    }
    std::vector<const Transfer*> unasked;
    for (const Transfer& transfer : plan.transfers) {
        bool isAsked = false;
        for (Case& one : cases)
            if (one.names(transfer.uses) && flow::overlap(one.evidence.data, transfer.data)) {
                extend(one.finding->remedies, remediesFor(transfer, flows));
                isAsked = true;
            }
        if (!isAsked)
            unasked.push_back(&transfer);
    }
    for (const Transfer* transfer : unasked)
        extend(ownerOf(transfer->data, cases).finding->remedies, remediesFor(*transfer, flows));
    flow::Data fetched;
    for (const Transfer& transfer : plan.transfers)
        if (transfer.direction == flow::Touch::Fetch)
            fetched.insert(transfer.data.begin(), transfer.data.end());
    for (const flow::Datum datum : fetched)
        extend(ownerOf({datum}, cases).finding->remedies, sendWithMappings(flows.of(datum), flows.context()));
    std::set<std::pair<std::string, int>> lines;
    for (const flow::Use* use : plan.unserved)
        if (const std::string& file = program.fileOf(*use->statement).name;
            lines.emplace(file, use->statement->begin.line).second)
            ownerOf(use->data, cases)
                .finding->details.push_back(
                    fmt::format("other input may need a directive for {}:{} too, but the fix has none", file,
                                use->statement->begin.line));
}

/// Takes out the cases that the plan does not serve, and returns whether there were any.
bool dropUnserved(std::vector<Case>& cases, const Plan& plan) {
    return std::erase_if(cases, [&](const Case& one) {
               return one.names(plan.unserved) || (!one.evidence.discarding.empty() &&
                                                   std::ranges::any_of(plan.unserved, [&](const flow::Use* use) {
                                                       return flow::overlap(use->data, one.evidence.data);
                                                   }));
           }) > 0;
}

/// The data of the findings about stale values that are not among the cases.
flow::Data dataOfOtherFindings(const Report& report, const std::vector<Case>& cases, const flow::Effects& effects) {
    flow::Data data;
    for (const Finding& finding : report.findings)
        if (std::ranges::count(cases, &finding, &Case::finding) == 0)
            for (std::size_t region = 0; region < finding.trace.regions.size(); ++region)
                data.merge(dataNamed(finding.trace.variables[region], finding.trace.regions[region], effects));
    return data;
}

/// Takes out the data that the plan serves only in part, and returns whether there were any.
bool dropUnserved(flow::Data& data, const Plan& plan) {
    return std::erase_if(data, [&](flow::Datum datum) {
               return std::ranges::any_of(plan.unserved,
                                          [&](const flow::Use* use) { return flow::overlap(use->data, datum); });
           }) > 0;
}

void placeUpdates(std::vector<Case> cases, const flow::Data& left, Flows& original) {
    sections::Context& context = original.context();
    const dvmh::Dialect dialect = original.premises().dialect;
    flow::Data unjudged = cases.empty() ? flow::Data() : findDataWithoutUpdates(original);
    // A finding that is left to its other remedies, or to the fallback, needs no more.
    std::erase_if(unjudged, [&](flow::Datum datum) { return flow::overlap(left, datum); });
    while (!cases.empty()) {
        Premises premises{.dialect = dialect};
        Demands demands{.data = unjudged};
        for (const Case& one : cases) {
            demands.data.insert(one.evidence.data.begin(), one.evidence.data.end());
            demands.uses.insert(one.evidence.uses.begin(), one.evidence.uses.end());
            for (const flow::Use* send : one.evidence.discarding) {
                premises.removed.insert(send->listing);
                demands.data.insert(send->data.begin(), send->data.end());
            }
        }
        Flows flows(context, std::move(premises));
        const Plan plan = planTransfers(demands, flows);
        const bool hasFewerData = dropUnserved(unjudged, plan);
        if (!dropUnserved(cases, plan) && !hasFewerData) {
            giveRemedies(cases, plan, flows);
            return;
        }
    }
}

} // namespace

bool hasFixesToPlace(const Report& report) {
    return std::ranges::any_of(report.findings, [](const Finding& finding) {
        return needsUpdates(finding) || sendsWhole(finding) || proposesLoopClause(finding);
    });
}

void placeFixes(Report& report, std::vector<outline::Unit> outlines) {
    const flow::WholeProgram program(std::move(outlines));
    const flow::Effects effects(program);
    sections::Context context(effects);
    for (const dvmh::Dialect dialect : {dvmh::Dialect::Dvmh, dvmh::Dialect::OpenAcc}) {
        Flows flows(context, {.dialect = dialect});
        std::vector<Case> cases;
        for (Finding& finding : report.findings) {
            if (finding.dialect != dialect)
                continue;
            if (sendsWhole(finding))
                narrowClauses(finding, flows);
            else if (proposesLoopClause(finding))
                checkLoopClauses(finding, context);
            else if (std::optional<Evidence> evidence =
                         needsUpdates(finding) ? findEvidence(finding, flows) : std::nullopt)
                cases.push_back({&finding, std::move(*evidence)});
        }
        const flow::Data left = dataOfOtherFindings(report, cases, effects);
        placeUpdates(std::move(cases), left, flows);
    }
}

} // namespace dvm
