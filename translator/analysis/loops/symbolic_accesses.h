// Runs one iteration of a loop on symbols, and lists its accesses to memory.
#pragma once

#include "translator/analysis/loops/changed_variables.h"
#include "translator/analysis/loops/counted_loop.h"
#include "translator/analysis/loops/polynomial.h"

namespace dvm::analysis {

struct SymbolicAccess {
    /// The variable that the address starts from, or that leads to the stored pointer that it starts from. Null if
    /// that is not known.
    const model::Variable* root = nullptr;
    /// The address that the subscripts count from. Equal ones are the same address, unless they vary.
    Polynomial base;
    bool indirect = false; ///< `base` was loaded from memory.
    /// Each subscript by its pitch in bytes. Elements are distinct if any one subscript differs. Nothing if the access
    /// may reach any part of the array.
    std::optional<std::map<Polynomial, Polynomial>> subscripts;
    bool written = false;
    /// The numbers that are not negative where the access is made, since the loops around it have an iteration.
    std::vector<Polynomial> facts;
    Polynomial finestSubscript;               ///< The one that goes through adjacent elements.
    bool withinBounds = true;                 ///< No subscript runs through several dimensions as one.
    const model::Expression* place = nullptr; ///< Null for an access by a callee or a copy of bytes.
};

struct SymbolicIteration {
    struct Range {
        Polynomial least;
        Polynomial greatest;
    };

    static constexpr Polynomial::Symbol index = 0; ///< The loop's own.

    std::vector<SymbolicAccess> accesses;
    /// The symbols whose values may differ from one access to another. Inner loops' indices have ranges.
    std::map<Polynomial::Symbol, std::optional<Range>> varying;
    /// What else the iteration does that may depend on the order of iterations, such as `it calls 'f'`.
    std::string unknownEffect;
};

/// `changed` are the variables whose memory the body may change.
SymbolicIteration runSymbolically(const CountedLoop& loop, const model::VariableSet& changed, KnownCallees& callees);

} // namespace dvm::analysis
