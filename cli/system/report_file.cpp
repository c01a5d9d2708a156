#include "cli/system/report_file.h"

#include "cli/system/file_lock.h"
#include "cli/system/source_suffixes.h"
#include "compare/report/json.h"

#include <fmt/format.h>

namespace dvm {
namespace {

std::vector<Finding> findingsOfCompilersIn(const std::string& file) {
    if (std::filesystem::is_empty(file))
        return {};
    try {
        Report report = loadReport(file);
        return report.onlyCompiled ? std::move(report.findings) : std::vector<Finding>();
    } catch (const std::runtime_error&) {
        throw std::runtime_error(
            fmt::format("'{}' is not a report of dvm, so it is not replaced; remove it, or name another file", file));
    }
}

} // namespace

ReportFile::ReportFile(std::string name, Words sources, const std::string& program)
    : name_(std::move(name)), sources_(std::move(sources)) {
    if (name_.empty())
        return;
    if (hasSourceSuffix(name_) || name_ == program || isSameFile(name_, program))
        throw std::runtime_error(fmt::format("the report '{}' would replace a source or the program", name_));
    if (!isStream(name_))
        write({});
}

void ReportFile::write(const std::vector<Finding>& findings) const {
    if (name_.empty())
        return;
    Report report{.onlyCompiled = true};
    std::optional<FileLock> lock;
    if (!isStream(name_)) {
        lock.emplace(name_, FileLock::IfTaken::Wait);
        report.findings = findingsOfCompilersIn(name_);
    }
    std::erase_if(report.findings, [&](const Finding& finding) {
        std::error_code missing;
        return contains(sources_, finding.compiledFrom) || !std::filesystem::exists(finding.compiledFrom, missing);
    });
    report.findings.insert(report.findings.end(), findings.begin(), findings.end());
    // The report must not depend on which compiler ends first.
    std::ranges::stable_sort(report.findings, {}, &Finding::compiledFrom);
    replaceFile(name_, toJson(report));
}

} // namespace dvm
