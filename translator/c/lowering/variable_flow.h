#pragma once

#include "translator/analysis/dataflow/liveness.h"
#include "translator/c/source/syntax.h"

#include <set>

namespace dvm::c {

/// Liveness analysis of a function: which variables may be read after each of its `for` loops and directives.
class VariableFlow {
public:
    VariableFlow(const clang::FunctionDecl& function, const Pragmas& pragmas);

    [[nodiscard]] analysis::Liveness after(const clang::Stmt& loopOrMarker, const clang::VarDecl& variable) const;

private:
    using Use = analysis::FlowGraph::Use;

    /// `privates` holds the private variables of the enclosing parallel loop.
    void findUses(const clang::Stmt& s, const std::set<std::string>& privates);
    void findUsesIn(const Marker& marker);
    void addElement(const clang::Stmt& s, analysis::FlowGraph::Node& node) const;
    void addBlocks();

    const clang::FunctionDecl& function_;
    const Pragmas& pragmas_;
    /// The uses of variables, keyed by the expression at whose end they happen.
    std::map<const clang::Stmt*, std::pair<const clang::VarDecl*, Use>> uses_;
    std::set<const clang::Stmt*> classified_; ///< The names whose use is already in `uses_`.
    std::set<const clang::VarDecl*> aliased_;
    analysis::FlowGraph graph_;
    std::map<const clang::Stmt*, std::size_t> exits_;
};

} // namespace dvm::c
