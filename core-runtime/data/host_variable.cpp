#include "core-runtime/data/host_variable.h"

namespace dvm {

HostVariable HostVariable::read(const dvmh::Variable& variable, dvmh::Language language, WordReader& words) {
    HostVariable result;
    result.view = ArrayView::read(variable, language, words);
    result.form = variable.form;
    result.fileScope = variable.fileScope;
    result.constant = variable.constant;
    result.allocatable = variable.allocatable;
    result.distributionKind = variable.distributionKind;
    if (result.isDistributed()) {
        result.key = result.view.base;
        findLocalPart(result, variable.wholeDimensions);
    }
    return result;
}

ByteSet HostVariable::shadows() const {
    if (!owned || view.base == 0)
        return {};
    return ByteSet(view.declared()) - (isEmpty(*owned) ? ByteSet() : view.bytesOf(*owned));
}

void HostVariable::appendShape(std::vector<dvmh::Word>& words) const {
    const std::size_t rank = view.dimensions.size();
    const bool fortran = view.language == dvmh::Language::Fortran;
    const auto inOrder = [&](std::size_t d) -> const auto& { return view.dimensions[fortran ? rank - 1 - d : d]; };
    for (std::size_t d = 0; d < rank; ++d)
        words.push_back(inOrder(d).extent);
    if (!fortran && !isDistributed())
        return;
    for (std::size_t d = 0; d < rank; ++d)
        words.push_back(inOrder(d).lower);
    for (std::size_t d = 0; d < rank; ++d)
        words.push_back(inOrder(d).reversed ? -inOrder(d).pitch : inOrder(d).pitch);
    if (!isDistributed())
        return;
    const Box own = view.inSourceOrder(owned.value_or(Box(rank)));
    for (const auto end : {&Interval::first, &Interval::last})
        for (std::size_t d = 0; d < own.size(); ++d)
            words.push_back(own[d].*end + inOrder(d).lower);
}

void HostVariable::takePart(Address base, const Box& held, const Box& ownedIndices) {
    view.base = base;
    owned = ownedIndices;
    Index pitch = view.element->size;
    for (std::size_t d = held.size(); d-- > 0;) {
        const Index first = isEmpty(held) ? 0 : held[d].first;
        view.dimensions[d] = {view.dimensions[d].lower + global[d].first + first, isEmpty(held) ? 0 : held[d].size(),
                              pitch};
        pitch *= std::max<Index>(held[d].size(), 1);
        global[d] = {-first, global[d].size() - 1 - first};
        (*owned)[d] = {ownedIndices[d].first - first, ownedIndices[d].last - first};
    }
}

} // namespace dvm
