#pragma once

#include "translator/fortran/lowering/lowering_part.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace dvm::fortran {

/// The symbol table of one body: which names are its own, and what each of those stands for.
class Bindings : LoweringPart {
public:
    explicit Bindings(const BodyContext& context) : LoweringPart(context) {}

    /// The part of the source that a step covers. The variables of the BLOCK constructs there are its own.
    void setExtent(Span extent) { extent_ = extent; }
    /// Whether the variable belongs to the iteration or call, and not to the host.
    [[nodiscard]] bool isOwn(const Symbol& symbol) const;
    /// Whether it is a name of an ASSOCIATE construct that stands in the region, around the step. The region's
    /// directive cannot name it, so the step uses its selector instead.
    [[nodiscard]] bool standsForSelector(const Symbol& symbol) const;
    /// Whether host code can follow the designator to its memory before the body runs.
    [[nodiscard]] bool hostFollows(const Expr& e, bool throughElements) const;

    /// Gives each iteration a copy of the variable.
    void makePrivate(const Symbol& symbol) { privates_.insert(&symbol); }
    [[nodiscard]] bool isPrivate(const Symbol& symbol) const { return privates_.contains(&symbol); }
    [[nodiscard]] const SymbolSet& privates() const { return privates_; }

    void bind(const Symbol& symbol, Entity entity) { bound_[&symbol] = std::move(entity); }
    void unbindAllOf(const Scope* scope);
    [[nodiscard]] bool isBound(const Symbol& symbol) const { return bound_.contains(&symbol); }
    [[nodiscard]] const Entity& entityOf(const Symbol& symbol) const { return bound_.at(&symbol); }

    /// For a name that could not be bound, which matters only if it is used.
    void markUnsupported(const Symbol& symbol, const Unsupported& reason) {
        unsupported_.insert_or_assign(&symbol, reason);
    }
    void clearUnsupported(const Symbol& symbol) { unsupported_.erase(&symbol); }
    /// Throws the reason that the name was marked with, if there is one.
    void requireSupported(const Symbol& symbol) const;

    /// The procedure's variables are the body's own while the result lives.
    [[nodiscard]] auto enter(const ProgramUnit& procedure) {
        procedures_.push_back(&procedure);
        return llvm::make_scope_exit([this] { procedures_.pop_back(); });
    }
    /// The procedure that is being defined, if any, and then the ones that are being inlined.
    [[nodiscard]] const std::vector<const ProgramUnit*>& procedures() const { return procedures_; }
    [[nodiscard]] bool isWithin(const ProgramUnit& procedure) const {
        return llvm::is_contained(procedures_, &procedure);
    }

    void noteUse(const Symbol& symbol);
    /// A private variable that an internal procedure uses by host association; null if there is none.
    [[nodiscard]] const Symbol* sharedWithInternal() const { return sharedWithInternal_; }

private:
    Span extent_;
    SymbolSet privates_;
    std::map<const Symbol*, Entity> bound_;
    std::map<const Symbol*, Unsupported> unsupported_;
    std::vector<const ProgramUnit*> procedures_;
    const Symbol* sharedWithInternal_ = nullptr;
};

} // namespace dvm::fortran
