#pragma once

#include "translator/c/lowering/unit_lowering.h"

namespace dvm::c {

/// One `for` of a parallel nest.
struct NestLoop {
    const clang::ForStmt* statement = nullptr;
    const clang::VarDecl* index = nullptr;
    bool declaresIndex = false;
    const clang::Expr* first = nullptr;
    const clang::Expr* limit = nullptr; ///< In the type of the comparison.
    dvmh::Comparison comparison = dvmh::Comparison::Less;
    const clang::Expr* step = nullptr; ///< Null for `++` and `--`.
    bool subtracts = false;
    std::optional<long> constantStep; ///< With its sign.
    bool keepsLastValue = true;       ///< The index gets its serial value, if it may be read after the loop.

    [[nodiscard]] std::vector<const clang::Expr*> header() const;
};

/// The loops that a parallel loop's directive applies to, outermost first. Throws model::Refusal.
std::vector<NestLoop> readNest(const Marker& marker, const UnitLowering& unit);
/// The same for loops that the planner has chosen. Their tests may also be `limit > i` or `i != limit`.
std::vector<NestLoop> readNest(llvm::ArrayRef<const clang::Stmt*> loops, const UnitLowering& unit);

} // namespace dvm::c
