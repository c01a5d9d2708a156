#pragma once

#include "translator/model/unit.h"

#include <functional>
#include <optional>

namespace dvm::analysis {

/// Something that keeps code off a device.
struct Obstacle {
    std::string reason; ///< Completes "it cannot run there, because ...".
    model::Position position;
};

struct Limits {
    std::optional<Obstacle> noGpu;
    std::optional<Obstacle> noDevice;
    bool ordered = false;

    /// Keeps the first reason of each kind. Returns whether anything was new.
    bool add(const Limits& other);
};

/// What a load or store may reach.
struct Reach {
    bool shared = false;                       ///< Otherwise only the variables of its own iteration or call.
    const model::Variable* variable = nullptr; ///< The outer variable, if it can be only one.
    const model::Variable* local = nullptr;    ///< The same for a variable of the iteration or call.
    bool indirect = false;                     ///< The address is computed from the elements of an array.
    bool linear = false;                       ///< See markLinearAccesses.
};

/// What a body does to the world outside it.
struct Effects {
    /// dvmh::Access, for outer variables, and for what parameters point to.
    model::VariableMap<unsigned> access;
    /// For each expression that yields the address of an access.
    std::map<const model::Expression*, Reach> reach;
    std::vector<const model::Function*> callees;
    std::set<const model::Function*> dispatched; ///< Those of them that an override would replace.
    Limits limits;

    /// Whether it may give a pointer or an allocatable other memory, as only the host can.
    [[nodiscard]] bool mayMoveVariables() const { return limits.noDevice || !callees.empty(); }
};

/// Null if nothing is known of the function but its declaration.
using EffectsOfCallee = std::function<const Effects*(const model::Function&)>;

/// Follows pointers through the body without regard to order, so the answer errs on the side of more effects.
Effects findEffects(const model::Body& body, const std::vector<model::Function::Parameter>& parameters,
                    const EffectsOfCallee& effectsOfCallee);

} // namespace dvm::analysis
