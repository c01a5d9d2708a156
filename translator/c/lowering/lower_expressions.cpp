#include "translator/c/lowering/body_lowering.h"

#include "translator/c/lowering/output_calls.h"
#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;
using model::Expression;
using model::Operator;
using model::TypeKind;

Operator operatorOf(BinaryOperatorKind kind) {
    static const std::map<BinaryOperatorKind, Operator> operators = {
        {BO_Add, Operator::Add},        {BO_Sub, Operator::Subtract},      {BO_Mul, Operator::Multiply},
        {BO_Div, Operator::Divide},     {BO_Rem, Operator::Remainder},     {BO_Shl, Operator::ShiftLeft},
        {BO_Shr, Operator::ShiftRight}, {BO_And, Operator::BitAnd},        {BO_Or, Operator::BitOr},
        {BO_Xor, Operator::BitXor},     {BO_LT, Operator::Less},           {BO_LE, Operator::LessOrEqual},
        {BO_GT, Operator::Greater},     {BO_GE, Operator::GreaterOrEqual}, {BO_EQ, Operator::Equal},
        {BO_NE, Operator::NotEqual},    {BO_LAnd, Operator::And},          {BO_LOr, Operator::Or}};
    return operators.at(kind);
}

long double toLongDouble(const llvm::APFloat& number) {
    std::array<char, 64> text{};
    number.convertToHexString(text.data(), 0, false, llvm::RoundingMode::NearestTiesToEven);
    return std::strtold(text.data(), nullptr);
}

__int128_t toInteger(const llvm::APSInt& number) {
    const llvm::APSInt wide = number.extOrTrunc(128);
    return static_cast<__int128_t>((__uint128_t{wide.extractBitsAsZExtValue(64, 64)} << 64) |
                                   wide.extractBitsAsZExtValue(64, 0));
}

} // namespace

const Expression* BodyLowering::value(const Expr& e) {
    const Expr& bare = *e.IgnoreParens();
    const model::Position outer = std::exchange(build_.position, unit_.reporter.position(bare.getExprLoc()));
    const Expression* result = constant(bare);
    if (result == nullptr && !types_.supports(bare.getType()))
        result = hostOnly(bare, fmt::format("it computes with the type '{}'", bare.getType().getAsString()));
    if (result == nullptr)
        result = compute(bare);
    build_.position = outer;
    return result;
}

/// Lowers an expression whose value is not used.
const Expression* BodyLowering::effect(const Expr& e) {
    if (const Expression* output = lowerOutputCall(e, build_, body_, [&](const Expr& part) { return value(part); }))
        return output;
    const auto* operation = dyn_cast<UnaryOperator>(e.IgnoreParens());
    if (operation != nullptr && operation->isPostfix() && types_.supports(operation->getSubExpr()->getType()))
        return increment(*operation, false);
    return value(e);
}

/// The expression's value as a constant; null unless it is known at compile time.
const Expression* BodyLowering::constant(const Expr& e) {
    Expr::EvalResult result;
    if (!e.isPRValue() || !e.getType()->isArithmeticType() || !types_.supports(e.getType()) ||
        !e.EvaluateAsRValue(result, ast_) || result.HasSideEffects || result.HasUndefinedBehavior)
        return nullptr;
    const model::Type* type = types_.lower(e.getType());
    if (result.Val.isInt())
        return build_.integer(type, toInteger(result.Val.getInt()));
    if (result.Val.isFloat())
        return build_.real(type, toLongDouble(result.Val.getFloat()));
    if (!result.Val.isComplexFloat())
        return nullptr;
    return build_.named(Kind::Intrinsic, "makeComplex", type,
                        {build_.real(type->inner, toLongDouble(result.Val.getComplexFloatReal())),
                         build_.real(type->inner, toLongDouble(result.Val.getComplexFloatImag()))});
}

const Expression* BodyLowering::compute(const Expr& e) {
    if (const auto* opaque = dyn_cast<OpaqueValueExpr>(&e); opaque && opaqueValues_.contains(opaque))
        return opaqueValues_.at(opaque);
    if (const auto* full = dyn_cast<FullExpr>(&e))
        return value(*full->getSubExpr());
    if (e.getType()->isFunctionType())
        return build_.named(Kind::HostInOrder, "it uses a function pointer", build_.addressType());
    if (e.isGLValue() || isa<MemberExpr, ArraySubscriptExpr>(e))
        return e.getType()->isArrayType() ? build_.addressOf(place(e)) : place(e);
    if (const auto* conversion = dyn_cast<CastExpr>(&e))
        return cast(*conversion);
    if (const auto* operation = dyn_cast<UnaryOperator>(&e))
        return unary(*operation);
    if (const auto* operation = dyn_cast<CompoundAssignOperator>(&e))
        return compoundAssignment(*operation);
    if (const auto* operation = dyn_cast<BinaryOperator>(&e))
        return binary(*operation);
    if (const auto* choice = dyn_cast<AbstractConditionalOperator>(&e))
        return conditional(*choice);
    if (const auto* invocation = dyn_cast<CallExpr>(&e))
        return call(*invocation);
    if (const auto* block = dyn_cast<StmtExpr>(&e))
        return statementExpression(*block);
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(&e); size && size->getKind() == UETT_SizeOf)
        return sizeOf(*size);
    if (isa<AtomicExpr>(e))
        return hostOnly(e, "it uses an atomic operation");
    return hostOnly(e, fmt::format("it holds an expression of a kind that is not supported, {}", e.getStmtClassName()));
}

const Expression* BodyLowering::cast(const CastExpr& e) {
    const Expr& operand = *e.getSubExpr();
    const model::Type* type = types_.lower(e.getType());
    switch (e.getCastKind()) {
    case CK_NullToPointer: return build_.make(Kind::Zero, type);
    case CK_ToVoid: return build_.sequence({effect(operand), build_.make(Kind::Zero, nullptr)});
    case CK_IntegralToPointer:
    case CK_PointerToIntegral: return hostOnly(e, "it converts between a pointer and an integer");
    case CK_ToUnion: return hostOnly(e, "it casts to a union");
    default: break;
    }
    Expressions steps = isa<ExplicitCastExpr>(e) ? bindSizes(e.getType()) : Expressions();
    const model::Type* from = e.getCastKind() == CK_BitCast ? types_.lower(operand.getType()) : nullptr;
    const bool retypes = from != nullptr && from->kind == model::TypeKind::Pointer && type->kind == from->kind &&
                         type->inner != from->inner && (type->inner->holdsPointers || from->inner->holdsPointers);
    const Expression* converted = build_.convert(value(operand), type);
    steps.push_back(retypes ? build_.untyped(converted) : converted);
    return build_.sequence(std::move(steps));
}

const Expression* BodyLowering::unary(const UnaryOperator& e) {
    const Expr& operand = *e.getSubExpr();
    const model::Type* type = types_.lower(e.getType());
    if (e.isIncrementDecrementOp())
        return types_.supports(operand.getType()) ? increment(e, e.isPostfix())
                                                  : hostOnly(e, "it uses an atomic operation");
    if (e.getOpcode() == UO_AddrOf && !operand.getType()->isFunctionType())
        return build_.addressOf(place(operand));
    const Expression* inner = value(operand);
    const bool isComplex = operand.getType()->isComplexType();
    switch (e.getOpcode()) {
    case UO_Minus: return build_.operate(Operator::Negate, type, {inner});
    case UO_LNot: return build_.operate(Operator::Not, type, {inner});
    case UO_Not:
        return isComplex ? build_.named(Kind::Intrinsic, "conjugate", type, {inner})
                         : build_.operate(Operator::Complement, type, {inner});
    case UO_Real: return build_.convert(inner, type);
    case UO_Imag:
        return isComplex ? build_.named(Kind::Intrinsic, "imaginaryPart", type, {inner})
                         : build_.sequence({inner, build_.make(Kind::Zero, type)});
    default: return inner;
    }
}

const Expression* BodyLowering::increment(const UnaryOperator& e, bool yieldsOld) {
    Expressions steps;
    const Expression* target = stablePlace(*e.getSubExpr(), steps);
    const Expression* old = target;
    if (yieldsOld) {
        old = temporary(target->type);
        steps.push_back(build_.assign(old, target));
    }
    const QualType type = e.getSubExpr()->getType();
    const Expression* change = build_.index(e.isIncrementOp() ? 1 : -1);
    if (type->isPointerType()) {
        steps.push_back(build_.assign(target, advance(old, change, type)));
    } else {
        const model::Type* wide = ast_.isPromotableIntegerType(type) ? types_.lower(ast_.IntTy) : target->type;
        steps.push_back(build_.assign(
            target, arithmetic(Operator::Add, wide, build_.convert(old, wide), build_.convert(change, wide))));
    }
    if (yieldsOld)
        steps.push_back(old);
    return build_.sequence(std::move(steps));
}

const Expression* BodyLowering::binary(const BinaryOperator& e) {
    if (e.getOpcode() == BO_Comma)
        return build_.sequence({effect(*e.getLHS()), value(*e.getRHS())});
    if (e.getOpcode() == BO_Assign) {
        const Expression* target = place(*e.getLHS());
        return build_.assign(target, value(*e.getRHS()));
    }
    const Expression* left = value(*e.getLHS());
    const Expression* right = value(*e.getRHS());
    const model::Type* type = types_.lower(e.getType());
    const QualType leftType = e.getLHS()->getType();
    if (!e.isAdditiveOp() || (!leftType->isPointerType() && !e.getType()->isPointerType()))
        return arithmetic(operatorOf(e.getOpcode()), type, left, right);

    if (!e.getType()->isPointerType())
        return build_.operate(
            Operator::Divide, type,
            {build_.operate(Operator::Subtract, type, {left, right}), bytesOf(leftType->getPointeeType())});
    if (!leftType->isPointerType())
        std::swap(left, right);
    if (e.getOpcode() == BO_Sub)
        right = build_.operate(Operator::Negate, build_.indexType(), {build_.convert(right, build_.indexType())});
    return advance(left, right, e.getType());
}

const Expression* BodyLowering::compoundAssignment(const CompoundAssignOperator& e) {
    if (!types_.supports(e.getLHS()->getType()))
        return hostOnly(e, "it uses an atomic operation");
    Expressions steps;
    const Expression* target = stablePlace(*e.getLHS(), steps);
    const Expression* right = value(*e.getRHS());
    const Operator operation = operatorOf(BinaryOperator::getOpForCompoundAssignment(e.getOpcode()));
    const Expression* result = nullptr;
    if (e.getType()->isPointerType()) {
        right = build_.convert(right, build_.indexType());
        result =
            advance(target, operation == Operator::Add ? right : build_.operate(Operator::Negate, right->type, {right}),
                    e.getType());
    } else {
        result = arithmetic(operation, types_.lower(e.getComputationResultType()),
                            build_.convert(target, types_.lower(e.getComputationLHSType())), right);
    }
    steps.push_back(build_.assign(target, result));
    return build_.sequence(std::move(steps));
}

/// Clang does not convert a real operand next to a complex one. Arithmetic can take it as it is, but a comparison
/// cannot.
const Expression* BodyLowering::arithmetic(Operator operation, const model::Type* type, const Expression* left,
                                           const Expression* right) {
    if (operation == Operator::Equal || operation == Operator::NotEqual) {
        if (left->type->kind == TypeKind::Complex)
            right = build_.convert(right, left->type);
        else if (right->type->kind == TypeKind::Complex)
            left = build_.convert(left, right->type);
    } else if (type->kind == TypeKind::Complex) {
        for (const Expression** side : {&left, &right})
            *side = build_.convert(*side, (*side)->type->kind == TypeKind::Complex ? type : type->inner);
    }
    return build_.operate(operation, type, {left, right});
}

const Expression* BodyLowering::conditional(const AbstractConditionalOperator& e) {
    Expressions steps;
    if (const auto* shortForm = dyn_cast<BinaryConditionalOperator>(&e)) {
        const Expression* common = value(*shortForm->getCommon());
        const Expression* saved = opaqueValues_[shortForm->getOpaqueValue()] = temporary(common->type);
        steps.push_back(build_.assign(saved, common));
    }
    steps.push_back(build_.make(Kind::Choice, types_.lower(e.getType()),
                                {value(*e.getCond()), value(*e.getTrueExpr()), value(*e.getFalseExpr())}));
    return build_.sequence(std::move(steps));
}

/// `sizeof` of a variable-length array; all other sizes are constants.
const Expression* BodyLowering::sizeOf(const UnaryExprOrTypeTraitExpr& e) {
    Expressions steps = e.isArgumentType() ? bindSizes(e.getArgumentType()) : Expressions{value(*e.getArgumentExpr())};
    steps.push_back(build_.convert(bytesOf(e.getTypeOfArgument()), types_.lower(e.getType())));
    return build_.sequence(std::move(steps));
}

const Expression* BodyLowering::hostOnly(const Stmt& s, std::string reason, Kind kind) {
    const auto* expression = dyn_cast<Expr>(&s);
    Expression* result = build_.make(kind, expression != nullptr ? types_.lower(expression->getType()) : nullptr);
    result->name = std::move(reason);
    const auto* invocation = dyn_cast<CallExpr>(&s);
    for (const Stmt* child : s.children()) {
        const auto* operand = dyn_cast_or_null<Expr>(child);
        if (operand == nullptr && child != nullptr)
            result->statement = statement(*child);
        else if (operand != nullptr && (invocation == nullptr || operand != invocation->getCallee()))
            result->operands.push_back(operand->isGLValue() && !operand->getType()->isFunctionType()
                                           ? build_.addressOf(place(*operand))
                                           : value(*operand));
    }
    return result;
}

} // namespace dvm::c
