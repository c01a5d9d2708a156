// The pieces of C for the directives of a program that maps data itself. None has a line break.
#pragma once

#include "translator/emit/c_host.h"

namespace dvm::emit {

/// The variable that says whether the directive's condition holds.
constexpr const char* conditionInC = "dvmh_condition";

/// The call for one of the unit's directives.
struct MappingCall {
    std::size_t number;
    HostWords words;
    std::string declarations; ///< What the words need.
};

/// Declares `conditionInC`.
std::string declareConditionInC(const std::string& expression);

/// A statement that runs the directive.
std::string mappingDirectiveInC(const model::Unit& unit, const MappingCall& call);
/// The same, but only the first time that it is reached.
std::string onceInC(const model::Unit& unit, const MappingCall& call);
/// A function at file scope, which runs the directive when the program starts.
std::string atStartInC(const model::Unit& unit, const MappingCall& call);
/// Declarations that map data until the end of their block.
std::string dataUntilBlockEndsInC(const model::Unit& unit, const MappingCall& call);

/// A variable that stands for its copy on the device.
struct DeviceVariable {
    const model::Variable* variable;
    bool hasName; ///< It is no member or element, so a declaration can hide it.
};

/// Declarations that give the variables' names to their copies on the device. An array becomes a pointer.
std::string deviceAddressesInC(const model::Unit& unit, const MappingCall& call,
                               const std::vector<DeviceVariable>& variables, bool conditional);
/// The device's copy of the variable of that section, with the variable's own type.
std::string deviceCopyInC(const MappingCall& call, std::size_t section, const model::Variable& variable);

/// OpenMP's pragma for an atomic access by the CPU's threads.
std::string atomicInC(directives::AtomicClause clause);
/// Around a loop that the CPU runs as it is written, but with its own copies of the variables.
Wrapping privatesInC(const std::vector<std::string>& names);
/// The function to call: the substitute wherever the CPU stands in for a device.
std::string calleeInC(const std::string& function, const std::string& substitute, bool isDeclared);

} // namespace dvm::emit
