#pragma once

#include <cfloat>
#include <cstdint>

namespace dvm {

/// Two reals agree if they pass any of the three tests. A bound of zero switches its test off.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    double ulps = 0;

    /// As the original DVM system has it: one number for both tests.
    static constexpr Tolerance classic(double epsilon) { return {epsilon, epsilon, 0}; }
    bool operator==(const Tolerance&) const = default;
};

/// Those that hold for one variable, whose members may be of several types.
struct Tolerances {
    Tolerance floats = Tolerance::classic(1000 * FLT_EPSILON);
    Tolerance doubles = Tolerance::classic(10000 * DBL_EPSILON);
    Tolerance longDoubles = Tolerance::classic(100000 * LDBL_EPSILON);

    /// For a real type, or the parts of a complex one, of that many bytes.
    [[nodiscard]] const Tolerance& forSize(std::int64_t bytes) const {
        if (bytes == sizeof(float))
            return floats;
        return bytes == sizeof(double) ? doubles : longDoubles;
    }
};

/// Reals must be equal, too.
constexpr Tolerances noTolerance{{}, {}, {}};

/// The distance from 1 to the next real of that many bytes.
constexpr double epsilonOf(std::int64_t bytes) {
    if (bytes == sizeof(float))
        return FLT_EPSILON;
    return bytes == sizeof(double) ? DBL_EPSILON : LDBL_EPSILON;
}

} // namespace dvm
