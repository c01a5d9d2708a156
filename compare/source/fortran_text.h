#pragma once

#include "compare/source/lines.h"

namespace dvm {

/// A line of Fortran, with columns counted from 0.
struct FortranLine : Line {
    enum class Kind : char { Comment, Statement, Directive };

    Kind kind = Kind::Comment;
    bool continues = false;    ///< The last line of its kind.
    std::size_t codeBegin = 0; ///< After the label, sentinel and continuation mark.
    std::size_t codeEnd = 0;   ///< Before the `&`, the comment, or what lies past the last column.

    [[nodiscard]] std::string_view code() const { return text.substr(codeBegin, codeEnd - codeBegin); }
};

struct FortranText {
    /// The text itself shows its form, whatever options it is compiled with. Where it could be either, the suffix
    /// decides.
    FortranText(std::string_view source, const std::string& path);

    /// The indices of the lines of one statement or directive, from any of them.
    [[nodiscard]] std::vector<std::size_t> linesWith(std::size_t index) const;

    std::size_t fixedColumns = 0; ///< 72 or 132; zero in free form.
    std::vector<FortranLine> lines;
};

bool hasFortranSuffix(const std::string& path);

} // namespace dvm
