#include "translator/c/lowering/body_lowering.h"

#include "core-runtime/include/openacc.h"
#include "translator/model/host_output.h"

#include <clang/AST/Attr.h>
#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace dvm::c {
namespace {

using namespace clang;
using model::Expression;
using model::Operator;

/// The mathematical functions that both GPUs and the host have under C's own names, in their `double` forms.
const llvm::StringSet<>& mathFunctions() {
    static const llvm::StringSet<> names = {
        "acos",     "acosh",     "asin",   "asinh", "atan",   "atan2",   "atanh",  "cbrt",      "ceil",
        "copysign", "cos",       "cosh",   "erf",   "erfc",   "exp",     "exp10",  "exp2",      "expm1",
        "fabs",     "fdim",      "floor",  "fma",   "fmax",   "fmin",    "fmod",   "frexp",     "hypot",
        "ilogb",    "j0",        "j1",     "jn",    "ldexp",  "lgamma",  "llrint", "llround",   "log",
        "log10",    "log1p",     "log2",   "logb",  "lrint",  "lround",  "modf",   "nearbyint", "nextafter",
        "pow",      "remainder", "remquo", "rint",  "round",  "scalbln", "scalbn", "sin",       "sincos",
        "sinh",     "sqrt",      "tan",    "tanh",  "tgamma", "trunc",   "y0",     "y1",        "yn"};
    return names;
}

/// For each C function that the kernel prelude implements, the name of the prelude's template.
const llvm::StringMap<const char*>& preludeFunctions() {
    static const llvm::StringMap<const char*> names = {{"abs", "absolute"},
                                                       {"labs", "absolute"},
                                                       {"llabs", "absolute"},
                                                       {"imaxabs", "absolute"},
                                                       {"cabs", "absolute"},
                                                       {"carg", "argument"},
                                                       {"creal", "realPart"},
                                                       {"cimag", "imaginaryPart"},
                                                       {"conj", "conjugate"},
                                                       {"complex", "makeComplex"},
                                                       {"cexp", "complexExp"},
                                                       {"clog", "complexLog"},
                                                       {"cpow", "complexPow"},
                                                       {"csqrt", "complexSqrt"},
                                                       {"csin", "complexSin"},
                                                       {"ccos", "complexCos"},
                                                       {"ctan", "complexTan"},
                                                       {"csinh", "complexSinh"},
                                                       {"ccosh", "complexCosh"},
                                                       {"ctanh", "complexTanh"},
                                                       {"casin", "complexAsin"},
                                                       {"cacos", "complexAcos"},
                                                       {"catan", "complexAtan"},
                                                       {"casinh", "complexAsinh"},
                                                       {"cacosh", "complexAcosh"},
                                                       {"catanh", "complexAtanh"},
                                                       {"isnan", "isNan"},
                                                       {"isinf", "isInfinite"},
                                                       {"isinf_sign", "isInfinite"},
                                                       {"isfinite", "isFinite"},
                                                       {"finite", "isFinite"},
                                                       {"isnormal", "isNormal"},
                                                       {"signbit", "signBit"},
                                                       {"fpclassify", "classify"},
                                                       {"isunordered", "areUnordered"},
                                                       {"islessgreater", "areOrderedApart"},
                                                       {"popcount", "countOnes"},
                                                       {"popcountll", "countOnes"},
                                                       {"clz", "leadingZeros"},
                                                       {"clzll", "leadingZeros"},
                                                       {"ctz", "trailingZeros"},
                                                       {"ctzll", "trailingZeros"}};
    return names;
}

/// The library functions that change nothing but their stream.
const llvm::StringSet<>& outputFunctions() {
    static const llvm::StringSet<> names = {"printf", "fprintf", "puts",   "fputs",        "putchar",      "putc",
                                            "fputc",  "fflush",  "perror", "__printf_chk", "__fprintf_chk"};
    return names;
}

/// Marks the call as mere output. Drops a stream operand such as `stderr`, a library's variable that the checker need
/// not read.
const Expression* asOutputToAnyStream(Expression invocation, model::Builder& build) {
    std::erase_if(invocation.operands, [](const Expression* operand) {
        return operand->kind == Expression::Kind::Memory && operand->type->kind == model::TypeKind::Pointer &&
               operand->operands[0]->kind == Expression::Kind::HostInOrder;
    });
    return model::asOutput(invocation, build);
}

/// Looks the name up in `known`, with or else without its suffix `f` or `l`, and returns the form found.
template <class Names>
std::optional<StringRef> stemIn(const Names& known, StringRef name) {
    if (!known.contains(name) && (name.ends_with("f") || name.ends_with("l")))
        name = name.drop_back();
    return known.contains(name) ? std::optional(name) : std::nullopt;
}

bool isFromLibrary(const FunctionDecl& callee, const std::string& name, const FunctionDecl* definition) {
    const bool declaredThere = callee.getBuiltinID() != 0 || name.starts_with("dvmh_") ||
                               llvm::any_of(callee.redecls(), [](const Decl* other) { return isFromSystem(*other); });
    return declaredThere && (definition == nullptr || isFromSystem(*definition));
}

} // namespace

const Expression* BodyLowering::call(const CallExpr& e) {
    const FunctionDecl* callee = e.getDirectCallee();
    if (callee == nullptr)
        return hostOnly(e, "it calls a function through a pointer", Kind::HostInOrder);
    const Routines::Substitute* substitute = unit_.routines.substituteFor(*callee);
    if (substitute != nullptr && substitute->function != nullptr)
        callee = substitute->function;
    const std::string name = substitute != nullptr ? substitute->name : callee->getNameAsString();
    const FunctionDecl* definition = callee->getName() == name ? callee->getDefinition() : nullptr;
    if (name == "acc_on_device" && definition == nullptr && e.getNumArgs() == 1)
        return isOnDevice(e);
    if (isFromLibrary(*callee, name, definition)) {
        StringRef plainName = name;
        plainName.consume_front("__builtin_");
        if (const Expression* known = libraryCall(e, plainName))
            return known;
        const bool pure = callee->hasAttr<ConstAttr>() || callee->hasAttr<PureAttr>();
        if (definition == nullptr || definition->isExternallyVisible()) {
            const Expression* invocation =
                hostOnly(e, fmt::format("it calls '{}'", plainName.str()), pure ? Kind::HostOnly : Kind::HostInOrder);
            return outputFunctions().contains(plainName) ? asOutputToAnyStream(*invocation, build_) : invocation;
        }
    }
    if (callee->isVariadic() || (definition != nullptr && definition->getNumParams() != e.getNumArgs()))
        return hostOnly(e, fmt::format("it calls '{}', whose arguments vary in number", name), Kind::HostInOrder);

    const model::Function& function =
        definition != nullptr ? unit_.definedFunction(*definition) : unit_.externalFunction(e, name);
    Expression* result = build_.make(Kind::Call, function.result, arguments(e));
    result->function = &function;
    // Without a prototype, the arguments have only been promoted, not converted.
    for (std::size_t i = 0; i < result->operands.size(); ++i)
        result->operands[i] = build_.convert(result->operands[i], function.parameters[i].variable->type);
    return result;
}

/// Every device, the emulated one too, counts as NVIDIA's.
const Expression* BodyLowering::isOnDevice(const CallExpr& e) {
    const model::Type* type = types_.lower(ast_.IntTy);
    const Expression* asked = temporary(type);
    const Expression* matches = build_.integer(type, 0);
    for (const acc_device_t device : {acc_device_not_host, acc_device_nvidia})
        matches =
            build_.operate(Operator::Or, type,
                           {matches, build_.operate(Operator::Equal, type, {asked, build_.integer(type, device)})});
    return build_.sequence({build_.assign(asked, value(*e.getArg(0))), matches});
}

/// Lowers a call of a library function; null if devices do not have that function.
const Expression* BodyLowering::libraryCall(const CallExpr& e, StringRef name) {
    const model::Type* type = types_.lower(e.getType());
    if (stemIn(mathFunctions(), name))
        return mathCall(e, name);
    if (const std::optional<StringRef> stem = stemIn(preludeFunctions(), name))
        return build_.named(Kind::Intrinsic, preludeFunctions().at(*stem), type, arguments(e));
    if (name == "memcpy" || name == "memmove" || name == "memset")
        return build_.make(name == "memset" ? Kind::FillBytes : Kind::CopyBytes, type, arguments(e));
    if (name == "__assert_fail" || name == "trap" || name == "unreachable")
        return build_.named(Kind::Intrinsic, "trap", nullptr);
    if (name == "expect" || name == "assume_aligned")
        return value(*e.getArg(0));
    if (name == "prefetch")
        return build_.sequence({value(*e.getArg(0)), build_.make(Kind::Zero, nullptr)});
    return quietComparison(e, name);
}

/// Results that the function stores through pointers go through temporaries, so that the analyses see the stores.
const Expression* BodyLowering::mathCall(const CallExpr& e, StringRef name) {
    Expressions operands;
    Expressions stores;
    for (const Expr* argument : e.arguments()) {
        operands.push_back(value(*argument));
        if (!argument->getType()->isPointerType())
            continue;
        const Expression* target = memory(operands.back(), argument->getType()->getPointeeType());
        Expression* output = build_.make(Kind::Output, nullptr);
        output->variable = &newLocal("t", target->type);
        operands.back() = output;
        stores.push_back(build_.assign(target, build_.use(output->variable)));
    }
    const Expression* invocation =
        build_.named(Kind::Library, name.str(), types_.lower(e.getType()), std::move(operands));
    if (stores.empty() || invocation->type == nullptr) {
        stores.insert(stores.begin(), invocation);
        return build_.sequence(std::move(stores));
    }
    const Expression* result = temporary(invocation->type);
    stores.insert(stores.begin(), build_.assign(result, invocation));
    stores.push_back(result);
    return build_.sequence(std::move(stores));
}

/// Lowers `isgreater` and the like, which differ from the operators only in the exceptions that they raise.
const Expression* BodyLowering::quietComparison(const CallExpr& e, StringRef name) {
    static const llvm::StringMap<Operator> operators = {{"isgreater", Operator::Greater},
                                                        {"isgreaterequal", Operator::GreaterOrEqual},
                                                        {"isless", Operator::Less},
                                                        {"islessequal", Operator::LessOrEqual}};
    return operators.contains(name) ? build_.operate(operators.at(name), types_.lower(e.getType()), arguments(e))
                                    : nullptr;
}

BodyLowering::Expressions BodyLowering::arguments(const CallExpr& e) {
    Expressions values;
    for (const Expr* argument : e.arguments())
        values.push_back(value(*argument));
    return values;
}

} // namespace dvm::c
