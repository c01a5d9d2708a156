#pragma once

#include "core-runtime/data/operand.h"

#include <array>

namespace dvm {

/// The values of the dvmh::DirectiveClauses in one execution of a directive.
struct RunTimeClauses {
    bool condition = true;
    bool onHost = false;
    Index queue = noQueue; ///< As the program names it.
    std::vector<Index> awaitedQueues;
    std::array<Index, 3> levelSizes{}; ///< Of gangs, workers and lanes; zero where there is no clause.
    std::optional<Index> deviceNumber;
    std::vector<Index> deviceTypes;
    std::optional<Index> defaultQueue;
    bool finalize = false;
    bool ifPresent = false;

    /// Whether a region with these clauses is host code.
    [[nodiscard]] bool makeHostCode() const { return !condition || onHost; }
};

/// All that host code passes for a region or a data directive.
struct DirectiveWords {
    std::vector<Operand> operands;
    RunTimeClauses clauses;

    static DirectiveWords read(const dvmh::Region& region, dvmh::Language language, const dvmh_word* words);
    static DirectiveWords read(const dvmh::DataDirective& directive, dvmh::Language language, const dvmh_word* words);
};

} // namespace dvm
