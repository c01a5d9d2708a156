#include "translator/c/constructs/planned_step.h"

#include "translator/constructs/planning/inner_loops.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;
using model::Expression;

std::vector<NestLoop> nestOf(const constructs::StepPlan& plan, const UnitLowering& unit) {
    std::vector<const Stmt*> loops;
    for (const constructs::PlannedAxis& axis : plan.axes)
        loops.push_back(&axis.loop->as<Stmt>());
    std::vector<NestLoop> nest = readNest(loops, unit);
    for (const auto& [loop, axis] : llvm::zip_equal(nest, plan.axes))
        loop.keepsLastValue = axis.keepsLastValue;
    return nest;
}

[[noreturn]] void refuseCopy(const std::optional<constructs::NamedVariable>& named, model::Position otherwise,
                             const Path& path, std::string_view why) {
    throw model::Refusal{named ? named->directive->positionOf(named->name) : otherwise,
                         fmt::format("each iteration cannot have a copy of '{}': {}", path.name, why)};
}

} // namespace

PlannedStep::PlannedStep(const constructs::StepPlan& plan, const RegionTrial& trial, const Stmt* statements,
                         UnitLowering& unit, OuterVariables& outer)
    : StepLowering(unit, outer, nestOf(plan, unit), plan.place), trial_(trial) {
    step_.levels = plan.levels;
    step_.countsLoops = true;
    spelling_.header.push_back(std::to_string(static_cast<int>(dvmh::HeaderClause::End)));
    unit.build.position = plan.place.position;
    for (const auto& [loop, axis] : llvm::zip_equal(nest_, plan.axes)) {
        declareIndex(loop);
        step_.axes.back().directive = axis.place;
    }
    for (const constructs::PlannedPrivate& planned : plan.privates)
        addPrivate(planned);
    for (const constructs::PlannedReduction& planned : plan.reductions)
        addReduction(planned);

    lowering_.takeNotes(notes_);
    if (plan.holdsCombinedLoop)
        lowering_.noteDirective(trial.marker());
    code_.push_back(lowering_.statement(statements != nullptr ? *statements : body()));
    step_.body.code = code_.size() == 1 ? code_.front() : unit.build.block(code_);
}

void PlannedStep::spreadInnerLoops(model::Region& region) {
    constructs::spreadInnerLoops(step_, region, {notes_, unit_.build, std::bind_front(&UnitLowering::placeOf, &unit_)});
}

const model::Variable* PlannedStep::firstOf(const std::optional<Extent>& extent) {
    return extent && extent->first != "0" ? outer_.getConstant(extent->first) : nullptr;
}

void PlannedStep::addPrivate(const constructs::PlannedPrivate& planned) {
    const Path path = trial_.pathOf(*planned.variable);
    const auto refuse = [&](std::string_view why) { refuseCopy(planned.named, step_.place.position, path, why); };
    if (!path.isWholeVariable())
        refuse("it is a member; list the whole structure");
    if (path.type->isIncompleteType())
        refuse("its size is unknown");
    const bool isPointer = path.type->isPointerType();
    const std::optional<Extent> extent = isPointer ? trial_.extentOf(planned.named, path) : std::nullopt;
    if (isPointer && !extent && planned.named && !planned.named->subscripts().empty())
        refuse("its section needs a length that is known before the compute construct");
    if (extent && path.type->getPointeeType()->isPointerType() && planned.named->subscripts().size() > 1)
        refuse("its rows are reached through pointers");
    if (extent || !path.type->isConstantSizeType()) {
        addPrivateMemory(path, extent, planned.copiedIn);
        return;
    }

    const Expression* original = planned.copiedIn ? lowering_.outerPlace(path) : nullptr;
    lowering_.bindLengths(path);
    const model::Variable* copy = declarePrivate(*path.root, planned.keepsLastValue, planned.copiedIn);
    if (original == nullptr)
        return;
    code_.push_back(unit_.build.evaluate(unit_.build.assign(unit_.build.use(copy), original)));
    step_.firstPrivates.emplace_back(copy, outer_.get(path));
}

void PlannedStep::addPrivateMemory(const Path& path, const std::optional<Extent>& extent, bool copiedIn) {
    model::Builder& build = unit_.build;
    const Expression* original = copiedIn ? lowering_.outerPlace(path) : nullptr;
    lowering_.bindLengths(path);
    const QualType rows = extent ? path.type->getPointeeType() : path.type;
    const model::Variable* first = firstOf(extent);
    const model::Variable* length = extent ? outer_.getConstant(extent->length) : nullptr;
    const Expression* bytes = lowering_.bytesOf(rows);
    if (original != nullptr && !extent)
        original = build.addressOf(original);
    if (original != nullptr && first != nullptr)
        original = build.offset(original, build.use(first), bytes);
    if (extent)
        bytes = build.operate(model::Operator::Multiply, build.indexType(), {build.use(length), bytes});

    model::Variable& copy = lowering_.newLocal(path.name, unit_.types.lower(unit_.ast.getBaseElementType(rows)));
    copy.sizedLate = true;
    step_.privates.push_back(&copy);
    const auto address = [&build, &copy] { return build.addressOf(build.use(&copy)); };
    code_.push_back(build.evaluate(build.reserve(&copy, bytes)));
    if (original != nullptr) {
        code_.push_back(
            build.evaluate(build.make(Expression::Kind::CopyBytes, build.addressType(), {address(), original, bytes})));
        step_.firstPrivates.emplace_back(&copy, outer_.get(path));
    }
    lowering_.substitute(path, {[=, this] { return lowering_.placeAt(originOf(address(), first, path), path); }});
    spelling_.privates.push_back({.name = path.name,
                                  .copiedIn = copiedIn,
                                  .first = first != nullptr ? first->name : "0",
                                  .length = extent ? length->name : ""});
}

void PlannedStep::addReduction(const constructs::PlannedReduction& planned) {
    const Path path = trial_.pathOf(*planned.variable);
    const std::optional<Extent> extent = trial_.extentOf(planned.named, path);
    const model::Variable* variable = extent ? outer_.getPart(path, *extent) : outer_.get(path);
    const model::Variable* first = firstOf(extent);
    if (extent)
        spelling_.reducedParts[variable] = {first != nullptr ? first->name : "0", path.type->isPointerType()};
    else if (path.isWholeVariable())
        noteGlobal(*path.root);
    lowering_.bindLengths(path);
    model::Reduction& reduction = step_.reductions.emplace_back(declareReduction(path, variable, first));
    reduction.operation = planned.operation;
    reduction.inferred = !planned.named;
}

} // namespace dvm::c
