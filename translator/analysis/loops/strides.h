// Estimates how far each access moves from one iteration of a loop to the next. It guides choices, and proves nothing.
#pragma once

#include "translator/model/unit.h"

namespace dvm::analysis {

/// By the index of a loop: the distance for each unit of the index, or nothing if that is no constant. An index that
/// has no effect is left out.
using Strides = model::VariableMap<std::optional<long>>;

/// The strides in bytes of each place in memory, along the step's axes and its inner loops.
std::map<const model::Expression*, Strides> estimateStrides(const model::Step& step, dvmh::Language language);

} // namespace dvm::analysis
