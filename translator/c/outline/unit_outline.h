#pragma once

#include "translator/c/outline/outline_source.h"
#include "translator/outline/outline.h"

namespace dvm::c {

outline::Unit outlineOf(const OutlineSource& source);

} // namespace dvm::c
