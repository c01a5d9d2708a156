#include "cli/gate/options.h"

#include "cli/options/parser.h"
#include "compare/policy/toml.h"

namespace dvm {

using Value = const std::string&;

const OptionTable<OutputNames>& outputOptions() {
    static const OptionTable<OutputNames> table{
        "Reports",
        {{{.name = "--full", .help = "print every finding in full, and list every region that did not run"},
          [](OutputNames& names, Value) { names.full = true; }},
         {{"--html", Takes::FileName, "FILE", "write an HTML report, with the findings, their fixes and pictures"},
          [](OutputNames& names, Value file) { names.html = file; }},
         {{"--json", Takes::FileName, "FILE", "write JSON, for 'dvm fix', 'dvm report' and scripts"},
          [](OutputNames& names, Value file) { names.json = file; }},
         {{"--sarif", Takes::FileName, "FILE", "write SARIF 2.1.0, for code scanning"},
          [](OutputNames& names, Value file) { names.sarif = file; }},
         {{"--junit", Takes::FileName, "FILE", "write JUnit XML"},
          [](OutputNames& names, Value file) { names.junit = file; }},
         {{.name = "--suggest-tolerances",
           .help = "print the tightest policy that the run would pass; a saved run must have had this option too"},
          [](OutputNames& names, Value) { names.suggestion = true; }}}};
    return table;
}

const OptionTable<PolicyFlags>& verdictOptions() {
    static const OptionTable<PolicyFlags> table{
        "Verdict",
        {{{"--policy", Takes::FileName, "FILE", "take the policy from FILE in place of dvm.toml; 'none' for no policy"},
          [](PolicyFlags& flags, Value file) { flags.file = file; }},
         {{"--fail-on", Takes::Text, "KINDS",
           "the findings that fail the run: kinds, error or warning; errors unless the policy says otherwise"},
          [](PolicyFlags& flags, Value text) { append(flags.layer.failOn, readFailOnFlag(text)); }},
         {{"--waive", Takes::Text, "KEY=VALUE,...",
           "let findings of a kind, variable or at=WHERE pass; a reason is required"},
          [](PolicyFlags& flags, Value text) { flags.layer.waivers.push_back(readWaiverFlag(text)); }},
         {{.name = "--require-all", .takes = Takes::OnOrOff, .help = "do not pass unless every region is compared"},
          [](PolicyFlags& flags, Value on) { flags.layer.requireAll = on == "true"; }}}};
    return table;
}

ReportOptions parseReportOptions(const Words& arguments) {
    ReportOptions options;
    OptionParser parser("dvm report");
    parser.add(outputOptions(), options.outputs);
    parser.add(verdictOptions(), options.policy);
    options.inputs = parser.parse(arguments);
    if (options.inputs.empty())
        throw std::runtime_error("no report is named");
    return options;
}

} // namespace dvm
