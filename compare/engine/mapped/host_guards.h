#pragma once

#include "compare/engine/host/host_watch.h"

namespace dvm {

/// The guards on host code, which several judges share. Each judge is told of every guarded access.
class HostGuards final : public GuardOwner {
public:
    using Listener = std::function<void(const GuardedAccess&)>;

    explicit HostGuards(HostWatch& watch) : watch_(watch) {}

    void addListener(Listener listener) { listeners_.push_back(std::move(listener)); }

    /// Guards the bytes against writes, and with `againstReads` against reads too.
    void set(const ByteSet& bytes, bool againstReads) {
        instrumentation::watch(bytes.hull());
        bytes.forEachRun([&](ByteRange run) {
            guards.writes.set(run);
            if (againstReads)
                guards.reads.set(run);
        });
        watch_.guardHostCode(*this);
    }

    void clear(ByteRange bytes) {
        guards.reads.clear(bytes);
        guards.writes.clear(bytes);
    }

private:
    void touched(const GuardedAccess& access) override {
        for (const Listener& listener : listeners_)
            listener(access);
    }

    HostWatch& watch_;
    std::vector<Listener> listeners_;
};

} // namespace dvm
