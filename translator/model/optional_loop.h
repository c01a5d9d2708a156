// An optional loop for lanes is an If between the loop's form for lanes and its serial form.
#pragma once

#include "translator/model/code.h"

namespace dvm::model {

/// The Intrinsic that is the condition.
constexpr const char* usesLanes = "DVMH_USES_LANES";

/// Null unless the statement is such a choice.
inline const Statement* serialFormOf(const Statement& s) {
    const bool chooses =
        s.kind == Statement::Kind::If && s.value->kind == Expression::Kind::Intrinsic && s.value->name == usesLanes;
    return chooses ? s.children[1] : nullptr;
}

} // namespace dvm::model
