#include "compare/data/data_judge.h"

#include "compare/findings/wording.h"
#include "core-runtime/distributed/pending_receives.h"

namespace dvm {

void DataJudge::judgeUnannounced(const Part& part, bool fetched) {
    Mirror& mirror = Mirror::of(part.storage);
    ByteSet bytes = part.bytes & mirror.unannounced();
    if (bytes.empty())
        return;
    // An `actual` of these is due only when their message has arrived.
    bytes -= PendingReceives::ofProgram().within(bytes.hull());
    Differences differences(part.operand != nullptr ? *part.operand : mirror.lastName, noTolerance, threads_);
    bytes.forEachRun([&](ByteRange run) { differences.examine(run, mirror.heldOffset()); });
    mirror.dropUnannounced(bytes);
    if (differences.empty())
        return;
    mirror.dropLosses(bytes);
    const bool newerOnDevice = !part.storage.actuality.staleOnHost().empty();
    journal_.record(missingActual(differences, part.occasion, {.fetched = fetched, .newerOnDevice = newerOnDevice}));
}

void DataJudge::judgeLosses(const Part& part, Loss::Cause cause, bool fetched) {
    Mirror& mirror = Mirror::of(part.storage);
    ByteSet judged;
    for (const Loss& loss : mirror.losses()) {
        const ByteSet bytes = loss.cause == cause ? loss.bytes & part.bytes : ByteSet();
        if (bytes.empty())
            continue;
        judged |= bytes;
        ElementSet elements(loss.operand, bytes);
        if (elements.empty())
            continue;
        const LaterUse use{*part.occasion.place, fetched};
        journal_.record(cause == Loss::Cause::Local ? localUsedLater(elements, loss.occasion, use)
                                                    : leftUnwritten(elements, loss.occasion, use));
    }
    mirror.dropLosses(judged);
}

} // namespace dvm
