// Finds the edits that let a right program move fewer bytes, and that are right for any input.
#pragma once

#include "compare/report/remedy.h"
#include "core-runtime/timing/records.h"
#include "translator/outline/outline.h"

#include <set>

namespace dvm {

struct Saving {
    std::string file;
    int line = 0;
    std::string message; ///< Why the bytes need not move.
    std::int64_t bytes = 0;
    bool isUpperBound = false; ///< How much is still moved depends on sizes that only a run knows.
    dvmh::Language language = dvmh::Language::C;
    dvmh::Dialect dialect = dvmh::Dialect::Dvmh;
    Remedies remedies;
};

/// The savings are independent of each other, and the largest comes first. More may be found once they are made.
/// `imports` are the functions that shared libraries supply. Any other function without an outline may use any global.
std::vector<Saving> tune(std::vector<outline::Unit> outlines, const std::vector<Traffic>& traffic,
                         const std::set<std::string>& imports);

} // namespace dvm
