// Which members of structures with pointers a body uses, so that only the data behind those pointers need be moved.
#pragma once

#include "translator/analysis/dataflow/effects.h"

namespace dvm::analysis {

/// dvmh::MemberUses explains these.
struct MemberUses {
    std::set<std::string> used;
    std::set<std::string> changed;
    bool overwrites = false;
    bool untyped = false;
};

/// Adds what the body does itself. A member counts as changed if its address, or the pointer in it, may come to be
/// written through: here, by a callee, or by a caller that it is returned to.
void addMemberUses(const model::Body& body, const Effects& effects, const FunctionEffects& functions, MemberUses& uses);

/// Adds those of the step's header too.
void addMemberUses(const model::Step& step, const Effects& effects, const FunctionEffects& functions, MemberUses& uses);

} // namespace dvm::analysis
