#pragma once

#include "translator/emit/fortran_host.h"
#include "translator/fortran/builder/types.h"
#include "translator/fortran/source/distributed_names.h"

namespace dvm::fortran {

/// The variables in the host's memory that some code uses, each with the way that host code describes it.
///
/// A path is a name, or a component that the host can reach before the code runs: `u`, `self%dye`, `blocks(n)%u`.
class OuterVariables {
public:
    /// The pointer or descriptor within a structure that leads to a variable.
    struct StoredPointer {
        int bytes;
        emit::HostVariable address;
    };

    struct Entry {
        const model::Variable* variable;
        const Symbol* root; ///< Null for a template.
        const Scope* scope; ///< Where the description is valid.
        emit::HostVariable description;
        const Symbol* last = nullptr; ///< The path's last component, or else its root.
        std::optional<StoredPointer> storedPointer;
    };

    OuterVariables(const ParsedSource& source, const DistributedNames& distributed, model::Builder& build, Types& types)
        : source_(source), distributed_(distributed), build_(build), types_(types) {}

    /// Throws Unsupported if code in that scope cannot describe it.
    const model::Variable* get(const Expr& path, const Scope* scope);
    /// Like `get`, but a directive may also list a scalar whose layout is not known.
    const model::Variable* getListed(const Expr& path, const Scope* scope);
    /// An array whose lower bound is not zero if the path is allocated or associated; or, with `present`, if its
    /// dummy is.
    const model::Variable* existenceOf(const Expr& path, const Scope* scope, bool present);
    /// A variable with the array's bounds and no memory, so that asking for the bounds copies no elements.
    const model::Variable* shapeOf(const Expr& array, const Scope* scope);
    /// `bounds` is empty except in the directive that creates the template.
    const model::Variable* getTemplate(const DistributedNames::Entry& entry,
                                       const std::vector<std::pair<std::string, std::string>>& bounds);
    const model::Variable* addRemoteCopy(const model::Variable* array);
    /// Makes messages call a temporary by the text that it stands for. Must come before its first use.
    void nameTemporary(const Symbol& temporary, std::string text) { temporaries_[&temporary] = std::move(text); }

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] const Entry& entryOf(const model::Variable* variable) const;
    [[nodiscard]] std::vector<const model::Variable*> variables() const;
    [[nodiscard]] std::vector<emit::HostVariable> descriptions() const;

private:
    const model::Variable* describe(const Expr& path, const Scope* scope, bool anyScalar);
    std::optional<StoredPointer> storedPointerOf(const Expr& path, const Scope* scope);
    const model::Variable* add(model::Variable variable, const Expr& path, const Scope* scope,
                               emit::HostVariable description);
    [[nodiscard]] std::string mismatchOf(const Expr& path, const std::string& designator, long bytes) const;

    const ParsedSource& source_;
    const DistributedNames& distributed_;
    model::Builder& build_;
    Types& types_;
    std::vector<Entry> entries_;
    std::map<const Symbol*, std::string> temporaries_;
    std::map<std::pair<const Symbol*, std::string>, const model::Variable*> known_;
};

/// How host code in that scope spells a path or a subscript, and under which conditions. Throws Unsupported if it
/// cannot.
emit::HostVariable describeOnHost(const Expr& path, const ParsedSource& source, const Scope* scope);

/// Which other names may reach the variable's memory.
model::Aliasing aliasingOf(const Symbol& variable);

/// Whether host code can repeat this subscript.
bool isSpellable(const Expr& subscript);

/// The name in the letter case of its declaration.
std::string declaredName(const Symbol& symbol, const ParsedSource& source);

} // namespace dvm::fortran
