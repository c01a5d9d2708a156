#include "compare/tools/fixing/c_text.h"

#include "compare/tools/fixing/source_editor.h"

#include <fmt/format.h>

namespace dvm {

CText::CText(std::string_view bytes, std::string_view directiveSentinel)
    : source(bytes), sentinel(directiveSentinel), lines(linesOf(bytes)), logical(c::lexAsWritten(std::string(bytes))),
      width(usualWidth(bytes)) {
    std::vector<std::string_view> indentations;
    std::vector<std::size_t> openMp;
    int ownLines = 0;
    for (const c::WrittenLine& line : logical) {
        groups.add(line.isForPreprocessor() ? fmt::format("#{}", line.token(1)) : "");
        if (line.isPragma(sentinel) || line.isPragma("omp"))
            (line.isPragma(sentinel) ? pragmas_ : openMp).push_back(line.begin);
        if (line.tokens.empty() || line.isForPreprocessor())
            continue;
        indentations.push_back(indentationAt(line.begin));
        // A function's brace says nothing, and neither does that of a region.
        if (const c::WrittenToken& last = line.tokens.back(); last.text == "{" && !indentations.back().empty())
            if (const c::WrittenToken* previous = statements.before(last.begin);
                previous != nullptr && previous->text == ")")
                ownLines += line.tokens.size() == 1 ? 1 : -1;
    }
    step = indentationStep(indentations);
    bracesBeginLines = ownLines > 0;
    if (pragmas_.empty())
        pragmas_ = std::move(openMp);
}

std::vector<c::WrittenLine>::const_iterator CText::logicalLineAt(std::size_t offset) const {
    return std::prev(std::ranges::upper_bound(logical, offset, {}, &c::WrittenLine::begin));
}

std::string CText::lineEndAt(std::size_t offset) const {
    const std::string_view own = lineAround(lines, offset).ending;
    const std::string_view ending = own.empty() ? lines.front().ending : own;
    return ending.empty() ? "\n" : std::string(ending);
}

Layout CText::layoutAt(std::size_t offset, std::string_view indentation) const {
    return {.opening = fmt::format("{}#pragma {} ", indentation, sentinel),
            .lineEnd = lineEndAt(offset),
            .breakMark = " \\",
            .continuation = std::string(indentation) + "    ",
            .columns = width};
}

bool CText::pragmasBeginLines(std::size_t offset) const {
    if (pragmas_.empty())
        return false;
    auto nearest = std::ranges::lower_bound(pragmas_, offset);
    if (nearest == pragmas_.end() || (nearest != pragmas_.begin() && offset - nearest[-1] < *nearest - offset))
        --nearest;
    return indentationAt(*nearest).empty();
}

} // namespace dvm
