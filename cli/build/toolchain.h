#pragma once

#include "cli/system/installation.h"
#include "cli/system/words.h"

namespace dvm {

Words cCompiler();
Words cxxCompiler();

/// What Open MPI's `mpicc` adds for `what`, such as `incdirs` or `link`; nothing where MPI is not installed.
Words askMpi(const std::string& what);

/// The programs and files that a build uses.
struct Toolchain {
    Installation installation;
    Words c = cCompiler();
    Words cxx = cxxCompiler();
    Words mpiHeaderFolders = askMpi("incdirs");

    /// Makes the runtime's headers and MPI's visible, the latter only if the user names no other.
    [[nodiscard]] Words searchFlags() const;
};

} // namespace dvm
