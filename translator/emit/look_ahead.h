#pragma once

#include "translator/analysis/analysis.h"
#include "translator/emit/code_printer.h"

namespace dvm::emit {

/// Prints the loads that a device makes ahead of an iteration, and tells the printer which values the body may reuse.
/// `prologue` declares the variables and sets the indices.
std::string printLookAhead(const analysis::StepFacts& facts, const std::string& prologue, CodePrinter& printer);

} // namespace dvm::emit
