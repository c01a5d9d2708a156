#include "translator/fortran/lowering/overlap.h"

#include "translator/fortran/intrinsics/intrinsics.h"
#include "translator/fortran/source/references.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Expr::Kind;

bool mayAlias(const Expr& one, const Expr& other) {
    const std::vector<const Symbol*> a = chainOf(one);
    const std::vector<const Symbol*> b = chainOf(other);
    const auto hasPointer = [](const auto& chain) {
        return llvm::any_of(chain, [](const Symbol* s) { return s->pointer; });
    };
    // Two dummy arguments may be associated with the same target.
    const auto mayAliasTarget = [](const Symbol& s) {
        return s.dummy && s.target && !s.contiguous && (s.rank == 0 || s.shape == Symbol::Shape::AssumedShape);
    };
    if (a[0] != b[0] && a[0]->target && b[0]->target && (mayAliasTarget(*a[0]) || mayAliasTarget(*b[0])))
        return true;
    const auto [endOfA, endOfB] = std::ranges::mismatch(a, b);
    return endOfA == a.end() || endOfB == b.end() || (a[0]->equivalenced && b[0]->equivalenced) ||
           (a[0]->crayPointee || b[0]->crayPointee) || (hasPointer(a) && (hasPointer(b) || b[0]->target)) ||
           (hasPointer(b) && a[0]->target);
}

bool isWholeRange(const Expr* subscript) {
    return subscript->kind == Kind::Triplet && subscript->operands[0] == nullptr && subscript->operands[1] == nullptr &&
           constantOf(subscript->operands[2]) == 1;
}

const Expr& withoutWholeRanges(const Expr& designator) {
    const bool whole =
        designator.kind == Kind::Element && llvm::all_of(llvm::drop_begin(designator.operands), isWholeRange);
    return whole ? *designator.operands[0] : designator;
}

/// Whether the two designators select the same elements in the same order, or no common element.
bool areSameOrDisjoint(const Expr& one, const Expr& other) {
    const Expr& a = withoutWholeRanges(one);
    const Expr& b = withoutWholeRanges(other);
    if (a.kind != b.kind || a.symbol != b.symbol || a.operands.size() != b.operands.size())
        return false;
    const auto agree = [](const Expr* x, const Expr* y) {
        if (x->kind == Kind::Triplet || y->kind == Kind::Triplet)
            return isSame(x, y);
        return x->rank == 0 && y->rank == 0;
    };
    return a.kind == Kind::Name ||
           (areSameOrDisjoint(*a.operands[0], *b.operands[0]) &&
            std::equal(a.operands.begin() + 1, a.operands.end(), b.operands.begin() + 1, agree));
}

/// Scalars, array constructors and the results of functions are computed before the first store, so they never overlap.
bool overlaps(const Expr& target, const Expr* value, bool inStep) {
    if (value == nullptr || value->rank == 0 || value->kind == Kind::Array ||
        (value->kind == Kind::Call && (value->symbol == nullptr || !value->symbol->elemental)))
        return false;
    if (isDesignator(*value)) {
        const auto isVectorOverlap = [&](const Expr* subscript) { return overlaps(target, subscript, false); };
        return (mayAlias(target, *value) && !(inStep && areSameOrDisjoint(target, *value))) ||
               (value->kind == Kind::Element && llvm::any_of(llvm::drop_begin(value->operands), isVectorOverlap));
    }
    inStep &= value->kind != Kind::Intrinsic || !takesWholeArrays(value->name);
    return llvm::any_of(value->operands, [&](const Expr* operand) { return overlaps(target, operand, inStep); });
}

/// Whether both designators subscript one array with each of the indices, alone and in the same dimension. Their
/// elements are then different ones in each iteration.
bool moveTogether(const Expr& a, const Expr& b, const SymbolSet& indices) {
    if (a.kind != Kind::Element || b.kind != Kind::Element || !isSame(a.operands[0], b.operands[0]))
        return false;
    SymbolSet shared;
    for (const auto& [one, other] : llvm::zip_equal(a.operands, b.operands)) {
        const Expr* index = one->kind == Kind::Intrinsic && one->name == "convert" ? one->operands[0] : one;
        if (index->kind == Kind::Name && isSame(one, other))
            shared.insert(index->symbol);
    }
    return std::ranges::includes(shared, indices);
}

} // namespace

bool mayOverlap(const Expr& target, const Expr& value, bool inStep) {
    return overlaps(target, &value, inStep);
}

bool mayShareMemory(const Expr& target, const Expr& value) {
    return isDesignator(target) && isDesignator(value) && mayAlias(target, value);
}

bool readsMemoryOf(const Expr& target, const Expr* value, const std::function<bool(const Expr&)>& counts) {
    if (value == nullptr)
        return false;
    if (isDesignator(*value) && mayShareMemory(target, *value) && counts(*value))
        return true;
    const bool inquires = value->kind == Kind::Intrinsic && isInquiry(value->name) && !value->operands.empty() &&
                          value->operands[0] != nullptr && value->operands[0]->kind == Kind::Name;
    const auto inner =
        llvm::ArrayRef(value->operands).drop_front(inquires || (isDesignator(*value) && !value->operands.empty()));
    return llvm::any_of(inner, [&](const Expr* operand) { return readsMemoryOf(target, operand, counts); });
}

std::vector<const Expr*> targetsIn(const Statement& construct) {
    std::vector<const Expr*> targets;
    forEachStatement({&construct, 1}, [&](const Statement& s) {
        // A call here is a defined assignment.
        const bool calls = s.kind == Statement::Kind::Call && !s.operands[0]->operands.empty();
        const Expr* target = calls ? s.operands[0]->operands[0] : nullptr;
        if (s.kind == Statement::Kind::Assign)
            target = s.operands[0];
        if (target != nullptr && isDesignator(*target))
            targets.push_back(target);
    });
    return targets;
}

bool hasIndependentIterations(const Statement& forall) {
    SymbolSet indices;
    forEachStatement({&forall, 1}, [&](const Statement& s) { indices.insert(s.symbols.begin(), s.symbols.end()); });
    bool independent = true;
    for (const Expr* target : targetsIn(forall))
        forEachStatement({&forall, 1}, [&](const Statement& s) {
            const auto isOther = [&](const Expr& part) {
                return !isSame(&part, target) && !moveTogether(part, *target, indices);
            };
            for (const Expr* operand : s.operands)
                independent &= !readsMemoryOf(*target, operand, isOther);
        });
    return independent;
}

/// A contiguous section has whole dimensions, then at most one range with a stride of one, then single subscripts.
bool keepsContiguous(const Expr& section) {
    const auto isRange = [](const Expr* e) { return e->kind == Kind::Triplet && constantOf(e->operands[2]) == 1; };
    auto subscripts = llvm::ArrayRef(section.operands).drop_front().drop_while(isWholeRange);
    subscripts = subscripts.drop_front(!subscripts.empty() && isRange(subscripts[0]) ? 1 : 0);
    return llvm::all_of(subscripts, [](const Expr* e) { return e->kind != Kind::Triplet && e->rank == 0; });
}

bool isSame(const Expr* a, const Expr* b) {
    if (a == nullptr || b == nullptr)
        return a == b;
    if (a->kind == Kind::Constant)
        return constantOf(a) && constantOf(a) == constantOf(b);
    return a->kind == b->kind && a->kind != Kind::Unknown && a->symbol == b->symbol && a->name == b->name &&
           std::ranges::equal(a->operands, b->operands, isSame);
}

} // namespace dvm::fortran
