#pragma once

#include "compare/engine/instrumentation/instrumentation.h"
#include "compare/engine/instrumentation/translations.h"

namespace dvm::instrumentation {

struct State {
    Observer& observer;
    Tables tables;
    AccessFilter filter;
    Translations translations;
    ForbiddenMemory* forbidden = nullptr;
    WriteTimes writeTimes{};

    [[nodiscard]] bool forbids(ByteRange bytes) const { return forbidden != nullptr && forbidden->bits.hasAny(bytes); }

    [[nodiscard]] bool observesRead(ByteRange bytes) const {
        const Guards* const guards = tables.guards;
        return tables.outdated->hasAny(bytes) || (guards != nullptr && guards->reads.hasAny(bytes));
    }
};

/// Null until instrumentation starts. It is never destroyed, as threads run instrumented code until the process is
/// gone.
[[gnu::visibility("hidden")]] extern State* state;

/// Records a write by `instruction`, or if that is zero, by the present call stack. A `site` in the program's own code
/// remembers its writer, so that the fast path can record its later writes.
void noteWriteBy(ByteRange bytes, Address instruction, Address stackPointer, CallOutSite* site = nullptr);

} // namespace dvm::instrumentation
