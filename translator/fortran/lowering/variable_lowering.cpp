#include "translator/fortran/lowering/variable_lowering.h"

#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/expression_lowering.h"
#include "translator/fortran/lowering/globals.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {
namespace {

using Dimensions = std::vector<Entity::Dimension>;

bool hasOwnMemory(const Symbol& symbol, const Bindings& names) {
    return symbol.kind == Symbol::Kind::Variable ||
           (symbol.kind == Symbol::Kind::Association && names.isPrivate(symbol));
}

} // namespace

Entity VariableLowering::named(const Symbol& symbol) {
    names_.noteUse(symbol);
    names_.requireSupported(symbol);
    if (names_.standsForSelector(symbol))
        return expressions_.expression(*symbol.value);
    if (!names_.isBound(symbol)) {
        const std::size_t known = body_.locals.size();
        Entity entity = declare(symbol);
        if (!atEntry_ && body_.locals.size() > known && body_.locals.back()->sizedLate)
            throw Unsupported{fmt::format("dvm does not see where its own '{}' gets its size", symbol.name)};
        names_.bind(symbol, std::move(entity));
        for (const model::Variable* local : llvm::drop_begin(body_.locals, known))
            owners_.emplace(local, &symbol);
    }
    return names_.entityOf(symbol);
}

Entity VariableLowering::outer(const Expr& path) {
    const Symbol& root = *rootOf(path);
    const model::Type* type = unit_.types.lower(path.type);
    if (unit_.openMp.isThreadPrivate(root))
        throw Unsupported{fmt::format("it uses the threadprivate variable '{}'", root.name), true};
    if (changed_ == nullptr && !isBindable(root, unit_))
        throw Unsupported{fmt::format("it uses '{}', which dvm cannot find from another file", root.name), true};
    const model::Variable* variable = outer_.get(path, scope_);
    if (variable->distributionKind != dvmh::DistributionKind::None)
        variable->wholeDimensions = ~0U;
    if (variable->rank > 0)
        return out_.objectAt(build_.addressOf(build_.use(variable)), type, dimensionsOf(*path.symbol, *variable));
    if (changed_ != nullptr && !changed_->contains(&root) && !root.target && !root.pointer && !root.equivalenced &&
        !isGlobal(root) && !variable->member)
        out_.markSteady(variable);
    return CodeWriter::variable(build_.use(variable));
}

Expressions VariableLowering::wordsOfPointer(const Symbol& pointer) {
    if (names_.isOwn(pointer))
        named(pointer);
    return pointers_.contains(&pointer) ? pointers_.at(&pointer) : Expressions();
}

const model::Variable* VariableLowering::declareIndex(const Symbol& symbol) {
    const model::Variable* index = declareCopy(symbol);
    out_.markSteady(index);
    return index;
}

const model::Variable* VariableLowering::declareCopy(const Symbol& symbol) {
    names_.makePrivate(symbol);
    names_.bind(symbol, out_.newObject(declaredName(symbol, source_), unit_.types.lower(symbol.type),
                                       declaredDimensions(symbol)));
    return body_.locals.back();
}

const model::Variable* VariableLowering::declareReducedArray(const Expr& array) {
    const model::Variable& whole = *outer_.get(array, scope_);
    const model::Variable* slice = &out_.local(whole.name, build_.addressType());
    names_.makePrivate(*array.symbol);
    names_.bind(*array.symbol, out_.objectAt(build_.use(slice), whole.type, dimensionsOf(*array.symbol, whole)));
    return slice;
}

void VariableLowering::declareIfLate(const Symbol& symbol) {
    if (!hasOwnMemory(symbol, names_) || symbol.rank == 0 || symbol.pointer || names_.isBound(symbol))
        return;
    const model::Type* storage = symbol.allocatable ? nullptr : unit_.types.storageOf(symbol);
    if (storage != nullptr && CodeWriter::fitsThread(storage->size))
        return;
    names_.clearUnsupported(symbol);
    const llvm::SaveAndRestore atEntry(atEntry_, true);
    try {
        named(symbol);
    } catch (const Unsupported& reason) {
        names_.markUnsupported(symbol, reason);
    }
}

Dimensions VariableLowering::declaredDimensions(const Symbol& symbol) {
    const bool isPrivate = names_.isPrivate(symbol);
    if (symbol.allocatable || std::ssize(symbol.bounds) != symbol.rank || (isPrivate && !constantShape(symbol)))
        throw Unsupported{fmt::format("each iteration needs its own '{}', whose size is not known", symbol.name)};
    Dimensions dimensions;
    for (const auto& [lower, upper] : symbol.bounds) {
        const Expression* first = lower != nullptr ? out_.stable(expressions_.scalar(*lower)) : build_.index(1);
        const bool open = upper == nullptr || (isOpenEnded(symbol) && std::ssize(dimensions) + 1 == symbol.rank);
        dimensions.push_back(
            {first, open ? build_.index(DVMH_UNKNOWN)
                         : out_.tripCount(first, out_.stable(expressions_.scalar(*upper)), build_.index(1))});
    }
    return dimensions;
}

/// A variable is declared at its first use, which may be deep within its scope.
std::vector<const model::Variable*> VariableLowering::localsOf(const Statement& s, std::size_t first) const {
    const auto outlives = [&](const Symbol& symbol) {
        if (symbol.owner->kind == Scope::Kind::Construct && contains({s.source.begin, s.end}, symbol.declaration))
            return false;
        bool visible = names_.isPrivate(symbol);
        for (const Scope* scope = s.scope; scope != nullptr; scope = scope->parent)
            visible |= scope == symbol.owner;
        return visible;
    };
    std::vector<const model::Variable*> locals;
    for (const model::Variable* local : llvm::drop_begin(body_.locals, first))
        if (!owners_.contains(local) || !outlives(*owners_.at(local)))
            locals.push_back(local);
    return locals;
}

/// Bounds that the declaration fixes are constants; the others come with the kernel's arguments.
Dimensions VariableLowering::dimensionsOf(const Symbol& symbol, const model::Variable& variable) {
    const auto word = [&](int number) { return build_.shapeWord(&variable, number); };
    Dimensions dimensions;
    bool constantPitch = !variable.strided;
    for (int d = 0; d < variable.rank; ++d) {
        const Symbol::Bounds bounds = d < std::ssize(symbol.bounds) ? symbol.bounds[d] : Symbol::Bounds();
        const std::optional<long> lower = constantOf(isIndirect(symbol) ? nullptr : bounds.lower);
        const std::optional<long> upper = constantOf(bounds.upper);
        const Expression* extent = lower && upper ? build_.index(std::max(*upper - *lower + 1, 0L)) : word(d);
        if (isOpenEnded(symbol) && d + 1 == variable.rank)
            extent = build_.index(DVMH_UNKNOWN);
        dimensions.push_back({lower ? build_.index(*lower) : word(variable.rank + d), extent,
                              constantPitch ? nullptr : word((2 * variable.rank) + d)});
        constantPitch &= lower && upper;
    }
    return dimensions;
}

Entity VariableLowering::declare(const Symbol& symbol) {
    const bool isPrivate = names_.isPrivate(symbol);
    const auto isChanged = [&](const ProgramUnit* procedure) {
        return changedBy(procedure->body, source_).contains(&symbol) ||
               llvm::any_of(procedure->children,
                            [&](const ProgramUnit& inner) { return changedBy(inner.body, source_).contains(&symbol); });
    };
    if (symbol.value != nullptr && !symbol.pointer && !symbol.equivalenced && !isPrivate &&
        (symbol.kind == Symbol::Kind::Constant ||
         (!names_.procedures().empty() && llvm::none_of(names_.procedures(), isChanged)))) {
        // Any value but a table would need statements before every use.
        if (!isConstantData(*symbol.value) || symbol.value->rank != symbol.rank)
            throw Unsupported{fmt::format("it uses '{}', whose initial value dvm cannot read", symbol.name)};
        Expressions lowers;
        for (const Entity::Dimension& dimension : declaredDimensions(symbol))
            lowers.push_back(dimension.lower);
        return out_.rebased(expressions_.constant(*symbol.value), lowers);
    }
    if (!hasOwnMemory(symbol, names_) || (symbol.dummy && !isPrivate))
        throw Unsupported{fmt::format("it uses '{}', whose meaning dvm does not know", symbol.name), true};
    if (symbol.implicit && !isPrivate && source_.incomplete())
        throw Unsupported{fmt::format("'{}' may come from a module or a line that dvm cannot read", symbol.name), true};
    if (symbol.equivalenced || symbol.crayPointee)
        throw Unsupported{fmt::format("its own '{}' shares memory with another variable", symbol.name), true};
    const model::Type* storage = unit_.types.storageOf(symbol);
    const bool outgrowsStack =
        storage != nullptr && storage->size > unit_.settings.mostStackBytes &&
        !llvm::any_of(names_.procedures(), [](const ProgramUnit* p) { return p->symbol->recursive; });
    if (!isPrivate &&
        (symbol.saved || (outgrowsStack && !symbol.isResult && symbol.owner->kind != Scope::Kind::Construct)))
        throw Unsupported{fmt::format("the local variable '{}' is static, so all iterations share it", symbol.name),
                          true};
    if (symbol.pointer)
        return declarePointer(symbol);
    if (isPrivate && symbol.rank > 0 && !constantShape(symbol))
        return declareLikeShared(symbol);
    return out_.newObject(declaredName(symbol, source_), unit_.types.lower(symbol.type), declaredDimensions(symbol));
}

/// A private array takes the bounds of the shared one, since the variables in its declaration may have changed.
Entity VariableLowering::declareLikeShared(const Symbol& array) {
    const model::Variable* shape = outer_.shapeOf(unit_.pathOf({&array}), scope_);
    Dimensions dimensions;
    for (int d = 0; d < array.rank; ++d)
        dimensions.push_back({build_.shapeWord(shape, array.rank + d), build_.shapeWord(shape, d)});
    Entity own = out_.newObject(declaredName(array, source_), unit_.types.lower(array.type), dimensions);
    if (array.allocatable)
        own.exists = build_.shapeWord(outer_.existenceOf(unit_.pathOf({&array}), scope_, false), 1);
    return own;
}

Entity VariableLowering::declarePointer(const Symbol& symbol) {
    const model::Type* type = unit_.types.lower(symbol.type);
    Expressions& variables = pointers_[&symbol];
    variables = {build_.use(&out_.local(declaredName(symbol, source_), unit_.types.pointerTo(type)))};
    Dimensions dimensions;
    const auto word = [&] { return variables.emplace_back(out_.temporary(build_.indexType())); };
    while (std::ssize(dimensions) < symbol.rank)
        dimensions.push_back({word(), word(), word()});
    Entity target = out_.objectAt(variables[0], type, dimensions);
    target.contiguous |= symbol.contiguous;
    target.exists = out_.isNotNull(variables[0]);
    return target;
}

} // namespace dvm::fortran
