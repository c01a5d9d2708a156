// What an object file carries in place of device code. A function is compiled only once some region is known to reach
// it: with its own file if that has such a region, otherwise when the program is linked.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace dvm::emit {

/// The text of a function or of a kernel, for the kernel prelude.
struct Code {
    std::string text;
    std::vector<std::string> sites; ///< The initializers of the dvmh::Site that the text calls `site(0)`, and so on.
    bool checkerOnly = false;       ///< It has host code, so no device runs it.
};

/// What a function calls.
struct Calls {
    std::vector<std::size_t> functions; ///< By their numbers in the unit.
    std::vector<std::string> imports;   ///< The symbols of functions in other files.
};

/// What a unit tells the runtime at start-up, even if none of its functions is compiled.
struct Announcements {
    std::set<std::string> overrides; ///< Initializers of dvmh::Override.
    std::set<std::string> statements;
    std::set<std::string> declarations; ///< What the statements need.

    [[nodiscard]] bool empty() const { return overrides.empty() && statements.empty(); }
};

/// The part that every link reads, to find out what it must compile.
struct UnitIndex {
    struct Function {
        std::string symbol;
        std::string hostName; ///< The linker's name for the host's function; empty if no other file can call it.
        Calls calls;
        bool compiled = false; ///< The object file has its code already.
    };

    std::string source;
    std::string tag;
    bool hasCompanion = false; ///< The object file has the unit's tables, and starts the unit itself.
    std::vector<Function> functions;
    std::set<std::string> imports; ///< What the unit's regions reach in other files.
    Announcements announcements;   ///< Empty if the companion makes them.
};

/// The part that a link reads only if it compiles some of the functions.
struct UnitText {
    struct Function {
        std::string signature;
        Code code; ///< Has no text if neither a device nor the checker runs the function.
        // Members of its dvmh::Function.
        std::string identity;
        std::string globals;
        std::string callees;
        std::string limits;
        std::string needs;
        std::string members;
        std::string arrays; ///< The definitions that those members refer to.
    };

    std::vector<Function> functions;
    std::map<std::string, std::string> importSignatures; ///< By symbol.
    std::string tables;                                  ///< Defines and starts the unit; empty if the companion does.
};

struct CarriedUnit {
    UnitIndex index;
    UnitText text;
};

} // namespace dvm::emit
