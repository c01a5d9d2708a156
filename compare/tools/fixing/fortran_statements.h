#pragma once

#include "compare/report/source/fortran_text.h"

#include <compare>

namespace dvm {

/// One character of a Fortran file. Both count from 0.
struct FortranPoint {
    std::size_t line = 0;
    std::size_t column = 0;
    auto operator<=>(const FortranPoint&) const = default;
};

/// A statement as it is written, which may share its lines with others.
struct WrittenStatement {
    std::string label; ///< Without leading zeros; empty if there is none.
    FortranPoint labelBegin;
    std::size_t labelWidth = 0;
    std::string code;                 ///< In lower case, without the label and without blanks.
    std::vector<FortranPoint> points; ///< Where each character of the code is.
};

/// The statements of the line, and of those that it continues or that continue it.
std::vector<WrittenStatement> statementsAround(const FortranText& text, std::size_t line);

/// What a statement's label is used for.
struct LabelUse {
    bool endsLoop = false;
    bool mayBeJumpedTo = true; ///< Looked for only if it ends a loop.
};

LabelUse useOfLabel(const FortranText& text, const WrittenStatement& statement);

} // namespace dvm
