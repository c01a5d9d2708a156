#pragma once

#include "compare/engine/mapped/host_guards.h"
#include "compare/engine/mapped/stack_frame.h"

namespace dvm {

/// Numbers and pointers on the host that a directive has left with a value which the program cannot mean: the result
/// of a region that worked on a private copy, or a device's address. Each is an error only if it is read.
class WrongScalars {
public:
    WrongScalars(ProcessJournal& journal, HostGuards& guards);

    /// Call when the region begins, and again before it gives its private scalars their earlier values.
    void regionBegins(const RegionRun& run);
    void regionEnds(const RegionRun& run);
    /// A directive copies these mapped bytes to the host.
    void copiesToHost(const ByteSet& bytes, const Operand& operand, Execution execution);

    void reads(ByteRange bytes, const dvmh::Place& reader);
    /// A mapping begins with a copy of the bytes. Programs list temporaries in such clauses too.
    void sends(ByteRange bytes, const dvmh::Place& directive);
    /// The bytes get new values, or are no longer the host's alone.
    void forget(ByteRange bytes);

private:
    struct Scalar {
        std::vector<std::byte> value; ///< As the host has it. Any other value was stored unobserved.
        std::optional<StackFrame> frame;
        Finding finding;
        bool standsAtReader;
        bool isTemporary; ///< Iterations have set copies of it, whose values are not known.
    };

    void add(Address place, std::vector<std::byte> value, Finding finding, bool standsAtReader,
             bool isTemporary = false);
    void judgeLoss(const Operand& operand, std::vector<std::byte> before, const RegionRun& run);
    /// Removes and returns those that overlap the bytes.
    std::map<Address, Scalar> take(ByteRange bytes);
    void touched(const GuardedAccess& access);

    ProcessJournal& journal_;
    HostGuards& guards_;
    std::map<Address, Scalar> scalars_;
    /// The values of the scalars that the running region may set, by the numbers of their operands.
    std::map<std::size_t, std::vector<std::byte>> beforeRegion_;
};

} // namespace dvm
