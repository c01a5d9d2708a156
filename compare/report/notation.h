#pragma once

#include "compare/report/report.h"

#include <string_view>

namespace dvm {

/// `u[0][0:63], u[63][0:63]` or `p(1,2:64:2)`. Past a handful of boxes, the rest are only counted.
std::string spellBoxes(std::string_view array, const std::vector<StridedBox>& boxes, dvmh::Language language);

/// `rank 2` or `ranks 0-3, 7`, from ascending ranks.
std::string spellRanks(const std::vector<int>& ranks);

/// `1 region` or `2 regions`.
std::string counted(long count, std::string_view noun);

/// `a, b, c`. Past half a line, the rest are only counted.
std::string listSome(const std::vector<std::string>& items);

/// With `?` for each control character but the tab, so that a name can neither break a line nor steer a terminal.
std::string printable(std::string text);

} // namespace dvm
