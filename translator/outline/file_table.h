#pragma once

#include "translator/outline/outline.h"

#include <map>
#include <string_view>

namespace dvm::outline {

/// Fills in a unit's files, and gives their lines as the user wrote them.
class FileTable {
public:
    FileTable(std::vector<File>& files, int fixedColumns) : files_(files), fixedColumns_(fixedColumns) {}

    /// Adds the file if it is new.
    int numberOf(std::string_view name);
    /// Empty if the file has no such line.
    std::string_view line(int file, int number);
    /// Whether one of the lines from `first` to `last` is `#if`, `#else`, `#endif` or the like.
    bool hasConditional(int file, int first, int last);

private:
    std::vector<File>& files_;
    int fixedColumns_;
    std::map<std::string, int, std::less<>> numbers_;
    std::map<int, std::vector<std::string>> lines_;
};

} // namespace dvm::outline
