#include "cli/fix/savings.h"

#include "cli/analyser/figures.h"
#include "cli/compiler/carried_outlines.h"
#include "cli/compiler/elf_file.h"
#include "cli/system/files.h"
#include "cli/system/subprocess.h"
#include "compare/report/notation.h"
#include "core-runtime/devices/device.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm {
namespace {

Report asFindings(std::span<const Saving> savings) {
    Report report;
    for (const Saving& saving : savings)
        report.findings.push_back(
            {.severity = Severity::Warning,
             .language = saving.language,
             .file = saving.file,
             .line = saving.line,
             .message = fmt::format("{}; saves {}{}", saving.message, saving.isUpperBound ? "up to " : "",
                                    spellBytes(saving.bytes)),
             .remedies = saving.remedies,
             .dialect = saving.dialect});
    return report;
}

void printSaving(const Finding& saving, std::string_view ending) {
    const std::string line = fmt::format("{}:{}: {}{}", saving.file, saving.line, saving.message, ending);
    std::fputs((printable(line) + "\n").c_str(), stderr);
}

} // namespace

void CopyTotals::addRun(const std::string& file) {
    const RunProfile run = loadRun(file);
    if (std::ranges::all_of(run.processes, &std::string::empty, &ProcessStatistics::device))
        throw std::runtime_error(fmt::format(
            "the run of '{}' used no device, so it copied nothing; run it on a GPU, or with DVMH_DEVICE=emulated",
            file));
    bytes += Figures(run, run.intervals.front()).bytesCopied();
    const std::vector<Traffic> moved = run.traffic();
    traffic.insert(traffic.end(), moved.begin(), moved.end());
    // A directive that only outdates the device's copy causes copies that the next region makes.
    for (const ProcessStatistics& process : run.processes)
        for (const CopyAudit& audit : process.copies)
            if (audit.toDevice && std::ranges::count(moved, audit.place, &Traffic::place) == 0)
                traffic.push_back({audit.place, audit.variable, audit.variable, true, audit.copies, audit.bytes});
}

std::string statisticsIn(const std::string& folder) {
    std::error_code missing;
    Path newest;
    for (const char* name : {"sts.gz+", "sts_0.gz+"})
        if (const Path file = Path(folder) / name;
            exists(file, missing) && (newest.empty() || last_write_time(file) > last_write_time(newest)))
            newest = file;
    return newest;
}

Words objectsOf(const std::string& program) {
    if (ElfFile(program).section(carriedOutlinesSection).empty())
        throw std::runtime_error(fmt::format("'{}' is not a program that this dvm has built", program));
    Words objects = {program};
    const std::string listing = outputOf({"ldd", absolute(Path(program))});
    for (const llvm::StringRef line : llvm::split(listing, '\n')) {
        // A line is `NAME => PATH (ADDRESS)`, or `PATH (ADDRESS)`.
        const auto [name, found] = line.rsplit(" (").first.trim().split(" => ");
        if (found == "not found")
            throw std::runtime_error(fmt::format("the library '{}' of '{}' is not found", name.str(), program));
        const std::string library = (found.empty() ? name : found).str();
        if (std::filesystem::exists(library) && !ElfFile(library).section(carriedOutlinesSection).empty())
            objects.push_back(library);
    }
    return objects;
}

std::vector<Saving> findSavings(const Words& objects, const CopyTotals& copies) {
    Words problems;
    std::vector<outline::Unit> outlines = readOutlines(objects, &problems);
    if (outlines.empty() || !problems.empty())
        throw std::runtime_error("nothing is tuned: " +
                                 (problems.empty() ? "build the program again with this dvm" : problems.front()));
    std::set<std::string> imports;
    for (const std::string& object : objects)
        std::ranges::copy(ElfFile(object).importedSymbols(), std::inserter(imports, imports.end()));
    std::vector<Saving> savings = tune(std::move(outlines), copies.traffic, imports);
    // An edit may put a directive back exactly where it was.
    std::erase_if(savings, [](const Saving& saving) {
        const SavingsPlan plan({&saving, 1});
        return plan.changes().empty() && plan.isComplete();
    });
    return savings;
}

SavingsPlan::SavingsPlan(std::span<const Saving> savings) : report_(asFindings(savings)), plan_(planFixes(report_)) {}

void SavingsPlan::print() const {
    for (const Finding* saving : plan_.fixed)
        printSaving(*saving, "");
    for (const auto& [saving, reason] : plan_.unwritten)
        printSaving(*saving, ", but cannot be written: " + reason);
}

} // namespace dvm
