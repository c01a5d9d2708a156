#pragma once

#include "compare/tools/tuning/survey.h"

namespace dvm::tuning {

/// Where the program maps data: keeps on the device, for all of a host loop, what its regions copy in each pass.
std::vector<Saving> tuneRepeatedMappings(Survey& survey);

} // namespace dvm::tuning
