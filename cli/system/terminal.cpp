#include "cli/system/terminal.h"

#include "compare/report/notation.h"

#include <fmt/format.h>

#include <cstdlib>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

namespace dvm {
namespace {

constexpr std::string_view saveCursor = "\0337";
constexpr std::string_view restoreCursor = "\0338";

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string lastLine(int rows, std::string_view scrolling, std::string_view text) {
    return fmt::format("{}\033[{}r\033[{};1H\033[2K{}{}", saveCursor, scrolling, rows, text, restoreCursor);
}

} // namespace

bool isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0 && !variable("TERM").empty() && variable("TERM") != "dumb";
}

bool takesColour(std::FILE* stream) {
    return isTerminal(stream) && variable("NO_COLOR").empty();
}

StatusLine::~StatusLine() {
    if (rows_ > 0)
        std::fputs(lastLine(rows_, "", "").c_str(), stderr);
}

void StatusLine::show(const std::string& text) {
    winsize size{};
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    const bool inBackground = foreground >= 0 && foreground != getpgrp();
    if (inBackground || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row < 3 || size.ws_col < 2)
        return;
    // Down and up again, which makes room if the cursor is on the last line.
    const std::string room = std::exchange(rows_, size.ws_row) != size.ws_row ? "\033D\033[A" : "";
    const std::string shown = printable(text).substr(0, size.ws_col - 1);
    std::fputs((room + lastLine(rows_, fmt::format("1;{}", rows_ - 1), shown)).c_str(), stderr);
}

} // namespace dvm
