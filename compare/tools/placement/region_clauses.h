#pragma once

#include "compare/report/report.h"
#include "compare/tools/placement/region_footprints.h"

namespace dvm::placement {

/// Replaces each remedy that has a region send or keep all of an array by clauses for what the region does touch.
void narrowClauses(Finding& finding, Flows& flows);

/// The listings of the region that name this array.
std::vector<const outline::Listing*> listingsOf(const Statement& region, const flow::Expression& array,
                                                sections::Context& context);

/// The edits that replace these listings of the region by others.
Remedies replaceListings(const Statement& region, const std::vector<const outline::Listing*>& old,
                         std::vector<remedy::Listed> listed, const flow::WholeProgram& program);

/// Clauses that say just what the region reads, what it overwrites, and what it may change.
std::vector<remedy::Listed> clausesFor(const RegionFootprints& footprints, bool isScratch, const Statement& region,
                                       sections::Context& context);

} // namespace dvm::placement
