#include "translator/emit/argument_layout.h"

namespace dvm::emit {
namespace {

int wordsOfValue(const model::Variable& variable) {
    return static_cast<int>((variable.type->size + sizeof(dvmh::Word) - 1) / sizeof(dvmh::Word));
}

int wordsOfAddressAndShape(const model::Variable& variable, dvmh::Language language) {
    const dvmh::ShapePart last = dvmh::lastShapePart(language == dvmh::Language::Fortran,
                                                     variable.distributionKind != dvmh::DistributionKind::None);
    return 1 + ((static_cast<int>(last) + 1) * variable.rank);
}

} // namespace

KernelLayout layOutArguments(const model::Step& step, const analysis::StepFacts& facts, dvmh::Language language) {
    KernelLayout layout;
    int word = static_cast<int>(step.axes.size()) * dvmh::wordsPerAxis;
    for (const auto& [variable, access] : facts.uses) {
        if ((access & (dvmh::ByValue | dvmh::InMemory)) == 0)
            continue;
        layout.firstWords[variable] = word;
        word += (access & dvmh::ByValue) != 0 ? wordsOfValue(*variable) : wordsOfAddressAndShape(*variable, language);
    }
    layout.bins = analysis::findBins(step, facts.effects);
    layout.arguments.reductions = word;
    layout.arguments.wordCount =
        layout.wordOfReduction(step.reductions.size() + step.lastValues.size() + layout.bins.atomicSums.size());
    return layout;
}

} // namespace dvm::emit
