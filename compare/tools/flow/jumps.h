// How control can enter and leave a statement, other than at its beginning and its end.
#pragma once

#include "compare/tools/flow/whole_program.h"

namespace dvm::flow {

/// Whether a jump or a return can leave the statement. The end of the whole program does not count.
bool canBeLeft(const Statement& statement);

/// Whether a pass of the loop, or the loop itself, can end early.
bool canBeCutShort(const Statement& loop);

/// Whether a jump from outside can lead to a statement within this one.
bool canBeEntered(const Statement& statement, const WholeProgram& program);

/// Whether the statement is or holds a jump, a return or a label, or ends the program.
bool hasJumps(const Statement& statement);

} // namespace dvm::flow
