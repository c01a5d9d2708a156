// How object files carry the outlines of their sources: as records in a section that is never loaded. The linker joins
// those sections, so a program or library has the outlines of all its files.
#pragma once

#include "translator/outline/outline.h"

namespace dvm {

constexpr const char* carriedOutlinesSection = ".dvmh.outlines";

/// One record of the section.
std::string encode(const outline::Unit& unit);

/// The outlines that these object files, programs and shared libraries carry, each once. A file that is missing or has
/// none adds nothing. What is damaged, or was made by another version, is left out, with a sentence in `problems`.
/// The files count as one program, whose bindings are resolved.
std::vector<outline::Unit> readOutlines(const std::vector<std::string>& objectPaths,
                                        std::vector<std::string>* problems = nullptr);

} // namespace dvm
