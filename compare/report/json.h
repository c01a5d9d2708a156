#pragma once

#include "compare/report/report.h"

namespace dvm {

/// Format 1. Bytes that are not UTF-8 become U+FFFD; all else survives `fromJson`.
std::string toJson(const Report& report);

/// Throws std::runtime_error if the text is not a report.
Report fromJson(const std::string& text);

} // namespace dvm
