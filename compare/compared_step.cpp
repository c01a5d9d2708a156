#include "compare/compared_step.h"

#include "compare/findings/wording.h"
#include "compare/results.h"

#include <algorithm>

namespace dvm {
namespace {

/// An iteration with more accesses has loops of its own, and so probably many terms.
constexpr Index accessesOfOneTerm = 64;

} // namespace

int ComparedStep::start() {
    const std::uint64_t signature = signatureOf(step_);
    if (const Footprint* known = context_.history.recall(signature); known == nullptr)
        checkAccesses(signature);
    else if (step_.step.guarded)
        context_.audit.trust(step_);
    else
        context_.audit.noteAccesses(step_, *known);

    if (checker_)
        return 0;
    // A kernel that leaves its memory would fail, or spoil other arrays.
    if (!escapes_)
        step_.region.venue.device->launch(launch_.emplace(step_, context_.process.settings.strictFp).call());
    return step_.startOnCpu(plan());
}

void ComparedStep::checkAccesses(std::uint64_t signature) {
    StepHistory& history = context_.history;
    AccessChecker& checker = checker_.emplace(step_, context_.scratch);
    checker.run();
    checked_ = true;
    history.spend(checker.cost());
    history.accessesPerIteration = std::max<Index>(checker.accesses() / step_.space.iterations, 1);

    escapes_ = !checker.escapes().empty();
    if (escapes_)
        context_.audit.trust(step_);
    else
        context_.audit.noteAccesses(step_, history.remember(signature, checker.footprint()));
    for (const Escape& escape : checker.escapes())
        context_.journal.record(escaped(escape, step_));
    if (std::ranges::find(checker.escapes(), Escape::Kind::OutOfBounds, &Escape::kind) == checker.escapes().end())
        checker_.reset();
}

CpuPlan ComparedStep::plan() const {
    CpuPlan plan = step_.planFor(context_.process.threads);
    plan.inOrder = checked_ || context_.history.distrusted();
    const Index accesses = context_.history.accessesPerIteration;
    if (accesses > accessesOfOneTerm && std::ranges::none_of(step_.reductions, &BoundReduction::isArray))
        plan.longestTile = std::max<Index>(plan.longestTile / accesses, 1);
    return plan;
}

/// An iteration adds no more terms than it makes accesses, unless it computes them from nothing.
Index ComparedStep::longestRun() const {
    const Index iterations = step_.space.iterations;
    const Index slices = launch_->records().workers();
    const Index onDevice = slices > 0 ? roundUp(iterations, slices) / slices : 1;
    return std::max(std::min(plan().longestTile, iterations), onDevice) * context_.history.accessesPerIteration;
}

void ComparedStep::finish() {
    if (checker_)
        checker_->deliverResults();
    if (!launch_) {
        step_.finishOnCpu();
        passOnArrays(step_);
        return;
    }
    // Arrays first: a reduction's variable may lie in the same block as one of them, and the kernel leaves it alone.
    const bool arraysAgree = compareArrays(step_, context_.process, context_.journal);
    step_.finishOnCpu();
    launch_->records().collect();
    const bool reductionsAgree =
        compareReductions(step_, launch_->records(), longestRun(), context_.process, context_.journal);
    if (!arraysAgree || !reductionsAgree)
        context_.history.noteMismatch();
}

} // namespace dvm
