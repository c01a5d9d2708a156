#pragma once

#include "translator/fortran/source/distributed_names.h"
#include "translator/outline/outline.h"

namespace dvm::fortran {

/// `name` is the source's, as the user gave it.
outline::Unit outlineOf(const ParsedSource& source, const std::string& name, const DistributedNames& distributed,
                        const FortranSettings& settings);

} // namespace dvm::fortran
