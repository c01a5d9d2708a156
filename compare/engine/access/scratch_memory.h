#pragma once

#include "compare/engine/access/work_memory.h"
#include "core-runtime/execution/kernels/kernel_launch.h"

namespace dvm {

/// A storage at the addresses that an instrumented kernel sees.
struct ScratchArea {
    ByteRange range;
    Index shift;
    const Storage* storage;
    const Operand* operand; ///< The first variable that refers to the storage.
    bool writable;
    std::size_t number = 0;

    /// The whole `range`, or if the storage joins several rows, the row nearest to the address.
    [[nodiscard]] ByteRange blockNear(Address address) const;
    [[nodiscard]] bool holds(Address address, Index bytes) const {
        const ByteRange block = blockNear(address);
        return block.begin <= address && address <= block.end - bytes;
    }
};

/// The storages that a step has in memory, at the host's addresses and in their order.
std::vector<ScratchArea> hostAreasOf(const StepRun& step);

/// The host bytes that a variable with a storage may reach. A parameter's declared extent counts only if a device
/// relies on it.
ByteRange accessibleBytes(const Operand& operand, const StepRun& step);

/// The memory on which the checker runs a step: the host's own for what the step only reads, and copies of the rest.
class ScratchMemory {
public:
    enum class Loading : char {
        All,
        ReadOnly, ///< The writable areas stay unset until `reload`.
    };

    /// Copies the host's values. `device` must be one whose memory the host can address.
    ScratchMemory(const StepRun& step, Device& device, int threads = 1, Loading loading = Loading::All);

    /// Copies the host's values again.
    void reload();
    /// Copies the values of another scratch memory of the same step.
    void reload(const ScratchMemory& other);
    /// Replaces the values copied from the host with these, wherever the step may write.
    void overwrite(Address begin, std::span<const std::byte> bytes);
    /// Copies these bytes of a writable area to the host.
    static void deliver(const ScratchArea& area, const ByteSet& bytes);

    /// Prepares a launch of the step's kernel on this memory. Its reductions start from their original values.
    [[nodiscard]] std::unique_ptr<KernelLaunch> prepareLaunch(bool fused) const;

    /// In ascending order of address.
    [[nodiscard]] const std::vector<ScratchArea>& areas() const { return areas_; }
    /// Both return null if there is no such area.
    [[nodiscard]] const ScratchArea* areaOf(const Storage* storage) const;
    [[nodiscard]] const ScratchArea* areaAt(Address address, Index bytes) const;
    /// The last area that begins at or below the address and the first that begins above it, where those exist.
    [[nodiscard]] std::span<const ScratchArea> areasAround(Address address) const;
    /// For each area, whether the step may write it or its storage is in `traced`.
    [[nodiscard]] std::vector<char> recordedAreas(const std::vector<const Storage*>& traced) const;
    [[nodiscard]] const StepRun& step() const { return step_; }
    [[nodiscard]] Device& device() const { return device_; }

private:
    /// The host's bytes before a reduction replaces them.
    struct Prior {
        ByteRange range;
        std::vector<std::byte> bytes;
    };

    struct Copy {
        ByteRange range; ///< The host's.
        Index shift;
        bool writable;
    };

    /// Fills each copy from the addresses that lie `sourceShift` from the host's, unless that gives nothing.
    void load(const std::function<std::optional<Index>(const Storage*, const Copy&)>& sourceShift);
    [[nodiscard]] std::vector<char> chooseCopies() const;
    void placeCopies(const std::vector<char>& copied);
    void swapPriors() const;

    const StepRun& step_;
    Device& device_;
    int threads_;
    std::optional<WorkMemory> memory_; ///< Holds all copies.
    std::map<const Storage*, Copy> copies_;
    std::vector<ScratchArea> areas_;
    std::map<const Storage*, std::size_t> numbers_;
    mutable std::vector<Prior> priors_;
};

} // namespace dvm
