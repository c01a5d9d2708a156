#include "translator/fortran/constructs/step_builder.h"

#include "translator/analysis/data_sharing/last_values.h"
#include "translator/fortran/constructs/implicit_calls.h"
#include "translator/fortran/source/library_calls.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using model::Refusal;

/// Why a private variable cannot get its serial value after the loop, if its declaration shows that.
const char* obstacleToLastValue(const Symbol& symbol, Types& types) {
    if (symbol.pointer)
        return "it is a pointer";
    if (types.layoutOf(symbol.type) == nullptr || symbol.type.polymorphic)
        return "the size of its type is not known";
    return hasDefaultValues(symbol.type) ? "its type has default values, or components that are allocatable or pointers"
                                         : "";
}

} // namespace

const char* obstacleToCopy(const Symbol& symbol) {
    if (symbol.inNamelist)
        return "is in a NAMELIST";
    if (symbol.kind == Symbol::Kind::Association)
        return "is an ASSOCIATE name";
    return symbol.equivalenced || symbol.crayPointee ? "shares memory with another variable" : nullptr;
}

StepBuilder::StepBuilder(model::Place place, const RegionContext& region)
    : step(std::move(place)), lowering(region.unit, region.outer, region.scope, step.body, &region.changed),
      region_(region) {
    unit_.build.position = step.place.position;
}

void StepBuilder::addBounds(const LoopControl& control) {
    for (const auto& [bound, span] : llvm::zip_equal(control.bounds, control.sources)) {
        llvm::append_range(step.header, lowering.readsOf(*bound));
        spelling.header.push_back(withLibraryCalls(unit_.source.spell(span)));
    }
    if (control.bounds.size() == 2)
        spelling.header.emplace_back("1");
}

/// The index of a DO CONCURRENT or FORALL belongs to the construct, so each thread has its own already.
void StepBuilder::addIndex(const LoopControl& control, const std::string& name, std::optional<long> stride) {
    controls_.push_back(control);
    step.level = model::Level::Parallel;
    step.axes.push_back({lowering.declareIndex(*control.index), model::comparisonOfDo(stride)});
    spelling.indices.push_back({control.index->type.kind, stride, control.isConcurrent()});
    if (control.isConcurrent()) {
        spelling.mayVectorize = false;
        return;
    }
    copyOnHost(*control.index, name, false);
    spelling.privates.push_back(name);
}

void StepBuilder::addElements(const std::vector<std::string>& extents, const std::vector<const Expr*>& integers) {
    step.level = model::Level::Parallel;
    step.levels = {.gang = true, .vector = true};
    step.wholeOnHost = spelling.inPlace = true;
    for (const Expr* integer : integers)
        llvm::append_range(step.header, lowering.readsOf(*integer));
    const std::vector<const model::Variable*> indices = lowering.declareElement(static_cast<int>(extents.size()));
    for (std::size_t d = extents.size(); d-- > 0;) {
        step.axes.push_back({indices[d], dvmh::Comparison::LessOrEqual});
        spelling.header.insert(spelling.header.end(), {"1", extents[d], "1"});
    }
}

void StepBuilder::addPrivate(const Symbol& variable, const std::string& name, bool copiedIn) {
    privates_.emplace_back(&variable, copiedIn);
    if (copiedIn)
        lowering.declareFirstPrivate(variable);
    else
        lowering.declarePrivate(variable);
    // A serial step has one thread, so it can do without a copy.
    if (step.axes.empty() &&
        (variable.isResult || obstacleToCopy(variable) != nullptr || unit_.openMp.isThreadPrivate(variable)))
        return;
    copyOnHost(variable, name, true);
    if (copiedIn && variable.isResult)
        runInPlace(name, "is the function's result");
    spelling.mayVectorize &= !copiedIn;
    // gfortran gives a thread's copy no default values, so it starts as the shared one.
    const bool initialized = copiedIn || (!variable.pointer && !variable.isResult && hasDefaultValues(variable.type));
    (initialized ? spelling.copiedIn : spelling.privates).push_back(name);
}

model::Reduction StepBuilder::declareReduction(const Expr& variable, const directives::Token& name) {
    const bool isArray = variable.rank > 0;
    if (isArray)
        copied_.push_back(variable.symbol);
    else
        copyOnHost(*variable.symbol, name.text, false);
    try {
        model::Reduction reduction{.variable = region_.outer.get(variable, region_.scope)};
        unit_.types.lower(variable.type);
        reduction.copy = isArray ? lowering.declareReducedArray(variable) : lowering.declareCopy(*variable.symbol);
        spelling.reductions.emplace_back(emit::FortranLoop::Reduced{name.text, spellType(variable.type), variable.rank},
                                         std::nullopt);
        return reduction;
    } catch (const Unsupported& failure) {
        throw Refusal{name.position,
                      fmt::format("the reduction of '{}' is not supported: {}", name.text, failure.reason)};
    }
}

void StepBuilder::declareLocation(const Expr& location, const std::string& name, model::Reduction& reduction) {
    copyOnHost(*location.symbol, name, false);
    reduction.location = region_.outer.get(location, region_.scope);
    reduction.locationCopy = lowering.declareCopy(*location.symbol);
    spelling.reductions.back().second = {name, spellType(location.type), location.rank};
}

void StepBuilder::finishCopies() {
    // A procedure that the loop calls would still see the shared variable.
    bool calls = false;
    model::forEachExpression(*step.body.code, [&](const Expression& e) { calls |= e.kind == Expression::Kind::Call; });
    for (const Symbol* symbol : copied_)
        if (calls && isGlobal(*symbol) && unit_.types.layoutOf(symbol->type) != nullptr)
            step.privateGlobals.push_back(region_.outer.get(unit_.pathOf({symbol}), region_.scope));
    if (const Symbol* shared = lowering.sharedWithInternal())
        runInPlace(declaredName(*shared, unit_.source), "is used by an internal procedure; pass it as an argument");

    for (const auto& [symbol, copiedIn] : privates_) {
        const model::Variable* copy = lowering.copyOf(*symbol);
        if (copy != nullptr)
            step.privates.push_back(copy);
        if (copy != nullptr && copiedIn)
            step.firstPrivates.emplace_back(copy, originalOf(*symbol));
    }
}

const model::Variable* StepBuilder::originalOf(const Symbol& variable) {
    try {
        return region_.outer.get(unit_.pathOf({&variable}), region_.scope);
    } catch (const Unsupported& failure) {
        throw Refusal{step.place.position,
                      fmt::format("this loop cannot give '{}' its serial value: {}", variable.name, failure.reason)};
    }
}

void StepBuilder::keepIndex(std::size_t axis, const Symbol& index) {
    step.axes[axis].original = originalOf(index);
}

void StepBuilder::keepLastValue(const Symbol& variable, const std::string& name, const model::Variable* copy,
                                analysis::Liveness liveness) {
    if (liveness == analysis::Liveness::Dead)
        return;
    analysis::keepLastValue(
        {name, liveness, copy, [&] { return originalOf(variable); }, obstacleToLastValue(variable, unit_.types)}, step,
        unit_.diagnostics);
    spelling.lastValues.resize(step.lastValues.size(), name);
}

LoopRewrite StepBuilder::rewrite(StepNumber number, HostPoint begin, HostPoint end) const {
    LoopRewrite edit{.number = number, .begin = begin, .end = end, .spelling = spelling};
    for (const OuterVariables::Entry& entry : region_.outer.entries())
        if (entry.variable->rank == 0 && !entry.variable->member && entry.description.guards.empty() &&
            !isGlobal(*entry.root) && !entry.root->isResult && obstacleToCopy(*entry.root) == nullptr)
            edit.copyable[entry.variable] = entry.description.designator;
    if (controls_.empty())
        return edit;

    edit.innermost = controls_.back().loop->source;
    edit.preamble = introduceProcedures(*controls_[0].loop, unit_.source);
    for (const LoopControl& control : controls_)
        edit.bounds.push_back({control.sources.front().begin,
                               control.isConcurrent() ? control.sources.back().end : control.loop->source.end});
    // A directive of the user's to gfortran must stay right before its loop.
    const Listing& listing = unit_.source.listing();
    for (std::size_t line = unit_.source.lineOf(edit.innermost.begin);
         line > 0 && !listing.form().holdsCode(listing.codeOf(line - 1)); --line)
        edit.spelling.mayVectorize &= !listing.form().afterSentinel(listing.lines()[line - 1].text, "gcc$");
    return edit;
}

void StepBuilder::copyOnHost(const Symbol& variable, const std::string& name, bool isPrivate) {
    copied_.push_back(&variable);
    if (const char* obstacle = obstacleToCopy(variable))
        runInPlace(name, obstacle);
    else if (unit_.openMp.isThreadPrivate(variable))
        runInPlace(name, "is threadprivate");
    else if (!isPrivate && isIndirect(variable))
        runInPlace(name, "is allocatable or a pointer");
    else if (variable.isResult && variable.rank == 0)
        redeclare(variable, name);
}

void StepBuilder::redeclare(const Symbol& result, const std::string& name) {
    bool captured = false;
    for (const Symbol& function : unit_.source.program().symbols)
        if (function.kind == Symbol::Kind::StatementFunction)
            forEachPart(function.value, [&](const Expr& part) { captured |= part.symbol == &result; });
    if (captured)
        runInPlace(name, "is the function's result and a statement function uses it");
    else if (!isIndirect(result) && result.type.category != Category::Character)
        spelling.results.push_back({name, spellAnyType(result.type), 0});
}

void StepBuilder::runInPlace(const std::string& name, std::string_view why) {
    if (!std::exchange(spelling.inPlace, true) && !step.axes.empty())
        unit_.diagnostics.warning(step.place.position,
                                  fmt::format("on the CPU this loop has one thread, as '{}' {}", name, why));
}

} // namespace dvm::fortran
