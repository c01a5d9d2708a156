#include "compare/engine/findings/value_wording.h"

#include "compare/engine/findings/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace dvm {
namespace {

std::string after(const StepRun& step) {
    return fmt::format("after the {} at line {}", step.step.axes.count > 0 ? "loop" : "statements",
                       step.step.place.line);
}

/// The smallest number with two significant digits above the bound.
double roundedUp(double bound) {
    if (bound == 0 || !std::isfinite(bound))
        return bound;
    const double unit = std::pow(10, std::floor(std::log10(bound)) - 1);
    return (std::floor(bound / unit * (1 + 1e-9)) + 1) * unit;
}

Finding afterStep(Cause cause, Differences& differences, const StepRun& step, std::string_view message) {
    Finding finding = makeFinding(cause, differences, step.region.execution(), message);
    finding.details.push_back(after(step));
    setGap(finding, differences.gap());
    return finding;
}

/// An ending for advice, which names the tolerance to change. Empty if no tolerance would help.
std::string orTolerate(const Differences& differences) {
    const Index bytes = realBytes(*differences.samples().front().member.type);
    if (bytes == 0 || !std::isfinite(differences.gap().tolerance))
        return "";
    const char* wide = bytes == sizeof(double) ? "DOUBLES" : "LONGDOUBLES";
    return fmt::format(", or {} DVMH_COMPARE_{}_EPS", differences.failOnlyByScaling() ? "set" : "raise",
                       bytes == sizeof(float) ? "FLOATS" : wide);
}

} // namespace

void setGap(Finding& finding, Gap gap) {
    finding.ulps = gap.ulps;
    finding.passingTolerance = roundedUp(gap.tolerance);
}

Finding mismatch(Differences& differences, bool checked, const StepRun& step) {
    Finding finding =
        afterStep(Cause::Mismatch, differences, step, "the CPU and the device compute different values of {}");
    if (!checked) {
        finding.advice = "this execution's accesses were not checked; run with --check=all to find the cause";
        return finding;
    }
    finding.details.emplace_back("no iterations conflict, and neither the device's fusing nor its library explains it");
    finding.advice = "the CPU's compiler may have rearranged the arithmetic: build with --strict-fp and without "
                     "-ffast-math" +
                     orTolerate(differences);
    return finding;
}

Finding rounding(Differences& differences, RoundingCause cause, const StepRun& step) {
    if (cause == RoundingCause::ReductionOrder)
        return reductionOrder(differences, step);
    const bool fma = cause == RoundingCause::Fma;
    Finding finding = afterStep(Cause::Rounding, differences, step,
                                fma ? "{} differs because multiply-adds are fused on one side"
                                    : "{} differs because the mathematical libraries round differently");
    finding.roundingCause = cause;
    finding.details.emplace_back(
        fma ? "shown by replaying it with and without fusing"
            : "shown by replaying it with the results of the functions off by up to 4 ULPs, which moves it as far");
    finding.advice =
        (fma ? "build and run with --strict-fp" : "rewrite what magnifies the error") + orTolerate(differences);
    return finding;
}

Finding reductionOrder(Differences& differences, const StepRun& step) {
    Finding finding = afterStep(Cause::Rounding, differences, step,
                                "{} differs by no more than the order of its reduction can explain");
    finding.severity = Severity::Warning;
    finding.roundingCause = RoundingCause::ReductionOrder;
    return finding;
}

Finding tiedExtrema(Differences& locations, const StepRun& step) {
    Finding finding = afterStep(Cause::Mismatch, locations, step,
                                "the location {} differs, between extrema that agree within the tolerance");
    finding.severity = Severity::Warning;
    return finding;
}

Finding nonFinite(NonFinite& values, const StepRun& step) {
    Finding finding = makeFinding(Cause::NonFinite, values.elements, step.region.execution(),
                                  "the region produces a NaN or an infinity in {}");
    finding.severity = Severity::Warning;
    finding.details.insert(finding.details.end(), {(finding.indices ? "first: " : "") + values.example, after(step)});
    return finding;
}

} // namespace dvm
