#pragma once

namespace dvm {

/// What `-e1` to `-e4` add to the statistics, beside regions and their loops.
struct Timing {
    enum class Loops : char { None, RoundParallel, All };

    bool intervals = true;
    Loops loops = Loops::None;
};

} // namespace dvm
