#pragma once

#include "core-runtime/data/directive_words.h"
#include "core-runtime/data/follow_pointers.h"
#include "core-runtime/data/part.h"
#include "core-runtime/execution/terms.h"
#include "core-runtime/process/program.h"

#include <deque>
#include <span>

namespace dvm {

struct Exposure;
struct KnownTargets;

/// Where a region runs.
struct RegionTarget {
    Device* device = nullptr; ///< Null for the CPU alone.
    /// The device is not the one that holds the program's data, so all that it gets are copies for this execution.
    bool apart = false;
};

/// One execution of a region: its variables, bound to memory.
class RegionRun {
public:
    /// Gives a variable that host code has moved the sections that it is to have now.
    using SectionUpdate = std::function<void(const Operand& before, Operand& now)>;

    /// Finds the variables' memory. Which of their bytes move is left for the dialect's rules to decide.
    RegionRun(LinkedRegion& region, RegionTarget where, const Terms& dialect, DirectiveWords given,
              AddressSpace& space);

    [[nodiscard]] const dvmh::Region& region() const { return *linked.region; }
    [[nodiscard]] Execution execution() const { return {&region().place, execution_}; }
    [[nodiscard]] bool mapsData() const { return region().kind != dvmh::RegionKind::Tracked; }
    /// Whether this execution is plain host code, which is neither counted nor observed.
    [[nodiscard]] bool isHostCode() const { return clauses.makeHostCode(); }
    /// The operand that stands for a global which a called function uses.
    [[nodiscard]] const Operand& operandOf(const GlobalUse& use) const;
    /// Whether the operand is the variable or the location of some step's reduction.
    [[nodiscard]] bool reduces(const Operand& operand) const;
    /// Whether a clause asks that the blocks behind the variable's pointers stay on the device.
    [[nodiscard]] bool listsAsResident(const Operand& variable) const;
    /// The members of structures that the region and its functions may use.
    [[nodiscard]] UsedMembers usedMembers() const;
    /// The variables whose pointers are followed. Those that are listed as resident come first.
    [[nodiscard]] std::vector<const Operand*> pointerHolders() const;
    /// The blocks that only stored pointers lead to, except the targets of `knownTargets`.
    [[nodiscard]] std::span<const Operand> reached() const { return std::span(operands).subspan(firstReached_); }
    [[nodiscard]] std::span<Operand> reached() { return std::span(operands).subspan(firstReached_); }

    /// Adds the blocks that pointers in the operands' `in`, `out` and `local` bytes lead to.
    void followStoredPointers(AddressSpace& space);
    /// The same for the blocks that `finder` gives.
    void followStoredPointers(const BlockFinder& finder, AddressSpace& space);
    /// Gives each operand in memory a storage on the target's device. Throws Fault if one does not fit.
    void allocate(AddressSpace& space);
    /// The same for the operands that are `Copied` or `Private`, whose storages hold just their `kept` bytes.
    void allocateUnmapped();
    /// The same for an operand that has got its memory only now: a loop's copy of remote elements.
    void allocateLate(Operand& operand);

    /// The variables as host code now describes them, with their clauses; nothing if all still have their memory.
    std::optional<std::vector<Operand>> movedVariables(const dvmh_word* words, AddressSpace& space,
                                                       const SectionUpdate& updateSections);
    /// Throws Fault if the step uses memory that a host section has freed. Only a step that starts can tell, as the
    /// region's conditions and loops decide which steps follow a host section.
    void refuseFreedMemory(const dvmh::Step& step) const;
    /// The storages that `rebind` would destroy.
    [[nodiscard]] std::vector<const Storage*> storagesEndedByRebinding(const AddressSpace& space) const;
    /// Replaces the operands by such variables. They must then be mapped again.
    void rebind(std::vector<Operand> variables, AddressSpace& space);

    LinkedRegion& linked;
    RegionTarget target;
    const Terms& terms;
    /// The host section that is running, or else the last that ran; null before the first.
    const dvmh::HostSection* latestHostSection = nullptr;
    /// The region's own variables, in the order of its table; then its callees' globals; then the reached blocks.
    std::vector<Operand> operands;
    std::vector<Address> strayPointers;
    StoredPointers storedPointers;
    /// If it is set, it has taken over `storedPointers`, and most of the reached blocks. Never under comparison.
    std::shared_ptr<KnownTargets> knownTargets;
    /// The variables that count as listed as resident only because a setting says so.
    std::vector<int> assumedResident;
    /// The operands' storages, each once, in the order of their addresses.
    std::vector<Storage*> storages;
    /// The storages that end with this execution.
    std::deque<Storage> transients;
    /// The host's memory for the loops' copies of remote elements.
    std::vector<std::shared_ptr<void>> remoteCopies;

    // Only for a region that maps data.
    RunTimeClauses clauses;
    QueueNumber queue = noQueue;
    /// The gangs, workers and lanes that the program asks for; zero where it does not.
    std::array<Index, 3> levelSizes{};
    /// Stored pointers that lie outside the storage that they are meant for, as only a section of it is mapped.
    std::vector<std::pair<Address, const Storage*>> outlyingPointers;
    /// Under comparison: the ranges that its code reaches through aliases, which stand for device addresses.
    std::vector<const Exposure*> aliases;

private:
    static Operand bindGlobal(const GlobalUse& use);
    void bind(AddressSpace& space);
    void addUses();
    void addGlobal(const GlobalUse& use);
    void refusePrivateGlobals() const;
    void addReachedBlocks(ReachedBlocks blocks);
    /// A hash of all memory that holds pointers which the region follows.
    [[nodiscard]] std::uint64_t hashOfPointers() const;
    [[nodiscard]] bool storedPointersMoved(const AddressSpace& space);
    void allocateTransients(std::vector<Operand*> withoutBlock);
    void assignStorage(Storage& storage, Operand& operand);

    long execution_;
    std::map<int, std::size_t> operandOfGlobal_;
    std::size_t firstReached_ = 0;
    std::map<int, Address> danglingVariables_;       ///< The freed memory that each still points to.
    std::optional<ArrayView> danglingTarget_;        ///< Freed memory that a stored pointer still leads to.
    std::optional<std::uint64_t> pointersWhenBound_; ///< Only if the region has host sections.
};

} // namespace dvm
