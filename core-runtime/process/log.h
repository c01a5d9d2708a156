#pragma once

#include "core-runtime/include/dvmh_unit.h"
#include "core-runtime/process/placement.h"

#include <cstdio>
#include <memory>
#include <string_view>

namespace dvm {

/// `pattern` with the rank in place of each `%d`, `%4d` or `%04d`. Every other character stays as it is.
std::string logFileName(const std::string& pattern, int rank);

/// Messages of the runtime, to standard error or `DVMH_LOGFILE`.
class Log {
public:
    Log() = default;
    /// Throws SetupFault if the file cannot be written.
    Log(const Settings& settings, const Placement& placement);

    [[nodiscard]] bool shows(LogLevel level) const { return level <= level_; }
    [[nodiscard]] bool toFile() const { return file_ != nullptr; }

    /// One line, tagged with its level.
    void say(LogLevel level, std::string_view message, const dvmh::Place* place = nullptr) const;
    /// A warning that the default level shows, because the run is not the one that the user asked for.
    void notice(std::string_view message, const dvmh::Place* place = nullptr) const;
    /// Finished lines, in one piece, so that those of other processes do not come between.
    void write(std::string_view lines) const;

    /// A process whose own output is thrown away keeps the real stream here.
    static inline std::FILE* keptStandardError = nullptr;

private:
    static std::FILE* standardError() { return keptStandardError != nullptr ? keptStandardError : stderr; }
    void writeTo(std::FILE* stream, std::string_view lines) const;

    LogLevel level_ = LogLevel::Error;
    bool fatalToStandardError_ = true;
    std::string rankPrefix_;
    bool sharedFile_ = false;
    std::shared_ptr<std::FILE> file_;
};

} // namespace dvm
