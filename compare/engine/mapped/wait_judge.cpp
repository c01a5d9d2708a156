#include "compare/engine/mapped/wait_judge.h"

#include "compare/engine/mapped/mapping_wording.h"
#include "compare/report/speller.h"

#include <algorithm>

namespace dvm {

WaitJudge::WaitJudge(ProcessJournal& journal, HostGuards& guards, QueueOrder& order, MappingRemedies& remedies,
                     RequestAudit& requests)
    : journal_(journal), guards_(guards), order_(order), remedies_(remedies), requests_(requests) {
    guards.addListener([this](const GuardedAccess& access) { touched(access); });
}

void WaitJudge::report(const DataUse& use, bool writes, const QueuedAccess& queued) {
    Finding finding = unawaited(use, writes, queued);
    finding.remedies = remedies_.awaitBefore(use, *queued.place);
    if (finding.remedies.empty())
        finding.advice = spell(Wording::AwaitBeforeAccess, finding.variable, mappingDialect);
    journal_.record(std::move(finding));
    await(allQueues, noQueue);
}

/// The messages of a halo exchange often overlap in corners that nothing uses, so MPI's own calls are not checked.
void WaitJudge::checkRequests(const ByteSet& bytes, bool writes, const DataUse& use, RequestAudit::Side side) {
    if (!std::string_view(use.user).starts_with("MPI_"))
        requests_.judge(bytes, writes, {use.operand, use.execution, use.user, side});
}

void WaitJudge::accessesDevice(MappedCopy& copy, const ByteSet& bytes, bool writes, const DataUse& use,
                               const dvmh::Step* estimatedFor) {
    checkRequests(bytes, writes, use, RequestAudit::Side::Device);
    if (!order_.wasUsed() || bytes.empty())
        return;
    copy.queued.take([&](const QueuedAccess& access) { return order_.precedes(access.stamp, noQueue); });
    for (const QueuedAccess* conflict : copy.queued.conflictsWith(bytes, writes, use.queue, order_)) {
        if (conflict->estimatedFor == nullptr) {
            report(use, writes, *conflict);
            break;
        }
        inDoubt_.try_emplace(conflict->estimatedFor, false);
    }
    if (use.queue == noQueue)
        return;
    copy.queued.add({order_.enqueue(use.queue), writes, bytes, use.execution.place, estimatedFor});
}

ByteSet WaitJudge::contested(const MappedCopy& copy, bool writes, QueueNumber queue) const {
    ByteSet bytes = requests_.contested(copy.storage->range, writes, RequestAudit::Side::Device);
    for (const QueuedAccess& access : copy.queued.all())
        if ((writes || access.writes) && !order_.precedes(access.stamp, queue))
            bytes |= access.bytes;
    return bytes;
}

const QueuedAccess* WaitJudge::conflictOnHost(const ByteSet& bytes, bool writes, QueueNumber queue) {
    const auto counts = [&](const QueuedAccess* access) {
        const Subject& subject = subjects_.at(static_cast<Address>(access->subject));
        const bool hasEnded = subject.frame && subject.frame->hasReturned();
        return !hasEnded && (!writes || subject.certainty != Certainty::IfRead);
    };
    const std::vector<const QueuedAccess*> conflicts = onHost_.conflictsWith(bytes, writes, queue, order_);
    if (const auto real = std::ranges::find_if(conflicts, counts); real != conflicts.end())
        return *real;
    std::set<std::size_t> over;
    for (const QueuedAccess* access : conflicts)
        over.insert(access->subject);
    if (!over.empty())
        forgetOnHost([&](const QueuedAccess& access) { return over.contains(access.subject); });
    return nullptr;
}

void WaitJudge::checkHost(const ByteSet& bytes, bool writes, const DataUse& use) {
    checkRequests(bytes, writes, use, RequestAudit::Side::Host);
    if (const QueuedAccess* conflict = conflictOnHost(bytes, writes, use.queue))
        report(use, writes, *conflict);
}

void WaitJudge::accessesHost(const ByteSet& bytes, bool writes, const DataUse& use, Certainty certainty) {
    if (certainty != Certainty::IfRead)
        checkHost(bytes, writes, use);
    if (use.queue == noQueue || bytes.empty())
        return;
    const Address key = use.operand.view.base;
    subjects_.insert_or_assign(
        key, Subject{use.operand, certainty, certainty == Certainty::Asked ? std::nullopt : StackFrame::holding(key)});
    QueuedAccess access{order_.enqueue(use.queue), writes,  bytes,
                        use.execution.place,       nullptr, static_cast<std::size_t>(key)};
    guards_.set(bytes, writes);
    onHost_.add(std::move(access));
}

void WaitJudge::forgetOnHost(const std::function<bool(const QueuedAccess&)>& isOver) {
    const std::vector<QueuedAccess> over = onHost_.take(isOver);
    for (const QueuedAccess& access : over)
        access.bytes.forEachRun([&](ByteRange run) { guards_.clear(run); });
    for (const QueuedAccess& access : onHost_.all())
        if (std::ranges::any_of(over, [&](const QueuedAccess& each) { return each.hull.overlaps(access.hull); }))
            guards_.set(access.bytes, access.writes);
    if (onHost_.all().empty())
        subjects_.clear();
}

void WaitJudge::touched(const GuardedAccess& access) {
    const QueuedAccess* conflict = conflictOnHost(ByteSet(access.bytes), access.writes, noQueue);
    if (conflict == nullptr)
        return;
    Operand operand = subjects_.at(static_cast<Address>(conflict->subject)).operand;
    const auto [site, name] = access.locate(operand);
    operand.reachedFrom.clear();
    operand.view.name = name;
    const dvmh::Place statement{site.file.c_str(), site.statement.line, site.statement.firstLine.c_str(),
                                site.path.c_str()};
    const Execution execution{statement.line > 0 ? &statement : conflict->place,
                              ++occurrences_[{&site, access.writes}]};
    report({operand, execution, noQueue, access.accessor}, access.writes, *conflict);
}

void WaitJudge::await(QueueNumber awaited, QueueNumber waiting) {
    order_.await(awaited, waiting);
    if (waiting == noQueue)
        forgetOnHost([&](const QueuedAccess& access) { return order_.precedes(access.stamp, noQueue); });
}

bool WaitJudge::poll(QueueNumber queue) {
    const bool ended = order_.poll(queue);
    if (ended)
        await(queue, noQueue);
    return ended;
}

void WaitJudge::finish() {
    for (const auto& [step, settled] : inDoubt_)
        if (!settled)
            journal_.noteUnjudged("the queued loop at " + spellPlace(step->place) +
                                  " may lack a wait, but its accesses were not all traced; --check all would tell");
}

} // namespace dvm
