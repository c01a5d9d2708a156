#include "compare/tools/fixing/fortran_statements.h"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace dvm {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

std::string_view withoutLeadingZeros(std::string_view number) {
    return number.substr(std::min(number.find_first_not_of('0'), number.size()));
}

/// In fixed form the first statement of a line has its label in columns of its own.
void readLabelField(WrittenStatement& statement, const FortranText& text, std::size_t line) {
    const std::string_view field =
        text.lines[line].text.substr(0, std::min(text.lines[line].codeBegin, fortran::SourceForm::markColumn));
    const std::size_t first = field.find_first_of(decimalDigits);
    if (first == nowhere)
        return;
    statement.labelBegin = {line, first};
    statement.labelWidth = field.find_last_of(decimalDigits) + 1 - first;
    for (const char c : field)
        if (decimalDigits.find(c) != nowhere)
            statement.label += c;
}

void takeLabelFromCode(WrittenStatement& statement) {
    const std::size_t digits = statement.code.find_first_not_of(decimalDigits);
    if (digits > 0 && digits != nowhere) {
        statement.label = statement.code.substr(0, digits);
        statement.labelBegin = statement.points.front();
        statement.labelWidth = digits;
        statement.code.erase(0, digits);
        statement.points.erase(statement.points.begin(),
                               statement.points.begin() + static_cast<std::ptrdiff_t>(digits));
    }
    statement.label = std::string(withoutLeadingZeros(statement.label));
}

/// The number that the text begins with.
std::string_view numberAtStart(std::string_view text) {
    return withoutLeadingZeros(text.substr(0, text.find_first_not_of(decimalDigits)));
}

bool isLoopEndedBy(std::string_view code, std::string_view label) {
    const std::size_t colon = std::ranges::find_if_not(code, isNameCharacter) - code.begin();
    if (code.substr(colon).starts_with(':'))
        code.remove_prefix(colon + 1);
    return code.starts_with("do") && numberAtStart(code.substr(2)) == label;
}

/// Labels follow GO TO, ASSIGN, ERR= and its like, the `*` or `&` of an argument, or the test of an arithmetic IF.
bool mayJumpTo(std::string_view code, std::string_view label) {
    const bool listsLabels = code.find("goto") != nowhere || code.find("assign") != nowhere ||
                             (code.starts_with("if(") && decimalDigits.find(code.back()) != nowhere &&
                              code.find_first_not_of("0123456789,", code.rfind(')') + 1) == nowhere);
    for (std::size_t at = 1; at < code.size(); ++at) {
        const std::string_view before = code.substr(0, at);
        if (decimalDigits.find(before.back()) != nowhere || numberAtStart(code.substr(at)) != label)
            continue;
        const auto follows = [&](std::string_view word) { return before.ends_with(word); };
        if (listsLabels || std::ranges::any_of(std::array{"err=", "end=", "eor=", "(*", ",*", "(&", ",&"}, follows))
            return true;
    }
    return false;
}

} // namespace

std::vector<WrittenStatement> statementsAround(const FortranText& text, std::size_t line) {
    const std::vector<std::size_t> indices = text.linesWith(line);
    std::vector<WrittenStatement> statements(1);
    if (text.form.fixed())
        readLabelField(statements.front(), text, indices.front());
    char quote = 0;
    for (const std::size_t index : indices) {
        const FortranLine& own = text.lines[index];
        for (std::size_t column = own.codeBegin; column < own.codeEnd; ++column) {
            const char c = own.text[column];
            if (c == quote || (quote == 0 && (c == '\'' || c == '"')))
                quote = c == quote ? '\0' : c;
            if (c == ';' && quote == 0) {
                statements.emplace_back();
            } else if (blanks.find(c) == nowhere) {
                statements.back().code += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
                statements.back().points.push_back({index, column});
            }
        }
    }
    std::erase_if(statements, [](const WrittenStatement& statement) { return statement.code.empty(); });
    std::ranges::for_each(statements, takeLabelFromCode);
    return statements;
}

/// A label is unique in its procedure, so a DO that names it belongs to the next statement that has it. Only jumps from
/// inside that loop are allowed.
LabelUse useOfLabel(const FortranText& text, const WrittenStatement& statement) {
    LabelUse use;
    bool jumps = false;
    for (std::size_t line = statement.points.front().line + 1; line-- > 0;) {
        if (text.lines[line].kind != FortranLine::Kind::Statement || text.lines[line].continues)
            continue;
        const std::vector<WrittenStatement> statements = statementsAround(text, line);
        for (const WrittenStatement& other : std::views::reverse(statements)) {
            if (other.points.front() >= statement.points.front())
                continue;
            if (other.label == statement.label || other.code == "end" || other.code == "contains" ||
                other.code.starts_with("endsubroutine") || other.code.starts_with("endfunction"))
                return use;
            if (isLoopEndedBy(other.code, statement.label))
                use = {true, jumps};
            else
                jumps |= mayJumpTo(other.code, statement.label);
        }
    }
    return use;
}

} // namespace dvm
