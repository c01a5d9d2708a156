// Which memory an expression may mean: a points-to analysis of the whole program, which ignores the order of
// statements.
#pragma once

#include "compare/tools/flow/whole_program.h"

namespace dvm::flow {

/// A variable, all blocks that one call allocates, or one allocatable member of all records of a type.
struct Datum {
    static constexpr int allMembers = -1;

    int object = 0;          ///< A variable's identity, or a greater number for a block.
    int member = allMembers; ///< Where the object holds records, the member of each that is meant.

    auto operator<=>(const Datum&) const = default;
};
using Data = std::set<Datum>;

bool overlap(const Data& data, Datum datum);
bool overlap(const Data& some, const Data& others);

class Storage {
public:
    explicit Storage(const WholeProgram& program);

    /// The memory that a variable, member or element may be.
    [[nodiscard]] Data placesOf(const Expression& designator) const;
    /// The memory that an address may lead to.
    [[nodiscard]] Data targetsOf(const Expression& address) const;
    /// The memory that a procedure can reach directly through this argument.
    [[nodiscard]] Data passedBy(const Expression& argument, bool inFortran) const;
    /// What a directive means by the expression. For a C pointer, that is what it points to.
    [[nodiscard]] Data listedBy(const Expression& listed) const;
    /// The memory that the pointers stored in the data lead to.
    [[nodiscard]] Data behind(const Data& data) const;
    /// The block that the call returns, if it is a new one.
    [[nodiscard]] Data allocatedBy(const Expression& call) const;

    /// Whether the datum stands for one piece of memory at a time.
    [[nodiscard]] bool isSingle(Datum datum) const;
    /// Whether some pointer may lead to another place in the datum than its beginning.
    [[nodiscard]] bool hasInteriorPointers(Datum datum) const { return interior_.contains(datum.object); }
    /// Whether a directive that lists this name without a section moves all of the datum, if it moves any of it.
    [[nodiscard]] bool standsForAll(const Expression& name, Datum datum) const;

private:
    /// A pointer or a parameter gets a value.
    struct Flow {
        const Expression* target; ///< Null for the two below.
        int cell;
        const Expression* source;
        bool byReference; ///< The target becomes another name of the source, as in Fortran.
        bool flowsBack;   ///< The source is a pointer that the callee may change.
    };

    void collect(const Statement& statement);
    void collectLibraryCall(const Expression& call, const Statement& statement);
    void collectCall(const Expression& call, const Statement& statement);
    bool apply(const Flow& flow);
    bool add(int cell, const Data& data);
    [[nodiscard]] const Data& contentsOf(int cell) const;
    [[nodiscard]] std::set<int> cellsOf(const Expression& pointer) const;
    [[nodiscard]] Data placesOfVariable(const Expression& name) const;
    [[nodiscard]] Data placesOfMember(const Expression& member) const;
    [[nodiscard]] Data resultOf(const Expression& call) const;
    [[nodiscard]] bool onlyAllocates(const Routine& routine, int depth) const;
    [[nodiscard]] bool runsOnce(const Statement& statement, int depth) const;
    int newBlock(const Statement& statement);

    const WholeProgram& program_;
    std::vector<Flow> flows_;
    /// A cell holds a pointer. It is a variable, a block, or a member of all records of its type.
    std::unordered_map<int, Data> contents_;
    std::unordered_map<const Expression*, int> blocks_; ///< By the call that allocates.
    std::vector<const Statement*> allocations_;         ///< For each block.
    std::map<const Routine*, int> results_;             ///< The cell of each routine's value.
    std::set<int> interior_;
};

} // namespace dvm::flow
