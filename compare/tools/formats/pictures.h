// The figures of the HTML report, in SVG.
#pragma once

#include "compare/report/report.h"
#include "compare/tools/formats/markup.h"

namespace dvm {

/// Where in its array the finding's elements lie: a strip, a map, or a map for each of a few slices. Empty if the
/// finding lists no elements.
Markup pictureOf(const Finding& finding, const std::string& remark);

/// The largest difference over the executions, on a logarithmic scale. The measurement must have errors.
Markup chartOf(const Measurement& measurement, long executions);

} // namespace dvm
