#pragma once

#include "compare/report/remedy.h"
#include "compare/tools/fixing/directive_text.h"

namespace dvm {

/// The source with the remedies applied, in its own style; every other byte stays. Throws Unfixable.
std::string rewrite(std::string_view source, const std::string& path, dvmh::Dialect dialect, dvmh::Language language,
                    const Remedies& remedies);

} // namespace dvm
