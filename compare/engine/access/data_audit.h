#pragma once

#include "compare/engine/access/footprint.h"
#include "compare/engine/data/data_judge.h"

namespace dvm {

/// Checks what one execution of a region reads and writes against the program's data directives.
class DataAudit {
public:
    /// The step's storages in which a read could be a fault.
    [[nodiscard]] virtual std::vector<const Storage*> storagesToTrace(const StepRun& step) const = 0;
    /// Whether the step could make any of these accesses without affecting any finding.
    [[nodiscard]] virtual bool allows(const StepRun& step, const Footprint& footprint) const = 0;
    /// The bytes in `exempt` need no clauses.
    virtual void noteAccesses(const StepRun& step, const Footprint& footprint,
                              const std::vector<ByteRange>& exempt) = 0;
    /// For a step whose accesses are not known: assumes that it writes all that it may.
    virtual void trust(const StepRun& step) = 0;
    /// The mistake in a data directive that explains a finding of the access checker; `noMistake` if there is none.
    [[nodiscard]] virtual Mistake mistakeBehind(const Finding& finding) = 0;

    /// Whether the accesses of all steps were known.
    [[nodiscard]] virtual bool complete() const = 0;
    /// The bytes that the steps have written so far.
    [[nodiscard]] virtual const ByteSet& written(const Storage& storage) const = 0;

protected:
    ~DataAudit() = default;
};

} // namespace dvm
