#include "translator/fortran/source/enclosing_units.h"

#include "translator/fortran/source/references.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Regex.h>

namespace dvm::fortran {
namespace {

const ProgramUnit* unitAmong(const std::vector<ProgramUnit>& units, std::size_t line, const ParsedSource& source) {
    for (const ProgramUnit& unit : units)
        if ((!unit.header || source.lineOf(unit.header->begin) < line) &&
            line < source.lineOf(unit.endStatement.begin)) {
            const ProgramUnit* inner = unitAmong(unit.children, line, source);
            return inner != nullptr ? inner : &unit;
        }
    return nullptr;
}

/// The name in a SUBROUTINE or FUNCTION statement, which is given without blanks; empty for other statements.
std::string procedureBegunBy(llvm::StringRef code) {
    static const llvm::Regex header("^(pure|impure|elemental|recursive|non_recursive|module|doubleprecision|"
                                    "(integer|real|complex|logical|character|type|class)(\\*[0-9]+|\\*?\\(.*\\))?)*"
                                    "(subroutine([a-z][a-z0-9_$]*)|function([a-z][a-z0-9_$]*)\\()");
    llvm::SmallVector<llvm::StringRef> parts;
    return header.match(code, &parts) ? parts[5].str() + parts[6].str() : "";
}

} // namespace

const ProgramUnit* unitAt(std::size_t line, const ParsedSource& source) {
    return unitAmong(source.program().units, line, source);
}

const ProgramUnit& unitDeclaring(const SourceDirective& directive, const ParsedSource& source) {
    const ProgramUnit* unit = unitAt(directive.line, source);
    if (unit == nullptr)
        directive.refuse("must stand among the declarations of a program unit");
    return *unit;
}

const Statement* blockAround(std::size_t line, const ProgramUnit& unit, const ParsedSource& source) {
    const Statement* block = nullptr;
    forEachStatement(unit.body, [&](const Statement& s) {
        if (s.kind == Statement::Kind::Block && source.lineOf(s.source.begin) < line && line < source.lineOf(s.end - 1))
            block = &s;
    });
    return block;
}

std::optional<std::string> interfaceAround(std::size_t line, const ProgramUnit& unit, const ParsedSource& source) {
    std::vector<std::string> blocks; // For each open block, its latest procedure.
    for (Span text = source.logicalLine(unit.header ? unit.header->begin : 0); source.lineOf(text.begin) < line;
         text = source.logicalLine(text.end + 1)) {
        std::string code(source.cooked(text));
        std::erase(code, ' ');
        const bool isStatement = code.find('=') == std::string::npos || code.ends_with(")");
        if (isStatement && (code.starts_with("interface") || code == "abstractinterface"))
            blocks.emplace_back();
        else if (blocks.empty())
            continue;
        else if (isStatement && code.starts_with("endinterface"))
            blocks.pop_back();
        else if (std::string name = procedureBegunBy(code); !name.empty())
            blocks.back() = std::move(name);
    }
    return blocks.empty() ? std::nullopt : std::optional(blocks.back());
}

} // namespace dvm::fortran
