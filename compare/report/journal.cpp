#include "compare/report/journal.h"

#include "compare/report/gate.h"
#include "compare/report/json.h"
#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <set>
#include <unistd.h>

namespace dvm {

namespace {

/// The path of this process's files, without their extension.
std::string stemOfProcess(const std::string& folder, const std::vector<int>& ranks) {
    // With the rank alone, a script that runs two programs would lose the findings of the first.
    static const pid_t process = getpid();
    return fmt::format("{}/{}-{}", folder, ranks.empty() ? 0 : ranks.front(), process);
}

Fault cannotSaveIn(const std::string& folder) {
    return Fault(fmt::format("cannot save the report in '{}': {}; DVMH_REPORT_DIR must name a folder that every "
                             "process can write to",
                             folder, std::strerror(errno)));
}

void addOrReplace(Report& report, Finding finding) {
    const auto isSame = [&](const Finding& other) {
        return other.cause == finding.cause && other.line == finding.line && other.variable == finding.variable &&
               other.file == finding.file;
    };
    std::erase_if(report.findings, isSame);
    std::erase_if(report.waived, isSame);
    report.findings.push_back(std::move(finding));
}

} // namespace

void saveProcessReport(const std::string& folder, const Report& report) {
    const std::string name = stemOfProcess(folder, report.ranks);
    std::error_code shownBelow;
    std::filesystem::create_directory(folder, shownBelow);
    std::ofstream file(name + ".part");
    file << toJson(report);
    file.close();
    // In a program with distributed arrays, `rename` itself is collective.
    if (!file || renameat(AT_FDCWD, (name + ".part").c_str(), AT_FDCWD, (name + ".json").c_str()) != 0)
        throw cannotSaveIn(folder);
    unlinkat(AT_FDCWD, (name + ".log").c_str(), 0);
}

/// Each entry of the log is a report with one finding, followed by a zero byte.
void appendToProcessReport(const std::string& folder, const Finding& finding) {
    Report entry;
    entry.findings = {finding};
    std::ofstream log(stemOfProcess(folder, finding.ranks) + ".log", std::ios::app);
    log << toJson(entry) << '\0';
    log.close();
    if (!log)
        throw cannotSaveIn(folder);
}

Report loadProcessReport(const std::string& file) {
    Report report = loadReport(file);
    const std::filesystem::path path = std::filesystem::path(file).replace_extension(".log");
    std::ifstream log(path);
    if (report.finished || report.gathered || !log)
        return report;
    try {
        // The last entry lacks its end if the process is still writing it, or died meanwhile.
        for (std::string entry; std::getline(log, entry, '\0') && !log.eof();)
            for (Finding& finding : fromJson(entry).findings)
                addOrReplace(report, std::move(finding));
    } catch (const std::runtime_error& error) {
        throw Fault(fmt::format("'{}' is not a log of findings: {}", path.string(), error.what()));
    }
    judge(report);
    return report;
}

std::vector<std::string> reportFilesIn(const std::string& folder) {
    std::error_code error;
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        if (entry.path().extension() == ".json")
            files.insert(entry.path());
    if (error)
        throw Fault(fmt::format("cannot read the reports in '{}': {}", folder, error.message()));
    return {files.begin(), files.end()};
}

std::vector<Report> loadProcessReports(const std::string& folder, std::size_t most) {
    std::vector<Report> reports;
    for (const std::string& file : reportFilesIn(folder))
        if (reports.size() < most)
            reports.push_back(loadProcessReport(file));
    return reports;
}

} // namespace dvm
