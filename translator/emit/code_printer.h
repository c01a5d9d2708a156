#pragma once

#include "core-runtime/include/dvmh_kernel_outbox.h"
#include "translator/analysis/checker/data_guards.h"
#include "translator/emit/scopes.h"
#include "translator/emit/sites.h"
#include "translator/emit/tables.h"

namespace dvm::emit {

/// Prints a body as C++ for the kernel prelude.
///
/// The name of an outer variable stands for its value if it is in `byValue`, and otherwise for its address.
class CodePrinter {
public:
    CodePrinter(const model::Unit& unit, const analysis::Effects& effects, const Scopes& scopes,
                model::VariableSet byValue, SiteTable& sites)
        : unit_(unit), effects_(effects), scopes_(scopes), scope_(&scopes.whole()), byValue_(std::move(byValue)),
          sites_(sites), suffix_(isLong(effects) ? "ByCall" : "") {}

    /// A long body is printed so that the host's compiler takes linear time on it, at some cost in speed.
    static bool isLong(const analysis::Effects& effects);

    /// Declares the variables on the stack.
    static std::string declare(const std::vector<const model::Variable*>& locals, int depth);
    /// Declares each variable where it belongs.
    static std::string declare(const Scopes& scopes, const Scope& scope, int depth);
    /// An assignment that the checker does not see.
    static std::string initialize(const Scopes& scopes, const model::Variable& variable, const std::string& value);

    /// One iteration, whose serial number is `number`.
    std::string print(const model::Step& step, const analysis::DataGuards& guards, int depth);
    std::string print(const model::Function& function, int depth);
    std::string print(const model::Statement& statement, int depth);
    std::string value(const model::Expression& e);
    /// The calls with which a dvmh::Prober tries the linear accesses that have been printed.
    [[nodiscard]] const std::vector<std::string>& probes() const { return probes_; }

    /// Accesses that a wavefront may stage, each with the arguments that find its cell.
    std::map<const model::Expression*, std::string> cells;
    /// Reads whose values a device may have loaded ahead, each with the member that holds it.
    std::map<const model::Expression*, std::string> loadedAhead;
    /// Set while the loads ahead are printed, which may use the members that were loaded before them.
    bool printsLookAhead = false;
    /// Accesses whose elements are held elsewhere, each with the text that names its element.
    std::map<const model::Expression*, std::string> substitutes;
    /// Places and atomic sums that may go to bins, each with its partial result and that result's arguments.
    std::map<const model::Expression*, std::pair<std::string, std::string>> binned;
    /// The expression that initializes a private variable as soon as it has memory.
    model::VariableMap<std::string> firstContents;

private:
    using Expression = model::Expression;

    std::string print(const model::Body& body, int depth);
    /// Tells the checker of the watched variables of a loop for lanes, or with null of the others.
    std::string watch(const model::For* loop, int depth);
    std::string laneLoop(const model::Statement& statement, int depth);
    /// A loop whose body has a Promise. `header` is its `for (...)`.
    std::string promisedLoop(const model::Statement& statement, const std::string& header, int depth);
    /// Has the checker follow what the iterations change in their firstprivate copies.
    void watchCopies(const model::For& loop, const model::Statement& body);
    std::string laneLoopTable(const model::Axis& axis);
    /// The left side of an assignment to the place.
    std::string target(const Expression& e);
    /// The function, in the form in which the current scope calls one that is written for one thread.
    [[nodiscard]] std::string byLeader(const std::string& function) const;
    std::string record(const Expression& e, dvmh::OutputItem item);
    std::string braced(const model::Statement& statement, int depth);
    std::string guardedAccesses(const analysis::DataGuards& guards, bool written, int depth);
    std::string valueOrGiveUp(const Expression& e);
    std::string output(const Expression& e);
    std::string call(const Expression& e);
    std::string values(const std::vector<const Expression*>& expressions);
    std::string place(const Expression& e, std::string_view access);
    std::string memory(const Expression& e, std::string_view access);
    std::string address(const Expression& e, const std::string& site);
    void probeSubscripts(const Expression& address);
    std::string subscript(const Expression& e);
    std::string assignment(const Expression& e);
    std::string binary(const Expression& e);
    std::string load(const model::Expression& e);
    std::string cellOrPlace(const Expression& e, std::string_view access);
    std::string atomic(const Expression& e);
    std::string reserve(const Expression& e);
    std::string moveBytes(const Expression& e);
    std::string block(const Expression& e);
    [[nodiscard]] std::string addressOf(const model::Variable& variable) const;
    std::string declarationSite(const model::Variable& variable);
    [[nodiscard]] bool inMemory(const model::Variable& variable) const;
    [[nodiscard]] analysis::Update updateOf(const Expression& place) const;
    std::string site(const Expression& where, analysis::Update update, const Expression* address, bool writes = false);

    const model::Unit& unit_;
    const analysis::Effects& effects_;
    const Scopes& scopes_;
    const Scope* scope_; ///< The one that is being printed.
    model::VariableSet byValue_;
    SiteTable& sites_;
    std::string_view suffix_; ///< For the context's functions that have a form for long bodies.
    analysis::Updates updates_;
    model::VariableSet watched_; ///< The private variables whose accesses the checker sees.
    /// The `start` of dvmh_check_private, for each variable that has a value at the start of its scope.
    model::VariableMap<int> starts_;
    TablePrinter places_{unit_};
    std::vector<std::string> probes_;
    std::set<std::string> probedSubscripts_;
};

} // namespace dvm::emit
