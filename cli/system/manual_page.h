#pragma once

#include "cli/commands.h"

namespace dvm {

/// dvm(1) in roff, from the same texts that `dvm help` prints.
std::string manualPage(std::string_view purpose, const std::vector<const Command*>& commands);

} // namespace dvm
