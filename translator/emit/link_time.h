// Decides which functions a link must compile, and prints their sources.
#pragma once

#include "translator/emit/unit_text.h"

namespace dvm::emit {

/// What a link must add to its object files.
struct LinkPlan {
    /// By the tag of each unit that needs some, the numbers of the functions to compile.
    std::map<std::string, std::set<std::size_t>> functions;
    /// C++ that makes the announcements of the units without companions. Empty if none is needed.
    std::string startup;
};

/// `units` are those of one executable or shared library, and `exported` is what it offers to the dynamic linker. The
/// plan has the functions that its regions reach, and those that regions elsewhere could reach through its exports.
LinkPlan planLink(const std::vector<UnitIndex>& units, const std::vector<std::string>& exported);

/// C++ that adds these functions to their unit.
std::string printAddedFunctions(const UnitIndex& index, const UnitText& text, const std::set<std::size_t>& functions);

} // namespace dvm::emit
