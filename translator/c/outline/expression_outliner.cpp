#include "translator/c/outline/expression_outliner.h"

#include "translator/c/outline/macro_names.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>

namespace dvm::c {
namespace {

using namespace clang;
using outline::node;
using outline::reading;
using NodeKind = outline::Expression::Kind;

/// What the expression only wraps; null if it does more.
const Expr* wrappedBy(const Expr& expression) {
    if (const auto* parentheses = dyn_cast<ParenExpr>(&expression))
        return parentheses->getSubExpr();
    if (const auto* full = dyn_cast<FullExpr>(&expression))
        return full->getSubExpr();
    if (const auto* selection = dyn_cast<GenericSelectionExpr>(&expression))
        return selection->getResultExpr();
    const auto* choice = dyn_cast<ChooseExpr>(&expression);
    return choice != nullptr ? choice->getChosenSubExpr() : nullptr;
}

outline::Expression pointeeOf(outline::Expression pointer, QualType pointee) {
    return node(NodeKind::Element, outlineTypeOf(pointee), std::move(pointer), outline::number(0));
}

std::optional<NodeKind> arithmeticKindOf(BinaryOperatorKind operation) {
    switch (operation) {
    case BO_Add: return NodeKind::Add;
    case BO_Sub: return NodeKind::Subtract;
    case BO_Mul: return NodeKind::Multiply;
    case BO_Div: return NodeKind::Divide;
    default: return std::nullopt;
    }
}

/// Whether it is a function such as `sqrt`, whose result depends on nothing but its arguments.
bool isMathematical(const FunctionDecl& function) {
    const Builtin::Context& builtins = function.getASTContext().BuiltinInfo;
    const unsigned id = function.getBuiltinID();
    return id != 0 && (builtins.isConst(id) || builtins.isConstWithoutErrnoAndExceptions(id)) &&
           !function.isNoReturn() && (!function.isDefined() || isFromSystem(*function.getDefinition()));
}

} // namespace

outline::Type outlineTypeOf(QualType type) {
    if (type->isIntegerType())
        return outline::Type::Integer;
    if (type->isArrayType())
        return outline::Type::Array;
    if (type->isRecordType())
        return outline::Type::Record;
    return type->isPointerType() ? outline::Type::Pointer : outline::Type::Scalar;
}

std::int64_t constantBytesOf(QualType type, const ASTContext& ast) {
    const bool known = type->isObjectType() && !type->isIncompleteType() && type->isConstantSizeType();
    return known ? ast.getTypeSizeInChars(type).getQuantity() : 0;
}

outline::Expression ExpressionOutliner::convert(const Expr& expression, SourceRange tokens) {
    if (std::optional<outline::Expression> constant = namedConstant(expression, tokens))
        return std::move(*constant);
    const int unspellable = unspellable_;
    outline::Expression converted = byKind(expression);
    if (outline::takesSourceText(converted) && converted.text.empty() && unspellable == unspellable_) {
        const StringRef text = textExpandedTo(tokens, source_.preprocessor);
        if (text.size() <= outline::longestSourceText && !text.contains('\n') && !text.contains("/*") &&
            !expression.HasSideEffects(source_.ast))
            converted.text = text;
    }
    return converted;
}

outline::Expression ExpressionOutliner::convert(const GCCAsmStmt& assembly) {
    outline::Expression call{.kind = NodeKind::CallUnknown, .operands = childrenOf(assembly)};
    for (outline::Expression& output : llvm::MutableArrayRef(call.operands).take_front(assembly.getNumOutputs())) {
        noteChange(output);
        output = node(NodeKind::Address, outline::Type::Pointer, std::move(output));
    }
    return call;
}

std::optional<outline::Expression> ExpressionOutliner::namedConstant(const Expr& expression, SourceRange tokens) {
    const IdentifierInfo* macro =
        expression.getType()->isIntegerType() ? macroExpandedTo(tokens, source_.preprocessor) : nullptr;
    const std::optional<llvm::APSInt> value =
        macro != nullptr ? expression.getIntegerConstantExpr(source_.ast) : std::nullopt;
    if (!value)
        return std::nullopt;
    const SourceLocation endOfFile = source_.sources().getLocForEndOfFile(source_.sources().getMainFileID());
    const SourceRange uses =
        function != nullptr ? function->getSourceRange() : SourceRange(tokens.getBegin(), endOfFile);
    if (!keepsDefinition(*macro, tokens.getBegin(), uses, source_.preprocessor)) {
        ++unspellable_;
        return node(NodeKind::Other, outline::Type::Integer);
    }
    const bool lacksParentheses = isa<BinaryOperator, AbstractConditionalOperator>(expression.IgnoreImpCasts()) &&
                                  tokens == expression.getSourceRange();
    const std::string name = macro->getName().str();
    return outline::Expression{NodeKind::Constant, outline::Type::Integer, value->extOrTrunc(64).getSExtValue(),
                               lacksParentheses ? "(" + name + ")" : name};
}

outline::Expression ExpressionOutliner::byKind(const Expr& expression) {
    const outline::Type type = outlineTypeOf(expression.getType());
    if (const Expr* inner = wrappedBy(expression))
        return convert(*inner);
    if (isa<IntegerLiteral, CharacterLiteral>(expression))
        return outline::number(constantOf(expression, source_.ast).value_or(0));
    if (const auto* name = dyn_cast<DeclRefExpr>(&expression))
        return reference(*name->getDecl());
    if (const auto* cast = dyn_cast<CastExpr>(&expression))
        return conversion(*cast);
    if (const auto* operation = dyn_cast<UnaryOperator>(&expression))
        return unary(*operation);
    if (const auto* operation = dyn_cast<BinaryOperator>(&expression))
        return binary(*operation);
    if (const auto* invocation = dyn_cast<CallExpr>(&expression))
        return call(*invocation);
    if (const auto* asked = dyn_cast<UnaryExprOrTypeTraitExpr>(&expression))
        return inquiry(*asked);
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(&expression)) {
        outline::Expression base = convert(*element->getBase());
        return node(NodeKind::Element, type, std::move(base), convert(*element->getIdx()));
    }
    if (const auto* selection = dyn_cast<MemberExpr>(&expression)) {
        const Expr& base = *selection->getBase();
        return member(selection->isArrow() ? pointeeOf(convert(base), base.getType()->getPointeeType()) : convert(base),
                      *cast<FieldDecl>(selection->getMemberDecl()));
    }
    if (const auto* block = dyn_cast<StmtExpr>(&expression)) {
        outline::Expression choice = node(NodeKind::Choice, type, outline::Expression());
        flatten(*block->getSubStmt(), choice.operands);
        ++unspellable_;
        return choice;
    }
    if (isa<AbstractConditionalOperator, AtomicExpr>(expression))
        return {.kind = isa<AtomicExpr>(expression) ? NodeKind::CallUnknown : NodeKind::Choice,
                .type = type,
                .operands = childrenOf(expression)};
    return reading(type, childrenOf(expression));
}

outline::Expressions ExpressionOutliner::childrenOf(const Stmt& parent) {
    outline::Expressions all;
    for (const Stmt* child : parent.children())
        if (const auto* operand = dyn_cast_or_null<Expr>(child))
            all.push_back(convert(*operand));
    return all;
}

/// Collects all that a statement expression may evaluate.
void ExpressionOutliner::flatten(const Stmt& statement, outline::Expressions& all) {
    isIncomplete |= !isa<Expr, DeclStmt, CompoundStmt, IfStmt, NullStmt>(statement) ||
                    Marker::at(statement, source_.pragmas).has_value();
    if (const auto* expression = dyn_cast<Expr>(&statement)) {
        all.push_back(convert(*expression));
    } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
        for (const Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration))
                std::ranges::move(evaluatedBy(*variable), std::back_inserter(all));
    } else {
        for (const Stmt* child : statement.children())
            if (child != nullptr)
                flatten(*child, all);
    }
}

outline::Expression ExpressionOutliner::reference(const ValueDecl& declaration) {
    if (const auto* enumerator = dyn_cast<EnumConstantDecl>(&declaration))
        return {NodeKind::Constant, outline::Type::Integer, enumerator->getInitVal().extOrTrunc(64).getSExtValue(),
                enumerator->getNameAsString()};
    if (const auto* variable = dyn_cast<VarDecl>(&declaration))
        return {NodeKind::Variable, outlineTypeOf(variable->getType()), indexOf(*variable)};
    return {.kind = NodeKind::Procedure, .type = outline::Type::Pointer, .text = keyOf(declaration)};
}

outline::Expression ExpressionOutliner::member(outline::Expression base, const FieldDecl& field) {
    if (field.isAnonymousStructOrUnion())
        return base;
    outline::Expression selected = node(NodeKind::Member, outlineTypeOf(field.getType()), std::move(base));
    selected.value = indexOf(field);
    return selected;
}

outline::Expression ExpressionOutliner::conversion(const CastExpr& cast) {
    const ASTContext& ast = source_.ast;
    const QualType from = cast.getSubExpr()->getType();
    const QualType to = cast.getType();
    if (cast.getCastKind() == CK_NullToPointer)
        return node(NodeKind::Number, outline::Type::Pointer);
    outline::Expression operand = convert(*cast.getSubExpr());
    switch (cast.getCastKind()) {
    case CK_LValueToRValue:
    case CK_NoOp:
    case CK_ArrayToPointerDecay:
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
    case CK_AtomicToNonAtomic:
    case CK_NonAtomicToAtomic:
    case CK_ToVoid: return operand;
    case CK_IntegralCast:
        if (ast.getIntWidth(to) >= std::min(ast.getIntWidth(from), ast.getIntWidth(ast.IntTy)))
            return operand;
        break;
    case CK_BitCast:
        if (!to->isPointerType() || !from->isPointerType())
            break;
        if (operand.kind == NodeKind::Procedure ||
            ast.hasSameUnqualifiedType(from->getPointeeType(), to->getPointeeType()))
            return operand;
        return {.kind = NodeKind::Reinterpret,
                .type = outline::Type::Pointer,
                .value = constantBytesOf(to->getPointeeType(), ast),
                .operands = outline::listOf(std::move(operand))};
    default: break;
    }
    // The text of an implicit conversion would be that of its operand, which has another type.
    unspellable_ += static_cast<int>(isa<ImplicitCastExpr>(cast) && to->isIntegerType());
    return reading(outlineTypeOf(to), outline::listOf(std::move(operand)));
}

outline::Expression ExpressionOutliner::unary(const UnaryOperator& operation) {
    if (operation.isIncrementDecrementOp())
        return change(*operation.getSubExpr(), outline::number(1), UnaryOperator::getOpcodeStr(operation.getOpcode()));
    const outline::Type type = outlineTypeOf(operation.getType());
    outline::Expression operand = convert(*operation.getSubExpr());
    switch (operation.getOpcode()) {
    case UO_Plus:
    case UO_Extension: return operand;
    case UO_Deref:
        if (operation.getType()->isFunctionType())
            return operand;
        return pointeeOf(std::move(operand), operation.getType());
    case UO_AddrOf:
        if (operand.kind == NodeKind::Procedure)
            return operand;
        noteChange(operand);
        return node(NodeKind::Address, type, std::move(operand));
    case UO_Minus:
        if (type == outline::Type::Integer)
            return outline::negated(std::move(operand));
        break;
    default: break;
    }
    return reading(type, outline::listOf(std::move(operand)));
}

outline::Expression ExpressionOutliner::binary(const BinaryOperator& operation) {
    if (operation.isAssignmentOp())
        return change(*operation.getLHS(), convert(*operation.getRHS()), operation.getOpcodeStr());
    const outline::Type type = outlineTypeOf(operation.getType());
    outline::Expressions operands = childrenOf(operation);
    if (operation.isLogicalOp())
        return {.kind = NodeKind::Choice, .type = type, .operands = std::move(operands)};
    if (const auto kind = arithmeticKindOf(operation.getOpcode()); kind && type != outline::Type::Scalar)
        return {.kind = *kind, .type = type, .operands = std::move(operands)};
    return reading(type, std::move(operands));
}

outline::Expression ExpressionOutliner::change(const Expr& target, outline::Expression value, StringRef symbol) {
    const auto* part = dyn_cast<UnaryOperator>(target.IgnoreParens());
    const bool isPart = part != nullptr && (part->getOpcode() == UO_Real || part->getOpcode() == UO_Imag);
    outline::Expression place = convert(isPart ? *part->getSubExpr() : target);
    noteChange(place);
    const bool assigns = symbol == "=" && !isPart;
    outline::Expression changed = node(assigns ? NodeKind::Assign : NodeKind::Modify, outlineTypeOf(target.getType()),
                                       std::move(place), std::move(value));
    changed.text = assigns ? "" : symbol;
    return changed;
}

outline::Expression ExpressionOutliner::call(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    outline::Expression converted = node(NodeKind::CallUnknown, outlineTypeOf(call.getType()));
    for (const Expr* argument : call.arguments())
        converted.operands.push_back(convert(*argument));
    if (callee != nullptr && isMathematical(*callee))
        return reading(converted.type, std::move(converted.operands));
    if (callee == nullptr || !isFromSystem(*callee))
        lastCall_ = ++clock_;
    if (callee == nullptr) {
        converted.operands.push_back(reading(outline::Type::Scalar, outline::listOf(convert(*call.getCallee()))));
        return converted;
    }
    converted.kind = NodeKind::Call;
    converted.text = keyOf(*callee);
    isIncomplete |= callee->hasAttr<ReturnsTwiceAttr>() || converted.text.ends_with("longjmp");
    return converted;
}

outline::Expression ExpressionOutliner::inquiry(const UnaryExprOrTypeTraitExpr& inquiry) {
    return {.kind = NodeKind::Inquiry,
            .type = outline::Type::Integer,
            .value = constantOf(inquiry, source_.ast).value_or(0),
            .operands = childrenOf(inquiry)};
}

outline::Expressions ExpressionOutliner::evaluatedBy(const VarDecl& variable) {
    const outline::Expression name = reference(variable);
    isIncomplete |= variable.hasAttr<CleanupAttr>();
    outline::Expressions all;
    if (variable.getType()->isVariablyModifiedType()) {
        outline::Expressions sizes;
        for (const outline::Variable::Bounds& bounds : unit_.variables[name.value].bounds)
            sizes.push_back(bounds.last);
        all.push_back(reading(outline::Type::Scalar, std::move(sizes)));
    }
    if (variable.hasLocalStorage() && variable.hasInit())
        initialize(name, *variable.getInit(), all);
    return all;
}

/// A list in braces sets the whole, and then each member or pointer that it names.
void ExpressionOutliner::initialize(const outline::Expression& target, const Expr& value, outline::Expressions& all) {
    const auto* list = dyn_cast<InitListExpr>(&value);
    const RecordDecl* record = value.getType()->getAsRecordDecl();
    const bool byParts = list != nullptr && !list->isTransparent() &&
                         (record != nullptr ? !record->isUnion()
                                            : value.getType()->isArrayType() &&
                                                  !value.getType()->getBaseElementTypeUnsafe()->isArithmeticType());
    if (isa<ImplicitValueInitExpr>(value))
        return;
    all.push_back(
        node(NodeKind::Assign, target.type, target, byParts ? node(NodeKind::Other, target.type) : convert(value)));
    if (!byParts)
        return;
    unsigned position = 0;
    if (record == nullptr) {
        for (const Expr* part : list->inits())
            initialize(node(NodeKind::Element, outlineTypeOf(part->getType()), target, outline::number(position++)),
                       *part, all);
        return;
    }
    for (const FieldDecl* field : record->fields())
        if (!field->isUnnamedBitField() && position < list->getNumInits())
            initialize(member(target, *field), *list->getInit(position++), all);
}

void ExpressionOutliner::noteChange(const outline::Expression& target) {
    if (target.kind == NodeKind::Variable || target.kind == NodeKind::Member)
        lastChanges_[target.value] = ++clock_;
    else if (!target.operands.empty())
        noteChange(target.operands[0]);
}

bool ExpressionOutliner::changedSince(int time, const outline::Expression& expression) const {
    return outline::anyPart(expression, [&](const outline::Expression& part) {
        return (part.kind == NodeKind::Variable || part.kind == NodeKind::Member) &&
               lastChanges_.lookup(part.value) > time;
    });
}

} // namespace dvm::c
