#pragma once

#include "compare/source/statement.h"

#include <map>
#include <unordered_map>

struct backtrace_state; // NOLINT(readability-identifier-naming)

namespace dvm {

/// A statement of the program. Its line is zero if the code has no line numbers.
struct CallSite {
    std::string file;
    Statement statement;
    std::string path; ///< As the debugging information has it.
};

/// Finds statements from the program's debugging information.
class CallSites {
public:
    /// The innermost statement of the program's own on the present stack, from that return address outwards. All calls
    /// from one statement give the same object.
    const CallSite& of(const void* returnAddress);
    /// For what another process has found. Line zero is the unknown statement.
    const CallSite& atLine(const std::string& path, int line);

private:
    /// Null within a library.
    const CallSite* at(std::uintptr_t instruction);
    const CallSite& intern(const char* path, int line);

    backtrace_state* state_ = nullptr;
    std::unordered_map<std::uintptr_t, const CallSite*> byInstruction_;
    std::map<std::pair<std::string, int>, CallSite> byPlace_;
    CallSite unknown_;
};

} // namespace dvm
