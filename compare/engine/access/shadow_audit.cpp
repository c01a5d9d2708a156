#include "compare/engine/access/shadow_audit.h"

#include "compare/engine/access/shadow_read_tracer.h"
#include "compare/engine/data/mirror.h"
#include "compare/engine/findings/cluster_wording.h"
#include "compare/engine/findings/reduction_wording.h"
#include "core-runtime/index/hash.h"

#include <algorithm>

namespace dvm {
namespace {

/// Whether any of the bytes lie outside `owned` in more than one dimension.
bool hasCorners(ByteSet bytes, const Operand& array, const Box& owned) {
    for (std::size_t d = 0; d < owned.size(); ++d) {
        Box band = owned;
        band[d] = {0, array.view.dimensions[d].extent - 1};
        if (!isEmpty(band))
            bytes -= array.view.bytesOf(band);
    }
    return !bytes.empty();
}

/// Null if the footprint has no accesses to the operand's storage.
const Footprint::Accesses* accessesTo(const Operand& operand, const Footprint& footprint) {
    if (operand.storage == nullptr)
        return nullptr;
    const auto found = footprint.ofStorage.find(operand.storage->range.begin);
    return found != footprint.ofStorage.end() ? &found->second : nullptr;
}

} // namespace

void ShadowAudit::readsRemote(const dvmh::ElementUse& use, dvmh::Language language, const std::string& element) {
    const auto paused = watch_.pause();
    journal_.record(remoteReadInStatement(use, language, element));
}

void ShadowAudit::hostReads(ByteRange bytes, const void* caller) {
    if (HostWatch* watch = HostWatch::active())
        watch->reads(bytes, caller);
}

void ShadowAudit::hostWrites(ByteRange bytes) {
    instrumentation::noteWrite(bytes, nullptr);
}

bool ShadowAudit::hostIsCurrent(ByteRange bytes) const {
    return std::ranges::none_of(AddressSpace::ofProgram().storagesIn(bytes), [](const Storage* storage) {
        return storage->notes && Mirror::of(*storage).mirroringStopped();
    });
}

const ShadowAudit::Variable& ShadowAudit::of(const Operand& operand) const {
    static const auto* const unknown = new Variable;
    const auto found = loop_.variables.find(&operand);
    return found != loop_.variables.end() ? found->second : *unknown;
}

void ShadowAudit::addStoragesToTrace(const StepRun& step, std::vector<const Storage*>& traced) const {
    for (const StepRun::Use& use : step.uses)
        if (step.step.mapped && use.operand->storage != nullptr &&
            (!of(*use.operand).stale.empty() || writtenOriginalOf(*use.operand, step) != nullptr))
            traced.push_back(use.operand->storage);
}

std::uint64_t ShadowAudit::signature(const StepRun& step) const {
    if (!simulates(step))
        return 0;
    std::vector<Index> facts;
    for (const std::size_t number : ShadowReadTracer::staleParts(loop_.simulated))
        for (const SimulatedProcess& process : loop_.simulated) {
            const SimulatedProcess::Part& part = process.parts[number];
            facts.push_back(part.array->view.base);
            for (const Box* box : {&process.indices, &part.owned})
                for (const Interval side : *box)
                    facts.insert(facts.end(), {side.first, side.last});
        }
    return hashBytes(facts.data(), facts.size() * sizeof(Index));
}

void ShadowAudit::traceSimulation(const StepRun& step, AccessChecker& checker, Footprint& footprint) const {
    if (!simulates(step))
        return;
    ShadowReadTracer tracer(step.space, loop_.simulated);
    checker.runAgain(tracer);
    tracer.addTo(footprint);
}

void ShadowAudit::addSimulatedReads(const Operand& array, const Footprint& footprint, Variable& variable) const {
    const auto reads = footprint.simulatedShadowReads.find(array.storage->range.begin);
    if (reads == footprint.simulatedShadowReads.end())
        return;
    for (std::size_t process = 0; process < loop_.simulated.size(); ++process)
        for (const SimulatedProcess::Part& part : loop_.simulated[process].parts)
            if (const ByteSet& read = reads->second[process]; part.array == &array && !(read & part.stale).empty()) {
                variable.simulatedStaleReads |= read & part.stale;
                variable.simulatedCornerReads |= hasCorners(read, array, part.owned);
            }
}

bool ShadowAudit::allows(const StepRun& step, const Footprint& footprint) const {
    const auto isHarmless = [&](const StepRun::Use& use) {
        const Operand& operand = *use.operand;
        Variable simulated;
        if (operand.storage != nullptr)
            addSimulatedReads(operand, footprint, simulated);
        const Footprint::Accesses* accesses = accessesTo(operand, footprint);
        if (accesses == nullptr || !simulated.simulatedStaleReads.empty())
            return simulated.simulatedStaleReads.empty();
        if (writtenOriginalOf(operand, step) != nullptr)
            return false;
        if (!operand.isDistributed())
            return !isShared(step) || accesses->written.empty();
        const ByteSet risky = use.has(dvmh::Written) ? operand.shadows() : of(operand).stale;
        return ((accesses->read | accesses->written) & risky).empty();
    };
    return !step.step.mapped || std::ranges::all_of(step.uses, isHarmless);
}

void ShadowAudit::judgeShadows(const StepRun& step, const Operand& array, const Footprint::Accesses& accesses,
                               std::vector<Finding>& findings) const {
    if (ElementSet elements(array, accesses.read & of(array).stale); step.step.mapped && !elements.empty())
        findings.push_back(
            staleShadows(elements, hasCorners(accesses.read & array.shadows(), array, *array.owned), step));
    const ByteSet writtenShadows = step.computesShadows ? ByteSet() : accesses.written & array.shadows();
    if (ElementSet elements(array, writtenShadows); !elements.empty())
        findings.push_back(writtenInShadows(elements, step));
    // No directive could announce host writes to shadows, so treat them as announced.
    if (step.region.target.device == nullptr && !writtenShadows.empty())
        for (Storage* storage : AddressSpace::ofProgram().storagesIn(writtenShadows.hull()))
            storage->coherence.hostWrites(writtenShadows);
}

std::vector<Finding> ShadowAudit::judge(const StepRun& step, const std::vector<Finding>& faults,
                                        const Footprint* footprint) {
    std::vector<Finding> findings;
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        if (!operand.isDistributed() && !isShared(step))
            continue;
        Variable unmapped;
        Variable& variable = step.step.mapped && operand.reachedFrom.empty() ? loop_.variables[&operand] : unmapped;
        // If the iterations conflict on the array, renewing its shadows would not be enough.
        variable.hasFinding |= std::ranges::count(faults, operand.name(), &Finding::variable) > 0;
        if (footprint == nullptr || variable.hasFinding || operand.storage == nullptr)
            continue;
        if (step.step.mapped)
            addSimulatedReads(operand, *footprint, variable);
        const Footprint::Accesses* accesses = accessesTo(operand, *footprint);
        if (accesses == nullptr)
            continue;
        const std::size_t known = findings.size();
        if (operand.distributionKind == dvmh::DistributionKind::Array)
            judgeShadows(step, operand, *accesses, findings);
        else if (!accesses->written.empty() && use.has(dvmh::Written) && !canShareWrites(operand, step))
            journal_.noteUnjudged(unsharedWrites(operand, step));
        variable.hasFinding = findings.size() > known;
        if ((isShared(step) && use.has(dvmh::Written)) || writtenOriginalOf(operand, step) != nullptr) {
            variable.accesses.read |= accesses->read;
            variable.accesses.written |= accesses->written;
        }
    }
    return findings;
}

void ShadowAudit::conflicts(const StepRun& step, const Operand& variable, const ByteSet& bytes) {
    const auto paused = watch_.pause();
    if (ElementSet elements(variable, bytes); !elements.empty())
        journal_.record(conflictBetweenProcesses(elements, step));
}

void ShadowAudit::reductionFailed(const StepRun& step, const BoundReduction& reduction) {
    const auto paused = watch_.pause();
    journal_.record(wrongReduction(reduction, step));
}

void ShadowAudit::judgeSimulation(const StepRun& step, const Operand& array) {
    const Variable& variable = of(array);
    if (variable.simulatedStaleReads.empty())
        return;
    const auto paused = watch_.pause();
    ElementSet elements(array, variable.simulatedStaleReads);
    journal_.record(staleShadowsOnOtherGrid(elements, variable.simulatedCornerReads, step));
}

} // namespace dvm
