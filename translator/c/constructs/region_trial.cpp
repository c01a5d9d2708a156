#include "translator/c/constructs/region_trial.h"

#include "translator/c/constructs/loop_variables.h"
#include "translator/c/constructs/nest.h"
#include "translator/c/lowering/side_effects.h"
#include "translator/c/source/jumps.h"
#include "translator/model/invariant.h"

namespace dvm::c {
namespace {

using namespace clang;
using dvmh::Direction;

/// The variable that the expression assigns, or whose address it takes; otherwise null.
const VarDecl* variableChangedBy(const Stmt& expression) {
    const auto* unary = dyn_cast<UnaryOperator>(&expression);
    return variableIn(unary != nullptr && unary->getOpcode() == UO_AddrOf ? unary->getSubExpr() : targetOf(expression));
}

bool declaresTypes(const Stmt& statement) {
    bool declares = false;
    traverse(&statement, [&](const Stmt& inner) {
        const auto* declarations = dyn_cast<DeclStmt>(&inner);
        declares |= declarations != nullptr && llvm::any_of(declarations->decls(), llvm::IsaPred<TypeDecl>);
        return !declares;
    });
    return declares;
}

} // namespace

RegionTrial::RegionTrial(const Marker& marker, const FunctionDecl& function, UnitLowering& unit, OuterVariables outer,
                         std::vector<MappedVariable> around, const VariableFlow& flow)
    : marker_(marker), function_(function), unit_(unit), outer_(std::move(outer)), around_(std::move(around)),
      flow_(flow) {
    traverse(&marker.node, [&](const Stmt& inner) {
        if (const std::optional<Marker> own = Marker::at(inner, unit.pragmas))
            markers_.emplace(&own->directive, *own);
        if (const VarDecl* variable = variableChangedBy(inner))
            changed_.insert(variable);
        for (const Stmt* child : inner.children())
            if (isa_and_nonnull<DeclStmt>(child))
                for (const VarDecl* variable : variablesDeclaredIn(*child))
                    scopes_[variable] = &inner;
        return true;
    });
    changed_.merge(variablesDeclaredIn(marker.subject()));
    findUndivided();

    lowering_.takeNotes(notes);
    named = constructs::namedBy(marker.directive, lowering_.placesIn(marker));
    if (marker.directive.combined)
        lowering_.noteDirective(marker);
    body.code = lowering_.statement(marker.subject());
}

/// The host cannot find a member ahead of the region if the variable changes, has copies, or points to the device.
void RegionTrial::findUndivided() {
    outer_.undivided = changed_;
    for (const auto& [directive, marker] : markers_)
        addCopiedRoots(marker);
    for (const auto& [path, direction] : around_)
        if (direction == Direction::IsDeviceAddress && path.isWholeVariable())
            outer_.undivided.insert(path.root);
}

void RegionTrial::addCopiedRoots(const Marker& marker) {
    const auto add = [&](directives::Phrase name) {
        const VarDecl* variable = variableIn(marker.variableNamed(name));
        if (variable != nullptr && (variable->getType()->isRecordType() || variable->getType()->isPointerType()))
            outer_.undivided.insert(variable);
    };
    for (const directives::Private& clause : marker.directive.all<directives::Private>())
        add(clause.variable);
    for (const directives::Reduction& clause : marker.directive.all<directives::Reduction>())
        add(clause.variable);
    for (const directives::Section& section : marker.directive.all<directives::Section>())
        if (llvm::is_contained({Direction::Private, Direction::FirstPrivate, Direction::IsDeviceAddress},
                               section.direction))
            add(section.variable);
}

Path RegionTrial::pathOf(const model::Variable& variable) const {
    if (const Path* path = outer_.pathOf(variable))
        return *path;
    const VarDecl* declaration = lowering_.declarationOf(variable);
    if (declaration == nullptr)
        model::brokenInvariant("the plan of the region at line {} names '{}', which the source does not declare",
                               marker_.directive.position.line, variable.name);
    return Path::of(*declaration);
}

std::optional<Direction> RegionTrial::directionAround(const Path& path) const {
    for (const MappedVariable& mapped : llvm::reverse(around_))
        if (mapped.path.key() == path.key())
            return mapped.direction;
    return std::nullopt;
}

bool RegionTrial::isMappedAround(const model::Variable& variable) const {
    const Path* path = outer_.pathOf(variable);
    return path != nullptr && (directionAround(*path) || directionAround(Path::of(*path->root)));
}

bool RegionTrial::canBeCopied(const model::Variable& variable) const {
    return !variable.member && variable.copyable && !variable.constant;
}

bool RegionTrial::mayBeReadAfter(const model::Variable& variable) const {
    const Path* path = outer_.pathOf(variable);
    return path != nullptr && flow_.after(marker_.node, *path->root) != analysis::Liveness::Dead;
}

bool RegionTrial::canBeAxes(std::span<const constructs::StatementView* const> nest) const {
    std::vector<const Stmt*> loops;
    for (const constructs::StatementView* loop : nest)
        loops.push_back(&loop->as<Stmt>());
    try {
        return loops.size() <= DVMH_MAX_DEPTH &&
               !findCrossing(*readNest(loops, unit_).back().statement->getBody(), function_.getBody(), true);
    } catch (const model::Refusal&) {
        return false;
    }
}

bool RegionTrial::canStandBetweenSteps(const constructs::StatementView& statement) const {
    const auto& s = statement.as<Stmt>();
    if (const auto* loop = dyn_cast<ForStmt>(&s))
        return canRunOnHost(loop->getInit()) && canRunOnHost(loop->getCond()) && canRunOnHost(loop->getInc());
    if (isa<DeclStmt>(s))
        return canRunOnHost(&s);
    return llvm::all_of(s.children(), [&](const Stmt* child) {
        const auto isBody = [&](const auto& list) { return !list.empty() && list.front().node == child; };
        return !isa_and_nonnull<Expr>(child) || isa<CompoundStmt>(s) || llvm::any_of(statement.lists, isBody) ||
               canRunOnHost(child);
    });
}

/// `part` is a condition, a part of a loop's header or a declaration. It may be null.
bool RegionTrial::canRunOnHost(const Stmt* part) const {
    if (part == nullptr)
        return true;
    const auto* declarations = dyn_cast<DeclStmt>(part);
    return isClosed(part, *function_.getBody()) && findPointerChange(*part) == nullptr &&
           (declarations == nullptr ||
            llvm::all_of(declarations->decls(), [&](const Decl* declaration) { return canMove(*declaration); }));
}

bool RegionTrial::canMove(const Decl& declaration) const {
    const auto* variable = dyn_cast<VarDecl>(&declaration);
    if (variable == nullptr || !variable->hasLocalStorage() || variable->hasAttrs() ||
        wouldHide(*variable, marker_.node))
        return false;
    const QualType type = variable->getType();
    if (type->isVariablyModifiedType() || (!type->isBuiltinType() && declaresTypes(marker_.subject())))
        return false;
    if (variable->hasInit() && (!type->isArithmeticType() || isa<InitListExpr>(variable->getInit())))
        return false;
    // Variables of one name become one, so they must not live at the same time.
    const auto clashes = [&](const VarDecl* other) {
        const analysis::TextRange own = stretchOf(*scopes_.at(variable), unit_.editor);
        const analysis::TextRange others = stretchOf(*scopes_.at(other), unit_.editor);
        return other != variable && other->getName() == variable->getName() &&
               (!unit_.ast.hasSameUnqualifiedType(other->getType(), type) || own.contains(others) ||
                others.contains(own));
    };
    if (llvm::any_of(movable_, clashes))
        return false;
    movable_.push_back(variable);
    return true;
}

bool RegionTrial::isFixedAtEntry(const Expr& expression) const {
    bool fixed = true;
    traverse(&expression, [&](const Stmt& inner) {
        fixed &= !changed_.contains(variableIn(dyn_cast<DeclRefExpr>(&inner)));
        return fixed;
    });
    return fixed;
}

std::optional<Extent> RegionTrial::extentOf(const std::optional<constructs::NamedVariable>& clause,
                                            const Path& path) const {
    if (!clause || path.subscriptDepth() == 0)
        return std::nullopt;
    const std::vector<directives::Subscript>& subscripts = clause->subscripts();
    const directives::Subscript rows = subscripts.empty() ? directives::Subscript() : subscripts.front();
    const Marker& marker = markers_.at(clause->directive);
    for (const std::optional<directives::Phrase>& phrase : {rows.first, rows.length})
        if (phrase && !isFixedAtEntry(marker.expression(*phrase)))
            return std::nullopt;
    const bool fromStart = !rows.first || constantOf(marker.expression(*rows.first), unit_.ast) == 0;
    const std::string first = fromStart ? "0" : marker.integer(*rows.first);
    if (rows.single || rows.length)
        return Extent{first, rows.single ? "1" : marker.integer(*rows.length)};
    const std::optional<std::string> declared = outer_.declaredExtentOf(path);
    return declared ? std::optional(Extent{first, fmt::format("{} - ({})", *declared, first)}) : std::nullopt;
}

} // namespace dvm::c
