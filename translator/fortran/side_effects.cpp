#include "translator/fortran/side_effects.h"

#include "translator/fortran/references.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

bool mayName(const Symbol& procedure, const Symbol& variable, const UnitLowering& unit) {
    std::vector reached = {&procedure};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const ProgramUnit* body = unit.bodyOf(*reached[next]);
        if (body == nullptr && (variable.common != nullptr || variable.owner == reached[next]->owner))
            return true;
        if (body == nullptr)
            continue;
        for (const std::vector<const Symbol*>& chain : namesIn(unit.source.cooked(unit.spanOf(*body)), body->scope)) {
            const Symbol* named = chain[0];
            if (named == &variable || (named->common != nullptr && variable.common != nullptr))
                return true;
            if (named->kind == Symbol::Kind::Procedure && named->hasInterface && !llvm::is_contained(reached, named))
                reached.push_back(named);
        }
    }
    return false;
}

bool drawsRandomNumbers(const Expr& part) {
    return llvm::is_contained(std::array{"rand", "ran", "irand", "random_number"}, part.name);
}

bool changesOuterState(const ProgramUnit& function) {
    bool changes = false;
    forEachStatement(function.body, [&](const Statement& s) {
        const Symbol* target = s.kind == Statement::Kind::Assign ? rootOf(*s.operands[0]) : nullptr;
        changes |= target != nullptr && (isGlobal(*target) || target->saved || (target->dummy && !target->byValue));
        for (const Expr* operand : s.operands)
            forEachPart(operand, [&](const Expr& part) { changes |= drawsRandomNumbers(part); });
    });
    return changes;
}

} // namespace

bool callsReaderOf(const Symbol& variable, const Expr& value, const UnitLowering& unit) {
    bool calls = false;
    forEachPart(&value, [&](const Expr& part) {
        calls |= part.kind == Expr::Kind::Call && part.rank > 0 && part.symbol != nullptr && part.symbol->elemental &&
                 mayName(*part.symbol, variable, unit);
    });
    return calls;
}

std::optional<std::string> sideEffectOf(const Expr& value, const UnitLowering& unit) {
    std::optional<std::string> name;
    forEachPart(&value, [&](const Expr& part) {
        if (part.kind != Expr::Kind::Call || part.symbol == nullptr)
            return;
        const ProgramUnit* body = unit.bodyOf(*part.symbol);
        if (drawsRandomNumbers(part) || (body != nullptr && changesOuterState(*body)))
            name = part.name;
    });
    return name;
}

} // namespace dvm::fortran
