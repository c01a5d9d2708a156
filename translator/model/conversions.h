#pragma once

#include "translator/model/code.h"

namespace dvm::model {

/// The expression without the conversions around it.
inline const Expression& unconverted(const Expression& e) {
    return e.kind == Expression::Kind::Convert ? unconverted(*e.operands[0]) : e;
}

} // namespace dvm::model
