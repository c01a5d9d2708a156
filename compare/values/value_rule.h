// When two values agree, and how one is shown.
#pragma once

#include "core-runtime/data/members.h"
#include "core-runtime/index/byte_set.h"
#include "core-runtime/process/settings.h"

namespace dvm {

/// Reals must be equal, too.
constexpr Tolerances noTolerance{0, 0, 0};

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

Gap gapBetween(const dvmh::Type& type, Address host, Address device);

/// With as many digits as tell it from its neighbours.
std::string spellValue(const Member& member, Address value);

} // namespace dvm
