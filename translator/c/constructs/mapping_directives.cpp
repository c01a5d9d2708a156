// The constructs of a program that maps data itself.
#include "translator/c/constructs/function_lowering.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dvm::c {
namespace {

using namespace clang;
using directives::RegionDefaults;
using dvmh::Direction;
using Where = TextEdit::Where;

/// Such a clause on a data directive only tells the regions in its scope how to treat the pointer.
bool mapsData(const MappedVariable& listed, const directives::Section& /*section*/) {
    return listed.direction != Direction::IsDeviceAddress;
}

/// Whether a declaration maps the data for the rest of the program, and not just of its block.
bool staysMapped(const MappedVariable& listed) {
    return listed.path.root->hasGlobalStorage() && !listed.path.type->isPointerType() && listed.path.pointers.empty() &&
           (listed.direction == Direction::MapTo || listed.direction == Direction::MapOnly);
}

/// Makes the subject use the device's copy of the path wherever hiding its name does not suffice.
void replaceUses(const Stmt& subject, const Path& path, const std::string& copy, TokenEditor& editor) {
    const bool isHidden = path.isWholeVariable() && path.subscriptDepth() > 0;
    const auto isUse = [&](const Stmt& s) {
        const std::optional<Path> used = isa<DeclRefExpr, MemberExpr>(s) ? Path::listed(cast<Expr>(s)) : std::nullopt;
        return used && used->key() == path.key() && editor.knows(s.getBeginLoc());
    };
    traverse(&subject, [&](const Stmt& inner) {
        const auto* conversion = dyn_cast<ImplicitCastExpr>(&inner);
        if (isHidden && conversion != nullptr && isUse(*conversion->getSubExpr()))
            return false;
        if (!isUse(inner))
            return true;
        editor.replace(inner.getSourceRange(), copy);
        return false;
    });
}

} // namespace

void FunctionLowering::mappingRegion(const Construct& construct) {
    const Marker marker = markerOf(construct);
    const RegionTrial trial(marker, function_, unit_, newOuterVariables(), mappedAround_, flow());
    const constructs::RegionPlan plan = constructs::planRegion(construct, view_, trial, unit_.reporter);

    OpenRegion open = openRegion(marker);
    const llvm::SaveAndRestore opened(open_, &open);
    open.trial = &trial;
    open.plan = &plan;
    open.outer.undivided = trial.undivided();
    const auto& defaults = marker.directive.get<RegionDefaults>();
    open.region.kind = defaults.kind;
    open.region.defaultMapped = defaultMapped_ || defaults.unlisted == RegionDefaults::Unlisted::Mapped;
    open.region.followedAtOnce = construct.followedAtOnce;
    open.region.remarks = plan.remarks;
    open.region.visible = scope_.globalNames();
    unit_.reporter.noteEnd(open.region.place, lastToken(marker.subject(), editor_));

    MappingClauses clauses(marker, open.outer, unit_.reporter);
    lower(plan.parts);
    addImplicitSections(clauses);
    closeRegion(marker, clauses.sections(), clauses.words(), clauses.condition() + open.outer.constants());
}

void FunctionLowering::addImplicitSections(MappingClauses& clauses) {
    OuterVariables& outer = open_->outer;
    const RegionTrial& trial = *open_->trial;
    for (const auto& [variable, direction, named] : open_->plan->sections) {
        const Path path = trial.pathOf(*variable);
        const std::optional<Extent> extent = trial.extentOf(named, path);
        if (extent && named->as<directives::Reduction>() != nullptr)
            clauses.addImplicit(*outer.getPart(path, *extent), direction);
        else
            clauses.addImplicit(*outer.get(path), direction, extent);
    }
    // A shorter name comes first, as it may be the parent of a longer one.
    std::vector<const model::Variable*> variables = outer.variables();
    std::ranges::stable_sort(variables, {}, [](const model::Variable* variable) { return variable->name.size(); });
    for (const model::Variable* variable : variables) {
        const Path* path = outer.pathOf(*variable);
        if (path == nullptr)
            continue;
        const std::optional<Direction> around = trial.directionAround(*path);
        if (open_->loopVariables.hasMoved(*path->root)) {
            if (variable->form != dvmh::Form::Pointer)
                clauses.addImplicit(*variable,
                                    path->type->isScalarType() ? Direction::FirstPrivate : Direction::Private);
        } else if (around == Direction::IsDeviceAddress || around == Direction::IfMapped) {
            clauses.addImplicit(*variable, *around);
        } else if (variable->member) {
            clauses.addImplicit(*variable, Direction::MapToFrom);
        }
    }
}

emit::MappingCall FunctionLowering::addMapping(const Marker& marker, dvmh::Action action, OuterVariables& outer,
                                               const MappingClauses::Filter& keeps) {
    const MappingClauses clauses(marker, outer, unit_.reporter, keeps);
    emit::MappingCall call{unit_.unit.directives.size(), outer.allWords(), clauses.condition()};
    llvm::append_range(call.words, clauses.words());
    model::Place place = unit_.reporter.place(marker.location);
    if (marker.directive.precedesItsSubject())
        unit_.reporter.noteEnd(place, lastToken(marker.subject(), editor_));
    unit_.unit.directives.push_back({std::move(place), action, {outer.variables(), clauses.sections()}});
    return call;
}

void FunctionLowering::dataRegion(const Construct& construct) {
    const Marker marker = markerOf(construct);
    OuterVariables outer = newOuterVariables();
    const emit::MappingCall call = addMapping(marker, dvmh::Action::BeginData, outer, mapsData);
    host_.add(TextEdit{Where::Instead, marker.location, "{ " + emit::dataUntilBlockEndsInC(unit_.unit, call)});

    const llvm::SaveAndRestore outside(mappedAround_);
    llvm::append_range(mappedAround_, variablesListedBy(marker));
    const auto* defaults = marker.directive.find<RegionDefaults>();
    const llvm::SaveAndRestore inherited(
        defaultMapped_, defaults != nullptr ? defaults->unlisted == RegionDefaults::Unlisted::Mapped : defaultMapped_);
    lowerChildren(construct);
    host_.add(TextEdit{Where::After, lastToken(marker.subject(), editor_), " }"});
}

void FunctionLowering::hostData(const Construct& construct) {
    const Marker marker = markerOf(construct);
    OuterVariables outer = newOuterVariables();
    std::set<std::string> seen;
    const auto isNew = [&](const MappedVariable& listed, const auto&) { return seen.insert(listed.path.name).second; };
    const emit::MappingCall call = addMapping(marker, dvmh::Action::BeginHostData, outer, isNew);

    const llvm::SaveAndRestore outside(mappedAround_);
    std::vector<emit::DeviceVariable> variables;
    for (const model::Section& section : unit_.unit.directives.back().operands.sections) {
        const Path& path = *outer.pathOf(*section.variable);
        replaceUses(marker.subject(), path, emit::deviceCopyInC(call, variables.size(), *section.variable), editor_);
        variables.push_back({section.variable, path.isWholeVariable()});
        if (path.isWholeVariable() && path.type->isPointerType())
            mappedAround_.push_back({path, Direction::IsDeviceAddress});
    }
    host_.add(TextEdit{Where::Instead, marker.location,
                       "{ " + emit::deviceAddressesInC(unit_.unit, call, variables, !call.declarations.empty())});
    lowerChildren(construct);
    host_.add(TextEdit{Where::After, lastToken(marker.subject(), editor_), " }"});
}

void FunctionLowering::mappingDirective(const Construct& construct) {
    const Marker marker = markerOf(construct);
    if (marker.directive.kind == directives::Kind::DeclareData) {
        declareData(marker);
        return;
    }
    OuterVariables outer = newOuterVariables();
    const emit::MappingCall call = addMapping(marker, constructs::actionOf(marker.directive), outer);
    host_.add(TextEdit{Where::Instead, marker.location, emit::mappingDirectiveInC(unit_.unit, call)});
}

void FunctionLowering::declareData(const Marker& marker) {
    const bool atFileScope = function_.getLocation() == marker.location;
    // A kernel gets a pointer's value from the host, so the pointer itself needs no mapping.
    const auto lasts = [&](const MappedVariable& listed, const directives::Section& section) {
        const bool isBarePointer = listed.path.type->isPointerType() && section.subscripts.empty();
        return atFileScope ? mapsData(listed, section) && !isBarePointer : staysMapped(listed);
    };
    const auto endsWithBlock = [&](const MappedVariable& listed, const directives::Section& section) {
        return mapsData(listed, section) && !staysMapped(listed);
    };
    const std::vector<MappedVariable> listed = variablesListedBy(marker);
    for (const directives::Section& section : marker.directive.all<directives::Section>())
        if (atFileScope &&
            llvm::is_contained({Direction::MapToFrom, Direction::MapFrom, Direction::MustBeMapped}, section.direction))
            throw model::Refusal{section.keyword.position,
                                 fmt::format("'{}' can be declared only inside a function", section.keyword.text)};

    std::string text;
    if (atFileScope || llvm::any_of(listed, staysMapped)) {
        OuterVariables outer = newOuterVariables();
        const emit::MappingCall call = addMapping(marker, dvmh::Action::DeclareData, outer, lasts);
        text = atFileScope ? emit::atStartInC(unit_.unit, call) : emit::onceInC(unit_.unit, call);
    }
    if (!atFileScope && !llvm::all_of(listed, staysMapped)) {
        OuterVariables outer = newOuterVariables();
        text +=
            emit::dataUntilBlockEndsInC(unit_.unit, addMapping(marker, dvmh::Action::BeginData, outer, endsWithBlock));
    }
    host_.add(TextEdit{Where::Instead, marker.location, text});
    llvm::append_range(atFileScope ? unit_.mappedGlobals : mappedAround_, listed);
}

/// The CPU's threads may call the function at once, so a private variable that they would share gets a copy.
void FunctionLowering::orphan(const Construct& construct) {
    const Marker marker = markerOf(construct);
    std::vector<std::string> shared;
    if (open_ == nullptr)
        for (const VarDecl* variable : privateGlobalsOf(marker))
            shared.push_back(variable->getNameAsString());
    const emit::Wrapping copies = emit::privatesInC(shared);
    host_.add(TextEdit{Where::After, marker.location, copies.before});
    lowerChildren(construct);
    host_.add(TextEdit{Where::After, lastToken(marker.subject(), editor_), copies.after});
}

} // namespace dvm::c
