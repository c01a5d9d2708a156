#include "compare/engine/findings/cluster_wording.h"

#include "compare/engine/findings/data_remedies.h"
#include "compare/engine/findings/wording.h"

#include <fmt/format.h>

namespace dvm {
namespace {

using Lengths = std::vector<remedy::OrderIterations::Lengths>;

Execution executionOf(const StepRun& step) {
    return {&step.step.place, step.region.execution().number};
}

constexpr std::string_view mapOnWritten =
    "make each iteration run where it writes: map the loop on those elements, or leave that dimension whole";

/// The lengths as the subscripts in the loop's text show them; nothing unless all subscripts are linear in one index.
std::optional<Lengths> dependenceLengthsOf(const Operand& array, const StepRun& step) {
    Lengths lengths;
    for (int dimension = 0; dimension < std::ssize(array.view.dimensions); ++dimension) {
        const dvmh::Reach* read = nullptr;
        const dvmh::Reach* written = nullptr;
        for (const dvmh::Reach& reach : step.step.reaches)
            if (&step.region.operands[reach.variable] == &array && reach.dimension == dimension && reach.axis >= 0)
                (reach.written ? written : read) = &reach;
        if (read == nullptr || written == nullptr || read->axis != written->axis || read->scale != written->scale ||
            written->leastOffset != written->greatestOffset)
            return std::nullopt;
        lengths.push_back({std::max(written->leastOffset - read->leastOffset, 0L),
                           std::max(read->greatestOffset - written->leastOffset, 0L)});
    }
    return lengths;
}

remedy::CopyRemote copyOf(const dvmh::RemoteSection& written) {
    using enum remedy::Subscript::Kind;
    remedy::Section section{written.array};
    for (const std::string_view subscript : written.subscripts)
        section.subscripts.push_back({subscript.empty() ? All : Expression, std::string(subscript)});
    return {section};
}

} // namespace

Finding staleShadows(ElementSet& stale, bool corners, const StepRun& step) {
    Finding finding = makeFinding(Cause::StaleShadow, stale, executionOf(step),
                                  "the loop reads shadow elements of {} that their owners have changed");
    propose(finding, {remedy::RenewShadows{finding.variable, corners}, Anchor::at(step.step.place)},
            isNameable(stale.operand(), step.region));
    return finding;
}

Finding staleShadowsOnOtherGrid(ElementSet& stale, bool corners, const StepRun& step) {
    Finding finding = staleShadows(stale, corners, step);
    finding.details.emplace_back("this shows with two processes on each axis of the grid that has one in this run");
    return finding;
}

Finding conflictBetweenProcesses(ElementSet& elements, const StepRun& step) {
    const Operand& variable = elements.operand();
    if (variable.distributionKind == dvmh::DistributionKind::Remote)
        return makeFinding(Cause::Dependence, elements, executionOf(step), Wording::RemoteCopyChangedInLoop);
    if (!variable.isDistributed())
        return makeFinding(Cause::Dependence, elements, executionOf(step),
                           "iterations on different processes conflict on {}, so the loop is not parallel");
    Finding finding = makeFinding(Cause::UnorderedNeighbours, elements, executionOf(step),
                                  "the loop reads shadow elements of {} that their owners write in the same loop");
    if (const auto lengths = dependenceLengthsOf(variable, step); lengths && isNameable(variable, step.region))
        finding.remedies = {{remedy::OrderIterations{finding.variable, *lengths}, Anchor::at(step.step.place)}};
    else
        finding.advice = spell(Wording::DeclareDependence, finding.variable, finding.dialect);
    return finding;
}

std::string unsharedWrites(const Operand& variable, const StepRun& step) {
    return fmt::format("{}:{}: each process writes only its own copy of {}, which has pointers or no known size",
                       step.step.place.file, step.step.place.line, variable.name());
}

Finding writtenInShadows(ElementSet& elements, const StepRun& step) {
    Finding finding = makeFinding(Cause::OutOfBounds, elements, executionOf(step),
                                  "the loop writes elements of {} that other processes own");
    finding.advice = mapOnWritten;
    return finding;
}

Finding remoteReadInStatement(const dvmh::ElementUse& use, dvmh::Language language, const std::string& element) {
    Finding finding = makeFinding(Cause::RemoteRead, nullptr, {&use.place, 1}, "");
    finding.language = language;
    finding.variable = use.array;
    finding.message = fmt::format("the statement reads an element of {} that another process owns", use.array);
    finding.details = {"first: " + element};
    Anchor statement = Anchor::at(use.place);
    statement.line = use.statementLine;
    if (use.statementLine > 0)
        finding.remedies = {{copyOf(use.section), statement, remedy::Position::BeforeLine}};
    else
        finding.advice = spell(Wording::CopyRemoteForOwnStatement, finding.variable, finding.dialect);
    return finding;
}

bool staysInWholeArray(const AccessError& accessError) {
    const Operand* array = accessError.operand;
    if (accessError.kind != AccessError::Kind::Subscript || array == nullptr || !array->isDistributed())
        return false;
    const Interval all = array->view.inSourceOrder(array->global)[accessError.subscript.dimension];
    const Index index = accessError.subscript.value - accessError.subscript.lower;
    return all.first <= index && index <= all.last;
}

void blameOtherProcess(Finding& finding, const AccessError& accessError, const StepRun& step) {
    const dvmh::Site& site = *accessError.record.site;
    finding.details.back() += " on this process";
    if (site.writes) {
        finding.message = fmt::format("the loop writes elements of {} that other processes own", finding.variable);
        finding.advice = mapOnWritten;
        return;
    }
    finding.cause = Cause::RemoteRead;
    finding.message = fmt::format("a process reads {} beyond its own elements and shadows", finding.variable);
    const auto fits = [&](const dvmh::RemoteRead& read) {
        return read.variable == site.variable && read.dimension == accessError.subscript.dimension;
    };
    const bool anyLikely = std::ranges::any_of(step.step.remoteReads,
                                               [&](const dvmh::RemoteRead& read) { return fits(read) && read.likely; });
    for (const dvmh::RemoteRead& read : step.step.remoteReads)
        if (fits(read) && read.likely == anyLikely)
            extend(finding.remedies, {{copyOf(read.section), Anchor::at(step.step.place)}});
    if (finding.remedies.empty())
        finding.advice = spell(Wording::CopyRemoteElements, finding.variable, finding.dialect);
}

} // namespace dvm
