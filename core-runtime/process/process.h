#pragma once

#include "core-runtime/process/log.h"
#include "core-runtime/process/program.h"

namespace dvm {

/// What all parts of the runtime know of the running program.
struct Process {
    Settings settings;
    Placement placement;
    int threads = 1;
    Log log;
    Program program;
};

} // namespace dvm
