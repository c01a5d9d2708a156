#include "translator/outline/file_table.h"

#include "compare/report/anchor.h"
#include "compare/report/source/lines.h"

#include <llvm/ADT/StringExtras.h>

namespace dvm::outline {

int FileTable::numberOf(std::string_view name) {
    if (const auto known = numbers_.find(name); known != numbers_.end())
        return known->second;
    const Anchor anchor = anchorIn(std::string(name), 0, fixedColumns_);
    files_.push_back({anchor.file, anchor.path, anchor.digest, fixedColumns_});
    return numbers_[anchor.file] = static_cast<int>(files_.size()) - 1;
}

std::string_view FileTable::line(int file, int number) {
    const auto [entry, isNew] = lines_.try_emplace(file);
    std::vector<std::string>& lines = entry->second;
    if (isNew) {
        const std::string text = readSource(files_[file].name).value_or("");
        for (const llvm::StringRef written : llvm::split(text, '\n'))
            lines.push_back(written.rtrim('\r').str());
    }
    return number >= 1 && number <= std::ssize(lines) ? std::string_view(lines[number - 1]) : std::string_view();
}

bool FileTable::hasConditional(int file, int first, int last) {
    for (int number = first; number <= last; ++number) {
        llvm::StringRef text = llvm::StringRef(line(file, number)).ltrim();
        if (!text.consume_front("#"))
            continue;
        text = text.ltrim();
        if (text.starts_with("if") || text.starts_with("el") || text.starts_with("endif"))
            return true;
    }
    return false;
}

} // namespace dvm::outline
