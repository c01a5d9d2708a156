#pragma once

#include "compare/tools/fixing/c_text.h"

namespace dvm {

/// See SourceEditor::insert. Unless a directive `mayFollowLabel`, an empty statement comes between the two.
std::vector<Splice> insertInC(const CText& text, const std::vector<Insertion>& insertions, bool mayFollowLabel);

} // namespace dvm
