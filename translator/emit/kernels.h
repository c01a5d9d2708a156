// The device's code: one text for NVRTC, the emulated device and the checker, which differ in their `Context`.
#pragma once

#include "translator/analysis/checker/data_guards.h"
#include "translator/emit/argument_layout.h"
#include "translator/emit/unit_text.h"

namespace dvm::emit {

/// The initializer of the dvmh::Needs of a function, or of a step.
std::string printNeeds(const model::Function& function, const analysis::Effects& effects);
std::string printNeeds(const model::Step& step, const analysis::Effects& effects);

/// A function's declaration, without a semicolon.
std::string printSignature(const model::Function& function, const model::Unit& unit);

Code printFunction(const model::Function& function, const analysis::Effects& effects, const model::Unit& unit);

/// For a function that the checker cannot run: a body that makes the checker give up.
Code printStandIn(const model::Function& function, const analysis::Obstacle& obstacle, const model::Unit& unit);

/// What a kernel is printed from.
struct KernelSource {
    std::string name;
    const model::Step& step;
    const analysis::StepFacts& facts;
    KernelLayout layout;
    const std::vector<const model::Variable*>& regionVariables;
};

/// A structure of the form that dvmh_kernel_host.h and dvmh_kernel_cuda.h run.
Code printKernel(const KernelSource& source, const analysis::DataGuards& guards, const model::Unit& unit);

} // namespace dvm::emit
