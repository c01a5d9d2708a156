#include "translator/fortran/lowering/variable_flow.h"

#include "translator/fortran/intrinsics/intrinsics.h"
#include "translator/fortran/lowering/unit_lowering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {
namespace {

using analysis::FlowGraph;
using Kind = Statement::Kind;

bool isTyped(const Statement& s) {
    bool typed = s.kind != Kind::Other;
    for (const Expr* operand : s.operands)
        forEachPart(operand, [&](const Expr& part) { typed &= part.kind != Expr::Kind::Unknown; });
    return typed;
}

std::string withoutBlanks(std::string_view text) {
    std::string packed(text);
    std::erase(packed, ' ');
    return packed;
}

/// Whether it is an input or output statement with a label to go to, or an assigned GO TO.
bool jumpsUnseen(const std::string& text) {
    return llvm::any_of(std::array{"err=", "end=", "eor=", "goto"},
                        [&](const char* word) { return text.find(word) != std::string::npos; });
}

SymbolSet privatesOf(const Statement& marker, const SourceDirective& directive) {
    SymbolSet privates;
    for (const directives::Private& clause : directive.all<directives::Private>())
        if (const std::size_t n = directive.operandNumber(clause.variable);
            n < marker.operands.size() && marker.operands[n] != nullptr)
            privates.insert(marker.operands[n]->symbol);
    return privates;
}

} // namespace

VariableFlow::VariableFlow(const ProgramUnit& programUnit, const UnitLowering& unit)
    : programUnit_(programUnit), source_(unit.source),
      incomplete_(unit.omissionIn(unit.spanOf(programUnit)).has_value()) {
    // All labels get their nodes first, for the statements that may go to any of them.
    forEachStatement(programUnit.body, [&](const Statement& s) {
        nodeOfLabel(s.label);
        nodeOfLabel(s.endLabel);
    });
    link(nodeOfLabel(programUnit.endLabel), FlowGraph::exit);
    link(FlowGraph::entry, addStatements(programUnit.body, FlowGraph::exit));
    findAliases();
}

/// A statement that has no label gets a node that nothing else leads to.
std::size_t VariableFlow::nodeOfLabel(int label) {
    if (label != 0 && !labels_.contains(label))
        labels_[label] = graph_.addNode();
    return label != 0 ? labels_.at(label) : graph_.addNode();
}

std::size_t VariableFlow::addStatements(Statements list, std::size_t next) {
    for (const Statement& s : llvm::reverse(list)) {
        const llvm::SaveAndRestore outer(privates_);
        if (const Statement* before = &s != list.data() ? &s - 1 : nullptr; before && before->kind == Kind::Marker)
            privates_.merge(privatesOf(*before, source_.directiveOf(*before)));
        const std::size_t node = graph_.addNode();
        if (s.label != 0)
            link(nodeOfLabel(s.label), node);
        following_[&s] = next;
        addStatement(s, node, std::exchange(next, node));
    }
    return next;
}

void VariableFlow::addStatement(const Statement& s, std::size_t node, std::size_t next) {
    addUses(s, node);
    if (s.kind != Kind::Marker)
        for (const int label : s.targets)
            link(node, nodeOfLabel(label));
    if (s.kind == Kind::Other && jumpsUnseen(withoutBlanks(source_.cooked(s.source))))
        for (const auto& [label, target] : labels_)
            link(node, target);

    if (s.kind == Kind::Return)
        link(node, FlowGraph::exit);
    else if (s.kind == Kind::Cycle || s.kind == Kind::Exit)
        link(node, targetOf(s));
    else if (s.kind != Kind::Goto && s.kind != Kind::ArithmeticIf)
        addConstruct(s, node, next);
}

void VariableFlow::addConstruct(const Statement& s, std::size_t node, std::size_t next) {
    if (s.body.empty() && s.otherwise.empty() && s.endLabel == 0 && !isLoop(s)) {
        link(node, next);
        return;
    }
    const std::size_t end = graph_.addNode();
    if (s.endLabel != 0)
        link(nodeOfLabel(s.endLabel), end);
    link(end, next);
    constructs_.push_back({&s, end, next});
    if (isLoop(s)) {
        if (s.kind == Kind::DoWhile)
            addUses(s, end);
        link(node, end);
        link(end, addStatements(s.body, end));
    } else if (s.kind == Kind::Select || s.kind == Kind::Other) {
        link(node, end);
        for (const Statement& branch : s.body)
            link(node, addStatements({&branch, 1}, end));
    } else {
        link(node, addStatements(s.body, end));
        if (s.kind != Kind::Block && s.kind != Kind::Associate && s.kind != Kind::Case)
            link(node, addStatements(s.otherwise, end));
    }
    constructs_.pop_back();
}

std::size_t VariableFlow::targetOf(const Statement& cycleOrExit) const {
    for (const Construct& outer : llvm::reverse(constructs_))
        if (cycleOrExit.name.empty() ? isLoop(*outer.statement) : outer.statement->name == cycleOrExit.name)
            return cycleOrExit.kind == Kind::Cycle ? outer.end : outer.next;
    return FlowGraph::exit;
}

void VariableFlow::addUses(const Statement& s, std::size_t node) {
    if (s.kind == Kind::Marker) {
        // Of the variables that a directive names, the host reads only integers.
        const std::size_t phrases = std::min(source_.directiveOf(s).phrases().size(), s.operands.size());
        for (const Expr* phrase : std::span(s.operands).first(phrases))
            forEachPart(phrase, [&](const Expr& part) {
                if (part.kind == Expr::Kind::Name && part.rank == 0 && part.type.category == Category::Integer)
                    addUse(part.symbol, Use::Passes, node);
            });
        return;
    }
    if (!isTyped(s)) {
        addUsesByName(s, node);
        return;
    }
    const bool assigns = s.kind == Kind::Assign || s.kind == Kind::PointerAssign;
    for (const Expr* operand : llvm::drop_begin(s.operands, assigns ? 1 : 0))
        addUses(operand, Use::Reads, node);
    if (assigns) {
        const auto isMasked = [](const Construct& outer) {
            return outer.statement->kind == Kind::Where || outer.statement->kind == Kind::Forall;
        };
        // A store to a pointer's target reads the pointer.
        const Symbol* target = rootOf(*s.operands[0]);
        if (target != nullptr && target->pointer && (s.kind == Kind::Assign || s.operands[0]->kind != Expr::Kind::Name))
            addUse(target, Use::Reads, node);
        addUses(s.operands[0], llvm::any_of(constructs_, isMasked) ? Use::SetsPart : Use::Sets, node);
    }
    if (s.kind == Kind::Do)
        addUse(s.symbols[0], Use::Sets, node);
}

/// Output reads what it names, except the indices of its implied loops.
void VariableFlow::addUsesByName(const Statement& s, std::size_t node) {
    const std::string text = withoutBlanks(source_.cooked(s.source));
    const llvm::StringRef statement = llvm::StringRef(text).ltrim("0123456789");
    const bool prints = statement.starts_with("print") || statement.starts_with("write(*");
    for (const std::vector<const Symbol*>& chain : namesIn(source_.cooked(s.source), s.scope)) {
        const bool reads = prints && !statement.contains(chain[0]->name + "=");
        const bool ends = chain.size() == 1 && isIndirect(*chain[0]) && !statement.contains('%') &&
                          (statement.starts_with("deallocate(") || statement.starts_with("nullify("));
        const Use use = reads ? Use::Reads : Use::Passes;
        addUse(chain[0], ends ? Use::Sets : use, node);
        graph_.nodes[node].calls |= s.kind != Kind::Other || chain[0]->kind == Symbol::Kind::Procedure;
    }
}

void VariableFlow::addUses(const Expr* e, Use use, std::size_t node) {
    if (e == nullptr)
        return;
    const bool calls =
        e->kind == Expr::Kind::Call || (e->kind == Expr::Kind::Intrinsic && e->type.category == Category::Unknown);
    const bool inquires = e->kind == Expr::Kind::Intrinsic && isInquiry(e->name) && !e->operands.empty() &&
                          e->operands[0] != nullptr && e->operands[0]->kind == Expr::Kind::Name &&
                          !e->operands[0]->symbol->pointer;
    graph_.nodes[node].calls |=
        e->kind == Expr::Kind::Call && (e->symbol == nullptr || !isLibraryProcedure(*e->symbol));
    for (const Expr* operand :
         llvm::drop_begin(e->operands, (isDesignator(*e) || inquires) && !e->operands.empty() ? 1 : 0))
        addUses(operand, calls ? Use::Passes : Use::Reads, node);
    if (e->kind == Expr::Kind::Name)
        addUse(e->symbol, use, node);
    else if (isDesignator(*e))
        addUses(e->operands[0], use == Use::Sets ? Use::SetsPart : use, node);
}

void VariableFlow::addUse(const Symbol* variable, Use use, std::size_t node) {
    graph_.nodes[node].uses.emplace_back(variable, privates_.contains(variable) ? Use::SetsPart : use);
}

/// Internal procedures, statement functions, associations and the bounds in a BLOCK use variables where no statement
/// of the unit names them.
void VariableFlow::findAliases() {
    const auto addNames = [&](const Expr* e) {
        forEachPart(e,
                    [&](const Expr& part) { aliased_.insert(part.kind == Expr::Kind::Name ? part.symbol : nullptr); });
    };
    for (const ProgramUnit& internal : programUnit_.children)
        forEachStatement(internal.body, [&](const Statement& s) {
            for (const std::vector<const Symbol*>& chain : namesIn(source_.cooked(s.source), s.scope))
                aliased_.insert(chain[0]);
        });
    for (const Symbol& symbol : source_.program().symbols) {
        if (symbol.kind == Symbol::Kind::StatementFunction || symbol.kind == Symbol::Kind::Association)
            addNames(symbol.value);
        if (symbol.owner != nullptr && symbol.owner->kind == Scope::Kind::Construct)
            for (const auto& [lower, upper] : symbol.bounds) {
                addNames(lower);
                addNames(upper);
            }
    }
}

analysis::Liveness VariableFlow::after(const Statement& statement, const Symbol& variable) const {
    const bool isMain = programUnit_.scope->kind == Scope::Kind::Main;
    const bool foreign =
        isGlobal(variable) || (variable.owner != programUnit_.scope && variable.owner->kind != Scope::Kind::Construct);
    const bool sharesMemory = variable.target || variable.equivalenced || variable.crayPointee || variable.inNamelist ||
                              variable.kind == Symbol::Kind::Association;
    const bool returned = variable.isResult || (variable.dummy && !variable.byValue);
    return graph_.liveness(following_.at(&statement), &variable,
                           {.callees = foreign,
                            .caller = !isMain && (foreign || returned || (variable.saved && programUnit_.hasEntry)),
                            .nextCall = !isMain && variable.saved,
                            .aliases = sharesMemory || incomplete_ || aliased_.contains(&variable)});
}

} // namespace dvm::fortran
