#include "cli/fix/changes.h"

#include "cli/system/replacement.h"
#include "cli/system/subprocess.h"
#include "compare/report/notation.h"
#include "compare/report/text.h"

#include <fmt/format.h>

#include <deque>
#include <set>

namespace dvm {
namespace {

std::string labelOf(const Finding& finding) {
    return printable(fmt::format("{}:{}: {}", finding.file, finding.line, titleOf(finding)));
}

std::string adviceLine(const Finding& finding) {
    const std::string advice = adviceOf(finding);
    return advice.empty() ? "" : "\n  by hand: " + printable(advice);
}

/// Processes and reports may have one fault with different elements.
void printEachOnce(const Words& lines) {
    std::set<std::string> printed;
    for (const std::string& line : lines)
        if (printed.insert(line).second)
            std::fputs((line + "\n").c_str(), stderr);
}

} // namespace

void printDiff(const Changes& changes) {
    ScratchFolder scratch;
    for (const FixPlan::Change& change : changes) {
        const Path before = scratch.path() / "before";
        const Path after = scratch.path() / "after";
        writeFile(before, change.before);
        writeFile(after, change.after);
        // `patch` refuses a file name that leads out of the present folder.
        const std::string label = absolute(Path(change.path)).lexically_proximate(std::filesystem::current_path());
        if (runAndWait({"diff", "-u", "--text", "--label", label, "--label", label, "--", before, after}) > 1)
            throw std::runtime_error(fmt::format("cannot show the changes to '{}'", change.path));
    }
}

void writeChanges(const Changes& changes) {
    std::deque<Replacement> replacements;
    for (const FixPlan::Change& change : changes)
        replacements.emplace_back(change.path, change.after);
    for (const FixPlan::Change& change : changes)
        if (readFile(change.path) != change.before)
            throw std::runtime_error(fmt::format("'{}' is being changed by another program", change.path));
    for (Replacement& replacement : replacements)
        replacement.commit();
}

void printStatus(std::string_view message) {
    std::fputs(fmt::format("dvm fix: {}\n", message).c_str(), stderr);
}

void printFixed(const FixPlan& plan) {
    Words lines;
    for (const Finding* finding : plan.fixed)
        lines.push_back(labelOf(*finding) + ": fixed");
    printEachOnce(lines);
}

void printNotFixed(const FixPlan& plan) {
    Words lines;
    const auto add = [&](const Finding& finding, const std::string& reason) {
        lines.push_back(fmt::format("{}: not fixed: {}{}", labelOf(finding), printable(reason), adviceLine(finding)));
    };
    for (const auto& [finding, reason] : plan.unwritten)
        add(*finding, reason);
    for (const Finding* finding : plan.withoutRemedy)
        add(*finding, "dvm knows no edit that fixes it");
    printEachOnce(lines);
}

} // namespace dvm
