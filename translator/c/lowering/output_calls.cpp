#include "translator/c/lowering/output_calls.h"

#include "translator/c/source/syntax.h"
#include "translator/model/host_output.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <climits>
#include <unistd.h>

namespace dvm::c {
namespace {

using namespace clang;
using dvmh::OutputItem;

/// What a conversion of `printf` takes.
struct Conversion {
    OutputItem item;
    long longest = INT_MAX; ///< The most characters that it reads of a string.
};

/// A call, as `fprintf` or another action would make it.
struct OutputCall {
    OutputItem action;
    int descriptor = 0; ///< Zero if the action takes none.
    std::string format;
    std::vector<const Expr*> arguments;
    std::vector<Conversion> conversions;
};

/// Takes one conversion off the format, after its `%`. Returns false for one that only the host can do.
bool takeConversion(StringRef& format, std::vector<Conversion>& conversions) {
    const std::size_t end = format.find_first_not_of("-+ #'0123456789.*hlLjzt");
    if (end == StringRef::npos)
        return false;
    const StringRef options = format.take_front(end);
    const char letter = format[end];
    format = format.drop_front(end + 1);
    conversions.insert(conversions.end(), options.count('*'), {OutputItem::Integer});
    if (StringRef("diouxXc").contains(letter)) {
        conversions.push_back({OutputItem::Integer});
    } else if (StringRef("eEfFgGaA").contains(letter)) {
        conversions.push_back({OutputItem::Real});
    } else if (letter == 's' && !options.contains('l')) {
        conversions.push_back({OutputItem::Text});
        return !options.contains('.') || !options.split('.').second.getAsInteger(10, conversions.back().longest);
    } else {
        return letter == '%' && options.empty();
    }
    return true;
}

std::optional<std::vector<Conversion>> conversionsOf(StringRef format) {
    std::vector<Conversion> conversions;
    while (format.contains('%')) {
        format = format.split('%').second;
        if (!takeConversion(format, conversions))
            return std::nullopt;
    }
    return conversions;
}

bool matches(const Expr* argument, const Conversion& conversion) {
    const QualType type = argument->getType();
    if (conversion.item == OutputItem::Text)
        return type->isPointerType() && type->getPointeeType()->isCharType();
    return conversion.item == OutputItem::Real ? type->isRealFloatingType() : type->isIntegerType();
}

/// Zero for any stream but the two standard ones.
int descriptorOf(const Expr& stream) {
    const auto* name = dyn_cast<DeclRefExpr>(stream.IgnoreParenImpCasts());
    if (name == nullptr || !isFromSystem(*name->getDecl()->getCanonicalDecl()))
        return 0;
    if (name->getDecl()->getName() == "stdout")
        return STDOUT_FILENO;
    return name->getDecl()->getName() == "stderr" ? STDERR_FILENO : 0;
}

/// Where the arguments of a function stand. The values come after the format, or first if the format is implied.
struct Signature {
    static constexpr int none = -1;

    OutputItem action;
    int stream = none;
    int format = none;
    const char* impliedFormat = "";
};

const Signature* signatureOf(const FunctionDecl* callee) {
    constexpr int none = Signature::none;
    static const llvm::StringMap<Signature> signatures = {{"printf", {OutputItem::Printf, none, 0}},
                                                          {"__printf_chk", {OutputItem::Printf, none, 1}},
                                                          {"fprintf", {OutputItem::Printf, 0, 1}},
                                                          {"__fprintf_chk", {OutputItem::Printf, 0, 2}},
                                                          {"puts", {OutputItem::Printf, none, none, "%s\n"}},
                                                          {"fputs", {OutputItem::Printf, 1, none, "%s"}},
                                                          {"putchar", {OutputItem::Printf, none, none, "%c"}},
                                                          {"putc", {OutputItem::Printf, 1, none, "%c"}},
                                                          {"fputc", {OutputItem::Printf, 1, none, "%c"}},
                                                          {"fflush", {OutputItem::Flush, 0}},
                                                          {"exit", {OutputItem::Exit, none, none, "%d"}},
                                                          {"abort", {OutputItem::Abort}}};
    if (callee == nullptr || callee->getIdentifier() == nullptr)
        return nullptr;
    const FunctionDecl* definition = callee->getDefinition();
    const bool declaredBySystem = callee->getBuiltinID() != 0 || llvm::any_of(callee->redecls(), [](const Decl* other) {
                                      return isFromSystem(*other);
                                  });
    const auto found = signatures.find(callee->getName());
    return found != signatures.end() && declaredBySystem && (definition == nullptr || isFromSystem(*definition))
               ? &found->second
               : nullptr;
}

std::optional<OutputCall> recognize(const CallExpr& e) {
    const Signature* signature = signatureOf(e.getDirectCallee());
    const int count = static_cast<int>(e.getNumArgs());
    if (signature == nullptr || count <= std::max(signature->stream, signature->format))
        return std::nullopt;
    OutputCall call{.action = signature->action, .format = signature->impliedFormat};
    if (!dvmh::endsProgram(call.action)) {
        call.descriptor = signature->stream >= 0 ? descriptorOf(*e.getArg(signature->stream)) : STDOUT_FILENO;
        if (call.descriptor == 0)
            return std::nullopt;
    }
    if (signature->format >= 0) {
        const auto* literal = dyn_cast<StringLiteral>(e.getArg(signature->format)->IgnoreParenImpCasts());
        if (literal == nullptr || literal->getCharByteWidth() != 1)
            return std::nullopt;
        call.format = literal->getString().split('\0').first.str();
    }
    for (int number = signature->format + 1; number < count; ++number)
        if (number != signature->stream)
            call.arguments.push_back(e.getArg(number));
    std::optional<std::vector<Conversion>> conversions = conversionsOf(call.format);
    if (!conversions || !std::ranges::equal(call.arguments, *conversions, matches))
        return std::nullopt;
    call.conversions = std::move(*conversions);
    return call;
}

} // namespace

const model::Expression* lowerOutputCall(const Expr& e, model::Builder& build, model::Body& body,
                                         const std::function<const model::Expression*(const Expr&)>& lower) {
    const auto* invocation = dyn_cast<CallExpr>(e.IgnoreParenCasts());
    const std::optional<OutputCall> call = invocation != nullptr ? recognize(*invocation) : std::nullopt;
    if (!call)
        return nullptr;
    const model::Position position = build.position;
    model::Builder::Expressions steps;
    const auto record = [&](OutputItem item, model::Builder::Expressions operands) {
        build.position = position;
        steps.push_back(model::recordOutput(item, std::move(operands), build));
    };
    record(OutputItem::Begin, {});
    if (call->descriptor != 0)
        record(OutputItem::Integer, {build.index(call->descriptor)});
    if (call->action == OutputItem::Printf)
        steps.push_back(model::recordText(call->format, body, build));
    for (const auto& [argument, conversion] : llvm::zip_equal(call->arguments, call->conversions))
        if (conversion.item == OutputItem::Text)
            record(conversion.item, {lower(*argument), build.index(conversion.longest)});
        else
            record(conversion.item, {lower(*argument)});
    record(call->action, {});
    return build.sequence(std::move(steps));
}

} // namespace dvm::c
