#include "compare/engine/golden/golden_run.h"

#include "compare/engine/findings/value_wording.h"
#include "compare/engine/findings/wording.h"
#include "compare/engine/values/scale.h"
#include "compare/report/notation.h"

#include <fmt/format.h>

namespace dvm::golden {
namespace {

Finding executionCountFinding(const dvmh::Place& place, long execution, const std::string& how, long recorded) {
    return makeFinding(Cause::Departure, nullptr, {&place, execution},
                       fmt::format("the region runs {}, but {} in the golden run", how, counted(recorded, "time")));
}

bool liesInWholeArray(const StridedBox& box, const Operand& distributed) {
    for (std::size_t d = 0; d < box.size(); ++d) {
        const Index lower = distributed.view.dimensions[d].lower;
        if (box[d].first < distributed.global[d].first + lower || box[d].last > distributed.global[d].last + lower)
            return false;
    }
    return true;
}

/// The default tolerance shrinks with the output's values, but not below the rounding errors of the region's other
/// arrays, since the output may be their difference. An output well above those errors must still keep two digits.
Tolerances scaleToData(Tolerances tolerances, const RegionRun& run, const Operand& output) {
    constexpr double leastPrecision = 256;
    const auto sizeOf = [](const Operand& operand, double enough) {
        return largestReal(operand.view,
                           operand.storage != nullptr ? bytesNamedBy(operand) : operand.whole.value_or(ByteRange{}),
                           enough);
    };
    const double outputSize = sizeOf(output, 1);
    if (outputSize >= 1)
        return tolerances;
    double largestInRegion = 0;
    for (const Operand& operand : run.operands)
        if (!operand.view.dimensions.empty())
            largestInRegion = std::max(largestInRegion, sizeOf(operand, HUGE_VAL));
    for (const auto& [bytes, tolerance] :
         {std::pair(sizeof(float), &tolerances.floats), std::pair(sizeof(double), &tolerances.doubles),
          std::pair(sizeof(long double), &tolerances.longDoubles)}) {
        if (!tolerance->shrinks)
            continue;
        const double oneError = std::min(epsilonOf(bytes) * largestInRegion, tolerance->relative / roundingErrors);
        const double noise = outputSize > leastPrecision * oneError
                                 ? std::min(roundingErrors * oneError, outputSize / leastPrecision)
                                 : roundingErrors * oneError;
        *tolerance = tolerance->forData(std::max(outputSize, noise / tolerance->relative), bytes);
    }
    return tolerances;
}

/// Why the output cannot be compared with the recorded pieces; empty if it can.
std::string incompatibilityOf(const Output& output, const std::vector<Archive::Entry>& entries) {
    const Operand& operand = output.operand;
    const std::string layout = layoutOf(*operand.view.element);
    Index recorded = 0;
    for (const auto& [piece, rank] : entries) {
        if (piece->type != layout || piece->box.size() != operand.view.dimensions.size())
            return "{} has another type or rank than in the golden run";
        if (const auto part = ownedPart(piece->box, operand);
            (part && !holds(operand, *part)) || (operand.owned && !liesInWholeArray(piece->box, operand)))
            return "{} lacks elements that it has in the golden run";
        recorded += countOf(piece->box);
    }
    Index written = 0;
    for (const StridedBox& box : output.boxes)
        written += countOf(box);
    // Without this check, elements that only the present run writes would go unnoticed.
    const bool comparable = output.exact && entries.front().piece->exact && !operand.owned;
    if (comparable && written > recorded)
        return fmt::format("the region writes {} of {{}}, but {} in the golden run", counted(written, "element"),
                           recorded);
    return "";
}

} // namespace

GoldenRun::GoldenRun(const Process& process, const Policy& policy, ProcessJournal& journal, ToleranceTracker& tracker)
    : process_(process), policy_(policy), journal_(journal), tracker_(tracker) {
    const auto [rank, processes] = std::pair(process.placement.rank, process.placement.processes);
    if (!policy.record.empty())
        recorder_.emplace(policy.record, rank, policy.recordLimit.value_or(Policy::usualRecordLimit) / processes,
                          process.threads);
    else if (!policy.against.empty())
        archive_.emplace(policy.against, rank, processes);
}

std::optional<std::size_t> GoldenRun::counterpart(const dvmh::Region& region) {
    if (!counterparts_.contains(&region)) {
        const RegionCatalogue present(process_.program);
        for (std::size_t number = 0; number < present.linked.size(); ++number)
            counterparts_[present.linked[number]] = counterpartOf(number, present.regions, archive_->regions());
    }
    return counterparts_.at(&region);
}

void GoldenRun::count(const RegionRun& run) {
    if (!recorder_ && !archive_)
        return;
    ++order_;
    const long execution = executions_[&run.region()] = run.execution().number;
    const auto number = archive_ && !journal_.coverageOf(run).leftOut ? counterpart(run.region()) : std::nullopt;
    if (number && execution == archive_->regions()[*number].executions + 1)
        report(executionCountFinding(run.region().place, execution, "at least " + counted(execution, "time"),
                                     execution - 1));
    const long firstSamples = policy_.sample.value_or(0);
    if (number && (firstSamples == 0 || isSampled(execution, firstSamples)) &&
        !archive_->entriesOf(*number, execution).empty())
        ++uncompared_[&run.region()];
}

void GoldenRun::take(const RegionRun& run, const WrittenBytes& written) {
    const long execution = run.execution().number;
    const bool recorded = recorder_ && recorder_->wants(run.region(), execution) &&
                          recorder_->record(run.region(), execution, outputsOf(run, written));
    if (recorded || (archive_ && (!departedAt_ || policy_.measureAll) && compareExecution(run, written))) {
        ++journal_.coverageOf(run).golden;
        lastCompared_[&run.region()] = execution;
    }
}

bool GoldenRun::compareExecution(const RegionRun& run, const WrittenBytes& written) {
    const dvmh::Place& place = run.region().place;
    const auto number = counterpart(run.region());
    if (!number) {
        journal_.note(fmt::format("not in the golden run: the region at {}:{}", place.file, place.line));
        return false;
    }
    auto entries = archive_->entriesOf(*number, run.execution().number);
    if (entries.empty())
        return false;
    uncompared_[&run.region()] = std::max(uncompared_[&run.region()] - 1, 0L);
    bool compared = false;
    for (const Output& output : outputsOf(run, written)) {
        if (const auto recorded = entries.extract(output.name))
            compared |= compareOutput(run, output, recorded.mapped());
        else if (!output.boxes.empty())
            journal_.note(fmt::format("not in the golden run: {} at {}:{}", output.name, place.file, place.line));
    }
    for (const auto& [name, pieces] : entries) {
        // This process may own no part of a distributed array.
        const auto isElsewhere = [&, &name = name](const Operand& operand) {
            return operand.isDistributed() && operand.view.base == 0 && operand.view.name == name;
        };
        if (std::ranges::none_of(run.operands, isElsewhere))
            noteUnmatched(fmt::format("{} at {}:{}", name, place.file, place.line));
    }
    return compared;
}

bool GoldenRun::compareOutput(const RegionRun& run, const Output& output, const Entries& entries) {
    const Operand& operand = output.operand;
    if (const std::string reason = incompatibilityOf(output, entries); !reason.empty()) {
        report(makeFinding(Cause::Departure, &operand, run.execution(), reason));
        return true;
    }
    Deviation deviation = archive_->compare(
        operand, entries, scaleToData(tracker_.tolerancesFor(run, operand), run, operand), process_.threads);
    tracker_.note(run, operand, deviation.errorSize, true);
    if (!deviation.elements.empty()) {
        Finding finding =
            makeFinding(Cause::Departure, deviation.elements, run.execution(), "{} departs from the golden run");
        finding.details.push_back((finding.indices ? "first: " : "") + deviation.example);
        if (const long first = lastCompared_[&run.region()] + 1; first < finding.execution)
            finding.details.push_back(
                fmt::format("it may have begun earlier: executions {} to {} were not compared with it", first,
                            finding.execution - 1));
        setGap(finding, deviation.gap);
        report(std::move(finding));
    }
    return deviation.compared > 0;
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

void GoldenRun::noteUnmatched(const std::string& part) {
    journal_.note("only in the golden run: " + part);
    if (firstUnmatched_.empty())
        firstUnmatched_ = part;
}

void GoldenRun::finishRecording() {
    const RegionCatalogue catalogue(process_.program);
    for (const dvmh::Region* region : catalogue.linked)
        if (recorder_->hadNoRoomFor(*region))
            journal_.noteUnjudged(
                fmt::format("the outputs of the region at {}:{} do not fit into the golden run; raise --record-limit",
                            region->place.file, region->place.line));
    recorder_->finish(catalogue, executions_);
}

void GoldenRun::finish() {
    if (recorder_)
        finishRecording();
    if (!archive_)
        return;
    ++order_;
    std::vector<Region> unmatched = archive_->regions();
    for (const dvmh::Region* region : RegionCatalogue(process_.program).linked) {
        const auto number = counterpart(*region);
        const long recorded = number ? std::exchange(unmatched[*number].executions, 0) : 0;
        if (const long done = executions_[region]; done < recorded && !policy_.leavesOut(region->place))
            report(executionCountFinding(region->place, done + 1, counted(done, "time"), recorded));
        if (uncompared_[region] > 0 && !departedAt_)
            noteUnmatched(fmt::format("{} of the region at {}:{}, which is no longer compared",
                                      counted(uncompared_[region], "execution"), region->place.file,
                                      region->place.line));
    }
    for (const Region& region : unmatched) {
        const dvmh::Place place{.file = region.file.c_str(),
                                .line = region.line,
                                .text = region.directive.c_str(),
                                .language = region.isFortran ? dvmh::Language::Fortran : dvmh::Language::C,
                                .procedure = region.procedure.c_str()};
        if (region.executions > 0 && !region.pieces.empty() && !policy_.leavesOut(place))
            noteUnmatched(fmt::format("the region at {}:{}", region.file, region.line));
    }
    if (!firstUnmatched_.empty())
        journal_.noteUnjudged(fmt::format(
            "part of the golden run was compared with nothing: {}; if the change is meant, record the run again",
            firstUnmatched_));
}

} // namespace dvm::golden
