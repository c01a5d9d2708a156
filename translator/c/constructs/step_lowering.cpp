#include "translator/c/constructs/step_lowering.h"

#include "translator/analysis/data_sharing/last_values.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;
using dvmh::Comparison;

/// A name for the type that is valid in any scope.
std::string builtinName(QualType type) {
    if (const auto* enumeration = type->getAs<EnumType>())
        type = enumeration->getDecl()->getIntegerType();
    return type.getCanonicalType().getUnqualifiedType().getAsString();
}

} // namespace

StepLowering::StepLowering(UnitLowering& unit, OuterVariables& outer, std::vector<NestLoop> nest, model::Place place)
    : unit_(unit), outer_(outer), nest_(std::move(nest)), step_(std::move(place)) {
    step_.level = nest_.empty() ? model::Level::Serial : model::Level::Parallel;
    model::Body hostOnly;
    BodyLowering header(unit, outer, hostOnly);
    for (const NestLoop& loop : nest_)
        for (const Expr* part : loop.header())
            step_.header.push_back(header.value(*part));
    spellBounds();
}

void StepLowering::spellBounds() {
    const auto spell = [&](const Expr* part) { return unit_.editor.spell(part->getSourceRange()); };
    for (const NestLoop& loop : nest_) {
        const std::string indexType = builtinName(loop.index->getType());
        const bool roundsUp = loop.comparison == Comparison::Less || loop.comparison == Comparison::GreaterOrEqual;
        std::string limit = fmt::format("({})({})", builtinName(loop.limit->getType()), spell(loop.limit));
        if (loop.limit->getType()->isRealFloatingType())
            limit = fmt::format("dvmh_real_limit({}, {:d})", limit, roundsUp);
        spelling_.header.insert(spelling_.header.end(), {fmt::format("({})({})", indexType, spell(loop.first)), limit,
                                                         fmt::format("{}(dvmh_word)({})", loop.subtracts ? "-" : "",
                                                                     loop.step != nullptr ? spell(loop.step) : "1")});
        spelling_.indexTypes.push_back(indexType);
        spelling_.constantSteps.push_back(loop.constantStep ? std::optional(std::abs(*loop.constantStep))
                                                            : std::nullopt);
    }
}

void StepLowering::declareIndex(const NestLoop& loop) {
    const QualType compared = loop.limit->getType();
    const auto bytes = static_cast<int>(unit_.ast.getTypeSizeInChars(compared).getQuantity());
    step_.axes.push_back(
        {lowering_.declare(*loop.index), loop.comparison, compared->isUnsignedIntegerType() ? bytes : 0});
    if (loop.declaresIndex)
        return;
    spelling_.privates.push_back({loop.index->getNameAsString()});
    noteGlobal(*loop.index);
}

const model::Variable* StepLowering::declarePrivate(const VarDecl& variable, bool keepsLastValue, bool copiedIn) {
    const model::Variable* copy = step_.privates.emplace_back(lowering_.declare(variable));
    if (keepsLastValue)
        privates_.emplace_back(&variable, copy);
    spelling_.privates.push_back({variable.getNameAsString(), copiedIn});
    noteGlobal(variable);
    return copy;
}

model::Reduction StepLowering::declareReduction(const Path& path, const model::Variable* variable,
                                                const model::Variable* first) {
    model::Builder& build = unit_.build;
    const bool isArray = variable->rank > 0;
    const model::Variable* copy = &lowering_.newLocal(path.field != nullptr ? path.field->getNameAsString() : path.name,
                                                      isArray ? build.addressType() : variable->type);
    const auto place = [=, this, &build] {
        return isArray ? lowering_.placeAt(originOf(build.use(copy), first, path), path) : build.use(copy);
    };
    lowering_.substitute(path, {place, emit::reducedInC(*variable, spelling_)});
    return {.variable = variable, .copy = copy};
}

const model::Expression* StepLowering::originOf(const model::Expression* address, const model::Variable* first,
                                                const Path& path) {
    if (first == nullptr)
        return address;
    model::Builder& build = unit_.build;
    const QualType element = path.type->isPointerType() ? path.type->getPointeeType()
                                                        : unit_.ast.getAsArrayType(path.type)->getElementType();
    return build.offset(address, build.operate(model::Operator::Negate, build.indexType(), {build.use(first)}),
                        lowering_.bytesOf(element));
}

void StepLowering::noteGlobal(const VarDecl& variable) {
    if (variable.hasLinkage())
        step_.privateGlobals.push_back(outer_.get(Path::of(variable)));
}

void StepLowering::keepSerialValues(const VariableFlow& flow, bool oneThread) {
    const auto liveness = [&](const VarDecl& variable) { return flow.after(*nest_[0].statement, variable); };
    for (const auto& [loop, axis] : llvm::zip_equal(nest_, step_.axes))
        if (!loop.declaresIndex && loop.keepsLastValue && liveness(*loop.index) != analysis::Liveness::Dead)
            axis.original = outer_.get(Path::of(*loop.index));

    model::VariableSet unlisted = oneThread ? analysis::findUnlistedPrivates(step_) : model::VariableSet();
    traverse(&body(), [&](const Stmt& inner) {
        const VarDecl* variable = variableIn(dyn_cast<DeclRefExpr>(&inner));
        const auto hasItsName = [&](const model::Variable* shared) { return shared->name == variable->getName(); };
        if (const auto found = variable != nullptr ? llvm::find_if(unlisted, hasItsName) : unlisted.end();
            found != unlisted.end())
            privates_.emplace_back(variable, unlisted.extract(found).value());
        return true;
    });
    for (const auto& [variable, copy] : privates_)
        if (const analysis::Liveness live = liveness(*variable); live != analysis::Liveness::Dead)
            analysis::keepLastValue({variable->getNameAsString(), live, copy,
                                     [&, original = variable] { return outer_.get(Path::of(*original)); }},
                                    step_, unit_.reporter);
}

void StepLowering::editBody() const {
    for (const auto& [tokens, text] : lowering_.replacements())
        unit_.editor.replace(tokens, text);
}

LoopRewrite StepLowering::rewrite(StepNumber number, SourceLocation start) const {
    const ForStmt& innermost = *nest_.back().statement;
    LoopRewrite edit{.number = number,
                     .span = {start, lastToken(*nest_.front().statement, unit_.editor)},
                     .spelling = spelling_,
                     .innermostFor = innermost.getForLoc(),
                     .beforeBody = innermost.getRParenLoc()};
    for (const NestLoop& loop : nest_)
        edit.headers.push_back({loop.first->getSourceRange(), loop.statement->getCond()->getSourceRange(),
                                loop.statement->getInc()->getSourceRange()});
    // A pragma of the user's must stay right before its loop, and OpenMP takes no other types as indices.
    const auto isDirective = [&](SourceLocation pragma) { return unit_.pragmas.directives.contains(pragma); };
    const QualType indexType = nest_.back().index->getType();
    edit.spelling.mayVectorize = llvm::all_of(unit_.editor.pragmasBetween(start, innermost.getForLoc()), isDirective) &&
                                 !indexType->isEnumeralType() && !indexType.isVolatileQualified();
    return edit;
}

} // namespace dvm::c
