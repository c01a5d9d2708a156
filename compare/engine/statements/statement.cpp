#include "compare/engine/statements/statement.h"

#include "compare/engine/statements/c_text.h"
#include "compare/engine/statements/fortran_calls.h"
#include "compare/report/source/lines.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>
#include <mutex>

namespace dvm {
namespace {

// This runs in exit handlers too, so its tables must need no destructor.

/// Fortran words that may precede a parenthesis and are not arrays. A missing word only makes a name less certain.
constexpr std::string_view fortranWords[] = {
    "abs",    "aimag",  "all",    "any",      "atan",  "call",   "cmplx",  "conjg",     "cos",   "count",
    "cshift", "dabs",   "dble",   "dmax1",    "dsqrt", "else",   "elseif", "eoshift",   "exp",   "dot_product",
    "if",     "int",    "log",    "matmul",   "max",   "maxloc", "maxval", "merge",     "min",   "minloc",
    "minval", "mod",    "modulo", "nint",     "norm2", "pack",   "print",  "product",   "real",  "reshape",
    "sign",   "sin",    "size",   "spread",   "sqrt",  "sum",    "then",   "transpose", "where", "while",
    "write",  "lbound", "ubound", "transfer", "do"};
constexpr std::string_view cWords[] = {"char", "const", "double", "else", "false", "float",
                                       "int",  "long",  "return", "true", "void"};

/// An include file may have any suffix.
bool isFortran(std::string_view source, const std::string& path) {
    const auto endsAsC = [](const Line& line) { return trimmed(line.text).ends_with(';'); };
    return hasFortranSuffix(path) || (!path.ends_with(".c") && std::ranges::none_of(linesOf(source), endsAsC));
}

std::string withoutStrings(std::string code) {
    for (std::size_t open = 0; (open = code.find_first_of("'\"", open)) != nowhere; code[open] = ' ')
        code.erase(open, std::min(code.find(code[open], open + 1), code.size() - 1) - open);
    return code;
}

/// gfortran gives the line on which a statement ends.
Statement fortranStatement(const FortranText& text, std::size_t index) {
    const std::vector<std::size_t> indices = text.linesWith(index);
    std::string code;
    for (const std::size_t each : indices)
        code += text.lines[each].code();
    return {static_cast<int>(indices.front() + 1), true, std::string(trimmed(text.lines[indices.front()].text)),
            boost::to_lower_copy(withoutStrings(code))};
}

/// The line, and any further lines that it takes to close its parentheses.
Statement cStatement(const std::string& masked, const Line& line, int number) {
    std::size_t end = line.begin;
    for (int depth = 0; end < masked.size() && (end < line.end() || (depth > 0 && masked[end] != ';')); ++end)
        depth += static_cast<int>(masked[end] == '(') - static_cast<int>(masked[end] == ')');
    std::string code = masked.substr(line.begin, end - line.begin);
    std::ranges::replace_if(code, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return {number, false, std::string(trimmed(line.text)), code};
}

/// The position of the first of `stops` after `at` that is outside all brackets; otherwise the end of the code.
std::size_t findOutside(std::string_view code, std::size_t at, std::string_view stops) {
    for (int depth = 0; at < code.size() && (depth > 0 || stops.find(code[at]) == nowhere); ++at)
        depth += nesting(code[at]);
    return at;
}

/// The end of the control list in `WRITE (...)`, which holds no output item but may name a namelist.
std::size_t endOfOutputControls(std::string_view code) {
    const std::size_t open = code.find('(');
    return open != nowhere && trimmed(code.substr(0, open)) == "write" ? findOutside(code, open + 1, ")") : 0;
}

/// Where the statement names a function of a library that takes the program's buffers.
std::size_t findLibraryCall(std::string_view code) {
    const std::string lowered = boost::to_lower_copy(std::string(code));
    for (const char* beginning : {"mpi_", "acc_", "free(", "deallocate", "alloc(", "memset", "memcpy", "memmove"})
        if (const std::size_t found = lowered.find(beginning); found != nowhere)
            return found;
    return nowhere;
}

/// Empty if the statement does not show the call, as with a macro.
std::string_view libraryArgument(std::string_view code, int number) {
    std::size_t begin = code.find('(', findLibraryCall(code));
    for (; begin < code.size() && code[begin] != ')'; --number) {
        const std::size_t end = findOutside(code, begin + 1, ",)");
        if (number == 0)
            return code.substr(begin + 1, end - begin - 1);
        begin = end;
    }
    return {};
}

std::size_t endOfName(std::string_view code, std::size_t at, bool fortran) {
    for (; at < code.size(); ++at)
        if (code.substr(at).starts_with("->"))
            ++at;
        else if (!isNameCharacter(code[at]) && code[at] != (fortran ? '%' : '.'))
            break;
    return at;
}

/// `before` is all that precedes a name.
bool dereferences(std::string_view before) {
    if (!before.ends_with('*'))
        return false;
    before = trimmed(before.substr(0, before.size() - 1));
    return before.empty() || (!isNameCharacter(before.back()) && before.back() != ')' && before.back() != ']');
}

/// `after` is all that follows a name.
bool assigns(std::string_view after) {
    while (after.starts_with('[') || after.starts_with('('))
        after = trimmed(after.substr(std::min(findOutside(after, 1, ")]") + 1, after.size())));
    return after.starts_with('=') && !after.starts_with("==");
}

/// A source file, which is scanned once however many findings point into it.
struct ScannedSource {
    ScannedSource(std::string text, const std::string& path) : source(std::move(text)), lines(linesOf(source)) {
        if (isFortran(source, path))
            fortran = readFortran(source, path);
        else
            masked = blankOutNonCode(source);
    }
    ScannedSource(const ScannedSource&) = delete;
    ScannedSource& operator=(const ScannedSource&) = delete;

    std::string source;
    std::vector<Line> lines;
    std::optional<FortranText> fortran;
    std::string masked; ///< In C, the source without comments and the contents of strings.
};

} // namespace

Statement statementAt(const std::string& path, int line) {
    static std::mutex mutex;
    static auto& scannedByPath = *new std::map<std::string, std::optional<ScannedSource>>;
    const std::lock_guard lock(mutex);
    std::optional<ScannedSource>& scanned = scannedByPath[path];
    if (std::string source = readSource(path).value_or(""); !scanned || scanned->source != source)
        scanned.emplace(std::move(source), path);
    if (line < 1 || line > std::ssize(scanned->lines))
        return {line};
    if (!scanned->fortran)
        return cStatement(scanned->masked, scanned->lines[line - 1], line);
    const FortranText& text = *scanned->fortran;
    return text.lines[line - 1].kind == FortranLine::Kind::Comment ? Statement{line} : fortranStatement(text, line - 1);
}

std::vector<Mention> mentionsIn(const Statement& statement, std::optional<int> argument) {
    const std::string_view code = argument ? libraryArgument(statement.code, *argument) : statement.code;
    std::vector<Mention> mentions;
    for (std::size_t at = statement.fortran ? endOfOutputControls(code) : 0; at < code.size();) {
        const std::size_t end = isNameCharacter(code[at]) ? endOfName(code, at, statement.fortran) : at + 1;
        const std::string_view name = code.substr(at, end - at);
        const std::string_view after = trimmed(code.substr(end));
        const bool isName = isNameCharacter(name[0]) && std::isdigit(static_cast<unsigned char>(name[0])) == 0;
        const bool isVariable = statement.fortran ? std::ranges::count(fortranWords, name) == 0
                                                  : std::ranges::count(cWords, name) == 0 && !after.starts_with('(');
        if (isName && isVariable && !boost::istarts_with(name, "mpi_") && !assigns(after))
            mentions.push_back({std::string(name), statement.fortran ? after.starts_with('(')
                                                                     : after.starts_with('[') ||
                                                                           dereferences(trimmed(code.substr(0, at)))});
        at = end;
    }
    return mentions;
}

std::string scalarAssignedBy(const Statement& statement) {
    const std::string_view code = statement.code;
    const std::size_t equals = findOutside(code, 0, "=");
    if (equals == code.size() || code.substr(equals).starts_with("=="))
        return {};
    const std::string_view target = code.substr(0, code.find_last_not_of(" \t+-*/=", equals) + 1);
    return {std::ranges::find_if_not(target.rbegin(), target.rend(), isNameCharacter).base(), target.end()};
}

} // namespace dvm
