// The device's code: one text for NVRTC, the emulated device and the checker, which differ in their `Context`.
#pragma once

#include "translator/analysis/analysis.h"
#include "translator/emit/code_printer.h"

namespace dvm::emit {

/// With no semicolon or body.
std::string printSignature(const model::Function& function, const model::Unit& unit);

std::string printFunction(const model::Function& function, const analysis::Effects& effects, const model::Unit& unit,
                          SiteTable& sites);

struct Kernel {
    std::string text;
};

/// For a function that the checker cannot run: a body that gives up.
std::string printStandIn(const model::Function& function, const analysis::Obstacle& obstacle, const model::Unit& unit,
                         SiteTable& sites);

/// A structure of the form that dvmh_kernel_host.h and dvmh_kernel_cuda.h run.
Kernel printKernel(const std::string& name, const model::Step& step, const analysis::StepFacts& facts,
                   const analysis::DataGuards& guards, const model::Unit& unit, SiteTable& sites);

} // namespace dvm::emit
