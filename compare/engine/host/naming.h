#pragma once

#include "compare/engine/data/host_copy.h"
#include "compare/engine/instrumentation/call_sites.h"

namespace dvm {

/// The statement's name for the array that a region knew as `operand`, if its text shows that; otherwise the region's
/// name. `argument` is the array's position in the statement's MPI call.
std::string nameIn(const Statement& statement, std::optional<int> argument, const Operand& operand,
                   const HostCopies& copies);

/// The same for an array that the statement writes.
std::string nameWrittenIn(const Statement& statement, const Operand& operand);

/// The variable in that argument of the statement's call, counted from 0; empty if its text does not show one.
std::string argumentIn(const Statement& statement, int number);

/// An optimizer may merge a load into a later statement that uses its value, or hoist it out of its loop. Returns the
/// nearby statement whose text has the load, or else `site` itself.
const CallSite& statementThatLoads(const Operand& operand, const CallSite& site, CallSites& sites);

/// gfortran 12 gives a call the line of the enclosing construct if its arguments are all variables and one of them is
/// INTENT(OUT). Returns the likeliest call of the MPI function with that array, or else `site` itself.
const CallSite& statementThatCalls(const std::string& function, const std::string& array, const CallSite& site,
                                   CallSites& sites);

} // namespace dvm
