#include "compare/report/journal.h"

#include "compare/report/json.h"
#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <unistd.h>

namespace dvm {
namespace {

Report load(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    try {
        return fromJson(text.str());
    } catch (const std::runtime_error& error) {
        throw Fault(fmt::format("the report '{}' is damaged: {}", file.string(), error.what()));
    }
}

} // namespace

void saveProcessReport(const std::string& folder, const Report& report) {
    // With the rank alone, a script that runs two programs would lose the findings of the first.
    static const pid_t process = getpid();
    const std::string name = fmt::format("{}/{}-{}", folder, report.ranks.empty() ? 0 : report.ranks.front(), process);
    std::ofstream file(name + ".part");
    file << toJson(report);
    file.close();
    if (!file || std::rename((name + ".part").c_str(), (name + ".json").c_str()) != 0)
        throw Fault(fmt::format("cannot save the report in '{}': {}; DVMH_REPORT_DIR must name a folder that every "
                                "process can write to",
                                folder, std::strerror(errno)));
}

std::vector<Report> loadProcessReports(const std::string& folder) {
    std::error_code error;
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        if (entry.path().extension() == ".json")
            files.insert(entry.path());
    if (error)
        throw Fault(fmt::format("cannot read the reports in '{}': {}", folder, error.message()));

    std::vector<Report> reports;
    reports.reserve(files.size());
    for (const auto& file : files)
        reports.push_back(load(file));
    return reports;
}

} // namespace dvm
