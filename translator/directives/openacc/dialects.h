// OpenACC as a dialect of C (`#pragma acc`) and of Fortran (`!$acc`).
#pragma once

#include "translator/directives/dialect.h"

namespace dvm::directives {

const Dialect& openAccInC();
const Dialect& openAccInFortran();

} // namespace dvm::directives
