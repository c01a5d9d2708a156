#pragma once

#include "compare/engine/access/data_audit.h"
#include "compare/engine/mapped/mapping_judges.h"

namespace dvm {

/// How a region uses one of its operands.
DataUse useBy(const RegionRun& run, const Operand& operand);

/// The audit of a region that maps data. It hands each step's accesses to the judges.
class MappingAudit final : public DataAudit {
public:
    MappingAudit(const RegionRun& run, MappingJudges& judges) : run_(run), judges_(judges) {}

    [[nodiscard]] std::vector<const Storage*> storagesToTrace(const StepRun& step) const override;
    [[nodiscard]] bool allows(const StepRun& step, const Footprint& footprint) const override;
    void noteAccesses(const StepRun& step, const Footprint& footprint, const std::vector<ByteRange>& exempt) override;
    void trust(const StepRun& step) override;
    [[nodiscard]] Mistake mistakeBehind(const Finding& finding) override;
    [[nodiscard]] bool complete() const override { return complete_; }
    [[nodiscard]] const ByteSet& written(const Storage& storage) const override { return written_[&storage]; }

private:
    /// What a step does to the bytes that one of its names stands for.
    struct Accessed {
        const Operand* operand;
        MappedCopy* copy; ///< Null if the region works on the host's own values.
        ByteSet read;
        ByteSet written;
    };

    /// The copies that hold the operand's values. There are several if the region has joined their ranges.
    [[nodiscard]] std::vector<MappedCopy*> copiesOf(const Operand& operand) const;
    [[nodiscard]] std::vector<Accessed> divide(const StepRun& step, const Footprint& footprint) const;
    /// Whether the region reaches the operand through a pointer in mapped memory that is not attached to it.
    [[nodiscard]] bool isUnattached(const Operand& operand) const;
    /// The accessed blocks that only unattached pointers lead to.
    [[nodiscard]] std::vector<const Operand*> unattachedAmong(const StepRun& step, const Footprint& footprint) const;
    bool reportUnattached(const StepRun& step, const Footprint& footprint);
    [[nodiscard]] bool hasGaps(const Operand& operand) const;
    [[nodiscard]] ByteSet accessedGaps(const Operand& operand, const Footprint& footprint) const;
    void reportGaps(const StepRun& step, const Footprint& footprint);
    void noteWrites(const Accessed& accessed);

    const RegionRun& run_;
    MappingJudges& judges_;
    mutable std::map<const Storage*, ByteSet> written_;
    mutable const Footprint* estimate_ = nullptr; ///< The footprint that `allows` has last accepted.
    bool complete_ = true;
};

} // namespace dvm
