#pragma once

#include "compare/engine/mapped/value_judge.h"
#include "compare/engine/mapped/wait_judge.h"

namespace dvm {

/// Judges what host code reads and writes of mapped data in the device's stead. The host's memory has the right values
/// already, so nothing is copied. Only the bytes for which an access would matter are guarded.
class Loans final : public GuardOwner {
public:
    Loans(ValueJudge& values, WaitJudge& waits) : values_(values), waits_(waits) {}

    void borrow(MappedCopy& copy, const Loan& loan, const DataUse& use);
    /// Takes the latest loan of those bytes.
    void giveBack(MappedCopy& copy, const Loan& loan, const DataUse& use);
    [[nodiscard]] bool any() const { return open_ > 0; }

private:
    void touched(const GuardedAccess& access) override;

    ValueJudge& values_;
    WaitJudge& waits_;
    std::multimap<const MappedCopy*, ByteSet> guarded_; ///< One entry for each loan.
    int open_ = 0;
    SparseBits read_;
    SparseBits written_;
};

} // namespace dvm
