#pragma once

#include "compare/report/source/source_form.h"
#include "compare/report/speller.h"
#include "compare/tools/fixing/directive_text.h"
#include "compare/tools/fixing/insertion.h"

#include <memory>

namespace dvm {

/// What `dvm fix` must know of a language, to write into one file of it. The source must outlive it.
class SourceEditor {
public:
    virtual ~SourceEditor() = default;

    /// The directives that have any part on the line, which counts from 1. A directive that a macro makes has no code.
    [[nodiscard]] virtual std::vector<DirectiveText> directivesAt(int line) const = 0;
    /// Puts new directives, given by their code, before `anchor` and after the region that it begins. If the report
    /// does not give the region's end, that is looked for. Throws Unfixable.
    [[nodiscard]] virtual std::vector<Splice> surround(const DirectiveText& anchor, Anchor::End regionEnd,
                                                       const std::vector<std::string>& before,
                                                       const std::vector<std::string>& after) const = 0;
    /// Puts a new directive before the statement that begins on the line. Throws Unfixable.
    [[nodiscard]] virtual Splice precede(int line, const std::string& code) const = 0;
    /// The line before which a directive that stands alone can go, so that it runs before the code on `line`. Throws
    /// Unfixable.
    [[nodiscard]] virtual int lineForStandalone(int line) const = 0;
    /// The first line of the statement on `line`. Throws Unfixable unless that statement is alone there, and is no
    /// branch or loop.
    [[nodiscard]] virtual int lineOfSimpleStatement(int line) const = 0;
    /// Puts new directives last inside the region that `anchor` begins. Throws Unfixable.
    [[nodiscard]] virtual std::vector<Splice> append(const DirectiveText& anchor, Anchor::End regionEnd,
                                                     const std::vector<std::string>& codes) const = 0;
    /// Puts new directives beside statements, with the braces, block IFs and line breaks that they need. The insertions
    /// are in the order of their beginnings, and the longer first. Throws Unfixable.
    [[nodiscard]] virtual std::vector<Splice> insert(const std::vector<Insertion>& insertions) const = 0;
    /// Whether a directive on the line above the statement, or below it, runs just when the statement does.
    [[nodiscard]] virtual bool runsWithLine(const Anchor& statement, bool above) const = 0;
    /// Deletes a directive, and any that closes its construct at `regionEnd`. Throws Unfixable.
    [[nodiscard]] virtual std::vector<Splice> remove(const DirectiveText& directive, Anchor::End regionEnd) const = 0;
    /// The code in the letter case that the file would use beside `anchor`. With `keywordFirst`, its words outside
    /// parentheses and before any colon are the dialect's, even if the program has such names too.
    [[nodiscard]] virtual std::string matchCase(const std::string& code, bool keywordFirst,
                                                const DirectiveText& anchor) const = 0;
};

std::unique_ptr<SourceEditor> makeCEditor(std::string_view source, const Speller& speller);
std::unique_ptr<SourceEditor> makeFortranEditor(std::string_view source, fortran::SourceForm form,
                                                const Speller& speller);

/// How wide the file's lines may grow, where the language does not say.
std::size_t usualWidth(std::string_view source);

} // namespace dvm
