// Finds in the outlines the accesses that a run has shown to be stale or unannounced.
#pragma once

#include "compare/report/report.h"
#include "compare/tools/placement/flows.h"

namespace dvm::placement {

struct Evidence {
    flow::Data data;
    std::set<const flow::Use*> uses;       ///< Reads and writes by host code.
    std::set<const flow::Use*> discarding; ///< Directives that send elements which the host has not written.
};

/// Nothing unless all accesses in the finding's trace are found.
std::optional<Evidence> findEvidence(const Finding& finding, Flows& flows);

/// Whether the outlines leave open where the datum's newest values are, so that no update can be placed for it.
bool isUnclear(const DatumFlow& own);

/// The data that the directive on the line, or the code under it, knows by this name.
flow::Data dataNamed(const std::string& variable, const FileLine& directive, const flow::Effects& effects);

/// The region or data directive on the line; null if there is none.
const Statement* directiveAt(const FileLine& line, const flow::WholeProgram& program);

} // namespace dvm::placement
