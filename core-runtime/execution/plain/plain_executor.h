#pragma once

#include "core-runtime/execution/executor.h"
#include "core-runtime/execution/plain/copy_observer.h"

namespace dvm {

/// The executor of a normal run. `copyObserver` may be null.
std::unique_ptr<Executor> makePlainExecutor(const Process& process, CopyObserver* copyObserver);

} // namespace dvm
