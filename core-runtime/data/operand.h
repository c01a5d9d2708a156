#pragma once

#include "core-runtime/data/located_variable.h"

#include <functional>

namespace dvm {

struct MappedRange;

/// How a region that maps data holds a variable.
enum class Holding : char {
    Tracked,       ///< The region maps nothing, or its code does not use the variable.
    Mapped,        ///< A range of the present table holds it.
    Absent,        ///< It should be mapped, but is not.
    Copied,        ///< It is not mapped, and need not be. The region copies it in, and out if it writes it.
    Private,       ///< The same, but the host's bytes are restored when the region ends.
    DeviceAddress, ///< The program has given an address on the device.
};

/// A variable in one execution of a directive: how the steps use it, which of its bytes move, and its device copy.
struct Operand : LocatedVariable {
    Operand() = default;
    explicit Operand(HostVariable variable) : LocatedVariable(std::move(variable)) {}

    unsigned access = 0; ///< The dvmh::Access bits of all steps.
    /// For a block that only stored pointers lead to: the variable that holds the first of those pointers.
    std::string reachedFrom;
    bool leadsOn = false; ///< Such a block holds pointers that are followed in turn.

    // The dialect's rules derive these from the clauses.
    ByteSet in, out, local;
    /// Bytes that each region copies in, and out if it writes the variable, with no directive.
    ByteSet kept;
    /// Bytes of `out` and `local` that were never sent to the device, until a step writes to their storage.
    ByteSet unsent;

    Storage* storage = nullptr; ///< Null unless a region on a device has the variable in memory.

    Holding holding = Holding::Tracked;
    /// Only if it is `Mapped`; `in` is then the bytes of this range, and so is `out` if the region may write them.
    MappedRange* mapped = nullptr;
    /// For a mapped block that only stored pointers lead to: the device's copy of such a pointer is not attached.
    bool unattached = false;

    [[nodiscard]] bool has(dvmh::Access bit) const { return (access & bit) != 0; }
    /// Whether the runtime decides when its bytes are copied.
    [[nodiscard]] bool isTracked() const {
        return holding == Holding::Tracked || holding == Holding::Copied || holding == Holding::Private;
    }
    /// Whether it stands for the blocks of several rows of a table of pointers, as one matrix with gaps.
    [[nodiscard]] bool isRows() const { return view.strided && !reachedFrom.empty(); }
    /// The name that findings use.
    [[nodiscard]] const std::string& name() const { return reachedFrom.empty() ? view.name : reachedFrom; }
};

/// Reads a directive's variables, and then their sections.
std::vector<Operand> readOperands(const dvmh::Operands& operands, dvmh::Language language, WordReader& words);

} // namespace dvm
