#include "core-runtime/process/log.h"

#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <unistd.h>

namespace dvm {
namespace {

std::string line(std::string_view tag, std::string_view message, const dvmh::Place* place) {
    // A place with no line is a function of the library.
    if (place != nullptr && place->line == 0 && *place->file != '\0')
        return fmt::format("dvm: {}: {}: {}\n", tag, place->file, message);
    return fmt::format("{}: {}: {}\n", place ? fmt::format("{}:{}", place->file, place->line) : "dvm", tag, message);
}

} // namespace

std::string logFileName(const std::string& pattern, int rank) {
    constexpr std::size_t widestWidth = 3;
    std::string name;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const std::size_t end = pattern[i] == '%' ? pattern.find_first_not_of("0123456789", i + 1) : std::string::npos;
        if (end == std::string::npos || pattern[end] != 'd' || end - i - 1 > widestWidth) {
            name += pattern[i];
            continue;
        }
        const int width = std::stoi("0" + pattern.substr(i + 1, end - i - 1));
        name += pattern[i + 1] == '0' ? fmt::format("{:0{}}", rank, width) : fmt::format("{:{}}", rank, width);
        i = end;
    }
    return name;
}

Log::Log(const Settings& settings, const Placement& placement)
    : level_(settings.logLevel), fatalToStandardError_(settings.fatalToStandardError),
      rankPrefix_(placement.processes > 1 ? fmt::format("[{}] ", placement.rank) : "") {
    if (settings.logFile.empty())
        return;
    const std::string name = logFileName(settings.logFile, placement.rank);
    sharedFile_ = name == settings.logFile;
    std::FILE* file = std::fopen(name.c_str(), "ae");
    if (file == nullptr)
        throw SetupFault(fmt::format("DVMH_LOGFILE: cannot write '{}': {}", name, std::strerror(errno)));
    file_.reset(file, [](std::FILE* open) { std::fclose(open); });
    // Truncation fails for a terminal or a pipe, which have no old contents anyway.
    if (!sharedFile_ || placement.rank == 0)
        std::ignore = ftruncate(fileno(file), 0);
}

void Log::say(LogLevel level, std::string_view message, const dvmh::Place* place) const {
    static constexpr std::array tags = {"fatal error", "error", "warning", "info", "debug", "trace"};
    if (!shows(level))
        return;
    const std::string text = line(tags.at(static_cast<std::size_t>(level)), message, place);
    write(text);
    if (level == LogLevel::Fatal && toFile() && fatalToStandardError_)
        writeTo(standardError(), text);
}

void Log::notice(std::string_view message, const dvmh::Place* place) const {
    if (shows(LogLevel::Error))
        write(line("warning", message, place));
}

void Log::write(std::string_view lines) const {
    writeTo(toFile() ? file_.get() : standardError(), lines);
}

void Log::writeTo(std::FILE* stream, std::string_view lines) const {
    const std::string_view prefix = stream == standardError() || sharedFile_ ? std::string_view(rankPrefix_) : "";
    std::string text;
    while (!lines.empty()) {
        const std::string_view first = lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
        text.append(prefix).append(first);
        lines.remove_prefix(first.size());
    }
    const bool written = std::fputs(text.c_str(), stream) >= 0 && std::fflush(stream) == 0;
    if (!written && stream != standardError())
        writeTo(standardError(), fmt::format("dvm: cannot write to DVMH_LOGFILE: {}\n{}", std::strerror(errno), text));
}

} // namespace dvm
