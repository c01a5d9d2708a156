#include "compare/tools/fixing/insertion.h"

#include <algorithm>
#include <map>

namespace dvm {

void ConditionalGroups::add(std::string_view line) {
    line = trimmed(line);
    const std::string_view name = line.starts_with('#') ? trimmed(line.substr(1)) : "";
    Entry entry{Word::None, open_.back(), 0};
    if (name.starts_with("if")) {
        entry.word = Word::If;
        open_.push_back(lines_.size() + 1);
    } else if (name.starts_with("el") && open_.size() > 1) {
        entry.word = Word::Else;
        open_.back() = lines_.size() + 1;
    } else if (name.starts_with("endif") && open_.size() > 1) {
        entry.word = Word::Endif;
        open_.pop_back();
    }
    entry.after = open_.back();
    lines_.push_back(entry);
}

void ConditionalGroups::widen(std::size_t& first, std::size_t& last) const {
    while (lines_[first].before != lines_[last].after) {
        // A branch is numbered by the line that opens it, so the higher one has begun later.
        const bool endIsDeeper = lines_[last].after > lines_[first].before;
        if (endIsDeeper && last + 1 < lines_.size() && lines_[last + 1].word == Word::Endif)
            ++last;
        else if (!endIsDeeper && first > 0 && lines_[first - 1].word == Word::If)
            --first;
        else
            throw Unfixable("the statements begin and end in different branches of an #if");
    }
}

std::string indentationStep(std::span<const std::string_view> indentations) {
    std::map<std::string_view, int> counts;
    for (std::size_t line = 1; line < indentations.size(); ++line)
        if (const std::string_view outer = indentations[line - 1];
            indentations[line].size() > outer.size() && indentations[line].starts_with(outer))
            ++counts[indentations[line].substr(outer.size())];
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    return commonest == counts.end() ? "    " : std::string(commonest->first);
}

} // namespace dvm
