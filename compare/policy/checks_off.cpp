#include "compare/policy/checks_off.h"

namespace dvm {

std::vector<std::string> describeChecksOff(const Policy& policy) {
    const std::string accesses = "conflicts between iterations, bounds, unset privates, data clauses, stale shadows";
    std::vector<std::string> checks;
    if (policy.check == CheckPolicy::None)
        checks.push_back(accesses + ", and all loops on the CPU alone (--check=none)");
    if (policy.check == CheckPolicy::First)
        checks.push_back(accesses +
                         ", where a loop's accesses differ from those of its first execution (--check=first)");
    if (policy.sample.value_or(0) > 0)
        checks.push_back(
            "between samples: " + accesses +
            ", values, and a stale copy on the device if the CPU undoes its change before the next sample (--sample)");
    return checks;
}

} // namespace dvm
