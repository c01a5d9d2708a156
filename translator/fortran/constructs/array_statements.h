// Divides an array assignment, a WHERE, or an assignment that reduces an array into steps whose elements are
// independent. What must be complete before the first store, such as a sum or an overlapping value, goes into a
// temporary variable in a step of its own.
#pragma once

#include "translator/fortran/lowering/host_shapes.h"
#include "translator/fortran/lowering/unit_lowering.h"

namespace dvm::fortran {

struct ArrayStep {
    enum class Kind : char {
        OnHost,    ///< It sets a scalar temporary.
        Scalars,   ///< A device runs it once.
        Elements,  ///< A device runs it for each element.
        Reduction, ///< It assigns a call of SUM or a similar function, to which a device adds each element.
    };

    Kind kind;
    Statement statement;               ///< It uses the temporaries of earlier steps.
    std::string text;                  ///< The statement as host code; empty for the last step, which is the user's.
    std::vector<std::string> extents;  ///< As host code.
    std::vector<const Expr*> integers; ///< What the host evaluates for the extents.
};

struct ArrayStatement {
    std::vector<ArrayStep> steps;
    std::vector<std::pair<const Symbol*, std::string>> temporaries; ///< Each with the text that it stands for.
    emit::Statements allocations; ///< Of the temporary arrays, for the start of the region.
    /// The parts of the user's text that temporaries stand for, with their names.
    std::vector<std::pair<Span, std::string>> replacements;
};

/// The array statements of one region.
class ArrayStatements {
public:
    /// `scope` is the region's, and `changed` holds all that the region may change.
    ArrayStatements(UnitLowering& unit, const Scope* scope, const SymbolSet& changed)
        : unit_(unit), changed_(changed), scope_{.kind = Scope::Kind::Construct, .parent = scope} {}

    /// Null if it is another statement, or its elements must be computed one after another.
    const ArrayStatement* find(const Statement& s);
    /// The region's scope, with the temporaries added.
    [[nodiscard]] const Scope* scope() const { return &scope_; }

private:
    class Divider;

    UnitLowering& unit_;
    const SymbolSet& changed_;
    Scope scope_;
    std::map<const Statement*, std::optional<ArrayStatement>> known_;
    std::deque<Symbol> temporaries_;
    std::deque<Expr> expressions_;
};

} // namespace dvm::fortran
