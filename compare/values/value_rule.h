// When two values agree, and how one is shown.
#pragma once

#include "compare/values/tolerance.h"
#include "core-runtime/data/members.h"
#include "core-runtime/index/byte_set.h"

namespace dvm {

/// The addresses are those of the member itself. Equal infinities, and NaN on both sides, agree.
bool agree(const Member& member, Address host, Address device, const Tolerances& tolerances);

/// Of a real or complex type.
long double modulus(const dvmh::Type& type, Address value);
long double distance(const dvmh::Type& type, Address a, Address b);

/// How far apart two values are. Zero for what is neither real nor complex; infinite if just one is NaN.
struct Gap {
    double ulps = 0;      ///< Steps from one representable number to the next.
    double tolerance = 0; ///< With any that is larger, they agree.
};

inline Gap wider(Gap a, Gap b) {
    return {std::max(a.ulps, b.ulps), std::max(a.tolerance, b.tolerance)};
}

/// The largest differences between the reals of two sets of values.
struct Spread {
    double absolute = 0;
    double relative = 0;
    bool beyond = false; ///< Some of the values do not agree.

    void widen(const dvmh::Type& type, Address host, Address device);
    void widen(const Spread& other);
};

Gap gapBetween(const dvmh::Type& type, Address host, Address device);

/// With as many digits as tell it from its neighbours.
std::string spellValue(const Member& member, Address value);

} // namespace dvm
