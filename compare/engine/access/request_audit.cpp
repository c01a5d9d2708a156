#include "compare/engine/access/request_audit.h"

#include "compare/engine/findings/wording.h"
#include "compare/engine/values/block_shares.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

RequestAudit::Accessor stepAsAccessor(const StepRun& step, const Operand& operand) {
    return {operand, step.region.execution(), step.region.region().implicit ? "the loop" : "the region",
            RequestAudit::Side::Both};
}

} // namespace

/// A copy to the host changes a buffer that is being sent only if a step has written it, and that step is reported.
bool RequestAudit::Pending::mayConflict(ByteRange range, bool writes, Side side) const {
    if (!hull.overlaps(range))
        return false;
    switch (side) {
    case Side::Host: return !onDevice && writes && written;
    case Side::Device: return onDevice && (writes || written);
    case Side::Both: break;
    }
    return writes || written;
}

RequestAudit::RequestAudit(ProcessJournal& journal, HostCopies& copies, HostWatch& watch)
    : journal_(journal), mutex_(copies.mutex), watch_(watch) {
    RequestObserver::ofProgram = this;
}

Index RequestAudit::requestBegins(std::vector<PendingBuffer> buffers, const MpiCall& call) {
    const std::lock_guard lock(mutex_);
    const CallSite* const site = &watch_.siteOfMpiCall(call, "");
    ++requests_;
    for (PendingBuffer& buffer : buffers) {
        const ByteRange hull = buffer.bytes.hull();
        // A program that never completes its sends would make the list grow without end.
        std::erase_if(pending_, [&](const Pending& earlier) {
            return earlier.site == site && earlier.hull == hull && earlier.written == buffer.written &&
                   (earlier.bytes - buffer.bytes).empty();
        });
        if (!hull.empty())
            pending_.push_back({std::move(buffer), requests_, hull, call.function, site});
    }
    return requests_;
}

void RequestAudit::requestEnds(Index number) {
    const std::lock_guard lock(mutex_);
    for (std::vector<Pending>* list : {&pending_, &excused_})
        std::erase_if(*list, [&](const Pending& pending) { return pending.request == number; });
}

ByteSet RequestAudit::excused() const {
    const std::lock_guard lock(mutex_);
    ByteSet bytes;
    for (const Pending& receive : excused_)
        bytes |= receive.bytes;
    return bytes;
}

ByteSet RequestAudit::contested(ByteRange range, bool writes, Side side) const {
    const std::lock_guard lock(mutex_);
    ByteSet bytes;
    for (const Pending& pending : pending_)
        if (pending.mayConflict(range, writes, side))
            bytes |= pending.bytes & ByteSet(range);
    return bytes;
}

void RequestAudit::addStoragesToTrace(const StepRun& step, std::vector<const Storage*>& traced) const {
    for (const StepRun::Use& use : step.uses)
        if (const Storage* storage = use.operand->storage; storage != nullptr && use.has(dvmh::InMemory) &&
                                                           std::ranges::count(traced, storage) == 0 &&
                                                           !contested(storage->range, false, Side::Both).empty())
            traced.push_back(storage);
}

bool RequestAudit::allows(const Footprint& footprint) const {
    const std::lock_guard lock(mutex_);
    const auto isFree = [&](const ByteSet& bytes, bool writes) {
        return (contested(bytes.hull(), writes, Side::Both) & bytes).empty();
    };
    return pending_.empty() || std::ranges::all_of(footprint.ofStorage, [&](const auto& entry) {
               return isFree(entry.second.read, false) && isFree(entry.second.written, true);
           });
}

void RequestAudit::judge(const StepRun& step, const Footprint* footprint) {
    const std::lock_guard lock(mutex_);
    if (pending_.empty())
        return;
    judgeScalars(step);
    if (footprint == nullptr)
        return;
    for (const Storage* storage : step.region.storages) {
        const auto accesses = footprint->ofStorage.find(storage->begin());
        if (accesses == footprint->ofStorage.end() || contested(storage->range, true, Side::Both).empty())
            continue;
        for (const Share& share : divideAmongVariables(storage->range, step.namesOf(*storage, dvmh::InMemory))) {
            if (share.operand->holding != Holding::Private)
                judge(accesses->second.written & ByteSet(share.range), true, stepAsAccessor(step, *share.operand));
            judge(accesses->second.read & ByteSet(share.range), false, stepAsAccessor(step, *share.operand));
        }
    }
}

/// A footprint has neither the numbers that a step gets by value, nor the results of its reductions.
void RequestAudit::judgeScalars(const StepRun& step) {
    for (const StepRun::Use& use : step.uses)
        if (const ArrayView& view = use.operand->view;
            !use.has(dvmh::InMemory) && view.dimensions.empty() && view.element->kind != dvmh::TypeKind::Record)
            judge(ByteSet(view.declared()), false, stepAsAccessor(step, *use.operand));
    for (const BoundReduction& reduction : step.reductions)
        if (reduction.variable->holding != Holding::Private)
            judge(ByteSet(reduction.values), true, stepAsAccessor(step, *reduction.variable));
}

void RequestAudit::judge(const ByteSet& bytes, bool writes, const Accessor& accessor) {
    const std::lock_guard lock(mutex_);
    const ByteRange hull = pending_.empty() ? ByteRange() : bytes.hull();
    const auto conflict = std::ranges::find_if(pending_, [&](const Pending& pending) {
        return pending.mayConflict(hull, writes, accessor.side) && !(pending.bytes & bytes).empty();
    });
    if (conflict == pending_.end())
        return;
    const std::string message = fmt::format("{} {} {{}}, which MPI may still be {}", accessor.name,
                                            writes ? "changes" : "reads", conflict->written ? "receiving" : "sending");
    ElementSet elements(accessor.operand, contested(hull, writes, accessor.side) & bytes);
    Finding finding = makeFinding(Cause::UnawaitedWork, elements, accessor.execution, message);
    // A call knows only bytes.
    if (accessor.operand.view.element->kind == dvmh::TypeKind::Bytes)
        finding.indices.reset();
    const CallSite& site = *conflict->site;
    finding.details.push_back(
        fmt::format("the request of {}{} has not been completed", conflict->function,
                    site.statement.line > 0 ? fmt::format(" at {}:{}", site.file, site.statement.line) : ""));
    if (accessor.side == Side::Both && !conflict->onDevice)
        finding.details.emplace_back("the buffer is the host's copy, which is the one that CPU threads work on");
    finding.advice = "complete the request before this line, as with MPI_Wait, or give it a buffer of its own";
    const Mistake mistake =
        site.statement.line > 0 ? mistakes_.try_emplace(&site, journal_.newMistake()).first->second : noMistake;
    std::ranges::copy_if(std::exchange(pending_, {}), std::back_inserter(excused_), &Pending::written);
    journal_.record(std::move(finding), mistake);
}

} // namespace dvm
