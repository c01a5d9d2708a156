// Turns the results of placement into remedies.
#pragma once

#include "compare/report/remedy.h"
#include "compare/tools/placement/transfer.h"

namespace dvm::placement {

Anchor anchorOf(const Statement& statement, const flow::WholeProgram& program);
/// The statement's own directive.
Anchor anchorOfDirective(const Statement& statement, const flow::WholeProgram& program);

remedy::Section sectionOf(const Footprint& footprint, const Statement& place, sections::Context& context);

/// The update, after a wait if queued work may use the data.
Remedies remediesFor(const Transfer& transfer, Flows& flows);

Remedy relist(const Statement& directive, const outline::Listing& listing, std::vector<remedy::Listed> replacement,
              const flow::WholeProgram& program);

} // namespace dvm::placement
