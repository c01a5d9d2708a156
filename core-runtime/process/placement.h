#pragma once

#include "core-runtime/process/settings.h"

namespace dvm {

/// Where this process stands among those that the launcher started. It is read from the launcher's variables, so it is
/// known before `MPI_Init`, and in programs that are not linked with MPI.
struct Placement {
    int rank = 0;
    int processes = 1;
    int rankOnNode = 0;
    int processesOnNode = 1;
};

Placement findPlacement(const Environment& environment, const std::vector<int>& processesPerNode);

struct Cores {
    int own = 1;    ///< That this process may run on.
    int onNode = 1; ///< That the processes of its node share.
};

Cores findCores();

int threadsFor(const Settings& settings, const Placement& placement, const Environment& environment, Cores cores);

/// `DVMH_NUM_CUDAS` for this process, if it is set.
std::optional<int> gpusAskedFor(const Settings& settings, const Placement& placement);

/// GPUs are dealt out in turn to the processes of a node.
int gpuFor(const Settings& settings, const Placement& placement, int gpusOnNode);

} // namespace dvm
