#include "cli/gate/placed_fixes.h"

#include "cli/compiler/carried_outlines.h"
#include "compare/tools/placement/place.h"

#include <algorithm>
#include <map>

namespace dvm {
namespace {

/// A program that was built anew since the run has other lines than its findings.
bool isOfAnotherBuild(const Report& report, const std::vector<outline::Unit>& outlines) {
    std::map<std::string, std::string> digests;
    for (const outline::Unit& unit : outlines)
        for (const outline::File& file : unit.files)
            digests.emplace(file.path, file.digest);
    return std::ranges::any_of(report.findings, [&](const Finding& finding) {
        return std::ranges::any_of(finding.remedies, [&](const Remedy& remedy) {
            return digests.contains(remedy.anchor.path) && digests.at(remedy.anchor.path) != remedy.anchor.digest;
        });
    });
}

} // namespace

void placeFixesOf(Report& report) {
    if (!hasFixesToPlace(report))
        return;
    std::vector<outline::Unit> outlines = readOutlines(report.objects, &report.notes);
    if (!outlines.empty() && !isOfAnotherBuild(report, outlines))
        placeFixes(report, std::move(outlines));
}

} // namespace dvm
