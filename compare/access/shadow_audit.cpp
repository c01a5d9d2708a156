#include "compare/access/shadow_audit.h"

#include "compare/findings/cluster_wording.h"

#include <algorithm>
#include <utility>

namespace dvm {
namespace {

std::pair<const dvmh::Step*, long> executionOf(const StepRun& step) {
    return {&step.step, step.region.occasion().execution};
}

/// The shadow bytes that lie beyond the process's own in more than one dimension.
ByteSet cornersOf(const Operand& array) {
    ByteSet corners = array.shadows();
    for (std::size_t d = 0; d < array.owned->size(); ++d) {
        Box band = *array.owned;
        band[d] = {0, array.view.dimensions[d].extent - 1};
        if (!isEmpty(band))
            corners -= array.view.bytesOf(band);
    }
    return corners;
}

} // namespace

void ShadowAudit::shadowsAreStale(const StepRun& step, const Operand& array, const ByteSet& bytes) {
    if (std::exchange(execution_, executionOf(step)) != executionOf(step))
        stale_.clear();
    stale_[&array] = bytes;
}

void ShadowAudit::readsRemote(const dvmh::ElementUse& use, dvmh::Language language, const std::string& element) {
    const auto paused = watch_.pause();
    journal_.record(remoteReadInStatement(use, language, element));
}

void ShadowAudit::hostReads(ByteRange bytes, const void* caller) {
    if (HostWatch* watch = HostWatch::active())
        watch->reads(bytes, caller);
}

void ShadowAudit::hostWrites(ByteRange bytes) {
    watch_.outdated().clear(bytes);
}

const ByteSet* ShadowAudit::staleOf(const StepRun& step, const Operand& array) const {
    const auto found = stale_.find(&array);
    return execution_ == executionOf(step) && found != stale_.end() ? &found->second : nullptr;
}

void ShadowAudit::addDoubtful(const StepRun& step, std::vector<const Storage*>& doubtful) const {
    for (const StepRun::Use& use : step.uses)
        if (use.operand->storage != nullptr && staleOf(step, *use.operand) != nullptr)
            doubtful.push_back(use.operand->storage);
}

std::vector<Finding> ShadowAudit::judge(const StepRun& step, const Checkup& checkup) const {
    std::vector<Finding> findings;
    for (const StepRun::Use& use : step.uses) {
        const Operand& array = *use.operand;
        if (array.spread != dvmh::Spread::Array || array.storage == nullptr)
            continue;
        const auto accesses = checkup.footprint->ofStorage.find(array.storage->range.begin);
        // A loop whose iterations conflict on the array needs more than a renewal.
        if (accesses == checkup.footprint->ofStorage.end() ||
            std::ranges::count(checkup.faults, array.name(), &Finding::variable) > 0)
            continue;
        const auto& [read, written] = accesses->second;
        if (const ByteSet* stale = staleOf(step, array))
            if (ElementSet elements(array, read & *stale); !elements.empty())
                findings.push_back(missingShadowRenew(elements, !(read & cornersOf(array)).empty(), step));
        if (!step.computesShadows && use.has(dvmh::Written))
            if (ElementSet elements(array, written & array.shadows()); !elements.empty())
                findings.push_back(writtenInShadows(elements, step));
    }
    return findings;
}

} // namespace dvm
