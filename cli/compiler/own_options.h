// The options that dvm's compilers have beside those of GCC. They stand among GCC's, so parseBuildOptions reads them.
#pragma once

#include "cli/compiler/options.h"
#include "cli/options/option.h"

namespace dvm {

const OptionTable<BuildOptions>& compilerOptions();

/// Letters that mean something else to `cc`, and so only count under Convention::Classic.
const OptionTable<BuildOptions>& classicOptions();

/// The original DVM system's spellings of gfortran's options.
const OptionTable<BuildOptions>& fortranOptions();
const OptionTable<BuildOptions>& openAccOptions();

} // namespace dvm
