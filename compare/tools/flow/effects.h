// What each statement of a program does to which data.
#pragma once

#include "compare/tools/flow/library_calls.h"
#include "compare/tools/flow/storage.h"

namespace dvm::flow {

/// One mention of data in a statement.
struct Use {
    Touch touch = Touch::Read;
    const Statement* statement = nullptr;
    /// The variable, member or element; or the argument of `call` that leads to the data.
    const Expression* expression = nullptr;
    Data data;
    int parameter = -1;     ///< The routine's parameter through which alone it reaches the data, or -1.
    bool isCertain = true;  ///< It happens whenever the statement runs.
    bool isAssumed = false; ///< It is a write that an unknown procedure could make.
    const Expression* call = nullptr;
    const LibraryCall::Buffer* buffer = nullptr; ///< Null if nothing is known of that argument.
    const outline::Listing* listing = nullptr;

    /// Stored pointers need no update, and one would spoil the device's own.
    [[nodiscard]] bool isOfPointer() const {
        return call == nullptr && listing == nullptr && expression->type == outline::Type::Pointer;
    }
};

class Effects {
public:
    explicit Effects(const WholeProgram& program);

    [[nodiscard]] const WholeProgram& program() const { return program_; }
    [[nodiscard]] const Storage& storage() const { return storage_; }

    /// Those of the statement's own expressions and listings.
    [[nodiscard]] const std::vector<Use>& usesIn(const Statement& statement) const { return own_.at(&statement).uses; }
    /// The statement's own calls, of any procedure.
    [[nodiscard]] const std::vector<const Expression*>& callsIn(const Statement& statement) const {
        return own_.at(&statement).calls;
    }
    /// All of the program's, in the order of its files. A directive for all data is a use of each datum.
    [[nodiscard]] std::vector<const Use*> usesOf(Datum datum) const;
    /// The statements that may pass the datum to a routine, other than by handing on a parameter of their own.
    [[nodiscard]] std::vector<const Statement*> callsPassing(Datum datum) const;
    /// The uses in the statement, in the statements within it, and in the routines that they call.
    [[nodiscard]] std::vector<const Use*> usesUnder(const Statement& statement) const;

    /// The parameter of the routine through which alone the expression reaches memory, or -1.
    [[nodiscard]] int parameterBehind(const Expression& expression, const Routine& routine) const;
    /// The data on which the expression's value depends. What a name stands for is a datum too: see `bindingOf`.
    [[nodiscard]] Data inputsOf(const Expression& expression) const;
    /// The data on which the place of a variable, member or element depends.
    [[nodiscard]] Data inputsOfPlace(const Expression& designator) const;
    /// The data that the statement may write or declare, with the statements within it and the routines that they call.
    [[nodiscard]] const Data& changedBy(const Statement& statement) const;
    [[nodiscard]] const Data& changedBy(const Routine& routine) const { return changedByRoutine_.at(&routine); }
    /// Whether the statement is a region, or holds or calls one.
    [[nodiscard]] bool runsRegion(const Statement& statement) const { return aroundRegions_.contains(&statement); }
    /// The same for a directive that may move distributed data between the processes.
    [[nodiscard]] bool runsExchange(const Statement& statement) const { return aroundExchanges_.contains(&statement); }
    /// Whether a region calls the routine, at any depth.
    [[nodiscard]] bool isKernelCode(const Routine& routine) const { return kernelCode_.contains(&routine); }
    [[nodiscard]] const Data& changedByRegions() const { return changedByRegions_; }
    /// The directives that wait for all queued work.
    [[nodiscard]] const std::vector<const Statement*>& waits() const { return waits_; }

    /// A datum that changes when the variable is declared, allocated or associated.
    [[nodiscard]] Datum bindingOf(std::int64_t variable) const { return {-1 - program_.identity(variable)}; }

    /// Adds the statement, those around it, and the calls that lead to them.
    void markEnclosing(const Statement& statement, std::set<const Statement*>& marked) const;

private:
    struct Own {
        std::vector<Use> uses;
        std::vector<const Expression*> calls;
    };
    class Collector;

    void addStatement(const Statement& statement);
    void addArguments(const Statement& statement, const Expression& call);
    void addChanges(const Statement& outer, Data& changed) const;
    void addLastingChanges(const Routine& routine, Data& changed) const;
    void findChangesOfRoutines();
    void markKernelCode(const Statement& outer);

    const WholeProgram& program_;
    Storage storage_;
    std::unordered_map<const Statement*, Own> own_;
    std::unordered_map<int, std::vector<const Use*>> byObject_;
    std::vector<const Use*> ofAllData_;
    std::unordered_map<int, std::vector<const Statement*>> callsByObject_;
    std::set<int> reassigned_; ///< Parameters that are pointers, and that their routine changes.
    std::map<const Routine*, Data> changedByRoutine_;
    mutable std::unordered_map<const Statement*, Data> changedByStatement_;
    std::set<const Statement*> aroundRegions_;
    std::set<const Statement*> aroundExchanges_;
    std::set<const Routine*> kernelCode_;
    Data changedByRegions_;
    std::vector<const Statement*> waits_;
};

} // namespace dvm::flow
