#include "translator/fortran/constructs/contiguous_arguments.h"

#include "translator/emit/fortran_data.h"
#include "translator/fortran/constructs/implicit_calls.h"
#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/source/references.h"
#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

/// An argument that is a designator, as the statement spells it.
struct WrittenArgument {
    Span whole;
    Span array;       ///< Without the last subscripts.
    std::string path; ///< Without any subscripts.
};

/// Nothing unless the tokens are names, subscripts and percent signs. A keyword is skipped.
std::optional<WrittenArgument> readDesignator(std::span<const Span> tokens, const ParsedSource& source) {
    if (tokens.size() > 2 && source.cooked(tokens[1]) == "=")
        tokens = tokens.subspan(2);
    if (tokens.empty())
        return std::nullopt;
    WrittenArgument argument{{tokens.front().begin, tokens.back().end}, {tokens.front().begin, 0}, ""};
    int depth = 0;
    for (const Span token : tokens) {
        const std::string_view word = source.cooked(token);
        depth += static_cast<int>(word == "(") - static_cast<int>(word == ")");
        if (depth > 0 || word == ")")
            continue;
        if (word != "%" && !isNamePart(word[0]))
            return std::nullopt;
        argument.path += word;
        argument.array.end = token.end;
    }
    return argument;
}

/// The designators in the list that ends the statement, from the last to the first.
std::vector<WrittenArgument> designatorsInLastList(const Statement& s, const ParsedSource& source) {
    const std::vector<Span> tokens = tokensOf(source.cooked(s.source), s.source.begin);
    std::vector<WrittenArgument> arguments;
    std::size_t end = tokens.size() - 1;
    int depth = static_cast<int>(source.cooked(tokens[end]) == ")");
    for (std::size_t at = end; depth > 0 && at-- > 0;) {
        const std::string_view word = source.cooked(tokens[at]);
        depth += static_cast<int>(word == ")" || word == "]") - static_cast<int>(word == "(" || word == "[");
        if (depth > 1 || (depth == 1 && word != ","))
            continue;
        if (const auto argument = readDesignator(std::span(tokens).subspan(at + 1, end - at - 1), source))
            arguments.push_back(*argument);
        end = at;
    }
    return arguments;
}

std::string pathOf(const Expr& designator, const Scope* scope) {
    if (designator.kind == Expr::Kind::Name)
        return nameIn(scope, *designator.symbol).value_or("");
    const std::string base = pathOf(*designator.operands[0], scope);
    if (designator.kind == Expr::Kind::ComplexPart)
        return base + "%" + designator.name;
    return designator.kind == Expr::Kind::Component && !designator.symbol->isParent
               ? base + "%" + designator.symbol->name
               : base;
}

const Expr& arrayOf(const Expr& designator) {
    return designator.kind == Expr::Kind::Element ? *designator.operands[0] : designator;
}

bool isSurelyContiguous(const Expr& designator) {
    const Symbol* array = arrayOf(designator).symbol;
    return array != nullptr &&
           (array->contiguous || (!array->pointer && array->shape != Symbol::Shape::AssumedShape)) &&
           (designator.kind != Expr::Kind::Element || keepsContiguous(designator));
}

/// Whether a pointer to the argument's elements can take its place, and it may be evaluated more than once.
bool canBeReplaced(const Expr& argument, const Symbol* dummy) {
    const Expr& array = arrayOf(argument);
    bool can = argument.rank > 0 && array.symbol != nullptr && array.symbol->rank > 0 &&
               array.symbol->shape != Symbol::Shape::AssumedRank && dummy != nullptr && !isIndirect(*dummy) &&
               dummy->shape != Symbol::Shape::AssumedRank &&
               llvm::is_contained({Category::Integer, Category::Real, Category::Complex, Category::Logical},
                                  argument.type.category);
    forEachPart(&argument, [&](const Expr& part) {
        can &= part.kind != Expr::Kind::Call && part.kind != Expr::Kind::Unknown;
        if (part.kind == Expr::Kind::Element)
            for (const Expr* subscript : llvm::drop_begin(part.operands))
                can &= subscript->kind == Expr::Kind::Triplet || subscript->rank == 0;
    });
    return can && (array.kind == Expr::Kind::Name || array.operands[0]->rank == 0);
}

/// The call whose arguments end the statement's text; otherwise null. A pure procedure may be called
/// where the runtime may not.
const Expr* callEnding(const Statement& s) {
    const bool assignsScalar = s.kind == Statement::Kind::Assign && s.operands[0]->rank == 0;
    if (s.label != 0 || (s.kind != Statement::Kind::Call && !assignsScalar))
        return nullptr;
    const Expr& call = *s.operands.back();
    return call.kind == Expr::Kind::Call && call.symbol != nullptr && !call.symbol->pure ? &call : nullptr;
}

/// Expressions have no places in the text. So the arguments that have one path are replaced together, if they are
/// alike. Returns one of them, or null if they stay.
const Expr* argumentToReplace(const std::string& path, std::size_t count, const Expr& call, const Scope* scope) {
    const Expr* found = nullptr;
    bool isCopied = false;
    for (const auto& [argument, dummy] : llvm::zip(call.operands, call.symbol->dummies)) {
        if (argument == nullptr || !isDesignator(*argument) || pathOf(*argument, scope) != path)
            continue;
        if (!canBeReplaced(*argument, dummy) || (found != nullptr && found->rank != argument->rank))
            return nullptr;
        isCopied |= dummy->contiguous && !isSurelyContiguous(*argument);
        found = argument;
        --count;
    }
    return isCopied && count == 0 ? found : nullptr;
}

emit::ContiguousArgument describeArgument(const Expr& argument, const WrittenArgument& written, const Scope* scope,
                                          const UnitLowering& unit) {
    const Symbol& array = *arrayOf(argument).symbol;
    emit::ContiguousArgument described{.text = unit.host.current(written.whole),
                                       .type = spellType(argument.type),
                                       .rank = argument.rank,
                                       .array = {.designator = unit.host.current(written.array), .rank = array.rank},
                                       .isPointer = array.pointer};
    if (const Symbol& root = *rootOf(argument); root.optional)
        described.array.guards.push_back(fmt::format("dvmh_present({})", nameIn(scope, root).value()));
    if (isIndirect(array))
        described.array.guards.push_back(
            fmt::format("dvmh_{}({})", array.pointer ? "associated" : "allocated", unit.source.spell(written.array)));
    return described;
}

} // namespace

bool passContiguousInPlace(const Statement& statement, UnitLowering& unit) {
    const Statement& s = isLogicalIf(statement) ? statement.body[0] : statement;
    const Expr* call = statement.label == 0 ? callEnding(s) : nullptr;
    if (call == nullptr || unit.declarations.isRoutine(*call->symbol) ||
        llvm::none_of(call->symbol->dummies, [](const Symbol* dummy) { return dummy != nullptr && dummy->contiguous; }))
        return false;
    const std::vector<WrittenArgument> all = designatorsInLastList(s, unit.source);
    std::vector<emit::ContiguousArgument> replaced;
    std::string text;
    std::size_t from = s.source.begin;
    for (const WrittenArgument& written : llvm::reverse(all)) {
        const std::size_t count = std::ranges::count(all, written.path, &WrittenArgument::path);
        if (const Expr* argument = argumentToReplace(written.path, count, *call, s.scope)) {
            text += unit.host.current({from, written.whole.begin}) + emit::contiguousViewInFortran(replaced.size());
            from = written.whole.end;
            replaced.push_back(describeArgument(*argument, written, s.scope, unit));
        }
    }
    if (replaced.empty())
        return false;

    const emit::Enclosure test = emit::callInPlaceInFortran(replaced, text + unit.host.current({from, s.source.end}));
    emit::Statements lines = introduceProcedures(s, unit.source);
    llvm::append_range(lines, test.before);
    lines.push_back(unit.host.current(s.source));
    llvm::append_range(lines, test.after);
    if (isLogicalIf(statement)) {
        lines.insert(lines.begin(), " then");
        lines.emplace_back("end if");
    }
    unit.host.overwrite(s.source, lines);
    return true;
}

} // namespace dvm::fortran
