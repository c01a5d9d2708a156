#pragma once

#include "compare/access/shadow_audit.h"

#include <list>

namespace dvm {

/// One execution of a mapped loop outside regions, or in one with `targets(HOST)`. It runs on the CPU alone, after the
/// access checker if that is due.
class HostLoop {
public:
    struct Context {
        ProcessJournal& journal;
        const ShadowAudit& shadows;
        StepHistory& history;
        Device& scratch;
        CheckPolicy check;
    };

    static bool canBeChecked(const StepRun& step);

    HostLoop(StepRun& step, const Context& context);
    ~HostLoop();
    HostLoop(const HostLoop&) = delete;
    HostLoop& operator=(const HostLoop&) = delete;

    /// Returns false if the user's code would leave its arrays; the checker's results have then taken its place.
    bool check();

private:
    StepRun& step_;
    Context context_;
    std::list<Storage> storages_; ///< The checker goes by storages, and these loops have none of their own.
};

} // namespace dvm
