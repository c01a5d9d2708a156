// The constructs of host code. Those that map data are in mapping_directives.cpp, and the parts of regions are in
// region_steps.cpp.
#include "translator/c/constructs/function_lowering.h"

#include "translator/c/constructs/sections.h"
#include "translator/model/invariant.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dvm::c {

using namespace clang;

Marker FunctionLowering::markerOf(const Construct& construct) const {
    return Marker::at(construct.first().as<Stmt>(), unit_.pragmas).value();
}

DirectiveSpan FunctionLowering::spanOf(const Marker& marker) const {
    return {marker.location, lastToken(marker.subject(), editor_)};
}

LookUpName FunctionLowering::lookUp() const {
    return [this](const std::string& name) { return scope_.lookUp(name); };
}

OuterVariables FunctionLowering::newOuterVariables() {
    return unit_.newOuterVariables([this](const ParmVarDecl& parameter) { return scope_.declaredExtent(parameter); });
}

void FunctionLowering::hostStatement(const Construct& construct) {
    const auto& statement = construct.first().as<Stmt>();
    const FunctionScope::Level level = scope_.enter(statement);
    if (const auto* loop = dyn_cast<ForStmt>(&statement); loop != nullptr && loop->getInit() != nullptr)
        scope_.enter(*loop->getInit());
    const std::size_t mappedOutside = mappedAround_.size();
    lowerChildren(construct);
    if (isa<CompoundStmt>(statement))
        mappedAround_.resize(mappedOutside);
    scope_.leave(statement, level);
}

void FunctionLowering::hostAccess(const Construct& construct) {
    const Marker marker = markerOf(construct);
    OuterVariables outer = newOuterVariables();
    const constructs::Sections sections = resolveSections(marker, outer, unit_.reporter);
    // To the runtime, no sections would mean all data.
    if (sections.sections.empty() && !marker.directive.has<directives::AllData>()) {
        host_.add(TextEdit{TextEdit::Where::Instead, marker.location, ";"});
        return;
    }
    emit::HostWords words = outer.allWords();
    llvm::append_range(words, boundWords(sections));
    host_.add(DirectiveCall{spanOf(marker), unit_.unit.directives.size(), std::move(words)});
    unit_.unit.directives.push_back({unit_.reporter.place(marker.location),
                                     constructs::actionOf(marker.directive),
                                     {outer.variables(), sections.sections}});
}

DirectiveCall
FunctionLowering::distributionCall(const Marker& marker, dvmh::Action action,
                                   const std::function<emit::HostWords(constructs::MappingWords&)>& encode) {
    OuterVariables outer = newOuterVariables();
    MappingScope scope(marker.directive, &marker, outer, lookUp());
    constructs::MappingWords encoder(marker.directive, scope);
    const emit::HostWords clauses = encode(encoder);
    emit::HostWords words = outer.allWords();
    llvm::append_range(words, clauses);
    return {spanOf(marker), unit_.addDirective(marker.location, action, outer), std::move(words),
            marker.directive.precedesItsSubject()};
}

void FunctionLowering::distribution(const Construct& construct) {
    const Marker marker = markerOf(construct);
    if (marker.directive.kind != directives::Kind::Remap)
        model::brokenInvariant("the C front end cannot lower {}", marker.directive.title);
    host_.add(distributionCall(marker, dvmh::Action::Remap, [&](constructs::MappingWords& encoder) {
        return encoder.remap(marker.directive.get<directives::ListedName>().name);
    }));
}

void FunctionLowering::remoteCopy(const Construct& construct) {
    const Marker marker = markerOf(construct);
    DirectiveCall call = distributionCall(marker, dvmh::Action::RemoteCopy, &constructs::MappingWords::remoteCopy);
    unit_.remoteCopies[marker.location] = call.number;
    lowerChildren(construct);
    host_.add(std::move(call));
}

FunctionLowering::OpenRegion FunctionLowering::openRegion(const Marker& marker) {
    host_.regions.emplace_back();
    model::Region& region = unit_.unit.regions.emplace_back(
        model::Region{unit_.reporter.place(marker.location), marker.directive.kind != directives::Kind::Region,
                      marker.directive.get<directives::AllowedDevices>().targets});
    return {unit_.unit.regions.size() - 1,
            region,
            newOuterVariables(),
            {marker.node, unit_},
            {stretchOf(marker.node, editor_)}};
}

void FunctionLowering::closeRegion(const Marker& marker, std::vector<model::Section> sections, emit::HostWords words,
                                   const std::string& declarations) {
    open_->region.operands = {open_->outer.variables(), std::move(sections)};
    const analysis::OpenMpPlan openMp = analysis::planOpenMp(unit_.openMp.constructs(), open_->layout, open_->region);
    for (const std::size_t construct : openMp.replaced)
        editor_.replace(unit_.openMp.pragmaOf(construct).location, unit_.openMp.pragmaOf(construct).neutralized);
    host_.regions[open_->number] = {open_->outer.allWords(), std::move(words),
                                    declarations + open_->loopVariables.declarations(), openMp};
    host_.add(RegionCalls{spanOf(marker), open_->number});
}

void FunctionLowering::region(const Construct& construct) {
    const Marker marker = markerOf(construct);
    OpenRegion open = openRegion(marker);
    const llvm::SaveAndRestore opened(open_, &open);
    const constructs::Sections sections = resolveSections(marker, open.outer, unit_.reporter);
    lowerChildren(construct);
    unit_.reporter.noteEnd(open.region.place, marker.subject().getEndLoc());
    open.region.visible = scope_.globalNames();
    closeRegion(marker, sections.sections, boundWords(sections));
}

/// A loop that is mapped or gets threads becomes a region of its own. Any other is checked and stays as it is.
void FunctionLowering::loopOutsideRegions(const Construct& construct) {
    const Marker marker = markerOf(construct);
    if (!threadsOutsideRegions_ && !marker.directive.has<directives::OnOwner>()) {
        OuterVariables unused = newOuterVariables();
        requireClosed(ParallelLoop(marker, unit_, unused, lookUp(), true));
        host_.add(TextEdit{TextEdit::Where::Instead, marker.location, ""});
        return;
    }
    OpenRegion open = openRegion(marker);
    const llvm::SaveAndRestore opened(open_, &open);
    open.region.oneThread = !threadsOutsideRegions_;
    parallelStep(construct);
    closeRegion(marker, {}, {});
}

} // namespace dvm::c
