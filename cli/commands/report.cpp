#include "cli/commands.h"
#include "cli/gate/saved_reports.h"

namespace dvm {

const Command reportCommand = {
    .name = "report",
    .arguments = "[OPTIONS] REPORT...",
    .summary = "Show, convert or merge saved reports",
    .manual = R"(Each REPORT is a file from --json, or a folder in which processes have saved theirs (DVMH_REPORT_DIR).
The exit status is that of 'dvm cmph'. One run that is incomplete keeps the whole from passing.

  --json FILE            write the merged report
  --html FILE            write it as a page
  --sarif FILE           write it as SARIF 2.1.0
  --junit FILE           write it as JUnit XML
  --suggest-tolerances   print them again, for a run that was made with this option

Reports keep the judgement of their own policy, unless one of these is given:
  --policy FILE          take fail-on, require-all and the waivers from FILE instead
  --fail-on KINDS        as for 'dvm cmph'
  --waive KEY=VALUE,...  as for 'dvm cmph'
  --require-all          every region must be compared in one of the runs; --no-require-all undoes it

Examples:
  dvm report --html report.html report.json
  dvm report --require-all --junit all.xml small.json large.json
  DVMH_COMPARE_DEBUG=1 DVMH_REPORT_DIR=run-7 srun ./solver; dvm report run-7
)",
    .run = [](const Words& arguments) { return convertReports(parseReportOptions(arguments)); },
    .statusIfStopped = 2,
};

} // namespace dvm
