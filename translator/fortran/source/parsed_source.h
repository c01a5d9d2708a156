#pragma once

#include "translator/fortran/source/directive_lines.h"
#include "translator/fortran/source/settings.h"
#include "translator/fortran/source/syntax.h"

#include <memory>

namespace dvm::fortran {

/// A listing after Flang has parsed and typed it. Each directive is shown to Flang as a *marker*: a call whose
/// arguments are the directive's expressions. Flang thus types them, and places the directive among the statements.
class ParsedSource {
public:
    /// Statements that Flang cannot parse are left out. Also writes a module file for each module of the source.
    ParsedSource(const Listing& listing, dvmh::Dialect dialect, const std::vector<SourceDirective>& directives,
                 const FortranSettings& settings);

    [[nodiscard]] const Listing& listing() const { return listing_; }
    [[nodiscard]] dvmh::Dialect dialect() const { return dialect_; }
    [[nodiscard]] const std::vector<SourceDirective>& directives() const { return directives_; }
    [[nodiscard]] const Program& program() const { return *program_; }
    [[nodiscard]] const SourceDirective& directiveOf(const Statement& marker) const {
        return directives_[marker.targets[0]];
    }
    /// The error that left the source without program units, if there was one.
    [[nodiscard]] const std::optional<model::Refusal>& failure() const { return failure_; }
    /// Whether declarations may be missing, so that a name may only seem to be typed implicitly.
    [[nodiscard]] bool incomplete() const { return incomplete_; }
    /// The lines that were hidden from Flang, each with the error that Flang gave for it.
    [[nodiscard]] const std::map<std::size_t, std::string>& omitted() const { return omitted_; }

    // The following functions take offsets into the cooked text (Program::cooked).
    [[nodiscard]] model::Position position(std::size_t offset) const;
    /// The number of the line in the listing.
    [[nodiscard]] std::size_t lineOf(std::size_t offset) const { return listing_.lineOf(position(offset)); }
    [[nodiscard]] std::string_view cooked(Span span) const;
    /// The span's text as the user wrote it, with the original case and strings.
    [[nodiscard]] std::string spell(Span span) const;
    [[nodiscard]] Span logicalLine(std::size_t offset) const;
    /// Flang's first error within the span, if there is one.
    [[nodiscard]] std::optional<std::string> errorWithin(Span span) const;

private:
    /// Where a line of the listing, or the marker that stands for it, begins in the text given to Flang.
    struct Piece {
        std::size_t begin;
        std::size_t line;
        bool verbatim;
    };

    void parse(bool withMarkers);
    void compose(bool withMarkers);
    bool omitUnparsed();
    void failAtFirstProblem();
    [[nodiscard]] model::Position positionOfOrigin(std::size_t origin) const;

    const Listing& listing_;
    dvmh::Dialect dialect_;
    const std::vector<SourceDirective>& directives_;
    ParseRequest request_;
    std::string text_;
    std::vector<Piece> pieces_;
    std::unique_ptr<Program> program_;
    std::map<std::size_t, std::string> omitted_;
    std::optional<model::Refusal> failure_;
    bool incomplete_ = false;
};

} // namespace dvm::fortran
