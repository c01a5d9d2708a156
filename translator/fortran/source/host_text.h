#pragma once

#include "translator/emit/fortran_host.h"
#include "translator/fortran/source/parsed_source.h"

namespace dvm::fortran {

/// The user's lines with generated statements among them. A line is rewritten only if a statement in it changes. Line
/// markers tie every line to its place in the user's files.
class HostText {
public:
    explicit HostText(const ParsedSource& source) : source_(source) {}

    // Statements inserted at one point keep the order of these calls. Offsets refer to the cooked text
    // (Program::cooked).
    void insertAt(const SourceDirective& directive, const emit::Statements& statements);
    void insertBefore(std::size_t offset, const emit::Statements& statements);
    void insertAfter(std::size_t end, const emit::Statements& statements);
    /// Inserts before a program unit's first executable statement, and before any directives for it, including
    /// OpenMP's.
    void insertAtEntry(std::size_t offset, const emit::Statements& statements);
    /// Inserts at the same point: `declarations` before all other insertions there, and `values`, which initialize
    /// them, after those made so far.
    void declareAtEntry(std::size_t offset, const emit::Statements& declarations, const emit::Statements& values);
    void replace(Span span, const emit::Statements& statements);
    /// The text of a part of a statement, with the replacements made within it so far.
    [[nodiscard]] std::string current(Span span) const;
    /// Like `replace`, but discards the earlier replacements within the span.
    void overwrite(Span span, const emit::Statements& statements);
    void append(const emit::Statements& statements);
    void drop(std::size_t line) { at(line).dropped = true; }
    /// Drops the program's own OpenMP directives and `!$` lines, except the lines in `kept`.
    void dropOpenMp(const std::set<std::size_t>& kept);

    [[nodiscard]] bool edited() const { return edited_; }
    [[nodiscard]] std::string compose() const;

private:
    struct Change {
        Span span;
        std::string text;

        [[nodiscard]] bool replacesPartOf(Span outer) const {
            return outer.begin <= span.begin && span.begin < span.end && span.end <= outer.end;
        }
    };

    /// The statements inserted around one line of the listing.
    struct LineEdits {
        emit::Statements entry, before, after;
        bool dropped = false;
    };

    LineEdits& at(std::size_t line);
    [[nodiscard]] std::size_t entryLine(std::size_t offset) const;
    [[nodiscard]] emit::Statements rewrite(Span line, std::vector<Change> changes) const;

    const ParsedSource& source_;
    std::map<std::size_t, LineEdits> lines_;
    std::map<std::size_t, std::vector<Change>> changes_; ///< Keyed by the start of their logical line.
    bool edited_ = false;
};

} // namespace dvm::fortran
