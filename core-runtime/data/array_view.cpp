#include "core-runtime/data/array_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm {

ArrayView ArrayView::read(const dvmh::Variable& variable, dvmh::Language language, WordReader& words) {
    ArrayView view{variable.name, variable.element, language, words.take(), std::vector<Dimension>(variable.rank)};
    for (Dimension& dimension : view.dimensions) {
        dimension.lower = words.take();
        dimension.extent = words.take();
    }
    view.dimensions = view.inSourceOrder(std::move(view.dimensions));
    Index pitch = view.element->size;
    for (std::size_t d = view.dimensions.size(); d-- > 0;) {
        view.dimensions[d].pitch = pitch;
        // A pitch of zero would fold nothing; such an array has no elements to select anyway.
        pitch *= d > 0 ? std::max<Index>(view.dimensions[d].extent, 1) : 1;
    }
    return view;
}

Box ArrayView::readSection(WordReader& words) const {
    Box section(dimensions.size());
    for (Interval& bounds : section) {
        bounds.first = words.take();
        bounds.last = words.take();
    }
    section = inSourceOrder(std::move(section));
    for (std::size_t d = 0; d < section.size(); ++d)
        for (Index* bound : {&section[d].first, &section[d].last})
            if (*bound != DVMH_UNKNOWN)
                *bound -= dimensions[d].lower;
    return section;
}

ByteRange ArrayView::declared() const {
    Index bytes = element->size;
    for (const Dimension& dimension : dimensions)
        bytes *= std::max<Index>(dimension.extent, 0);
    return {base, base + bytes};
}

Folding ArrayView::folding() const {
    if (dimensions.size() < 2)
        return {};
    Folding folding{base, {}};
    for (std::size_t d = 0; d + 1 < dimensions.size(); ++d)
        folding.pitches.push_back(dimensions[d].pitch);
    folding.pitches.push_back(1);
    return folding;
}

ByteSet ArrayView::bytesOf(const Box& elements) const {
    Box bytes = elements;
    bytes.back() = {elements.back().first * element->size, ((elements.back().last + 1) * element->size) - 1};
    if (dimensions.size() == 1)
        return ByteSet({base + bytes[0].first, base + bytes[0].last + 1});
    return {folding(), bytes};
}

std::string ArrayView::spell(Index number) const {
    std::vector<std::string> subscripts;
    Index offset = number * element->size;
    for (const Dimension& dimension : dimensions) {
        const Index index = floorDivide(offset, dimension.pitch);
        offset -= index * dimension.pitch;
        subscripts.push_back(std::to_string(index + dimension.lower));
    }
    return spellSubscripts(name, inSourceOrder(std::move(subscripts)), language);
}

std::string spellSubscripts(const std::string& name, const std::vector<std::string>& subscripts,
                            dvmh::Language language) {
    if (subscripts.empty())
        return name;
    if (language == dvmh::Language::Fortran)
        return fmt::format("{}({})", name, fmt::join(subscripts, ","));
    return fmt::format("{}[{}]", name, fmt::join(subscripts, "]["));
}

} // namespace dvm
