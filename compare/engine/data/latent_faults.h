#pragma once

#include "compare/engine/data/host_copy.h"
#include "compare/engine/instrumentation/last_writers.h"
#include "compare/report/report.h"

namespace dvm {

struct PendingFetches;

/// A mistake that leaves wrong values in a normal run's memory. It becomes an error only when something reads them.
struct LatentFault {
    Finding finding;
    ByteSet onDevice;
    ByteSet onHost;
    /// The values were never set. Correct programs do send such values, as part of a halo, without ever using them.
    bool unset = false;
    // Only for a host write that was not announced.
    std::set<LastWriters::Number> writers;
    PendingFetches* pendingFetches = nullptr;
    Mistake mistake = noMistake;
};

/// Follows the wrong values of one storage through the copies that a normal run would make. Wrong values on the host
/// count as outdated, so that host code's reads of them are seen, and its writes clear them.
class LatentFaults {
public:
    explicit LatentFaults(HostCopy& host) : host_(host) {}

    [[nodiscard]] bool anyOnDevice() const;
    [[nodiscard]] ByteSet onDevice() const;
    /// Fast, but may give a false positive.
    [[nodiscard]] bool anyOnHostIn(ByteRange range) const;
    /// The host may since have overwritten some of these bytes.
    [[nodiscard]] ByteSet onHost() const;

    void add(LatentFault fault);
    /// Continues the faults that a retired storage has on the host, within the range.
    void takeOver(const LatentFaults& retired, ByteRange range);
    void sent(const ByteSet& bytes);
    void fetched(const ByteSet& bytes);
    /// The bytes now have correct values on both sides, or will have before they are used.
    void overwritten(const ByteSet& bytes);
    void dropFromDevice(const ByteSet& bytes);
    /// Call before the bytes become outdated again, which would hide what the host has written.
    void forgetHostWrites(const ByteSet& bytes);

    /// Both remove and return the faults that a read of the bytes reveals.
    std::vector<LatentFault> takeFromDevice(const ByteSet& bytes);
    std::vector<LatentFault> takeFromHost(const ByteSet& bytes, bool withUnset = true);

private:
    template <class Predicate>
    std::vector<LatentFault> take(const Predicate& isRead);
    void dropEmpty();

    HostCopy& host_;
    std::vector<LatentFault> faults_;
};

} // namespace dvm
