// Runs a kernel's recorded statements with the program's own libgfortran, so that the text is the serial program's.
#pragma once

#include "core-runtime/devices/kernel_output.h"

namespace dvm {

void writeInFortran(const OutputStatement& statement, const dvmh::Place& step);
void stopInFortran(const OutputStatement& statement);

} // namespace dvm
