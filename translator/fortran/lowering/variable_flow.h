#pragma once

#include "translator/analysis/dataflow/liveness.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {

class UnitLowering;

/// Which of the variables in a procedure or main program may be read after each of its statements.
class VariableFlow {
public:
    VariableFlow(const ProgramUnit& programUnit, const UnitLowering& unit);

    [[nodiscard]] analysis::Liveness after(const Statement& statement, const Symbol& variable) const;

private:
    using Use = analysis::FlowGraph::Use;

    /// Where CYCLE and EXIT go.
    struct Construct {
        const Statement* statement;
        std::size_t end;
        std::size_t next;
    };

    /// Returns the node of the first statement, or `next` if there is none.
    std::size_t addStatements(Statements list, std::size_t next);
    void addStatement(const Statement& s, std::size_t node, std::size_t next);
    void addConstruct(const Statement& s, std::size_t node, std::size_t next);
    [[nodiscard]] std::size_t targetOf(const Statement& cycleOrExit) const;
    std::size_t nodeOfLabel(int label);
    void link(std::size_t from, std::size_t to) { graph_.nodes[from].successors.push_back(to); }

    void addUses(const Statement& s, std::size_t node);
    void addUsesByName(const Statement& s, std::size_t node);
    void addUses(const Expr* e, Use use, std::size_t node);
    void addUse(const Symbol* variable, Use use, std::size_t node);
    void findAliases();

    const ProgramUnit& programUnit_;
    const ParsedSource& source_;
    bool incomplete_; ///< Flang could not read all of its statements.
    analysis::FlowGraph graph_;
    std::map<int, std::size_t> labels_;
    std::map<const Statement*, std::size_t> following_; ///< The node after each statement.
    SymbolSet aliased_;
    // The context of the statement that is being added.
    std::vector<Construct> constructs_;
    SymbolSet privates_;
};

} // namespace dvm::fortran
