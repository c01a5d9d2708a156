#include "cli/commands.h"
#include "cli/launch/comparison.h"

namespace dvm {

const Command compareCommand = {
    .name = "cmph",
    .arguments = "[OPTIONS] [N...] PROGRAM [ARGS]",
    .summary = "Run every region on both CPU and device, and compare",
    .manual = R"(As 'dvm run', with the same variables. The device is a GPU if there is one, else the emulated device.
The program goes on with the CPU's values. Findings and a summary go to standard error when it has ended.

  --strict-fp                fuse no multiply-adds on the device
  --check=WHEN               how often each access of a loop is checked, which costs about ten serial runs of it:
                             auto (small loops always, large ones when bounds, arrays or subscripts change),
                             first, all, none
  --sample[=N]               compare a region's first 4 (or N) executions and then ever rarer ones, and run the
                             rest on the device alone
  --no-progress              show no progress line on a terminal; NO_COLOR=1 turns its colours off

Reports:
  --html FILE                a page with the findings, their fixes and pictures
  --json FILE                for 'dvm fix', 'dvm report' and scripts
  --sarif FILE               SARIF 2.1.0, for code scanning
  --junit FILE               JUnit XML

Policy. Flags beat the environment, which beats dvm.toml. WHERE is FILE, FILE:LINE or FILE:TEXT.
  --policy FILE              in place of the dvm.toml in or above this folder; 'none' for none
  --tolerance KEY=VALUE,...  some of absolute, relative and ulps; for all, or a type, variable or region=WHERE
  --suggest-tolerances       print the policy that this run would just pass
  --include WHERE            compare only these regions, and run the others on the device alone
  --exclude WHERE            compare all but these
  --fail-on KINDS            the findings that fail the run: kinds, error (the default) or warning
  --waive KEY=VALUE,...      let findings of a kind, variable or at=WHERE pass; a reason is required
  --stop                     end the run at the first error
  --require-all              do not pass unless every region is compared
  --no-stop, --no-require-all, --no-sample  undo what dvm.toml says

Golden runs:
  --record DIR               keep the regions' outputs, if the run passes
  --record-limit SIZE        at most this much of them (256M)
  --against DIR              find the first region and elements that depart from them

Variables, each both an absolute and a relative tolerance. Unless set, the absolute one shrinks with the data:
  DVMH_COMPARE_FLOATS_EPS       1.19e-4
  DVMH_COMPARE_DOUBLES_EPS      2.22e-12
  DVMH_COMPARE_LONGDOUBLES_EPS  1.08e-14

Exit status:
  0   the program ended well, regions were compared, and no error was found
  1   an error was found
  2   nothing could be judged: a wrong call or setting, no such device, not a DVMH program, no region ran,
      or a required one was not compared
  3   no error was found, but the program failed or was killed

Examples:
  dvm cmph heat.c
  dvm cmph --html report.html --json report.json 4 ./himeno
  dvm cmph --sample --tolerance variable=p,relative=1e-5 ./himeno 2000
  dvm cmph --record golden ./solver; dvm cmph --against golden ./solver-O3
)",
    .run = [](const Words& arguments) { return compareProgram(parseLaunchOptions(arguments, LaunchMode::Compare)); },
    .statusIfStopped = 2,
};

} // namespace dvm
