#pragma once

#include "compare/report/report.h"
#include "core-runtime/data/operand.h"

namespace dvm {

/// Elements of one variable, gathered by their numbers in ascending order.
class ElementSet {
public:
    explicit ElementSet(const Operand& operand);
    /// The elements that have any of these bytes in a member; padding does not count.
    ElementSet(const Operand& operand, const ByteSet& bytes);

    /// Numbers that were added before are passed over.
    void add(Interval numbers);

    [[nodiscard]] const Operand& operand() const { return *operand_; }
    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] Index first() const { return first_; }
    /// The set in the source's own terms; nothing for a scalar. It ends the gathering.
    std::optional<Indices> finish();

private:
    const Operand* operand_;
    IndexSetBuilder builder_;
    std::vector<Index> unordered_; ///< Of a strided view: the numbers that a contiguous one would give them.
    Index count_ = 0;
    Index first_ = 0;
    Index last_ = 0;
};

/// The part of a block that one of its names answers for.
struct Share {
    const Operand* operand;
    ByteRange range;
};

/// Divides a block among the names that it goes by: each takes the bytes from where it begins up to the next.
std::vector<Share> shareOut(ByteRange block, std::vector<const Operand*> names);

} // namespace dvm
