#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dvm {

/// A line of a source, as a Where sees it.
struct SelectableLine {
    std::string_view file;
    int number = 0;
    std::string_view text;
    std::string_view procedure; ///< See dvmh::Place.
    bool isFortran = false;
};

/// Selects lines of sources: `FILE`, `FILE:LINE`, `FILE:FIRST-LAST`, `FILE:TEXT` for the lines that hold the text, or
/// `NAME()` for those of a procedure. A file or a module may come before the name, as in `solver::relax()`.
/// FILE and NAME may have wildcards, and FILE may leave out leading folders. An empty spelling selects everything.
class Where {
public:
    Where() = default;
    explicit Where(std::string spelling);

    /// What is wrong with the spelling; empty if nothing is.
    [[nodiscard]] const std::string& problem() const { return problem_; }
    [[nodiscard]] bool selects(const SelectableLine& line) const;
    [[nodiscard]] bool empty() const { return spelling_.empty(); }
    [[nodiscard]] bool namesOneLine() const { return kind_ == Kind::Line; }
    /// 0 for everything; then files, procedures, ranges and single lines.
    [[nodiscard]] int narrowness() const;
    [[nodiscard]] const std::string& spelling() const { return spelling_; }
    bool operator==(const Where&) const = default;

private:
    enum class Kind : char { Everything, File, Procedure, Range, Line, Text };

    void readLines(std::string_view numbers);

    std::string spelling_;
    std::string problem_;
    Kind kind_ = Kind::Everything;
    std::string file_;
    std::string text_;
    std::vector<std::string> names_; ///< The procedure's name, after those of its file, module or host.
    long firstLine_ = 0;
    long lastLine_ = 0;
};

/// Without blanks and in lower case, so that a change of layout changes nothing.
std::string squeezed(std::string_view source);

/// The pattern may have wildcards; an empty one matches all. Case is ignored, as in Fortran, unless `exactCase`.
bool matchesName(const std::string& pattern, const std::string& name, bool exactCase);

} // namespace dvm
