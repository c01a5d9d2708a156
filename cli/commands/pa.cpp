#include "cli/analyser/analyser.h"
#include "cli/commands.h"

namespace dvm {

const Command analyserCommand = {
    .name = "pa",
    .arguments = "[OPTIONS] STATISTICS [REPORT]",
    .summary = "Show where a run has spent its time",
    .manual =
        R"(A run leaves its statistics in sts.gz+. An MPI program leaves sts_0.gz+, sts_1.gz+ and so on: name any one.
The report goes to the file REPORT, or else to standard output.

  --against FILE    set the run beside an earlier one
  --json FILE       write the figures as JSON
  --timeline FILE   write a timeline for Perfetto (ui.perfetto.dev)
  -l N              show intervals down to level N; the program is level 0
  -n LIST           show these processes singly, counted from 1, as in 1,3-5; 0 for none
  -v SECTIONS       cpu, gpu, gpu,cpu or none: which operations to list

Variables:
  DVMH_STATISTICS   for the run: off, on, or full for a long timeline and a check of every copy

Examples:
  dvm run ./heat && dvm pa sts.gz+
  dvm pa --against before.gz+ sts.gz+
  dvm pa --timeline trace.json sts_0.gz+ report.txt
)",
    .run = analyse,
    .statusIfStopped = 2,
};

} // namespace dvm
