// The library functions that read or write a program's arrays, and stubs that tell the runtime of it.
#pragma once

#include "cli/system/words.h"

namespace dvm {

struct Stubs {
    std::string source;                                         ///< C.
    std::vector<std::pair<std::string, std::string>> renamings; ///< From a function to its stub.
};

/// For those of the functions that are known. Without `all`, only for what the check of MPI calls needs.
Stubs stubsFor(const Words& functions, bool all);

} // namespace dvm
