#include "compare/golden/golden_run.h"

#include "compare/findings/value_wording.h"
#include "compare/findings/wording.h"
#include "compare/report/notation.h"

#include <fmt/format.h>

namespace dvm::golden {
namespace {

Finding otherCount(const dvmh::Place& place, long execution, const std::string& how, long recorded) {
    return about(FindingKind::Departure, nullptr, {&place, execution},
                 fmt::format("the region runs {}, but {} in the golden run", how, counted(recorded, "time")));
}

/// Why the output cannot be held against the pieces; empty if it can.
std::string misfitOf(const Output& output, const std::vector<Archive::Entry>& entries) {
    const Operand& operand = output.operand;
    const std::string layout = layoutOf(*operand.view.element);
    Index recorded = 0;
    for (const auto& [piece, rank] : entries) {
        if (piece->type != layout || piece->box.size() != operand.view.dimensions.size())
            return "{} has another type or rank than in the golden run";
        if (const auto part = ownedPart(piece->box, operand); part && !holds(operand, *part))
            return "{} lacks elements that it has in the golden run";
        recorded += countOf(piece->box);
    }
    Index written = 0;
    for (const StridedBox& box : output.boxes)
        written += countOf(box);
    // Elements that only this run writes would otherwise go unseen.
    const bool comparable = output.exact && entries.front().piece->exact && !operand.owned;
    if (comparable && written > recorded)
        return fmt::format("the region writes {} of {{}}, but {} in the golden run", counted(written, "element"),
                           recorded);
    return "";
}

} // namespace

GoldenRun::GoldenRun(const Process& process, const Policy& policy, ProcessJournal& journal, Gauge& gauge)
    : process_(process), policy_(policy), journal_(journal), gauge_(gauge) {
    const auto [rank, processes] = std::pair(process.placement.rank, process.placement.processes);
    if (!policy.record.empty())
        recorder_.emplace(policy.record, rank, policy.recordLimit.value_or(Policy::usualRecordLimit) / processes,
                          process.threads);
    else if (!policy.against.empty())
        archive_.emplace(policy.against, rank, processes);
}

std::optional<std::size_t> GoldenRun::counterpart(const dvmh::Region& region) {
    if (!counterparts_.contains(&region)) {
        const Catalogue present(process_.program);
        for (std::size_t number = 0; number < present.linked.size(); ++number)
            counterparts_[present.linked[number]] = counterpartOf(number, present.regions, archive_->regions());
    }
    return counterparts_.at(&region);
}

void GoldenRun::count(const RegionRun& run) {
    if (!recorder_ && !archive_)
        return;
    ++order_;
    const long execution = executions_[&run.region()] = run.occasion().execution;
    const auto number = archive_ && !journal_.coverageOf(run).leftOut ? counterpart(run.region()) : std::nullopt;
    if (number && execution == archive_->regions()[*number].executions + 1)
        report(otherCount(run.region().place, execution, "at least " + counted(execution, "time"), execution - 1));
}

void GoldenRun::take(const RegionRun& run, const WrittenBytes& written) {
    const long execution = run.occasion().execution;
    const bool recorded = recorder_ && recorder_->wants(run.region(), execution) &&
                          recorder_->record(run.region(), execution, outputsOf(run, written));
    if (recorded || (archive_ && (!departedAt_ || policy_.measureAll) && holdExecution(run, written))) {
        ++journal_.coverageOf(run).golden;
        lastHeld_[&run.region()] = execution;
    }
}

bool GoldenRun::holdExecution(const RegionRun& run, const WrittenBytes& written) {
    const dvmh::Place& place = run.region().place;
    const auto number = counterpart(run.region());
    if (!number) {
        journal_.note(fmt::format("not in the golden run: the region at {}:{}", place.file, place.line));
        return false;
    }
    auto entries = archive_->entriesOf(*number, run.occasion().execution);
    if (entries.empty())
        return false;
    bool held = false;
    for (const Output& output : outputsOf(run, written)) {
        if (const auto own = entries.extract(output.name))
            held |= holdOutput(run, output, own.mapped());
        else if (!output.boxes.empty())
            journal_.note(fmt::format("not in the golden run: {} at {}:{}", output.name, place.file, place.line));
    }
    for (const auto& [name, unused] : entries)
        journal_.note(fmt::format("only in the golden run: {} at {}:{}", name, place.file, place.line));
    return held;
}

bool GoldenRun::holdOutput(const RegionRun& run, const Output& output, const Entries& entries) {
    const Operand& operand = output.operand;
    if (const std::string misfit = misfitOf(output, entries); !misfit.empty()) {
        report(about(FindingKind::Departure, &operand, run.occasion(), misfit));
        return true;
    }
    Deviation deviation = archive_->compare(operand, entries, gauge_.tolerancesFor(run, operand), process_.threads);
    gauge_.note(run, operand, deviation.spread, true);
    if (!deviation.elements.empty()) {
        Finding finding =
            about(FindingKind::Departure, deviation.elements, run.occasion(), "{} departs from the golden run");
        finding.details.push_back((finding.indices ? "first: " : "") + deviation.example);
        if (const long first = lastHeld_[&run.region()] + 1; first < finding.execution)
            finding.details.push_back(
                fmt::format("it may have begun earlier: executions {} to {} were not held against it", first,
                            finding.execution - 1));
        setGap(finding, deviation.gap);
        report(std::move(finding));
    }
    return deviation.held > 0;
}

void GoldenRun::report(Finding departure) {
    if (departedAt_.value_or(order_) != order_)
        return;
    if (!journal_.isWaived(departure))
        departedAt_ = order_;
    departure.order = order_;
    departure.advice = "if the change is meant, record the golden run again";
    journal_.record(std::move(departure));
}

void GoldenRun::finish() {
    if (recorder_)
        recorder_->finish(Catalogue(process_.program), executions_);
    if (!archive_)
        return;
    ++order_;
    std::vector<Region> missed = archive_->regions();
    for (const dvmh::Region* region : Catalogue(process_.program).linked) {
        const auto number = counterpart(*region);
        const long recorded = number ? std::exchange(missed[*number].executions, 0) : 0;
        if (const long done = executions_[region]; done < recorded && !policy_.leavesOut(region->place))
            report(otherCount(region->place, done + 1, counted(done, "time"), recorded));
    }
    for (const Region& region : missed)
        if (region.executions > 0)
            journal_.note(fmt::format("only in the golden run: the region at {}:{}", region.file, region.line));
}

} // namespace dvm::golden
