#include "cli/commands.h"
#include "cli/launch/launch.h"

namespace dvm {

const Command runCommand = {
    .name = "run",
    .arguments = "[OPTIONS] [N...] PROGRAM [ARGS]",
    .summary = "Run on a GPU if there is one, else on CPU threads",
    .manual = R"(N is the number of processes, or several numbers are a grid of them; the default is one.
A source file as PROGRAM is built first. The exit status is the program's, or 2 if it could not be started.

  --strict-fp        fuse no multiply-adds on the device

Variables (a list repeats over the ranks):
  DVMH_DEVICE        auto, cuda or emulated
  DVMH_NUM_THREADS   threads of each process
  DVMH_NUM_CUDAS     GPUs of each process; 0 keeps it on CPU threads
  DVMH_PPN           processes on each node
  DVMH_LOGFILE       where messages go; %d stands for the rank
  DVMH_LOGLEVEL      fatal, error, warning, info, debug or trace

Examples:
  dvm run ./heat
  DVMH_NUM_THREADS=8 DVMH_NUM_CUDAS=0 dvm run 4 ./himeno input.txt
)",
    .run = [](const Words& arguments) { return runProgram(parseLaunchOptions(arguments, LaunchMode::Run)); },
    .statusIfStopped = 2,
};

} // namespace dvm
