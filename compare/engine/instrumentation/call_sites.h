#pragma once

#include "compare/engine/statements/statement.h"
#include "compare/report/trace.h"
#include "core-runtime/index/byte_set.h"

#include <map>
#include <span>
#include <unordered_map>

struct backtrace_state; // NOLINT(readability-identifier-naming)

namespace dvm {

class Program;

/// A statement of the program. Its line is zero if the code has no line numbers.
struct CallSite {
    std::string file;
    Statement statement;
    std::string path;      ///< The file's path as the debugging information gives it.
    std::string procedure; ///< As in dvmh::Place, but without the host of an internal procedure. It may be empty.
};

/// Maps code addresses to source statements, using the program's debugging information.
class CallSites {
public:
    explicit CallSites(const Program& program) : program_(program) {}

    /// The innermost statement of the program itself on the present stack, searching outwards from `returnAddress`. All
    /// calls from one statement give the same object.
    const CallSite& of(const void* returnAddress);
    /// The same for a stack that was recorded earlier, innermost call first.
    const CallSite& of(std::span<const Address> instructions);

    /// All statements of the program on a stack that was recorded earlier, inlined calls too. The innermost is
    /// `statement`, unless that is null.
    HostAccess accessBy(std::span<const Address> instructions, bool writes, const CallSite* statement = nullptr);

    /// Line zero gives the call site that stands for an unknown statement.
    const CallSite& atLine(const std::string& path, int line);
    /// Another statement of the site's procedure.
    const CallSite& beside(const CallSite& site, int line);
    /// Empty unless a call site on that line has been asked for.
    [[nodiscard]] std::string procedureAt(const std::string& file, int line) const;

    /// Whether the instruction lies in the executable, or in a library that has regions or directives.
    [[nodiscard]] bool isInProgram(Address instruction) const;

private:
    /// Both return null for an instruction in a library. `ofFrame` also considers a function that has left the stack by
    /// a tail call.
    const CallSite* ofFrame(std::uintptr_t instruction);
    const CallSite* at(std::uintptr_t instruction);
    /// With the statements that it is inlined in.
    const std::vector<const CallSite*>& allAt(std::uintptr_t instruction);
    CallSite& intern(const char* path, int line);

    const Program& program_;
    backtrace_state* state_ = nullptr;
    unsigned long long librariesLoaded_ = 0; ///< The count when `state_` was created; it knows no later library.
    std::unordered_map<std::uintptr_t, std::vector<const CallSite*>> byInstruction_;
    std::map<std::pair<std::string, int>, CallSite> byPlace_;
    CallSite unknown_;
};

} // namespace dvm
