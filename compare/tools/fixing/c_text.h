#pragma once

#include "compare/tools/fixing/c_statements.h"
#include "compare/tools/fixing/insertion.h"

namespace dvm {

/// A C file as it is written, and the habits of its layout. The source must outlive it.
struct CText {
    CText(std::string_view bytes, std::string_view directiveSentinel);
    CText(const CText&) = delete;
    CText& operator=(const CText&) = delete;

    [[nodiscard]] std::string_view slice(std::size_t begin, std::size_t end) const {
        return source.substr(begin, end - begin);
    }
    [[nodiscard]] std::vector<c::WrittenLine>::const_iterator logicalLineAt(std::size_t offset) const;
    [[nodiscard]] std::string_view indentationAt(std::size_t offset) const {
        return lineAround(lines, offset).indentation();
    }
    [[nodiscard]] std::string lineEndAt(std::size_t offset) const;
    /// The layout of a `#pragma` with this indentation.
    [[nodiscard]] Layout layoutAt(std::size_t offset, std::string_view indentation) const;
    /// Whether the `#pragma` nearest to the offset stands in the first column.
    [[nodiscard]] bool pragmasBeginLines(std::size_t offset) const;

    std::string_view source;
    std::string_view sentinel;
    std::vector<Line> lines;
    std::vector<c::WrittenLine> logical;
    CStatements statements{logical};
    ConditionalGroups groups; ///< Of the logical lines.
    std::size_t width;
    std::string step;              ///< One level of indentation.
    bool bracesBeginLines = false; ///< Most bodies of loops and branches have their `{` on a line of its own.

private:
    std::vector<std::size_t> pragmas_; ///< The offsets of the dialect's, or if there are none, of OpenMP's.
};

} // namespace dvm
