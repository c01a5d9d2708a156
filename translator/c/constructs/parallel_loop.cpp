#include "translator/c/constructs/parallel_loop.h"

#include "translator/c/lowering/array_references.h"
#include "translator/c/lowering/body_lowering.h"
#include "translator/constructs/loop_clauses.h"
#include "translator/constructs/remote_references.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;
using constructs::Role;
using constructs::ValueKind;
using directives::Phrase;
using model::Refusal;

ValueKind valueKindOf(const model::Type& type) {
    if (type.isInteger())
        return ValueKind::Integer;
    if (type.kind == model::TypeKind::Real)
        return ValueKind::Real;
    return type.isFloating() ? ValueKind::Complex : ValueKind::Other;
}

} // namespace

/// Resolves the names in the clauses, and declares each iteration's own variables.
class ParallelLoop::Scope final : public constructs::LoopScope {
public:
    Scope(ParallelLoop& loop, const LookUpName& lookUp) : loop_(loop), lookUp_(lookUp) {}

    std::optional<constructs::ListedVariable> describe(Phrase name, Role role) override {
        const VarDecl* variable = role == Role::Private ? privateNamed(name) : &variableNamed(name);
        if (variable == nullptr)
            return std::nullopt;
        constructs::ListedVariable listed{variable->getCanonicalDecl(),
                                          unit_.distributed.distributionKindOf(variable) !=
                                              dvmh::DistributionKind::None,
                                          obstacleTo(role, variable->getType())};
        if (role == Role::Reduction && listed.obstacle == nullptr) {
            const model::Variable& shared = *outer_.get(Path::of(*variable));
            listed.values = valueKindOf(*shared.type);
            listed.typeName = variable->getType().getAsString();
            listed.isArray = shared.rank > 0;
        }
        return listed;
    }

    [[nodiscard]] Array describeArray(Phrase array) const override {
        const std::optional<Path> path = Path::of(marker_.expression(array));
        return path ? Array{path->root, path->subscriptDepth()} : Array{nullptr, 0};
    }

    [[nodiscard]] std::optional<long> constant(Phrase phrase) const override {
        return constantOf(marker_.expression(phrase), unit_.ast);
    }

    [[nodiscard]] std::string integer(Phrase phrase) const override { return marker_.integer(phrase); }

    void declarePrivate(Phrase name) override { loop_.declarePrivate(*privateNamed(name), true); }

    model::Reduction declareReduction(const directives::Reduction& clause) override {
        const VarDecl& variable = variableNamed(clause.variable);
        model::Reduction reduction = loop_.declareReduction(Path::of(variable), outer_.get(Path::of(variable)));
        if (clause.location) {
            const VarDecl& location = variableNamed(*clause.location);
            reduction.location = outer_.get(Path::of(location));
            reduction.locationCopy = loop_.lowering_.declare(location);
            loop_.noteGlobal(location);
        }
        loop_.noteGlobal(variable);
        return reduction;
    }

    const model::Variable* sharedArray(Phrase array) override {
        return outer_.get(Path::of(marker_.expression(array)).value());
    }

private:
    /// Null if the name is that of an index, or of a variable that the body declares.
    [[nodiscard]] const VarDecl* privateNamed(Phrase phrase) const {
        const directives::Token& name = marker_.directive.firstToken(phrase);
        if (isIndex(name.text))
            return nullptr;
        const VarDecl* variable = lookUp_(name.text);
        if (variable == nullptr && !isDeclaredInBody(name.text))
            throw Refusal{name.position, fmt::format("use of undeclared identifier '{}'", name.text)};
        return variable;
    }

    [[nodiscard]] const VarDecl& variableNamed(Phrase name) const {
        const VarDecl* variable = variableIn(&marker_.expression(name));
        if (variable == nullptr)
            throw Refusal{marker_.directive.positionOf(name),
                          fmt::format("'{}' is not a variable", marker_.directive.spell(name))};
        return *variable->getMostRecentDecl();
    }

    [[nodiscard]] const char* obstacleTo(Role role, QualType type) const {
        if (type->isIncompleteType() || (!type->isConstantSizeType() && role != Role::Reduction))
            return "its size is not a constant";
        if (unit_.ast.getBaseElementType(type).isConstQualified())
            return "it is const";
        return role == Role::Location && unit_.types.lower(type)->holdsPointers ? "it is or holds a pointer" : nullptr;
    }

    [[nodiscard]] bool isIndex(const std::string& name) const {
        return llvm::any_of(loop_.nest_, [&](const NestLoop& loop) { return loop.index->getName() == name; });
    }

    [[nodiscard]] bool isDeclaredInBody(const std::string& name) const {
        return llvm::any_of(variablesDeclaredIn(loop_.body()),
                            [&](const VarDecl* variable) { return variable->getName() == name; });
    }

    ParallelLoop& loop_;
    const Marker& marker_ = loop_.marker_;
    UnitLowering& unit_ = loop_.unit_;
    OuterVariables& outer_ = loop_.outer_;
    const LookUpName& lookUp_;
};

ParallelLoop::ParallelLoop(const Marker& marker, UnitLowering& unit, OuterVariables& outer, const LookUpName& lookUp,
                           bool isSerial)
    : StepLowering(unit, outer, readNest(marker, unit), unit.reporter.place(marker.location)), marker_(marker) {
    model::Body hostOnly;
    BodyLowering header(unit, outer, hostOnly);
    MappingScope mapping(marker.directive, &marker, outer, lookUp);
    step_.mapped = marker.directive.has<directives::OnOwner>();
    step_.countsLoops = marker.directive.has<directives::LoopDepth>();
    const emit::HostWords mappingWords =
        step_.mapped ? constructs::MappingWords(marker.directive, mapping).loopClauses(false) : emit::HostWords();
    for (const Phrase phrase : marker.directive.distributionPhrases())
        step_.header.push_back(header.value(marker.expression(phrase)));
    if (!isSerial)
        viewArrays(mapping, outer);

    lowering_.trustOwnership();
    Scope scope(*this, lookUp);
    constructs::LoopClauses clauses(marker.directive, scope, step_);
    for (const NestLoop& loop : nest_) {
        clauses.addIndex(loop.index, {loop.index->getNameAsString(), marker.directive.position});
        declareIndex(loop);
    }
    clauses.addCopies();
    llvm::append_range(spelling_.header, clauses.headerWords());
    llvm::append_range(spelling_.header, mappingWords);

    step_.body.code = lowering_.statement(body());
    clauses.addDependences();
}

std::set<std::string> ParallelLoop::changedNames() const {
    std::set<std::string> names;
    traverse(&body(), [&](const Stmt& inner) {
        const auto* binary = dyn_cast<BinaryOperator>(&inner);
        const auto* unary = dyn_cast<UnaryOperator>(&inner);
        const VarDecl* changed = binary != nullptr && binary->isAssignmentOp() ? variableIn(binary->getLHS()) : nullptr;
        if (unary != nullptr && (unary->isIncrementDecrementOp() || unary->getOpcode() == UO_AddrOf))
            changed = variableIn(unary->getSubExpr());
        if (const auto* declarations = dyn_cast<DeclStmt>(&inner))
            for (const auto* variable : llvm::make_filter_range(declarations->decls(), llvm::IsaPred<VarDecl>))
                names.insert(cast<VarDecl>(variable)->getNameAsString());
        const VarDecl* named = changed != nullptr ? changed : variableIn(dyn_cast<DeclRefExpr>(&inner));
        if (changed != nullptr || unit_.distributed.distributionKindOf(named) != dvmh::DistributionKind::None)
            names.insert(named->getNameAsString());
        return true;
    });
    return names;
}

/// In the body, each distributed array becomes a pointer to its local part, or to a remote copy.
void ParallelLoop::viewArrays(MappingScope& scope, OuterVariables& outer) {
    std::set<const DeclRefExpr*> stored;
    traverse(&body(), [&](const Stmt& inner) {
        if (const auto target = storeOf(inner, unit_.distributed))
            stored.insert(target->name);
        return true;
    });
    for (const NestLoop& loop : nest_)
        for (const Expr* part : loop.header())
            for (const ArrayReference& reference : referencesIn(*part, unit_))
                unit_.reporter.refuse(reference.name->getLocation(),
                                      "the bounds of a parallel loop cannot use a distributed array");
    const std::set<std::string> changed = changedNames();
    for (const ArrayReference& reference : referencesIn(body(), unit_)) {
        const std::string name = reference.variable->getNameAsString();
        if (reference.subscripts.empty())
            unit_.reporter.refuse(reference.name->getLocation(),
                                  fmt::format("in a parallel loop, the distributed array '{}' needs subscripts", name));
        std::vector<std::string> expanded;
        for (const ArraySubscriptExpr* subscript : reference.subscripts)
            expanded.push_back(unit_.editor.spell(subscript->getRHS()->getSourceRange()));
        expanded.resize(reference.rank());
        const bool reads = !stored.contains(reference.name);
        const auto remote = reads ? constructs::remoteCopyFor(marker_.directive, name, expanded) : std::nullopt;
        const model::Variable* variable = remote ? scope.remoteCopy(*remote) : outer.get(Path::of(*reference.variable));
        std::vector<std::string> written = writtenSubscripts(reference, unit_);
        written.resize(reference.rank());
        if (reads && !remote)
            constructs::addRemoteReads(step_, marker_.directive, *variable, written, changed);
        const long number = emit::numberIn(outer.variables(), variable);
        spelling_.views[number] = {reference.rank(),
                                   elementOf(unit_.distributed.hostName(*reference.variable), reference.rank())};
        unit_.editor.replace(reference.name->getLocation(), emit::viewInC(number));
        unit_.viewed[reference.name] = variable;
    }
}

} // namespace dvm::c
