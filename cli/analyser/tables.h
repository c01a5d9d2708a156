// How the text reports lay out their figures.
#pragma once

#include "cli/analyser/run_profile.h"

#include <set>

namespace dvm::table {

using Row = std::vector<std::string>;

/// Lays out a table. The columns of `text` are aligned left, and the others right.
std::string format(const std::vector<Row>& rows, const std::set<std::size_t>& text = {0});

// These give a dash for nothing.
std::string time(double seconds);
std::string bytes(double count);
std::string percent(double part, double whole);

std::string counted(long count, std::string_view one, std::string_view many);

/// Whole lines that say what ran where, and what the statistics leave out.
std::string heading(const RunProfile& run);

/// The first line of a note, after its place.
std::string messageOf(const RecopiedData& data);
std::string messageOf(const CopyAudit& audit);

} // namespace dvm::table
