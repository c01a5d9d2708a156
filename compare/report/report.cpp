#include "compare/report/report.h"

#include "compare/report/speller.h"

namespace dvm {

std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

std::string_view kindOf(const Finding& finding) {
    return speller(finding.dialect).kindOf(finding.cause);
}

std::string describeRemedies(const Remedies& remedies, const Finding& finding) {
    return speller(finding.dialect).advice(reconcile(remedies), finding.file, finding.language);
}

std::string adviceOf(const Finding& finding) {
    return finding.advice.empty() ? describeRemedies(finding.remedies, finding) : finding.advice;
}

} // namespace dvm
