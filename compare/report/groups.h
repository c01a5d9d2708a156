// A report's findings in the order and the groups in which people read them.
#pragma once

#include "compare/report/report.h"

#include <span>
#include <tuple>

namespace dvm {

/// Equal for the findings of one fault. A report has several if processes have seen it in different elements.
inline auto faultOf(const Finding& finding) {
    return std::tie(finding.cause, finding.severity, finding.variable, finding.file, finding.line,
                    finding.roundingCause);
}

/// The findings of one fault, the earliest first. There is at least one.
struct DistinctFault {
    std::vector<const Finding*> findings;

    [[nodiscard]] const Finding& first() const { return *findings.front(); }
    /// One finding for all processes. If there are several, its details list the elements of at most `mostSets`.
    [[nodiscard]] Finding joined(int processes, std::size_t mostSets) const;
};

/// The faults of one kind in one array, whatever its names, the earliest first.
struct ArrayGroup {
    std::vector<DistinctFault> faults;

    [[nodiscard]] const Finding& first() const { return faults.front().first(); }
};

/// The faults of one kind and severity, the array with the earliest first.
struct KindGroup {
    std::vector<ArrayGroup> arrays;

    [[nodiscard]] const Finding& first() const { return arrays.front().first(); }
};

/// The likeliest root comes first: errors before warnings, then faults of the program before the differences of values
/// that they may explain, and then the earlier in the run. The groups point into `findings`.
std::vector<KindGroup> groupFindings(std::span<const Finding> findings);

long countFaults(std::span<const ArrayGroup> arrays);
long countFaults(std::span<const KindGroup> kinds);

} // namespace dvm
