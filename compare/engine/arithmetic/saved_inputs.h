#pragma once

#include "compare/engine/access/footprint.h"
#include "compare/engine/access/scratch_memory.h"
#include "compare/engine/data/mirror.h"

namespace dvm {

/// A copy of the inputs that a step is about to overwrite, so that it can be replayed even if it was not checked.
class SavedInputs {
public:
    /// Returns nothing if the inputs are too large to copy in every execution. `footprint` is null if it is not known.
    static std::optional<SavedInputs> of(const StepRun& step, const Footprint* footprint, const WrittenParts& parts);

    /// `memory` must hold the values that the step has left on the host.
    void restoreIn(ScratchMemory& memory) const;

private:
    std::vector<ByteRange> ranges_;
    std::unique_ptr<std::byte[]> bytes_; ///< Those of all ranges, one after another.
};

} // namespace dvm
