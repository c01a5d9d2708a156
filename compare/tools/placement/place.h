// Gives findings about stale data the fixes that an expert would write, from the outlines of the whole program.
#pragma once

#include "compare/report/report.h"
#include "translator/outline/outline.h"

namespace dvm {

/// Whether `placeFixes` may change the report.
bool hasFixesToPlace(const Report& report);

/// A run knows only its regions, so it proposes to move whole arrays there. This replaces such remedies by updates at
/// the host code that reads and writes, and narrows clauses. It keeps a finding's remedies if it finds no better ones.
void placeFixes(Report& report, std::vector<outline::Unit> outlines);

} // namespace dvm
