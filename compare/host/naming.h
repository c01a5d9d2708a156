#pragma once

#include "compare/data/host_copy.h"
#include "compare/source/statement.h"

namespace dvm {

/// What the statement calls the array that a region knew as `operand`, as far as its text shows; otherwise the
/// region's name. `argument` is the array's place in the statement's call of MPI.
std::string nameIn(const Statement& statement, std::optional<int> argument, const Operand& operand,
                   const HostCopies& copies);

} // namespace dvm
