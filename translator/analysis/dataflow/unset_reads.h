#pragma once

#include "translator/model/code.h"

namespace dvm::analysis {

/// The variables that some path through the body reads by name before it has assigned them whole (upward-exposed uses).
/// Every path counts as possible, so the answer errs on the side of more variables.
model::VariableSet findUnsetReads(const model::Body& body);

/// The same for any code, where taking a variable's address counts as a read too.
model::VariableSet findInputs(const model::Statement& code);

/// The variables whose values, as `part` of the code leaves them, the code may go on to read.
model::VariableSet findLiveAfter(const model::Statement& code, const model::Statement& part);

} // namespace dvm::analysis
