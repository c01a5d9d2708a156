#include "compare/report/journal.h"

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

void saveProcessReport(const std::string& folder, const Report& report) {
    // With the rank alone, a script that runs two programs would lose the findings of the first.
    static const pid_t process = getpid();
    const std::string name = fmt::format("{}/{}-{}", folder, report.ranks.empty() ? 0 : report.ranks.front(), process);
    std::error_code shownBelow;
    std::filesystem::create_directory(folder, shownBelow);
    std::ofstream file(name + ".part");
    file << toJson(report);
    file.close();
    // In a program with distributed arrays, `rename` itself is collective.
    if (!file || renameat(AT_FDCWD, (name + ".part").c_str(), AT_FDCWD, (name + ".json").c_str()) != 0)
        throw Fault(fmt::format("cannot save the report in '{}': {}; DVMH_REPORT_DIR must name a folder that every "
                                "process can write to",
                                folder, std::strerror(errno)));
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
            reports.push_back(loadReport(file));
    return reports;
}

} // namespace dvm
