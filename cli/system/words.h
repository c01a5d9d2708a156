#pragma once

#include <string>
#include <vector>

namespace dvm {

/// A command line, or a part of one.
using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

/// Split at blanks, honouring quotes and backslashes.
Words splitWords(const std::string& text);

/// The words of an environment variable, or `otherwise` if it has none.
Words wordsOfVariable(const char* name, const Words& otherwise = {});

/// As one would type them into a shell.
std::string joinWords(const Words& words);

} // namespace dvm
