#include "translator/emit/kernel_bins.h"

#include "translator/emit/spelling.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>

namespace dvm::emit {
namespace {

using namespace model;

constexpr const char* binsPattern = R"(    static constexpr bool inBins = usesBins({});
    static DVMH_INLINE void serveBins(const Word* words, bool ended) {{{} }}
)";

} // namespace

KernelBins::KernelBins(const KernelSource& source) {
    const analysis::Bins& bins = source.layout.bins;
    const Step& step = source.step;
    const auto wordsOf = [&](std::size_t number) {
        return fmt::format("words + {}", source.layout.wordOfReduction(number));
    };
    for (const auto& [place, reduction] : bins.updates)
        accesses_[place] = {"partial." + nameOf(*reduction->copy), wordsOf(reduction - step.reductions.data())};
    for (std::size_t number = 0; bins.any() && number < step.reductions.size(); ++number)
        if (const Reduction& reduction = step.reductions[number]; reduction.variable->rank > 0) {
            services_ += fmt::format(" {}::serveBins({}, ended);", partialType(reduction), wordsOf(number));
            rounds_ |= rounds(reduction);
        }

    std::size_t number = step.reductions.size() + step.lastValues.size();
    for (const Variable* array : bins.atomicSums) {
        const std::string words = wordsOf(number++);
        services_ += fmt::format(" AtomicSums<{}>::serveBins({}, ended);", typeName(array->type), words);
        forEachExpression(*step.body.code, [&](const Expression& e) {
            if (e.kind == Expression::Kind::Atomic && source.facts.effects.pointsTo.at(e.operands[0]).variable == array)
                accesses_[&e] = {"", words};
        });
    }
}

std::string KernelBins::partialType(const Reduction& reduction) {
    return fmt::format("UpdatedArray<{}, {}, {}, inBins>", operationName(reduction.operation),
                       typeName(reduction.variable->type),
                       rounds(reduction) && reduction.operation == dvmh::Operation::Sum);
}

std::string KernelBins::reducesArrays(bool withoutBins) const {
    return withoutBins && !services_.empty() ? fmt::format("!usesBins({})", rounds_) : fmt::to_string(withoutBins);
}

std::string KernelBins::members() const {
    return services_.empty() ? "" : fmt::format(fmt::runtime(binsPattern), rounds_, services_);
}

} // namespace dvm::emit
