#pragma once

#include "core-runtime/devices/device.h"

namespace dvm {

/// Runs a kernel that was compiled for the host, last worker first, on up to `threads` threads. The result does not
/// depend on their number. A crash in the kernel ends the program with a message. Unless there is a `checker`, what the
/// kernel prints appears afterwards.
void runOnHost(const dvmh::HostKernel& kernel, const KernelCall& call, Index workers, int threads, void* checker);

enum class KernelFailure : char { BadAccess, DivisionByZero, FailedAssertion, OutOfMemory, StackOverflow };

/// Reports such a crash. It may run in a signal handler, and must not return.
using CrashHandler = void (*)(const dvmh::Place& place, KernelFailure failure);

/// Sets the handler, and returns the one before.
CrashHandler onKernelCrash(CrashHandler handler);

} // namespace dvm
