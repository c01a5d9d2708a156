#pragma once

#include "cli/system/words.h"

namespace dvm {

/// `dvm c` and `dvmcc` read a few words differently: one as the original DVM system does, the other as `cc` does.
enum class Dialect : char { Classic, Cc };

/// A word of the command line whose place among the files matters.
struct Input {
    enum class Kind : char {
        Source,       ///< C, which is translated.
        Untranslated, ///< Assembly and the like, which the user's compiler takes as it is.
        LinkerFile,
        LinkerOption,
    };

    Kind kind;
    std::string word;
    std::string language; ///< As `-x` names it, for the two kinds that are compiled.

    [[nodiscard]] bool isCompiled() const { return kind == Kind::Source || kind == Kind::Untranslated; }
    bool operator==(const Input&) const = default;
};

/// `language` is that of the last `-x`, or `none`. Throws for a language that is not implemented.
Input classifyFile(const std::string& name, const std::string& language, Dialect dialect);

/// Whether the name ends as that of a C, C++ or Fortran source does.
bool hasSourceSuffix(const std::string& name);

/// Throws if the file is missing, or holds directives that would be lost.
void checkInput(const Input& input);

} // namespace dvm
