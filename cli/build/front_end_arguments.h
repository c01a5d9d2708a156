#pragma once

#include "cli/build/options.h"
#include "cli/build/toolchain.h"

namespace dvm {

/// What makes Clang's front end read a source as the user's compiler will: the same language, headers and macros.
Words frontEndArguments(const BuildOptions& options, const Toolchain& tools);

} // namespace dvm
