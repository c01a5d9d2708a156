#pragma once

#include "compare/engine/access/access_cells.h"
#include "compare/engine/access/atomic_order.h"
#include "compare/engine/access/byte_marks.h"
#include "compare/engine/access/footprint.h"
#include "compare/engine/access/instrumented_run.h"

namespace dvm {

/// The checker's first serial pass. It finds which bytes are accessed, and which of them by more than one iteration.
class FirstPass final : public AccessObserver {
public:
    /// A storage that the step only reads is recorded only if it is in `traced`.
    FirstPass(const ScratchMemory& memory, const std::vector<const Storage*>& traced);

    [[nodiscard]] bool wants(const ScratchArea& area) const override { return wanted_[area.number] != 0; }
    void onAccess(const Access& access) override;

    [[nodiscard]] Footprint footprint() const;
    [[nodiscard]] AtomicOrder atomicOrder() const;
    [[nodiscard]] bool hasConflicts(const ScratchArea& area) const { return records_[area.number].conflicts; }
    /// The area must have conflicts.
    AccessCells& cellsOf(const ScratchArea& area) { return *records_[area.number].cells; }

private:
    struct Record {
        bool conflicts = false;
        bool contended = false;                 ///< Several iterations have accessed one cell atomically.
        dvmh::Role atomics = dvmh::Role::Plain; ///< The role of the atomic access whose order matters most.
        // The first access creates one of these two.
        std::optional<AccessCells> cells;
        std::optional<ByteMarks> reads;
    };

    static void note(const Access& access, Record& record, Cell& cell);
    static void recordAnyAccess(const Access& access, Record& record);

    const ScratchMemory& memory_;
    std::vector<char> wanted_;
    std::vector<Record> records_;
};

} // namespace dvm
