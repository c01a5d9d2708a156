#include "translator/c/lowering/body_lowering.h"
#include "translator/c/source/record_layouts.h"

#include <clang/AST/ExprCXX.h>
#include <fmt/format.h>

namespace dvm::c {

using namespace clang;
using model::Expression;

const Expression* BodyLowering::place(const Expr& e) {
    const Expr& bare = *e.IgnoreParens();
    const QualType type = bare.getType();
    if (const std::optional<ArrayReference> reference = ArrayReference::of(bare, unit_.distributed))
        return distributedPlace(*reference);
    if (const std::optional<Path> path = isa<CastExpr>(bare) ? std::nullopt : Path::of(bare))
        if (const Expression* named = namedPlace(bare, *path))
            return named;
    if (const auto* access = dyn_cast<MemberExpr>(&bare))
        return member(*access);
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(&bare);
        element && element->getBase()->getType()->isPointerType()) {
        const Expression* base = value(*element->getBase());
        return memory(advance(base, subscript(*element), element->getBase()->getType()), type);
    }
    if (const auto* operation = dyn_cast<UnaryOperator>(&bare); operation && bare.isGLValue()) {
        if (operation->getOpcode() == UO_Deref)
            return memory(value(*operation->getSubExpr()), type);
        const model::Type* half = types_.lower(type);
        return build_.part(place(*operation->getSubExpr()), operation->getOpcode() == UO_Imag ? half->size : 0, half);
    }
    if (const auto* literal = dyn_cast<CompoundLiteralExpr>(&bare))
        return unnamedObject(*literal->getInitializer(), false);
    if (const auto* name = dyn_cast<PredefinedExpr>(&bare))
        return unnamedObject(*name->getFunctionName(), true);
    if (const auto* kept = dyn_cast<MaterializeTemporaryExpr>(&bare))
        return place(*kept->getSubExpr());
    if (isa<StringLiteral>(bare) || bare.isPRValue())
        return unnamedObject(bare, isa<StringLiteral>(bare));
    const std::string reason =
        fmt::format("it uses an object of the type '{}' in a way that is not supported", type.getAsString());
    return memory(build_.named(Kind::HostOnly, reason, build_.addressType(), {hostOnly(bare, reason)}), type);
}

const Expression* BodyLowering::distributedPlace(const ArrayReference& reference) {
    const QualType type = reference.whole().getType();
    if (reference.subscripts.empty())
        return memory(build_.named(Kind::HostInOrder,
                                   fmt::format("it uses the distributed array '{}' as a whole",
                                               reference.variable->getNameAsString()),
                                   build_.addressType()),
                      type);
    // A kernel can reach only those arrays of a called function that are at file scope.
    if (&outer_ == &unit_.globals && !reference.variable->getCanonicalDecl()->isFileVarDecl())
        return memory(build_.named(Kind::HostInOrder,
                                   fmt::format("it calls a function that has the distributed array '{}'",
                                               reference.variable->getNameAsString()),
                                   build_.addressType()),
                      type);
    // A function with a parallel loop is also lowered as a callee, where the loop's views of arrays do not apply.
    const auto viewed = unit_.viewed.find(reference.name);
    const bool isViewed = viewed != unit_.viewed.end() && llvm::is_contained(outer_.variables(), viewed->second);
    const model::Variable* array = isViewed ? viewed->second : outer_.get(Path::of(*reference.variable));
    const int given = static_cast<int>(reference.subscripts.size());
    const Expression* address = build_.addressOf(build_.use(array));
    for (int d = 0; d < array->rank; ++d) {
        const Expression* lower = build_.shapeWord(array, array->rank + d);
        const Expression* count = d < given ? build_.subscript(value(*reference.subscripts[d]->getRHS()), lower,
                                                               build_.shapeWord(array, d), d)
                                            : build_.operate(model::Operator::Negate, build_.indexType(), {lower});
        address = build_.offset(address, count,
                                d + 1 < array->rank ? build_.shapeWord(array, (2 * array->rank) + d)
                                                    : build_.index(array->type->size));
        // The type of a row has the declared lengths, so its dimensions must not be distributed.
        array->wholeDimensions |= d > given ? 1U << d : 0;
    }
    return memory(address, type);
}

const Expression* BodyLowering::subscript(const ArraySubscriptExpr& e) {
    const Expression* index = value(*e.getIdx());
    const Expr* row = e.getBase()->IgnoreParenImpCasts();
    const ArrayType* array = ast_.getAsArrayType(row->getType());
    const Expression* extent = nullptr;
    // A member array of one element, or none, may stand for as many as were allocated.
    if (const auto* constant = dyn_cast_or_null<ConstantArrayType>(array))
        extent = isa<MemberExpr>(row) && constant->getZExtSize() <= 1 ? nullptr : build_.index(constant->getSExtSize());
    else if (const auto* variable = dyn_cast_or_null<VariableArrayType>(array);
             variable != nullptr && lengths_.contains(variable->getSizeExpr()))
        extent = lengths_.at(variable->getSizeExpr());
    if (extent == nullptr)
        return index;
    int dimension = 0;
    for (; isa<ArraySubscriptExpr>(row); ++dimension)
        row = llvm::cast<ArraySubscriptExpr>(row)->getBase()->IgnoreParenImpCasts();
    return build_.subscript(index, build_.index(0), extent, dimension);
}

const Expression* BodyLowering::namedPlace(const Expr& e, const Path& path) {
    if (const auto found = substitutes_.find(path.key()); found != substitutes_.end()) {
        // A directive's own mention of the variable is no part of the host's text.
        if (!found->second.hostText.empty() && unit_.editor.knows(e.getBeginLoc()))
            replacements_.emplace_back(e.getSourceRange(), found->second.hostText);
        return found->second.make();
    }
    const auto local = locals_.find(path.root);
    if (path.field != nullptr && (local != locals_.end() || outer_.undivided.contains(path.root)))
        return nullptr;
    if (local == locals_.end())
        return outerPlace(path);
    const Expression* whole = build_.use(local->second);
    return whole->variable->sizedLate ? memory(build_.addressOf(whole), e.getType()) : whole;
}

const Expression* BodyLowering::placeAt(const Expression* address, const Path& path) {
    return path.type->isPointerType() ? address : memory(address, path.type);
}

constructs::LoweringNotes::PlaceOf BodyLowering::placesIn(const Marker& marker) {
    return [this, marker](directives::Phrase name) {
        const Expr* named = marker.variableNamed(name);
        return named != nullptr && Path::listed(*named) ? place(*named) : nullptr;
    };
}

const Expression* BodyLowering::outerPlace(const Path& path) {
    const auto keepOnHost = [&](std::string_view what) {
        return memory(build_.named(Kind::HostInOrder,
                                   fmt::format("it uses {} '{}'", what, path.root->getNameAsString()),
                                   build_.addressType()),
                      path.type);
    };
    if (path.root->getTLSKind() != VarDecl::TLS_None)
        return keepOnHost("the thread-local variable");
    if (unit_.openMp.isThreadPrivate(*path.root))
        return keepOnHost("the threadprivate variable");
    if (path.root->hasGlobalStorage() && isFromSystem(*path.root) && !path.root->hasInit())
        return keepOnHost("a library's variable,");
    if (path.type->isFunctionPointerType())
        return keepOnHost("the function pointer");

    const model::Variable* variable = outer_.get(path);
    const bool isPointer = variable->form == dvmh::Form::Pointer;
    int dimension = isPointer ? 1 : 0;
    for (const ArrayType* array = ast_.getAsArrayType(isPointer ? path.type->getPointeeType() : path.type);
         array != nullptr; array = ast_.getAsArrayType(array->getElementType()), ++dimension)
        if (const auto* variableLength = dyn_cast<VariableArrayType>(array)) {
            lengths_[variableLength->getSizeExpr()] = build_.shapeWord(variable, dimension);
        }
    const Expression* whole = build_.use(variable);
    return variable->form == dvmh::Form::Array ? memory(build_.addressOf(whole), path.type) : whole;
}

const Expression* BodyLowering::member(const MemberExpr& e) {
    const auto& field = *llvm::cast<FieldDecl>(e.getMemberDecl());
    const Types::Slot slot = types_.slotOf(field);
    const Expression* record = e.isArrow() ? value(*e.getBase()) : build_.addressOf(place(*e.getBase()));
    const model::Type* type = types_.lower(e.getType());
    const model::Type* whole = types_.lower(ast_.getRecordType(field.getParent()));
    // The runtime knows neither which member of a union is active, nor a flexible array.
    if (whole->holdsPointers && (field.getParent()->isUnion() || field.getType()->isIncompleteArrayType()))
        record = build_.untyped(record);
    const Expression* holder = memory(limitedByPacking(record, field), e.getBase()->getType());
    return whole->holdsPointers && type != nullptr
               ? build_.member(holder, field.getNameAsString(), slot.offset, type, slot.bits)
               : build_.part(holder, slot.offset, type, slot.bits);
}

const Expression* BodyLowering::limitedByPacking(const Expression* operand, const FieldDecl& field) {
    if (mayHaveReversedBytes(field))
        return build_.named(
            Kind::HostOnly,
            fmt::format("it uses the member '{}', which has a scalar_storage_order", field.getNameAsString()),
            operand->type, {operand});
    const Types::Slot slot = types_.slotOf(field);
    if (!slot.misaligned && !slot.straddles)
        return operand;
    return build_.named(slot.straddles ? Kind::HostOnly : Kind::NotOnGpu,
                        fmt::format("it uses the packed member '{}'", field.getNameAsString()), operand->type,
                        {operand});
}

const Expression* BodyLowering::memory(const Expression* address, QualType type) {
    return build_.make(Kind::Memory, types_.lower(type->isVoidType() ? ast_.CharTy : type), {address});
}

const Expression* BodyLowering::advance(const Expression* pointer, const Expression* count, QualType pointerType) {
    return build_.offset(pointer, count, bytesOf(pointerType->getPointeeType()));
}

const Expression* BodyLowering::bytesOf(QualType type) {
    if (type->isIncompleteType() || type->isFunctionType())
        return build_.index(1);
    if (type->isConstantSizeType())
        return build_.index(ast_.getTypeSizeInChars(type).getQuantity());
    const ArrayType* array = ast_.getAsArrayType(type);
    const Expression* length = nullptr;
    if (const auto* constant = dyn_cast<ConstantArrayType>(array))
        length = build_.index(constant->getSExtSize());
    else if (const auto known = lengths_.find(llvm::cast<VariableArrayType>(array)->getSizeExpr());
             known != lengths_.end())
        length = known->second;
    else
        length = build_.named(Kind::HostOnly,
                              fmt::format("it uses the type '{}', whose length was set outside it", type.getAsString()),
                              build_.indexType());
    return build_.operate(model::Operator::Multiply, build_.indexType(), {length, bytesOf(array->getElementType())});
}

const Expression* BodyLowering::stablePlace(const Expr& e, Expressions& steps) {
    const Expression* found = place(e);
    if (found->kind != Kind::Memory || !e.HasSideEffects(ast_))
        return found;
    const Expression* address = temporary(build_.addressType());
    steps.push_back(build_.assign(address, found->operands[0]));
    return build_.part(memory(address, e.getType()), 0, found->type, found->bits);
}

} // namespace dvm::c
