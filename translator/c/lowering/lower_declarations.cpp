#include "translator/c/lowering/aliasing.h"
#include "translator/c/lowering/body_lowering.h"
#include "translator/c/lowering/side_effects.h"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

#include <cstring>

namespace dvm::c {
namespace {

using namespace clang;
using model::Expression;

/// Writes the bytes of a constant. Returns false if the value is not a constant.
bool storeConstant(const Expression& value, unsigned char* bytes) {
    const auto narrow = static_cast<float>(value.real);
    const auto wide = static_cast<double>(value.real);
    const void* source = &value.integer;
    if (value.kind == Expression::Kind::Real && !value.type->isExtended())
        source = value.type->size == sizeof narrow ? static_cast<const void*>(&narrow) : &wide;
    else if (value.kind != Expression::Kind::Integer)
        return false;
    std::memcpy(bytes, source, value.type->size);
    return true;
}

} // namespace

model::Variable& BodyLowering::newLocal(std::string name, const model::Type* type) {
    model::Variable& variable = build_.newVariable({std::move(name), type});
    body_.locals.push_back(&variable);
    return variable;
}

const model::Variable* BodyLowering::declare(const VarDecl& variable) {
    model::Variable& local = newLocal(variable.getNameAsString(), types_.lower(variable.getType()));
    if (variable.getType().isRestrictQualified())
        local.aliasing = aliasingOf(variable, variable.getType());
    return locals_[variable.getCanonicalDecl()] = &local;
}

const VarDecl* BodyLowering::declarationOf(const model::Variable& local) const {
    const auto found = llvm::find_if(locals_, [&](const auto& entry) { return entry.second == &local; });
    return found != locals_.end() ? found->first : nullptr;
}

void BodyLowering::bindLengths(const Path& path) {
    const bool isPointer = path.type->isPointerType();
    std::string row = path.name + (isPointer ? "[0]" : "");
    for (const ArrayType* array = ast_.getAsArrayType(isPointer ? path.type->getPointeeType() : path.type);
         array != nullptr; array = ast_.getAsArrayType(array->getElementType()), row += "[0]")
        if (const auto* variableLength = dyn_cast<VariableArrayType>(array))
            lengths_[variableLength->getSizeExpr()] = build_.use(outer_.getConstant(extentOf(*array, row)));
}

BodyLowering::Expressions BodyLowering::bindSizes(QualType type) {
    Expressions steps;
    // A typedef's lengths were already evaluated at its declaration.
    while (type->isVariablyModifiedType() && type->getAs<TypedefType>() == nullptr &&
           type->getAs<TypeOfExprType>() == nullptr && (type->isPointerType() || type->isArrayType())) {
        if (const VariableArrayType* array = ast_.getAsVariableArrayType(type); array && array->getSizeExpr()) {
            const Expression* length = temporary(build_.indexType());
            steps.push_back(build_.assign(length, value(*array->getSizeExpr())));
            lengths_[array->getSizeExpr()] = length;
        }
        type = type->isPointerType() ? type->getPointeeType() : ast_.getAsArrayType(type)->getElementType();
    }
    return steps;
}

const model::Statement* BodyLowering::declarations(const DeclStmt& s) {
    std::vector<const model::Statement*> steps;
    const auto add = [&](const Expressions& more) {
        for (const Expression* step : more)
            steps.push_back(build_.evaluate(step));
    };
    for (const Decl* declaration : s.decls()) {
        if (const auto* alias = dyn_cast<TypedefNameDecl>(declaration))
            add(bindSizes(alias->getUnderlyingType()));
        if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && !variable->hasExternalStorage()) {
            add(bindSizes(variable->getType()));
            add(define(*variable));
        }
    }
    return build_.block(std::move(steps));
}

BodyLowering::Expressions BodyLowering::define(const VarDecl& variable) {
    const std::string name = variable.getNameAsString();
    const QualType type = variable.getType();
    const bool sizedLate = !type->isConstantSizeType();
    model::Variable& local = newLocal(name, types_.lower(sizedLate ? ast_.getBaseElementType(type) : type));
    local.sizedLate = sizedLate;
    locals_[&variable] = &local;
    Expressions steps;
    const auto keepOnHost = [&](Kind kind, std::string_view what) {
        steps.push_back(build_.named(kind, fmt::format("it declares {} '{}'", what, name), nullptr));
    };
    if (sizedLate)
        steps.push_back(build_.reserve(&local, bytesOf(type)));
    if (variable.isStaticLocal() && !ast_.getBaseElementType(type).isConstQualified() &&
        (local.type->holdsPointers || !isOnlyRead(variable)))
        keepOnHost(Kind::HostInOrder, "the static variable");
    else if (sizedLate && variable.hasInit())
        keepOnHost(Kind::HostOnly, "an initial value for the variable-length array");
    else if (variable.hasAttr<CleanupAttr>())
        keepOnHost(Kind::HostInOrder, "a cleanup function for");
    if (variable.hasInit())
        llvm::append_range(steps, initialize(local, *variable.getInit(), variable.isStaticLocal()));
    else if (variable.isStaticLocal() && local.type->isAggregate())
        local.contents.resize(local.type->size);
    else if (variable.isStaticLocal())
        steps.push_back(build_.assign(build_.use(&local), build_.make(Kind::Zero, local.type)));
    return steps;
}

void BodyLowering::gather(const Expr& initializer, long offset, model::BitRange bits, std::vector<Initial>& initials) {
    const Expr* bare = initializer.IgnoreParens();
    const ConstantArrayType* array = ast_.getAsConstantArrayType(bare->getType());
    const model::Type* element = array != nullptr ? types_.lower(array->getElementType()) : nullptr;
    const auto* list = dyn_cast<InitListExpr>(bare);
    if (isa<ImplicitValueInitExpr, NoInitExpr>(bare))
        return;
    if (const auto* update = dyn_cast<DesignatedInitUpdateExpr>(bare)) {
        gather(*update->getBase(), offset, bits, initials);
        gather(*update->getUpdater(), offset, bits, initials);
    } else if (const auto* text = dyn_cast<StringLiteral>(bare); text && array) {
        for (unsigned i = 0; i < std::min<std::uint64_t>(text->getLength(), array->getZExtSize()); ++i)
            initials.push_back({offset + (i * element->size), {}, build_.integer(element, text->getCodeUnit(i))});
    } else if (list == nullptr) {
        initials.push_back({offset, bits, value(*bare)});
    } else if (list->getType()->isRecordType() && !list->isTransparent()) {
        gatherRecord(*list, offset, initials);
    } else {
        const model::Type* type = types_.lower(list->getType());
        const long stride = type->inner != nullptr ? type->inner->size : 0;
        for (unsigned i = 0; i < list->getNumInits(); ++i)
            if (list->getInit(i) != nullptr)
                gather(*list->getInit(i), offset + (i * stride), bits, initials);
    }
}

void BodyLowering::gatherRecord(const InitListExpr& list, long offset, std::vector<Initial>& initials) {
    const RecordDecl& record = *list.getType()->getAsRecordDecl();
    unsigned next = 0;
    for (const FieldDecl* field : record.fields()) {
        if (field->isUnnamedBitField() || next == list.getNumInits() ||
            (record.isUnion() && field != list.getInitializedFieldInUnion()))
            continue;
        const Types::Slot slot = types_.slotOf(*field);
        const Expr* initializer = list.getInit(next++);
        const std::size_t first = initials.size();
        if (initializer != nullptr)
            gather(*initializer, offset + slot.offset, slot.bits, initials);
        for (Initial& initial : llvm::drop_begin(initials, first))
            initial.value = limitedByPacking(initial.value, *field);
    }
}

BodyLowering::Expressions BodyLowering::initialize(model::Variable& variable, const Expr& initializer, bool lasting) {
    std::vector<Initial> initials;
    gather(initializer, 0, {}, initials);
    const Expression* whole = build_.use(&variable);
    // An address does not show what it points to, so its type may differ from that of a pointer variable.
    if (initials.size() == 1 &&
        (initials[0].value->type == variable.type || variable.type->kind == model::TypeKind::Pointer))
        return {build_.assign(whole, initials[0].value)};

    if (lasting && variable.type->isAggregate()) {
        variable.contents.resize(variable.type->size);
        if (std::ranges::all_of(initials, [&](const Initial& initial) {
                return initial.bits.width == 0 && storeConstant(*initial.value, &variable.contents[initial.offset]);
            }))
            return {};
        variable.contents.clear();
    }
    Expressions steps{build_.assign(whole, build_.make(Kind::Zero, variable.type))};
    for (const auto& [offset, bits, value] : initials)
        steps.push_back(build_.assign(build_.part(whole, offset, value->type, bits), value));
    return steps;
}

const Expression* BodyLowering::unnamedObject(const Expr& initializer, bool lasting) {
    model::Variable& object = newLocal("t", types_.lower(initializer.getType()));
    Expressions steps = initialize(object, initializer, lasting);
    steps.push_back(build_.addressOf(build_.use(&object)));
    return memory(build_.sequence(std::move(steps)), initializer.getType());
}

} // namespace dvm::c
