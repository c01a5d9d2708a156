// The part of ExpressionOutliner that describes variables and members.
#include "translator/c/outline/expression_outliner.h"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <fmt/format.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::c {
namespace {

using namespace clang;

/// The same in every file that has the record. The members of an anonymous one belong to the record around it.
std::string recordNameOf(const RecordDecl& record) {
    if (const auto* outer = dyn_cast<RecordDecl>(record.getParent()); outer && record.isAnonymousStructOrUnion())
        return recordNameOf(*outer);
    if (record.getIdentifier() != nullptr)
        return record.getNameAsString();
    if (const TypedefNameDecl* alias = record.getTypedefNameForAnonDecl())
        return alias->getNameAsString();
    const PresumedLoc place = record.getASTContext().getSourceManager().getPresumedLoc(record.getLocation());
    return place.isValid() ? fmt::format("{}:{}", llvm::sys::path::filename(place.getFilename()).str(), place.getLine())
                           : "";
}

bool liesInUnion(const FieldDecl& field) {
    for (const RecordDecl* record = field.getParent(); record != nullptr;
         record = record->isAnonymousStructOrUnion() ? dyn_cast<RecordDecl>(record->getParent()) : nullptr)
        if (record->isUnion())
            return true;
    return false;
}

/// The array or pointer that the written type begins with, through any typedefs; null if that is not written.
TypeLoc declaratorIn(TypeLoc written) {
    while (!written.isNull() && !written.getAs<ArrayTypeLoc>() && !written.getAs<PointerTypeLoc>()) {
        const auto alias = written.getAs<TypedefTypeLoc>();
        const TypeSourceInfo* aliased = alias ? alias.getTypedefNameDecl()->getTypeSourceInfo() : nullptr;
        written = aliased != nullptr ? aliased->getTypeLoc() : written.getNextTypeLoc();
    }
    return written;
}

/// The declaration that says most about the variable.
const VarDecl& fullestDeclarationOf(const VarDecl& variable) {
    if (const VarDecl* definition = variable.getDefinition())
        return *definition;
    return variable.getActingDefinition() != nullptr ? *variable.getActingDefinition() : *variable.getMostRecentDecl();
}

outline::Variable::Kind variableKindOf(const VarDecl& variable) {
    using enum outline::Variable::Kind;
    if (isa<ParmVarDecl>(variable))
        return Parameter;
    if (variable.hasLocalStorage())
        return Local;
    return variable.isStaticLocal() ? Saved : Global;
}

bool isInherited(const VarDecl& variable, const DistributedVariables& distributed) {
    const auto* parameter = dyn_cast<ParmVarDecl>(&variable);
    const auto* owner = dyn_cast<FunctionDecl>(variable.getDeclContext());
    return parameter != nullptr && owner != nullptr &&
           distributed.inherited.contains({owner->getCanonicalDecl(), parameter->getFunctionScopeIndex()});
}

} // namespace

std::string ExpressionOutliner::keyOf(const NamedDecl& declaration) const {
    if (const auto* label = declaration.getAttr<AsmLabelAttr>(); label && !isFromSystem(declaration))
        return label->getLabel().str();
    StringRef name = declaration.getName();
    name.consume_front("__builtin_");
    return declaration.hasExternalFormalLinkage() ? name.str() : fmt::format("{}@unit_{}", name.str(), source_.unitTag);
}

int ExpressionOutliner::indexOf(const DeclaratorDecl& declaration) {
    const int index = static_cast<int>(unit_.variables.size());
    if (const auto [known, isNew] = indices_.try_emplace(declaration.getCanonicalDecl(), index); !isNew)
        return known->second;
    // Its bounds and its initial value may add further variables.
    unit_.variables.emplace_back();
    const auto* variable = dyn_cast<VarDecl>(&declaration);
    outline::Variable described = describe(variable != nullptr ? fullestDeclarationOf(*variable) : declaration);
    unit_.variables[index] = std::move(described);
    return index;
}

outline::Variable ExpressionOutliner::describe(const DeclaratorDecl& declaration) {
    const llvm::SaveAndRestore outside(function, declaration.isDefinedOutsideFunctionOrMethod() ? nullptr : function);
    const llvm::SaveAndRestore ownText(unspellable_);
    outline::Variable described{.name = declaration.getNameAsString(), .type = outlineTypeOf(declaration.getType())};
    addBounds(declaration, described);
    if (const auto* field = dyn_cast<FieldDecl>(&declaration)) {
        described.kind = outline::Variable::Kind::Member;
        described.key = recordNameOf(*field->getParent()) + "." + described.name;
        described.isOverlaid = liesInUnion(*field);
        return described;
    }
    const auto& variable = cast<VarDecl>(declaration);
    described.kind = variableKindOf(variable);
    described.key = described.kind == outline::Variable::Kind::Global ? keyOf(variable) : "";
    described.isByValue = isa<ParmVarDecl>(variable);
    described.isDistributed = source_.distributed.distributionKindOf(&variable) != dvmh::DistributionKind::None ||
                              isInherited(variable, source_.distributed);
    const bool holdsNumbers = variable.getType()->getBaseElementTypeUnsafe()->isArithmeticType();
    if (variable.hasGlobalStorage() && variable.hasInit() &&
        (described.type == outline::Type::Integer || !holdsNumbers))
        described.initial = convert(*variable.getInit());
    return described;
}

void ExpressionOutliner::addBounds(const DeclaratorDecl& declaration, outline::Variable& variable) {
    const ASTContext& ast = source_.ast;
    QualType type = declaration.getType();
    TypeLoc written = declaration.getTypeSourceInfo() ? declaration.getTypeSourceInfo()->getTypeLoc() : TypeLoc();
    const auto descend = [&](QualType inner) {
        const TypeLoc outer = declaratorIn(written);
        written = outer.isNull() ? outer : outer.getNextTypeLoc();
        type = inner;
        return outer.isNull() ? ArrayTypeLoc() : outer.getAs<ArrayTypeLoc>();
    };
    if (type->isPointerType() && !type->isFunctionPointerType()) {
        variable.bounds.push_back({outline::number(0), {}});
        descend(type->getPointeeType());
    }
    while (const ArrayType* array = ast.getAsArrayType(type)) {
        const ArrayTypeLoc brackets = descend(array->getElementType());
        outline::Expression last;
        if (brackets && brackets.getSizeExpr() != nullptr)
            last = outline::plus(convert(*brackets.getSizeExpr()), -1);
        else if (!isa<IncompleteArrayType>(array))
            last = outline::node(outline::Expression::Kind::Other, outline::Type::Integer);
        variable.bounds.push_back({outline::number(0), std::move(last)});
    }
    variable.elementType = outlineTypeOf(type);
    variable.elementBytes = static_cast<int>(constantBytesOf(type, ast));
    if (!type->isPointerType())
        return;
    while (type->isPointerType())
        type = ast.getBaseElementType(type->getPointeeType());
    variable.rowElementBytes = static_cast<int>(constantBytesOf(type, ast));
}

} // namespace dvm::c
