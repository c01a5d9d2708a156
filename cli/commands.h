#pragma once

#include "cli/system/words.h"

namespace dvm {

/// The whole command line, with the name that the program was called by. Returns the exit status.
int runDriver(const Words& commandLine);

// Each command gets the words after its name, returns the exit status, and throws what stops it.
int compileCommand(const Words& arguments);
int ccCommand(const Words& arguments);
int linkCommand(const Words& arguments);
int runCommand(const Words& arguments);
int compareCommand(const Words& arguments);
int helpCommand(const Words& arguments);
int versionCommand(const Words& arguments);
int infoCommand(const Words& arguments);

} // namespace dvm
