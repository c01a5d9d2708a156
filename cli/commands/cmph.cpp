#include "cli/commands.h"
#include "cli/launch/comparison.h"

namespace dvm {

const Command compareCommand = {
    .name = "cmph",
    .arguments = "[OPTIONS] [N...] PROGRAM [ARGS]",
    .summary = "Run every region on both CPU and device, and compare",
    .manual = R"(As 'dvm run', with the same variables. The device is a GPU if there is one, else the emulated device.
The program goes on with the CPU's values. Findings and a summary go to standard error when it has ended.

  --json FILE    also write the report to FILE
  --check=WHEN   how often each access of a loop is checked, which costs about ten serial runs of it:
                 auto (small loops always, large ones when their bounds, arrays or subscripts change), first, all, none
  --strict-fp    fuse no multiply-adds on the device

Tolerances, each both absolute and relative:
  DVMH_COMPARE_FLOATS_EPS (1.19e-4), DVMH_COMPARE_DOUBLES_EPS (2.22e-12), DVMH_COMPARE_LONGDOUBLES_EPS (1.08e-14)

Exit status:
  0   the program ended well, regions were compared, and no error was found
  1   an error was found
  2   nothing could be judged: a wrong call or setting, no such device, not a DVMH program, no region ran
  3   no error was found, but the program failed or was killed

Examples:
  dvm cmph heat.c
  dvm cmph --json report.json 4 ./himeno
)",
    .run = [](const Words& arguments) { return compareProgram(parseLaunchOptions(arguments, LaunchMode::Compare)); },
    .statusIfStopped = 2,
};

} // namespace dvm
