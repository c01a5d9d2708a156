#include "translator/fortran/lowering/bindings.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {

bool Bindings::isOwn(const Symbol& symbol) const {
    if (privates_.contains(&symbol) || bound_.contains(&symbol) || unsupported_.contains(&symbol))
        return true;
    if (symbol.common != nullptr)
        return false;
    if (standsForSelector(symbol))
        return true;
    if (symbol.owner->kind == Scope::Kind::Construct && contains(extent_, symbol.declaration))
        return true;
    return llvm::any_of(procedures_, [&](const ProgramUnit* procedure) {
        return symbol.owner == procedure->scope ||
               (symbol.owner->kind == Scope::Kind::Construct && contains(unit_.spanOf(*procedure), symbol.declaration));
    });
}

bool Bindings::standsForSelector(const Symbol& symbol) const {
    return symbol.kind == Symbol::Kind::Association && changed_ != nullptr && !bound_.contains(&symbol) &&
           !nameIn(scope_, symbol);
}

/// The host follows a subscript only on the way to an allocatable or pointer component; otherwise the whole array of
/// structures is one variable.
bool Bindings::hostFollows(const Expr& e, bool throughElements) const {
    if (e.kind == Expr::Kind::Name)
        return !isOwn(*e.symbol) &&
               (e.symbol->kind == Symbol::Kind::Variable || e.symbol->kind == Symbol::Kind::Association);
    if (e.kind == Expr::Kind::Component)
        return e.operands[0]->rank == 0 && !e.symbol->isParent &&
               (changed_ != nullptr || rootOf(e)->common == nullptr) &&
               hostFollows(e.operands[0]->symbol != nullptr && e.operands[0]->symbol->isParent
                               ? *e.operands[0]->operands[0]
                               : *e.operands[0],
                           throughElements || isIndirect(*e.symbol));
    if (e.kind != Expr::Kind::Element || !throughElements || changed_ == nullptr)
        return false;
    bool steady = hostFollows(*e.operands[0], true);
    for (const Expr* subscript : llvm::drop_begin(e.operands)) {
        steady &= isSpellable(*subscript);
        forEachPart(subscript, [&](const Expr& part) {
            steady &= part.kind != Expr::Kind::Name || (hostFollows(part, false) && !changed_->contains(part.symbol));
        });
    }
    return steady;
}

void Bindings::unbindAllOf(const Scope* scope) {
    std::erase_if(bound_, [&](const auto& entry) { return entry.first->owner == scope; });
}

void Bindings::requireSupported(const Symbol& symbol) const {
    if (unsupported_.contains(&symbol))
        throw Unsupported(unsupported_.at(&symbol));
}

void Bindings::noteUse(const Symbol& symbol) {
    if (isPrivate(symbol) && !procedures_.empty())
        sharedWithInternal_ = &symbol;
}

} // namespace dvm::fortran
