// What a GPU's thread has in place of the host's floating-point modes and stack.
#pragma once

#include <cfenv>
#include <cstddef>

namespace dvm {

/// A GPU reserves this for each of its many threads, once a region's functions call themselves.
constexpr std::size_t recursionStackBytes = 8192;

/// While it lives, the calling thread rounds to nearest, keeps subnormal numbers and traps nothing.
class GpuArithmetic {
public:
    GpuArithmetic() {
        std::fegetenv(&program_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~GpuArithmetic() { std::fesetenv(&program_); }
    GpuArithmetic(const GpuArithmetic&) = delete;
    GpuArithmetic& operator=(const GpuArithmetic&) = delete;

private:
    std::fenv_t program_{};
};

} // namespace dvm
