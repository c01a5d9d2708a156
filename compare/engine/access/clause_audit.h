#pragma once

#include "compare/engine/access/data_audit.h"

namespace dvm {

/// The audit of a region whose own clauses say what it reads and writes.
class ClauseAudit final : public DataAudit {
public:
    ClauseAudit(const RegionRun& run, DataJudge& judge);

    // Call these before and after a change of the region's operands.
    void forget(std::span<const Storage* const> storages);
    void noteOperands();

    void noteSent(const Part& part) { states_[&part.storage].sent |= part.bytes; }

    [[nodiscard]] std::vector<const Storage*> storagesToTrace(const StepRun& step) const override;
    [[nodiscard]] bool allows(const StepRun& step, const Footprint& footprint) const override;
    void noteAccesses(const StepRun& step, const Footprint& footprint, const std::vector<ByteRange>& exempt) override;
    void trust(const StepRun& step) override;
    [[nodiscard]] Mistake mistakeBehind(const Finding& /*finding*/) override { return noMistake; }
    [[nodiscard]] bool complete() const override { return complete_; }
    [[nodiscard]] const ByteSet& written(const Storage& storage) const override { return states_.at(&storage).written; }

    /// The bytes of a part that the host's copy would lack if the device's copy were discarded.
    [[nodiscard]] ByteSet newerOnDevice(const Part& part) const;
    /// Records one finding for each violation, for all steps together.
    void report(ProcessJournal& journal);

private:
    struct StorageState {
        ByteSet claimed; ///< Includes the shadows, since ShadowAudit checks writes to those.
        ByteSet sent;
        ByteSet written;
        ByteSet staleAtEntry;
    };

    struct Violations {
        ByteSet neverSent;
        ByteSet unlisted; ///< Read but not declared as input; the device happened to hold them.
        ByteSet undeclared;
    };

    void noteReads(const StepRun& step, Storage& storage, const ByteSet& read);
    void noteWrites(const StepRun& step, Storage& storage, const ByteSet& written);

    const RegionRun& run_;
    DataJudge& judge_;
    std::map<const Storage*, StorageState> states_;
    std::map<const Operand*, Violations> violations_;
    bool complete_ = true;
};

} // namespace dvm
