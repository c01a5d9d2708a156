#pragma once

#include "translator/analysis/openmp.h"
#include "translator/fortran/outline/statement_places.h"
#include "translator/fortran/outline/text_parser.h"
#include "translator/fortran/source/openmp.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {

/// Makes the statements of a source's procedures. They must be given in the order of the source.
class BodyOutliner {
public:
    BodyOutliner(const ParsedSource& source, const OpenMpConstructs& openMp, const outline::Unit& unit,
                 SymbolTable& symbols, StatementPlaces& places)
        : source_(source), openMp_(openMp), unit_(unit), symbols_(symbols), places_(places) {}

    /// Adds to the procedure's body, and may mark it as incomplete.
    void addBody(const ProgramUnit& programUnit, outline::Procedure& procedure);
    /// The directive without what it applies to.
    outline::Statement describe(const SourceDirective& directive, const Scope* scope);

private:
    /// A construct that CYCLE or EXIT may name.
    struct Enclosing {
        const Statement* construct = nullptr;
        int exitLabel = 0; ///< For one that is no loop, once an EXIT needs it.
    };

    outline::Statements listOf(Statements list);
    /// Converts the first statement, with all that it applies to if it is a directive, and removes these from the list.
    outline::Statement next(Statements& list);
    outline::Statement threaded(std::size_t construct, Statements& list);
    outline::Statement directive(Statements& list);
    outline::Statement convert(const Statement& s);
    void fill(const Statement& s, outline::Statement& made);

    void action(const Statement& s, outline::Statement& made);
    void branch(const Statement& s, outline::Statement& made);
    void select(const Statement& s, outline::Statement& made);
    void where(const Statement& s, outline::Statement& made);
    void loop(const Statement& s, outline::Statement& made);
    void concurrent(const Statement& s, outline::Statement& made);
    void block(const Statement& s, outline::Statement& made);
    void associate(const Statement& s, outline::Statement& made);
    void guardedBlocks(const Statement& s, outline::Statement& made);
    void leave(const Statement& s, outline::Statement& made);
    outline::Statements loopBody(const Statement& s, const outline::Statement& made);

    /// The statement's cooked text, without a label.
    [[nodiscard]] llvm::StringRef textOf(const Statement& s) const;
    /// What `read` makes of the statement, after all that this hides.
    outline::Expressions parse(const Statement& s, llvm::function_ref<outline::Expressions(TextParser&)> read);
    /// The expression in the statement's first parentheses.
    outline::Expressions condition(const Statement& s);

    const ParsedSource& source_;
    const OpenMpConstructs& openMp_;
    const outline::Unit& unit_;
    SymbolTable& symbols_;
    StatementPlaces& places_;

    std::size_t nextOpenMp_ = 0;
    std::vector<Enclosing> enclosing_;
    std::vector<const Symbol*> indices_;
    int lastLabel_ = 99'999; ///< Those above it are made up.
    bool isIncomplete_ = false;
};

} // namespace dvm::fortran
