// Prints the jammed form of a kernel, which dvmh_kernel_jam.h runs.
#pragma once

#include "translator/emit/kernels.h"
#include "translator/emit/scopes.h"

namespace dvm::emit {

/// The code that the jammed form has in common with the kernel's `iterate`.
struct IterationFrame {
    const Scopes& scopes;
    const model::VariableSet& byValue;
    const std::string& arguments; ///< Declares the outer variables.
    const std::string& open;      ///< Sets the indices and starts the reductions.
    const std::string& close;
};

/// The kernel's member `Jam`, which the analyses must have planned.
std::string printJam(const KernelSource& source, const IterationFrame& frame, const model::Unit& unit);

} // namespace dvm::emit
