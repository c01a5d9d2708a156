// The outlines of all files of a program, linked: who calls whom, and where each statement stands.
#pragma once

#include "compare/tools/flow/expressions.h"

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

namespace dvm::flow {

struct Routine;

/// Where a statement stands.
struct Site {
    const Routine* routine = nullptr;
    const Statement* parent = nullptr; ///< Null at the top of the routine.
    const Statements* list = nullptr;
    std::size_t index = 0;
};

struct Routine {
    const outline::Unit* unit = nullptr;
    const outline::Procedure* procedure = nullptr;
    std::vector<const Statement*> callers;

    [[nodiscard]] bool isFortran() const { return unit->language == dvmh::Language::Fortran; }
};

/// Variables are numbered anew, so that the number in an expression means the same in all files.
class WholeProgram {
public:
    explicit WholeProgram(std::vector<outline::Unit> units);
    WholeProgram(const WholeProgram&) = delete;
    WholeProgram& operator=(const WholeProgram&) = delete;

    [[nodiscard]] const std::vector<outline::Unit>& units() const { return units_; }
    [[nodiscard]] const std::deque<Routine>& routines() const { return routines_; }
    /// The main program or, if it has no outline, all routines that nothing calls.
    [[nodiscard]] std::vector<const Routine*> entries() const;
    /// For each identity, those that may share its memory through COMMON or EQUIVALENCE.
    [[nodiscard]] std::map<int, std::set<int>> overlays() const;
    /// The routines that a call may run: the one that it names, or those that it is given or may point to.
    [[nodiscard]] std::vector<const Routine*> targetsOf(const Expression& call) const;
    /// Whether the call names a routine that has no outline.
    [[nodiscard]] bool isExternal(const Expression& call) const;

    [[nodiscard]] int variableCount() const { return static_cast<int>(variables_.size()); }
    [[nodiscard]] const outline::Variable& variable(std::int64_t number) const { return *entryOf(number).variable; }
    /// The entry that has the variable's bounds. For a module's variable, that is in the module's own file.
    [[nodiscard]] const outline::Variable& declarationOf(std::int64_t number) const;
    /// The number that all names of the variable share.
    [[nodiscard]] int identity(std::int64_t number) const { return entryOf(number).identity; }
    [[nodiscard]] bool isFortran(std::int64_t number) const { return entryOf(number).isFortran; }
    [[nodiscard]] int firstVariableOf(const outline::Unit& unit) const { return firstVariables_.at(&unit); }
    /// Null for a global or a member.
    [[nodiscard]] const Routine* ownerOf(std::int64_t number) const { return entryOf(number).owner; }

    [[nodiscard]] const Site& siteOf(const Statement& statement) const { return sites_.at(&statement); }
    [[nodiscard]] const Routine& routineOf(const Statement& statement) const { return *siteOf(statement).routine; }
    [[nodiscard]] const outline::File& fileOf(const Statement& statement) const;
    /// The statements whose own text, apart from that of the statements within them, may be on the line.
    [[nodiscard]] std::vector<const Statement*> statementsAt(const std::string& path, int line) const;
    /// Whether `inner` is `outer`, or stands within it.
    [[nodiscard]] bool isWithin(const Statement& inner, const Statement& outer) const;

private:
    struct Entry {
        const outline::Variable* variable;
        int identity;
        bool isFortran;
        const Routine* owner = nullptr;
    };

    [[nodiscard]] const Entry& entryOf(std::int64_t number) const {
        return variables_[static_cast<std::size_t>(number)];
    }
    void addVariables(outline::Unit& unit, std::map<std::string, int>& identities);
    void addStatements(const Statements& list, const Routine& routine, const Statement* parent);
    void noteMention(const Expression& expression, const Routine* routine);
    void linkCalls();

    std::vector<outline::Unit> units_;
    std::vector<Entry> variables_;
    std::map<const outline::Unit*, int> firstVariables_;
    std::map<int, const outline::Variable*> declarations_; ///< By identity.
    std::deque<Routine> routines_;
    std::map<std::string, Routine*> byKey_;
    std::set<std::string> calledKeys_;
    std::set<std::string> namedKeys_; ///< Of the routines that a pointer may lead to.
    std::unordered_map<const Statement*, Site> sites_;
    mutable std::map<std::pair<std::string, int>, std::vector<const Statement*>> byLine_;
};

} // namespace dvm::flow
