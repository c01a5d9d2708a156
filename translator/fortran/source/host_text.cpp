#include "translator/fortran/source/host_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm::fortran {
namespace {

std::string joined(const emit::Statements& statements) {
    return fmt::to_string(fmt::join(statements, "\n"));
}

bool isDeclarative(SourceForm form, llvm::StringRef line) {
    const auto says = [&](std::string_view sentinel, std::string_view word) {
        const std::optional<std::size_t> rest = form.afterSentinel(line, sentinel);
        return rest && line.substr(*rest).ltrim().starts_with_insensitive(word);
    };
    return says("$omp", "threadprivate") || says("$omp", "declare") || says("gcc$", "attributes");
}

bool continuesOpenMp(SourceForm form, llvm::StringRef previous, llvm::StringRef line) {
    const std::optional<std::size_t> rest = form.afterSentinel(line, "$omp");
    return rest &&
           (form.fixed() ? form.directiveCode(line, *rest).markedAsContinuation : previous.rtrim().ends_with("&"));
}

} // namespace

HostText::LineEdits& HostText::at(std::size_t line) {
    edited_ = true;
    return lines_[line];
}

void HostText::insertAt(const SourceDirective& directive, const emit::Statements& statements) {
    llvm::append_range(at(directive.line).before, statements);
}

void HostText::insertBefore(std::size_t offset, const emit::Statements& statements) {
    if (llvm::StringRef(source_.cooked({source_.logicalLine(offset).begin, offset})).trim().empty())
        llvm::append_range(at(source_.lineOf(offset)).before, statements);
    else
        replace({offset, offset}, {"", joined(statements), ""});
}

void HostText::insertAfter(std::size_t end, const emit::Statements& statements) {
    const Span line = source_.logicalLine(end - 1);
    if (llvm::StringRef(source_.cooked({end, line.end})).trim(" ;").empty())
        llvm::append_range(at(source_.lineOf(line.end - 1)).after, statements);
    else
        replace({end, end}, {"", joined(statements), ""});
}

void HostText::insertAtEntry(std::size_t offset, const emit::Statements& statements) {
    if (source_.logicalLine(offset).begin + 1 < offset) {
        insertBefore(offset, statements);
        return;
    }
    llvm::append_range(at(entryLine(offset)).entry, statements);
}

void HostText::declareAtEntry(std::size_t offset, const emit::Statements& declarations,
                              const emit::Statements& values) {
    emit::Statements& entry = at(entryLine(offset)).entry;
    entry.insert(entry.begin(), declarations.begin(), declarations.end());
    llvm::append_range(entry, values);
}

std::size_t HostText::entryLine(std::size_t offset) const {
    const Listing& listing = source_.listing();
    const auto text = [&](std::size_t line) { return llvm::StringRef(listing.lines()[line].text); };
    const std::size_t first = source_.lineOf(offset);
    std::size_t line = first;
    while (line > 0 && !listing.form().holdsCode(listing.codeOf(line - 1)) &&
           !isDeclarative(listing.form(), text(line - 1)))
        --line;
    while (line > 0 && line < first && continuesOpenMp(listing.form(), text(line - 1), text(line)))
        ++line;
    return line;
}

void HostText::replace(Span span, const emit::Statements& statements) {
    edited_ = true;
    changes_[source_.logicalLine(span.begin).begin].push_back({span, joined(statements)});
}

std::string HostText::current(Span span) const {
    std::map<std::size_t, const Change*> within;
    if (const auto line = changes_.find(source_.logicalLine(span.begin).begin); line != changes_.end())
        for (const Change& change : line->second)
            if (change.replacesPartOf(span))
                within[change.span.begin] = &change;
    std::string text;
    for (const auto& [begin, change] : within)
        text += source_.spell({std::exchange(span.begin, change->span.end), begin}) + change->text;
    return text + source_.spell(span);
}

void HostText::overwrite(Span span, const emit::Statements& statements) {
    std::erase_if(changes_[source_.logicalLine(span.begin).begin],
                  [&](const Change& change) { return change.replacesPartOf(span); });
    replace(span, statements);
}

void HostText::append(const emit::Statements& statements) {
    llvm::append_range(at(source_.listing().lines().size() - 1).after, statements);
}

void HostText::dropOpenMp(const std::set<std::size_t>& kept) {
    const Listing& listing = source_.listing();
    for (std::size_t line = 0; line < listing.lines().size(); ++line) {
        const std::string& text = listing.lines()[line].text;
        if ((listing.form().afterSentinel(text, "$omp") || listing.form().isConditional(text)) && !kept.contains(line))
            drop(line);
    }
}

emit::Statements HostText::rewrite(Span line, std::vector<Change> changes) const {
    std::ranges::stable_sort(changes, {},
                             [](const Change& change) { return std::pair(change.span.begin, change.span.end); });
    std::string text;
    for (const Change& change : changes) {
        text += source_.spell({line.begin, change.span.begin}) + change.text;
        line.begin = change.span.end;
    }
    text += source_.spell(line);

    emit::Statements statements;
    for (const llvm::StringRef statement : llvm::split(text, '\n'))
        if (!statement.trim(" ;").empty())
            statements.push_back(statement.trim(" ;").str());
    return statements;
}

std::string HostText::compose() const {
    const Listing& listing = source_.listing();
    std::map<std::size_t, LineEdits> lines = lines_;
    for (const auto& [begin, changes] : changes_) {
        const Span line = source_.logicalLine(begin);
        llvm::append_range(lines[source_.lineOf(begin)].before, rewrite(line, changes));
        for (std::size_t part = source_.lineOf(begin); part <= source_.lineOf(line.end - 1); ++part)
            lines[part].dropped = true;
    }

    std::string text;
    const Listing::Line* previous = nullptr;
    for (const auto& [number, line] : llvm::enumerate(listing.lines())) {
        const auto write = [&, &line = line](const emit::Statements& statements) {
            for (const std::string& statement : statements)
                text += listing.form().layOut(statement, lineMarker(line));
            previous = statements.empty() ? previous : nullptr;
        };
        const LineEdits& around = lines[number];
        write(around.entry);
        write(around.before);
        if (previous == nullptr || previous->file != line.file || previous->number + 1 != line.number)
            text += lineMarker(line);
        text += around.dropped ? "\n" : line.text + "\n";
        previous = &line;
        write(around.after);
    }
    return text;
}

} // namespace dvm::fortran
