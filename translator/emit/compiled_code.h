// Puts functions and kernels together as C++ for the host's compiler, once for the emulated device and once for the
// access checker.
#pragma once

#include "translator/emit/unit_text.h"

namespace dvm::emit {

/// The numbers of the functions in `roots`, and of all that they call in the unit, directly or not.
std::set<std::size_t> reachedFrom(const std::vector<std::size_t>& roots, const UnitIndex& index);

struct CompiledCode {
    std::string source;        ///< The start of a C++ file, whose definitions are all internal to it.
    std::string functionTable; ///< The initializer of a dvmh::FunctionTable.
};

/// `functions` must hold all that they and the kernels call in the unit, and `kernelImports` what the kernels call
/// outside it.
CompiledCode printCompiledCode(const UnitIndex& index, const UnitText& text, const std::set<std::size_t>& functions,
                               const std::vector<Code>& kernels = {}, std::set<std::string> kernelImports = {});

// The namespaces of the two forms.
constexpr const char* emulatedNamespace = "dvmh_emulated";
constexpr const char* checkedNamespace = "dvmh_checked";

} // namespace dvm::emit
