#pragma once

#include "core-runtime/execution/step_run.h"
#include "core-runtime/rules/openacc/mapped_data.h"

#include <set>

namespace dvm {

/// Whether OpenACC counts the variable as a scalar, which is neither an array nor a structure.
bool isScalar(const Operand& operand);
/// What the construct does with a scalar that it may set and that no clause lists. The translator tells that with an
/// implicit section, which changes nothing in a normal run: see `RegionScope::hintFor`.
std::optional<dvmh::Direction> hintOf(const Operand& operand);

/// The data of one execution of a compute construct, from its clauses to its end.
class RegionData {
public:
    /// Applies the clauses and the defaults, and so gives each operand its Holding and its storage.
    RegionData(RegionRun& run, MappedData& data);
    RegionData(const RegionData&) = delete;
    RegionData& operator=(const RegionData&) = delete;

    /// Lends the host the mapped data that it works on in the step: all that a control step uses, or else what the
    /// header reads, the kernel gets by value, and the step delivers.
    void borrowFor(const StepRun& step, bool isControl);
    void giveBack();
    /// The step is about to run on the region's target.
    void noteWrites(const StepRun& step) const;
    void noteWritesToKnownTargets() const;
    void end();

    /// A GPU reports a kernel's failure late. This waits for a kernel that may have needed absent data, and names that.
    void awaitIfDataIsAbsent() const;
    /// What the kernels may have needed and not found, as the end of a sentence; empty if nothing is absent.
    [[nodiscard]] std::string describeAbsent() const;

private:
    /// What the steps do with a variable beyond their `access` to it.
    struct Usage {
        bool used = false;
        bool written = false;
        bool byCallee = false;
    };

    struct SavedBytes {
        Address place;
        std::vector<std::byte> bytes;
    };

    void findUsage();
    [[nodiscard]] Usage& usageOf(const Operand& operand) { return usage_[&operand - run_.operands.data()]; }
    [[nodiscard]] bool isFirstPrivateByDefault(const Operand& operand);
    void makePrivate(Operand& operand);
    void applyClauses();
    /// Empty unless the clauses list the rows of tables of pointers.
    [[nodiscard]] TargetCache::Key keyOfListedRows() const;
    void rememberListedRows(TargetCache::Key key);
    [[nodiscard]] bool isNamedAndAbsent(const Operand& operand) const;

    // In region_binding.cpp.
    void bindVariables();
    void bindVariable(Operand& operand);
    void bindUnlisted(Operand& operand);
    void bindAbsent(Operand& operand, std::optional<ByteSet> bytes);
    void holdMapped(Operand& operand, MappedRange& mapped);
    void holdCopied(Operand& operand, const ByteSet& bytes, Holding holding = Holding::Copied);
    void holdAbsent(Operand& operand);
    void holdJoined(Operand& operand, const std::vector<MappedRange*>& ranges);
    void bindReachedBlocks();
    /// Null unless an execution may rely on what an earlier one has found behind the pointers.
    [[nodiscard]] TargetCache* cacheOfTargets() const;
    void rememberTargets();
    std::optional<Block> findTarget(const StoredPointer& pointer);
    [[nodiscard]] bool copiesTargets(const StoredPointer& pointer) const;
    void borrowJoinedRanges();

    // In device_pointers.cpp.
    /// Returns false unless the operand holds a device address, or is listed as one.
    bool bindDevicePointer(Operand& operand, bool isListed);
    void refuseUseOnHost(const Operand& operand) const;
    /// Nothing unless the pointer holds an alias.
    std::optional<Block> findAliasedTarget(StoredPointer& pointer);
    void noteAlias(const Exposure& exposure);

    RegionRun& run_;
    MappedData& data_;
    DataList list_;
    std::vector<std::ptrdiff_t> variableOfItem_; ///< The operand of each item of the list; -1 for a row.
    std::vector<Usage> usage_;
    std::vector<SavedBytes> saved_;
    /// The ranges that the host borrows for the whole region.
    std::set<const MappedRange*> joined_;
    std::vector<Loan> regionLoans_;
    std::vector<Loan> stepLoans_;
    std::vector<std::shared_ptr<Storage>> absentStorages_;
    std::set<Address> unattachedTargets_;  ///< Where the ranges begin that an unattached pointer leads to.
    std::vector<Address> unmappedTargets_; ///< The pointers that lead to no mapped range.
    bool anyAmbiguousTarget_ = false;      ///< A pointer may be meant for several ranges.
    std::vector<Address> listedPointers_;  ///< The places of the stored pointers that the sections name, ascending.
};

} // namespace dvm
