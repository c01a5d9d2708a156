// The tree of a procedure's constructs: what each directive applies to, and how each region divides into steps.
#pragma once

#include "translator/constructs/procedure_view.h"
#include "translator/directives/dialect.h"

namespace dvm::constructs {

struct Construct;
using Constructs = std::vector<Construct>;

struct Construct {
    enum class Kind : char {
        HostStatement, ///< An ordinary statement.
        SerialStep,    ///< Consecutive statements of a region that hold no directive and that no jump leaves or enters.
        Control,       ///< Any other statement of a region. The host runs it, and the lists inside it hold steps.
        Directive,     ///< A directive with all that it applies to. Stacked directives nest, outermost first.
        // Only the plan of a region that maps data has these two.
        ParallelStep, ///< A nest of parallel loops.
        HostStep,     ///< A statement of a region that the host runs.
    };

    Kind kind = Kind::HostStatement;
    directives::Context context = directives::Context::HostCode;
    /// All that the construct covers in its list, from any directive up to any closing one.
    StatementViews statements;
    const StatementView* previous = nullptr; ///< The statement before those in their list, if there is one.
    /// For a statement, the constructs of each list inside it. A step and a directive with a subject have one list.
    std::vector<Constructs> children;
    bool followedAtOnce = false; ///< See dvmh::Region.

    [[nodiscard]] const StatementView& first() const { return statements.front(); }
    [[nodiscard]] const directives::Directive& directive() const { return *first().directive; }
    /// The statements that a directive applies to.
    [[nodiscard]] StatementViews subject() const {
        return statements.subspan(1, statements.size() - (directive().subject == directives::Subject::UpToEnd ? 2 : 1));
    }
};

struct Tree {
    const ProcedureView* procedure = nullptr;
    Constructs constructs;
    bool complete = true; ///< False if faulty constructs were reported and left out.
};

/// Checks that every directive has its subject and may stand where it does. The tree points into the view.
Tree buildTree(const ProcedureView& procedure, model::Diagnostics& diagnostics);

/// What a directive must be followed by, as the rest of a sentence that begins with its title.
std::string requiredSubject(const directives::Directive& directive);

} // namespace dvm::constructs
