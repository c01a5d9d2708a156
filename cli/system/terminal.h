#pragma once

#include <cstdio>
#include <string>

namespace dvm {

/// One that understands escape sequences.
bool isTerminal(std::FILE* stream);

/// A terminal, unless `NO_COLOR` is set.
bool takesColour(std::FILE* stream);

/// The last line of the terminal on standard error. What the program prints meanwhile scrolls above it, and mixes with
/// nothing.
class StatusLine {
public:
    StatusLine() = default;
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine();

    void show(const std::string& text);

private:
    int rows_ = 0; ///< That the terminal had when the line was set apart; zero before that.
};

} // namespace dvm
