#include "translator/fortran/lowering/impure_procedures.h"

#include "translator/fortran/lowering/unit_lowering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace dvm::fortran {
namespace {

bool callsRuntime(const ProgramUnit& procedure, const SymbolSet& impure, const UnitLowering& unit) {
    bool calls =
        llvm::any_of(procedure.children, [&](const ProgramUnit& inner) { return impure.contains(inner.symbol); });
    forEachStatement(procedure.body, [&](const Statement& s) {
        calls |= s.kind == Statement::Kind::Marker && !unit.source.directiveOf(s).traits().allowedInKernels;
        for (const Expr* operand : s.operands)
            forEachPart(operand, [&](const Expr& part) {
                calls |= part.kind == Expr::Kind::Call && part.symbol != nullptr && !impure.empty() &&
                         impure.contains(unit.definitionOf(*part.symbol));
            });
    });
    return calls;
}

/// Returns false for a separate module procedure, whose header must agree with its interface.
bool editHeader(Span header, UnitLowering& unit) {
    static const llvm::Regex pure("^(.*[) 0-9]|elemental|recursive)?(pure).*(subroutine|function)");
    const llvm::StringRef text = unit.source.cooked(header);
    if (text.take_front(std::min(text.find("subroutine"), text.find("function"))).contains("module"))
        return false;
    llvm::SmallVector<llvm::StringRef> parts;
    const bool saysPure = pure.match(text, &parts);
    const std::size_t at = header.begin + (saysPure ? parts[2].data() - text.data() : 0);
    unit.host.replace({at, at}, {saysPure ? "im" : "impure "});
    return true;
}

void visit(const std::vector<ProgramUnit>& units, SymbolSet& impure, UnitLowering& unit) {
    for (const ProgramUnit& procedure : units) {
        visit(procedure.children, impure, unit);
        if (procedure.symbol != nullptr && procedure.symbol->pure && !impure.contains(procedure.symbol) &&
            callsRuntime(procedure, impure, unit) && editHeader(*procedure.header, unit))
            impure.insert(procedure.symbol);
    }
}

} // namespace

SymbolSet makeImpureWhereNeeded(UnitLowering& unit) {
    SymbolSet impure;
    if (unit.source.dialect() == dvmh::Dialect::Dvmh)
        return impure;
    for (std::size_t known = SIZE_MAX; std::exchange(known, impure.size()) != impure.size();)
        visit(unit.source.program().units, impure, unit);
    return impure;
}

} // namespace dvm::fortran
