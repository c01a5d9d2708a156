#pragma once

#include <cfenv>

namespace dvm {

/// While it lives, this thread's arithmetic does not trap, as under -ffpe-trap it would: the runtime computes with
/// infinities and with values that were never set.
class TrapsOff {
public:
    TrapsOff() {
        if (trapped_ == 0)
            return;
        fegetmode(&program_);
        fesetmode(FE_DFL_MODE);
    }
    ~TrapsOff() {
        if (trapped_ == 0)
            return;
        std::feclearexcept(trapped_);
        fesetmode(&program_);
    }
    TrapsOff(const TrapsOff&) = delete;
    TrapsOff& operator=(const TrapsOff&) = delete;

private:
    int trapped_ = fegetexcept();
    femode_t program_{};
};

} // namespace dvm
