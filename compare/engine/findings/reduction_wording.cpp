#include "compare/engine/findings/reduction_wording.h"

#include "compare/engine/findings/access_spelling.h"
#include "compare/engine/findings/wording.h"
#include "compare/engine/values/element_set.h"

#include <fmt/format.h>

namespace dvm {
namespace {

Finding aboutReduction(Cause cause, const BoundReduction& reduction, const StepRun& step) {
    return atLoop(cause, reduction.variable->name(), step, "");
}

Finding misnamed(const BoundReduction& reduction, const StepRun& step, std::string_view but) {
    Finding finding = aboutReduction(Cause::WrongReduction, reduction, step);
    finding.message =
        fmt::format("the clause names {} for {}, but {}",
                    speller(finding.dialect).operation(reduction.operation, reduction.location, finding.language),
                    finding.variable, but);
    return finding;
}

Finding runningValueUsed(const BoundReduction& reduction, const StepRun& step) {
    Finding finding = aboutReduction(Cause::Dependence, reduction, step);
    finding.message =
        fmt::format("the loop uses the running value of its reduction {}, so it is not parallel", finding.variable);
    finding.details = {fmt::format("line {} reads it, and the two sides' results differ", reduction.unfitLine)};
    return finding;
}

} // namespace

Finding wrongOperation(const BoundReduction& reduction, const ForeignUses& uses, const StepRun& step) {
    const dvmh::Site& site = *uses.accumulation;
    const std::string performed =
        speller(step.step.place.dialect).operation(site.operation, false, step.region.linked.unit->language);
    Finding finding = misnamed(reduction, step, fmt::format("{} performs {}", spellLine(site, step), performed));
    if (uses.read == nullptr && uses.write == nullptr && reduction.location == nullptr)
        finding.remedies = {
            {remedy::Reduce{.variable = finding.variable, .operation = site.operation, .replaces = true},
             Anchor::at(step.step.place)}};
    return finding;
}

Finding wrongReduction(const BoundReduction& reduction, const StepRun& step) {
    const bool keepsLast = reduction.fit == dvmh::Fit::LastOfEquals;
    Finding finding = misnamed(reduction, step,
                               fmt::format("line {} {}", reduction.unfitLine,
                                           keepsLast ? "keeps the last of equal extrema" : "performs something else"));
    finding.details = {"the clause gives another result than the serial loop"};
    if (keepsLast)
        finding.advice = "among equal extrema a reduction keeps the first; compare with a strict test";
    return finding;
}

Finding reductionAliased(const BoundReduction& reduction, const Operand& alias, const ByteSet& bytes,
                         const StepRun& step) {
    Finding finding = aboutReduction(Cause::Dependence, reduction, step);
    finding.message = fmt::format("the iterations work on copies of {}, but also reach it through {}", finding.variable,
                                  alias.name());
    finding.indices = ElementSet(*reduction.variable, bytes).finish();
    finding.advice = fmt::format("access it only as {} in this loop", finding.variable);
    return finding;
}

std::optional<Finding> blameReduction(const Operand& differing, const StepRun& step) {
    std::optional<Finding> finding;
    for (const BoundReduction& reduction : step.reductions) {
        if (reduction.unproven() && (reduction.variable == &differing || reduction.location == &differing))
            return wrongReduction(reduction, step);
        if (reduction.fit == dvmh::Fit::RunningValue && !finding)
            finding = runningValueUsed(reduction, step);
    }
    return finding;
}

} // namespace dvm
