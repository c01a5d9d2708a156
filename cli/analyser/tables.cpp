#include "cli/analyser/tables.h"

#include "core-runtime/devices/device.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace dvm::table {

std::string format(const std::vector<Row>& rows, const std::set<std::size_t>& text) {
    std::map<std::size_t, std::size_t> widths;
    for (const Row& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    std::string lines;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column)
            line += text.contains(column) ? fmt::format("  {:<{}}", row[column], widths[column])
                                          : fmt::format("  {:>{}}", row[column], widths[column]);
        lines += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return lines;
}

std::string time(double seconds) {
    if (seconds >= 1)
        return fmt::format("{:.3f} s", seconds);
    if (seconds >= 1e-3)
        return fmt::format("{:.3f} ms", seconds * 1e3);
    return seconds > 0 ? fmt::format("{:.1f} us", seconds * 1e6) : "-";
}

std::string bytes(double count) {
    return count > 0 ? spellBytes(static_cast<Index>(count)) : "-";
}

std::string percent(double part, double whole) {
    return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "-";
}

std::string counted(long count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string heading(const RunProfile& run) {
    const ProcessStatistics& first = run.processes.front();
    std::map<std::string, int> kinds;
    for (const ProcessStatistics& process : run.processes)
        ++kinds[counted(process.threads, "thread", "threads") +
                (process.device.empty() ? "" : " and " + process.device)];
    Row parts;
    for (const auto& [kind, count] : kinds)
        parts.push_back(counted(count, "process", "processes") + " with " + kind);
    std::string text = fmt::format("{}: {}, on {}\n", run.file, first.program, fmt::join(parts, ", "));
    for (const std::string& caveat : run.caveats())
        text += "  note: " + caveat + "\n";
    return text;
}

std::string messageOf(const RecopiedData& data) {
    return fmt::format("each execution copies {} anew", fmt::join(data.variables, ", "));
}

std::string messageOf(const CopyAudit& audit) {
    return fmt::format("the copies of {} to the {} move {} new", audit.variable.empty() ? "all data" : audit.variable,
                       audit.toDevice ? "device" : "host",
                       audit.unchangedBytes == audit.checkedBytes ? "nothing" : "little");
}

} // namespace dvm::table
