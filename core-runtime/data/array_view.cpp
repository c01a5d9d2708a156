#include "core-runtime/data/array_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace dvm {
namespace {

/// The dimensions, widest pitch first. A strided view leaves out those with one element, whose pitch means nothing.
std::vector<std::size_t> dimensionsByPitch(const ArrayView& view) {
    std::vector<std::size_t> order(view.dimensions.size());
    std::iota(order.begin(), order.end(), 0);
    if (view.strided) {
        std::erase_if(order, [&](std::size_t d) { return view.dimensions[d].extent <= 1; });
        std::ranges::sort(order, std::greater(), [&](std::size_t d) { return view.dimensions[d].pitch; });
    }
    return order;
}

/// Replaces the view's contiguous pitches by those that host code passes, and marks it as strided if they differ.
void readPitches(ArrayView& view, WordReader& words) {
    std::vector<ArrayView::Dimension> dimensions = view.inSourceOrder(view.dimensions);
    for (ArrayView::Dimension& dimension : dimensions) {
        const Index pitch = words.take();
        if (dimension.extent <= 1 || view.base == 0)
            continue;
        view.strided |= pitch != dimension.pitch;
        dimension.pitch = std::abs(pitch);
        dimension.reversed = pitch < 0;
        view.base += std::min<Index>(pitch, 0) * (dimension.extent - 1);
    }
    view.dimensions = view.inSourceOrder(std::move(dimensions));
}

/// The bytes of an element are a dimension of their own, unless the narrowest pitch leaves no gaps.
bool hasGaps(const ArrayView& view, const std::vector<std::size_t>& order) {
    return view.dimensions[order.back()].pitch != view.element->size;
}

} // namespace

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
    if (variable.strided)
        readPitches(view, words);
    return view;
}

Box ArrayView::readSection(WordReader& words, std::vector<Index>* steps) const {
    Box section(dimensions.size());
    for (Interval& bounds : section) {
        bounds.first = words.take();
        bounds.last = words.take();
        if (steps != nullptr)
            steps->push_back(words.take());
    }
    if (steps != nullptr)
        *steps = inSourceOrder(std::move(*steps));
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
        bytes =
            strided ? bytes + ((dimension.extent - 1) * dimension.pitch) : bytes * std::max<Index>(dimension.extent, 0);
    return {base, base + bytes};
}

Folding ArrayView::folding() const {
    if (dimensions.size() < 2 && !strided)
        return {};
    const std::vector<std::size_t> order = dimensionsByPitch(*this);
    Folding folding{base, {}};
    for (const std::size_t d : order)
        folding.pitches.push_back(dimensions[d].pitch);
    if (!hasGaps(*this, order))
        folding.pitches.pop_back();
    folding.pitches.push_back(1);
    return folding;
}

ByteSet ArrayView::bytesOf(const Box& elements) const {
    const std::vector<std::size_t> order = dimensionsByPitch(*this);
    Box bytes;
    for (const std::size_t d : order) {
        const auto [first, last] = elements[d];
        const Index top = dimensions[d].reversed ? dimensions[d].extent - 1 : 0;
        bytes.push_back(dimensions[d].reversed ? Interval{top - last, top - first} : elements[d]);
    }
    if (hasGaps(*this, order))
        bytes.push_back({0, 0});
    bytes.back() = {bytes.back().first * element->size, ((bytes.back().last + 1) * element->size) - 1};
    if (bytes.size() == 1)
        return ByteSet({base + bytes[0].first, base + bytes[0].last + 1});
    return {folding(), bytes};
}

ByteSet ArrayView::bytesOf(const Box& elements, const std::vector<Index>& steps) const {
    if (std::ranges::all_of(steps, [](Index step) { return step == 1; }))
        return bytesOf(elements);
    ArrayView chosen{"", element, language, base, {}, true};
    for (std::size_t d = 0; d < dimensions.size(); ++d) {
        const Dimension& dimension = dimensions[d];
        const Index count = divideUp(elements[d].size(), steps[d]);
        const Index last = elements[d].first + ((count - 1) * steps[d]);
        chosen.base += (dimension.reversed ? dimension.extent - 1 - last : elements[d].first) * dimension.pitch;
        if (count > 1)
            chosen.dimensions.push_back({0, count, dimension.pitch * steps[d]});
    }
    return chosen.dimensions.empty() ? ByteSet(chosen.declared()) : chosen.bytesOf(chosen.allElements());
}

Box ArrayView::allElements() const {
    Box box;
    for (const Dimension& dimension : dimensions)
        box.push_back({0, dimension.extent == DVMH_UNKNOWN ? DVMH_UNKNOWN : dimension.extent - 1});
    return box;
}

Address ArrayView::firstElement() const {
    Address first = base;
    for (const Dimension& dimension : dimensions)
        first += dimension.reversed ? (dimension.extent - 1) * dimension.pitch : 0;
    return first;
}

std::vector<Index> ArrayView::subscriptsOf(Index number) const {
    std::vector<Index> subscripts(dimensions.size());
    Index offset = number * element->size;
    for (const std::size_t d : dimensionsByPitch(*this)) {
        const Dimension& dimension = dimensions[d];
        Index index = floorDivide(offset, dimension.pitch);
        if (strided)
            index = std::clamp<Index>(index, 0, dimension.extent - 1);
        offset -= index * dimension.pitch;
        subscripts[d] = dimension.reversed ? dimension.extent - 1 - index : index;
    }
    return subscripts;
}

std::string ArrayView::spell(Index number) const {
    std::vector<std::string> subscripts;
    for (const Index index : subscriptsOf(number))
        subscripts.push_back(std::to_string(index + dimensions[subscripts.size()].lower));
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
