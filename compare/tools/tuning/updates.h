#pragma once

#include "compare/tools/tuning/survey.h"

namespace dvm::tuning {

/// Removes the program's own updates where nothing uses what they move, and replaces others by narrower or rarer ones.
std::vector<Saving> tuneUpdates(Survey& survey);

} // namespace dvm::tuning
