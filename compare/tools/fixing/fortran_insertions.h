#pragma once

#include "compare/report/source/fortran_text.h"
#include "compare/tools/fixing/insertion.h"

#include <functional>

namespace dvm {

/// Writes new directives beside the statements of a Fortran file. The text must outlive it.
class FortranInsertions {
public:
    /// The lines of a directive with this code, for a statement on that line, which counts from 0.
    using Render = std::function<std::string(const std::string& code, std::size_t line, std::string_view indentation)>;

    FortranInsertions(const FortranText& text, Render render);

    /// See SourceEditor::insert and SourceEditor::runsWithLine.
    [[nodiscard]] std::vector<Splice> insert(const std::vector<Insertion>& insertions) const;
    [[nodiscard]] bool runsWithLine(const Anchor& statement, bool above) const;

private:
    class Inserter;

    const FortranText& text_;
    Render render_;
    ConditionalGroups groups_;
    std::string step_;        ///< One level of indentation.
    bool joinsEndIf_ = false; ///< The file writes ENDIF more often than END IF.
};

} // namespace dvm
