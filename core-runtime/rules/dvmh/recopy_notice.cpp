#include "core-runtime/rules/dvmh/recopy_notice.h"

#include "core-runtime/data/known_targets.h"
#include "core-runtime/rules/dvmh/clauses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm {
namespace {

Index lastingBytesBefore(const Operand& operand) {
    return operand.storage != nullptr && operand.storage->lasting
               ? (operand.kept & ByteSet(bytesBeforePointer(operand))).size()
               : 0;
}

std::string adviseResident(const KnownTargets& known, dvmh::Language language) {
    return fmt::format("each execution of this region brings {} behind pointers up to date; add {}({}) to keep that "
                       "on the device. 'dvm cmph --resident --json FILE' finds the directives that the data then "
                       "needs, and 'dvm fix --write FILE' adds them all",
                       spellBytes(known.recopiedBytes), language == dvmh::Language::Fortran ? "RESIDENT" : "resident",
                       fmt::join(known.recopiedRoots, ", "));
}

std::string adviseSections(const RegionRun& run, Index bytes) {
    std::vector<std::string> sections;
    for (const Operand& operand : run.operands) {
        if (lastingBytesBefore(operand) == 0)
            continue;
        const ArrayView& view = operand.view;
        const bool fortran = view.language == dvmh::Language::Fortran;
        const std::vector<std::string> subscripts(view.dimensions.size(), fortran ? ":" : "");
        sections.push_back(spellSubscripts(view.name, subscripts, view.language));
    }
    return fmt::format("each execution of this region brings up to date the {} that lie before a pointer in its block, "
                       "since a negative subscript could reach them; list {} in the region's clauses to leave them "
                       "out. 'dvm cmph' finds the directives that the data then needs",
                       spellBytes(bytes), fmt::join(sections, ", "));
}

} // namespace

void RecopyNotice::endEntry(const RegionRun& run) {
    constexpr Index leastBytesOfExecution = Index{1} << 20;
    constexpr Index leastBytes = Index{64} << 20;
    constexpr int leastExecutions = 3;
    constexpr int shareOfTime = 20; // Entries alone take one part in so many. The copies back take as long again.
    if (given_ || data_.isObserved())
        return;
    const Index behind = run.knownTargets ? run.knownTargets->recopiedBytes : 0;
    Index before = 0;
    for (const Operand& operand : run.operands)
        before = std::max(before, lastingBytesBefore(operand));
    if (std::max(behind, before) < leastBytesOfExecution)
        return;
    const Clock::time_point now = Clock::now();
    if (recopiedBytes_ == 0)
        recopyingBegan_ = entryBegan_;
    recopiedBytes_ += behind + before;
    recopyingTime_ += now - entryBegan_;
    given_ = recopiedBytes_ >= leastBytes && run.execution().number >= leastExecutions &&
             recopyingTime_ * shareOfTime >= now - recopyingBegan_;
    if (given_ && data_.process().placement.rank == 0)
        data_.process().log.notice(behind >= before ? adviseResident(*run.knownTargets, run.linked.unit->language)
                                                    : adviseSections(run, before),
                                   &run.region().place);
}

} // namespace dvm
