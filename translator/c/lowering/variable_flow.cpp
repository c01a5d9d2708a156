#include "translator/c/lowering/variable_flow.h"

#include "translator/c/lowering/side_effects.h"

#include <clang/Analysis/CFG.h>

namespace dvm::c {
namespace {

using namespace clang;
using analysis::FlowGraph;

/// The expression that names the variable in which the place lies; null if the place is reached through a pointer.
const Expr* nameOfObject(const Expr& place) {
    const Expr* bare = place.IgnoreParens();
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare)) {
        const Expr* array = element->getBase()->IgnoreParenImpCasts();
        return array->getType()->isArrayType() ? nameOfObject(*array) : nullptr;
    }
    if (const auto* member = dyn_cast<MemberExpr>(bare))
        return member->isArrow() ? nullptr : nameOfObject(*member->getBase());
    return isa<DeclRefExpr>(bare) && variableIn(bare) != nullptr ? bare : nullptr;
}

/// If the argument is the address of a variable or of a part of one, the expression that names it; otherwise null.
const Expr* addressedBy(const Expr& argument) {
    const Expr* bare = argument.IgnoreParenCasts();
    if (const auto* unary = dyn_cast<UnaryOperator>(bare); unary && unary->getOpcode() == UO_AddrOf)
        return nameOfObject(*unary->getSubExpr());
    return bare->getType()->isArrayType() ? nameOfObject(*bare) : nullptr;
}

/// Whether the callee is a library function that cannot read the program's globals: it is given no function to call,
/// and does not run the exit handlers.
bool callsLibrary(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    const auto isFunction = [](const Expr* argument) { return argument->getType()->isFunctionPointerType(); };
    return callee != nullptr && (callee->getBuiltinID() != 0 || isFromSystem(*callee)) && !callee->isNoReturn() &&
           llvm::none_of(call.arguments(), isFunction);
}

bool callsProgram(const Stmt& statement) {
    const auto* call = dyn_cast<CallExpr>(&statement);
    return call != nullptr && !callsLibrary(*call);
}

const CFGBlock* reachableOrNot(const CFGBlock::AdjacentBlock& edge) {
    return edge.getReachableBlock() != nullptr ? edge.getReachableBlock() : edge.getPossiblyUnreachableBlock();
}

} // namespace

VariableFlow::VariableFlow(const FunctionDecl& function, const Pragmas& pragmas)
    : function_(function), pragmas_(pragmas) {
    findUses(*function.getBody(), {});
    addBlocks();
}

void VariableFlow::findUses(const Stmt& s, const std::set<std::string>& privates) {
    if (const std::optional<Marker> marker = Marker::at(s, pragmas_)) {
        findUsesIn(*marker);
        return;
    }
    const auto note = [&](const Stmt& at, const Expr* name, Use use) {
        if (name == nullptr || !classified_.insert(name).second)
            return;
        const VarDecl* variable = variableIn(name);
        uses_[&at] = {variable, privates.contains(variable->getNameAsString()) ? Use::SetsPart : use};
    };
    const auto* assignment = dyn_cast<BinaryOperator>(&s);
    const auto* load = dyn_cast<ImplicitCastExpr>(&s);
    const auto* call = dyn_cast<CallExpr>(&s);
    const auto* name = dyn_cast<DeclRefExpr>(&s);
    if (const Expr* target = targetOf(s)) {
        const Use store = isa<DeclRefExpr>(target) ? Use::Sets : Use::SetsPart;
        note(s, nameOfObject(*target), assignment && assignment->getOpcode() == BO_Assign ? store : Use::Reads);
    } else if (load != nullptr && load->getCastKind() == CK_LValueToRValue) {
        note(s, nameOfObject(*load->getSubExpr()), Use::Reads);
    } else if (call != nullptr && callsLibrary(*call)) {
        for (const Expr* argument : call->arguments())
            note(*argument->IgnoreParenCasts(), addressedBy(*argument), Use::Passes);
    } else if (name != nullptr && variableIn(name) != nullptr && !classified_.contains(name) && !name->isNonOdrUse()) {
        note(s, name, Use::Passes);
        if (!privates.contains(name->getDecl()->getNameAsString()))
            aliased_.insert(variableIn(name));
    }
    for (const Stmt* child : s.children())
        if (child != nullptr)
            findUses(*child, privates);
}

/// Of the variables that a directive names, only integers have their values read by the host.
void VariableFlow::findUsesIn(const Marker& marker) {
    traverse(marker.node.getCond(), [&](const Stmt& inner) {
        const auto* name = dyn_cast<DeclRefExpr>(&inner);
        if (const VarDecl* variable = variableIn(name); variable && variable->getType()->isIntegerType())
            uses_[name] = {variable, Use::Reads};
        return true;
    });
    std::set<std::string> privates;
    for (const directives::Private& clause : marker.directive.all<directives::Private>())
        privates.insert(marker.directive.spell(clause.variable));
    findUses(marker.subject(), privates);
}

void VariableFlow::addElement(const Stmt& s, FlowGraph::Node& node) const {
    if (const auto use = uses_.find(&s); use != uses_.end())
        node.uses.emplace_back(use->second);
    if (const auto* declarations = dyn_cast<DeclStmt>(&s))
        for (const Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && variable->hasLocalStorage())
                node.uses.emplace_back(variable, Use::Sets);
}

void VariableFlow::addBlocks() {
    CFG::BuildOptions options;
    options.setAllAlwaysAdd();
    const std::unique_ptr<CFG> blocks =
        CFG::buildCFG(&function_, function_.getBody(), &function_.getASTContext(), options);
    if (!blocks)
        return;
    const std::size_t first = graph_.nodes.size();
    graph_.nodes.resize(first + blocks->getNumBlockIDs());
    const auto nodeOf = [&](const CFGBlock& block) { return first + block.getBlockID(); };
    graph_.nodes[FlowGraph::entry].successors = {nodeOf(blocks->getEntry())};
    graph_.nodes[nodeOf(blocks->getExit())].successors = {FlowGraph::exit};
    for (const CFGBlock* block : *blocks) {
        std::size_t node = nodeOf(*block);
        for (const CFGElement& element : *block) {
            const std::optional<CFGStmt> evaluation = element.getAs<CFGStmt>();
            if (evaluation && callsProgram(*evaluation->getStmt())) {
                const std::size_t next = graph_.addNode();
                graph_.nodes[std::exchange(node, next)].successors = {next};
                graph_.nodes[node].calls = true;
            } else if (evaluation) {
                addElement(*evaluation->getStmt(), graph_.nodes[node]);
            }
        }
        const Stmt* branch = block->getTerminatorStmt();
        const bool isMarker = branch != nullptr && Marker::at(*branch, pragmas_);
        for (const CFGBlock* successor : llvm::drop_begin(block->succs(), isMarker ? 1 : 0))
            if (successor != nullptr)
                graph_.nodes[node].successors.push_back(nodeOf(*successor));
        // A marker's first branch is empty, and so leads to what follows the directive's statement.
        if (isMarker && reachableOrNot(*block->succ_begin()) != nullptr)
            exits_[branch] = nodeOf(*reachableOrNot(*block->succ_begin()));
        if (isa_and_nonnull<ForStmt>(branch) && *block->succ_rbegin() != nullptr)
            exits_[branch] = nodeOf(**block->succ_rbegin());
    }
}

analysis::Liveness VariableFlow::after(const Stmt& loopOrMarker, const VarDecl& variable) const {
    const auto exit = exits_.find(&loopOrMarker);
    if (exit == exits_.end())
        return analysis::Liveness::Possible;
    const VarDecl* key = variable.getCanonicalDecl();
    return graph_.liveness(exit->second, key,
                           {.callees = variable.hasLinkage(),
                            .caller = variable.hasLinkage() && !function_.isMain(),
                            .nextCall = variable.isStaticLocal(),
                            .aliases = aliased_.contains(key)});
}

} // namespace dvm::c
