// What lets the runtime see host code, in C and Fortran alike: all of it under `-d`, and otherwise its calls of MPI.
#pragma once

#include "cli/build/options.h"
#include "cli/build/toolchain.h"

namespace dvm {

/// For the compiler of `hostSource`, after the user's own flags. They must not reach the linker.
Words watchFlags(const Words& compiler, bool fortran, std::string_view hostSource, const BuildOptions& options);

/// Sends the object's calls of library functions that read or write arrays through stubs that tell the runtime.
/// Returns false once a tool has printed why it failed.
bool watchLibraryCalls(const Path& object, bool fortran, const Path& scratch, const BuildOptions& options,
                       const Toolchain& tools);

} // namespace dvm
