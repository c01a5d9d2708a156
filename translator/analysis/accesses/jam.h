// Plans unroll-and-jam: a thread runs several iterations of a parallel nest and fuses their inner loops, so that they
// share loads. dvmh_kernel_jam.h runs the result, and explains the terms.
#pragma once

#include "translator/analysis/accesses/access_patterns.h"
#include "translator/analysis/dataflow/effects.h"
#include "translator/analysis/loops/counted_loop.h"

namespace dvm::analysis {

/// Accesses to one element. The first shows its address and type.
using ElementPlaces = std::vector<const model::Expression*>;

/// An element that every pass of a loop reads, and that several iterations of a tile share.
struct StagedElement {
    ElementPlaces places;
    bool variesWithColumn = false;
    bool variesWithRow = false;
    bool alongPasses = false; ///< The elements of successive passes lie closer together than those of a pass.
};

/// An element that a loop updates. It stays in a register meanwhile, since a store would keep points from sharing
/// loads.
struct PromotedElement {
    ElementPlaces places;
    std::vector<CountedLoop> loops; ///< It is stored if and only if all of these loops have a pass.
};

/// Statements that each point runs on its own, and the fused loop that follows them, if there is one.
struct JamPart {
    std::vector<const model::Statement*> statements;
    /// The statements use only staged elements and scalars, and cannot fail or hang whatever the values are.
    bool harmless = false;
    std::optional<CountedLoop> loop; ///< It has the same bounds in all iterations of a tile.
    std::vector<JamPart> body;
    bool unrolled = false; ///< The loop is short, and is unrolled completely.
    std::vector<StagedElement> staged;
    std::vector<PromotedElement> promoted; ///< Only for an outermost loop, and for all that it holds.
};

struct Jam {
    /// The body may begin with statements and a test that decides whether the iteration runs `parts`.
    std::vector<const model::Statement*> beforeTest;
    const model::Expression* test = nullptr;
    bool testSkips = false; ///< The iteration runs them if the test fails.
    std::vector<JamPart> parts;
    /// The values of the variables in bounds, and in the addresses of staged and promoted elements.
    model::VariableMap<const model::Expression*> definitions;
    dvmh::JamTraits traits{};
};

/// Nothing unless jamming is right for the step and lets iterations share loads.
std::optional<Jam> planJam(const model::Step& step, const Effects& effects, const AccessPatterns& patterns,
                           const FunctionEffects& functions);

} // namespace dvm::analysis
