// The spelling of a policy: dvm.toml, and the same keys on the command line.
#pragma once

#include "compare/policy/policy.h"

namespace dvm {

/// Who wrote the text. `dvm cmph` hands its flags to the processes as a policy, with keys that a project may not set.
enum class PolicyAuthor : char { Project, Driver };

/// Format 1. Folders are taken relative to `file`. Throws SetupFault, with the line and column.
Policy fromToml(std::string_view text, const std::string& file, PolicyAuthor author = PolicyAuthor::Project);
std::string toToml(const Policy& policy);

// These take the value of a flag, such as `variable=u,relative=1e-6` or `1G`. They throw SetupFault.
ToleranceRule readToleranceFlag(const std::string& text);
Waiver readWaiverFlag(const std::string& text);
std::vector<std::string> readFailOnFlag(const std::string& text);
/// `key` is `include` or `exclude`.
Where readPlaceFlag(const std::string& key, const std::string& text);
CheckPolicy readCheckFlag(const std::string& text);
long readSampleFlag(const std::string& text);
std::int64_t readRecordLimitFlag(const std::string& text);

} // namespace dvm
