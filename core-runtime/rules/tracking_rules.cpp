#include "core-runtime/rules/tracking_rules.h"

#include "core-runtime/rules/control_steps.h"
#include "core-runtime/rules/unchanged_data.h"

#include <algorithm>

namespace dvm {
namespace {

using Selection = ByteSet (*)(const Operand&);

/// Visits the selected bytes of each operand that has a storage.
template <class Visit>
void forEachOperand(const RegionRun& run, Selection select, const Visit& visit) {
    for (const Operand& operand : run.operands) {
        if (operand.storage == nullptr || !operand.isTracked())
            continue;
        if (ByteSet bytes = select(operand); !bytes.empty())
            visit(Part{*operand.storage, std::move(bytes), &operand, run.execution()});
    }
}

/// Has `copy` move the selected bytes. Each variable gets a copy of its own, since the statistics count those. The
/// blocks that stored pointers lead to may be many and small, so they share one.
template <class Copy>
void copyOperands(const RegionRun& run, Selection select, const Copy& copy) {
    std::vector<Part> reached;
    forEachOperand(run, select, [&](Part part) {
        if (part.operand->reachedFrom.empty())
            copy({&part, 1});
        else
            reached.push_back(std::move(part));
    });
    copy(reached);
}

/// A table of pointers seldom changes. Nor does much of what it leads to, or of what lies before a pointer in its
/// block.
bool isLikelyUnchanged(const Part& part) {
    const Operand& operand = *part.operand;
    const bool seldomChanges = operand.has(dvmh::Followed) || operand.form == dvmh::Form::Pointer;
    return part.storage.lasting && claimedBy(operand).empty() &&
           (!operand.reachedFrom.empty() || (seldomChanges && part.bytes.size() == part.bytes.hull().size()));
}

/// The bytes before several pointers into one block make one part, so that they are hashed once.
void addOrExtend(std::vector<Part>& parts, Part part) {
    const auto beginsAlike = [&](const Part& other) {
        return &other.storage == &part.storage && other.operand->reachedFrom.empty() &&
               other.bytes.hull().begin == part.bytes.hull().begin;
    };
    const auto same = part.operand->reachedFrom.empty() ? std::ranges::find_if(parts, beginsAlike) : parts.end();
    if (same != parts.end())
        same->bytes |= part.bytes;
    else
        parts.push_back(std::move(part));
}

/// Each stage covers all operands before the next begins, as they may overlap.
void takeToDevice(const RegionRun& run, Selection sent, const DataEnvironment& data) {
    std::vector<Part> likelyUnchanged;
    forEachOperand(
        run, [](const Operand& operand) { return operand.kept; },
        [&](Part part) {
            if (!data.isObserved() && isLikelyUnchanged(part))
                addOrExtend(likelyUnchanged, std::move(part));
            else
                assumeHostWrote(part, data);
        });
    outdateIfChanged(likelyUnchanged, data);
    data.noteHostRan(run);
    copyOperands(run, sent, [&](std::span<const Part> parts) { data.transfers().send(parts); });
    forEachOperand(run, claimedBy, [&](const Part& part) { data.claimForDevice(part); });
}

} // namespace

ByteSet claimedBy(const Operand& operand) {
    return operand.out | operand.local;
}

void TrackingRules::enter(RegionRun& run) {
    for (Operand& operand : run.operands)
        if (operand.storage != nullptr && operand.in.empty() && operand.kept.empty())
            operand.unsent = claimedBy(operand) - operand.storage->coherence.onDevice();
    takeToDevice(run, [](const Operand& operand) { return operand.in | operand.kept; }, data_);
}

void TrackingRules::leave(RegionRun& run) {
    suspend(run);
    forEachOperand(
        run, [](const Operand& operand) { return operand.local - operand.kept; },
        [&](Part part) {
            for (const Operand& alias : run.operands)
                if (alias.storage == &part.storage)
                    part.bytes -= alias.out;
            transfers_.discard(part);
        });
}

void TrackingRules::suspend(RegionRun& run) {
    copyOperands(
        run, [](const Operand& operand) { return claimedBy(operand) & operand.kept; },
        [this](std::span<const Part> parts) { transfers_.fetch(parts, FetchReason::Precaution); });
}

/// All that the region names was on the device, so this sends only what the host section has declared written.
void TrackingRules::resume(RegionRun& run) {
    takeToDevice(run, [](const Operand& operand) { return operand.in | claimedBy(operand) | operand.kept; }, data_);
}

void TrackingRules::beforeControl(const StepRun& step) {
    fetchForControl(step, data_);
}

void TrackingRules::afterControl(const StepRun& step) {
    publishAfterControl(step, data_);
}

void TrackingRules::beforeHeader(const StepRun& step) {
    RegionRun& run = step.region;
    if (!data_.space().hasStorage() && run.transients.empty())
        return;
    for (const StepRun::Use& use : step.uses)
        if ((use.has(dvmh::ByValue) || use.has(dvmh::OnHost)) && !run.region().implicit)
            data_.fetchToForward(ByteSet(readableBytes(*use.operand)), Requester::in(run, *use.operand));
    for (const BoundReduction& reduction : step.reductions) {
        data_.fetch(ByteSet(reduction.values), Requester::in(run, *reduction.variable),
                    reduction.isLastValue() ? FetchReason::Precaution : FetchReason::Read);
        if (reduction.location != nullptr)
            data_.fetch(ByteSet(reduction.wholeLocation), Requester::in(run, *reduction.location),
                        FetchReason::Precaution);
    }
}

void TrackingRules::beforeStep(const StepRun& step) {
    // A fetch since the region began has made the host's copy current, which this step undoes.
    const std::vector<Storage*> written = step.writtenStorages();
    forEachOperand(step.region, claimedBy, [&](const Part& part) {
        if (std::ranges::binary_search(written, part.storage.range.begin, {}, &Storage::begin))
            data_.claimForDevice(part);
    });
    for (Operand& operand : step.region.operands)
        if (!operand.unsent.empty() && std::ranges::find(written, operand.storage) != written.end())
            operand.unsent = {};
}

} // namespace dvm
