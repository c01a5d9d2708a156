// A points-to and side-effect analysis: what a body reads, writes and calls, and what keeps it off a device.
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

/// Where code cannot run, and why: `noGpu` rules out real GPUs, `noDevice` the emulated device as well. With `ordered`
/// the CPU must run it in serial order.
struct Limits {
    std::optional<Obstacle> noGpu;
    std::optional<Obstacle> noDevice;
    bool ordered = false;

    /// Keeps the first reason of each kind. Returns whether anything was new.
    bool add(const Limits& other);
};

/// What the address of a load or store may point to.
struct PointsTo {
    bool shared = false;                       ///< False if it reaches only variables of its own iteration or call.
    const model::Variable* variable = nullptr; ///< The outer variable, if only one is possible.
    const model::Variable* local = nullptr;    ///< The local variable, if only one is possible.
    bool indirect = false;                     ///< The address is computed from the elements of an array.
    bool linear = false;                       ///< Set by markLinearAccesses.
};

/// What a body does to the world outside it.
struct Effects {
    /// The dvmh::Access bits of each outer variable, and of what each parameter points to.
    model::VariableMap<unsigned> access;
    /// By the expression that gives the address of an access.
    std::map<const model::Expression*, PointsTo> pointsTo;
    std::vector<const model::Function*> callees;
    std::set<const model::Function*> dispatched; ///< The callees that an overriding procedure could replace.
    /// The callees that have loops for lanes, or in another file are declared with a level that allows them.
    std::set<const model::Function*> calleesWithLanes;
    bool hasLanes = false; ///< The body has a loop for lanes, or such a callee.
    Limits limits;

    /// Whether the body may point a pointer elsewhere or reallocate an allocatable, which only the host can do.
    [[nodiscard]] bool mayMoveVariables() const { return limits.noDevice || !callees.empty(); }
};

/// For each variable of a step, all its dvmh::Access bits, including how the kernel receives it and whether the host
/// reads it.
using Uses = model::VariableMap<unsigned>;

/// The effects of the functions that a unit defines.
using FunctionEffects = std::map<const model::Function*, Effects>;

/// Looks up a callee's effects; gives null if only its declaration is known.
using EffectsOfCallee = std::function<const Effects*(const model::Function&)>;

/// Finds the body's effects. The analysis is flow-insensitive, so it errs on the side of more effects.
Effects findEffects(const model::Body& body, const std::vector<model::Function::Parameter>& parameters,
                    const EffectsOfCallee& effectsOfCallee);

} // namespace dvm::analysis
