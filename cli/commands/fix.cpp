#include "cli/commands.h"
#include "cli/fix/fix_sources.h"

namespace dvm {

const Command fixCommand = {
    .name = "fix",
    .arguments = "[--write] REPORT.json",
    .summary = "Mend the directives that a report finds fault with",
    .manual = R"(Prints the changes as a unified diff. The report comes from --json, of 'dvm cmph' or of the compiler.
A file that has changed since it was compiled is left alone.

  --write   change the files instead

Exit status:
  0   every fix of the report was shown or written
  1   one could not be, or the report has errors and no fix
  2   a wrong call, no report, or a file that cannot be replaced; nothing was changed

Examples:
  dvm cmph --json report.json ./heat
  dvm fix report.json
  dvm fix --write report.json
)",
    .run = fixSources,
    .statusIfStopped = 2,
};

} // namespace dvm
