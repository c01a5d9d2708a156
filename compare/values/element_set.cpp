#include "compare/values/element_set.h"

#include "core-runtime/data/members.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace dvm {
namespace {

constexpr std::size_t mostBoxes = 64;

std::vector<Index> elementPitches(const ArrayView& view) {
    std::vector<Index> pitches(std::max<std::size_t>(view.dimensions.size(), 1), 1);
    for (std::size_t d = pitches.size() - 1; d > 0; --d)
        pitches[d - 1] = pitches[d] * std::max<Index>(view.dimensions[d].extent, 1);
    return pitches;
}

bool touchesMember(const ArrayView& view, Index number, ByteRange bytes) {
    const Address element = view.addressOfElement(number);
    return !forEachMember(*view.element, [&](const Member& member) {
        return !bytes.overlaps({element + member.offset, element + member.offset + member.type->size});
    });
}

StridedBox cover(const IndexSet& set) {
    StridedBox box;
    for (const Interval bounds : set.bounds())
        box.push_back({bounds.first, bounds.last, 1});
    return box;
}

StridedBox declaredBox(const Box& box, const ArrayView& view) {
    StridedBox shifted;
    for (std::size_t d = 0; d < box.size(); ++d)
        shifted.push_back({box[d].first + view.dimensions[d].lower, box[d].last + view.dimensions[d].lower, 1});
    return shifted;
}

/// Empty if the number of elements is not known.
Box boundsOf(const ArrayView& view, Index elements) {
    Box bounds;
    for (const ArrayView::Dimension& dimension : view.dimensions) {
        const Index extent = dimension.extent != DVMH_UNKNOWN ? dimension.extent : elements / elementPitches(view)[0];
        if (extent < 1)
            return {};
        bounds.push_back({dimension.lower, dimension.lower + extent - 1});
    }
    return bounds;
}

Sketch sketchOf(const IndexSet& set, const ArrayView& view, const Box& bounds) {
    SketchBuilder builder(bounds, hullOf({declaredBox(set.bounds(), view)}));
    set.forEachBox([&](const Box& box) { builder.add(declaredBox(box, view)); });
    return builder.finish();
}

void makeGlobal(Indices& indices, const Operand& array) {
    Box bounds;
    for (const Progression dimension : declaredBox(array.global, array.view))
        bounds.push_back({dimension.first, dimension.last});
    indices.global = true;
    indices.outOf = volumeOf(bounds);
    indices.bounds = array.view.inSourceOrder(bounds);
}

} // namespace

ElementSet::ElementSet(const Operand& operand) : operand_(&operand), builder_(elementPitches(operand.view)) {}

ElementSet::ElementSet(const Operand& operand, const ByteSet& bytes) : ElementSet(operand) {
    const ArrayView& view = operand.view;
    bytes.forEachRun([&](ByteRange run) {
        Interval numbers{view.elementAt(run.begin), view.elementAt(run.end - 1)};
        numbers.first += touchesMember(view, numbers.first, run) ? 0 : 1;
        numbers.last -= touchesMember(view, numbers.last, run) ? 0 : 1;
        add(numbers);
    });
}

void ElementSet::add(Interval numbers) {
    if (!empty())
        numbers.first = std::max(numbers.first, last_ + 1);
    if (numbers.empty())
        return;
    if (empty())
        first_ = numbers.first;
    last_ = numbers.last;
    count_ += numbers.size();
    const ArrayView& view = operand_->view;
    if (!view.strided) {
        builder_.add(numbers.first, numbers.last + 1);
        return;
    }
    const std::vector<Index> pitches = elementPitches(view);
    for (Index number = numbers.first; number <= numbers.last; ++number)
        unordered_.push_back(
            std::inner_product(pitches.begin(), pitches.end(), view.subscriptsOf(number).begin(), Index{0}));
}

std::optional<Indices> ElementSet::finish() {
    const ArrayView& view = operand_->view;
    if (view.dimensions.empty() || empty())
        return std::nullopt;
    for (const Index number : std::set(unordered_.begin(), unordered_.end()))
        builder_.add(number, number + 1);
    const IndexSet set = builder_.finish();
    const Index total = view.strided ? elementPitches(view)[0] * view.dimensions[0].extent
                                     : operand_->whole.value_or(ByteRange{}).size() / view.element->size;
    const auto boxes = toStridedBoxes(set, mostBoxes);
    Indices indices{view.strided ? set.count() : count_, boxes.has_value(), boxes.value_or(std::vector(1, cover(set))),
                    total, view.name};
    for (StridedBox& box : indices.boxes) {
        for (std::size_t d = 0; d < box.size(); ++d) {
            box[d].first += view.dimensions[d].lower;
            box[d].last += view.dimensions[d].lower;
        }
        box = view.inSourceOrder(std::move(box));
    }
    const Box bounds = boundsOf(view, total);
    indices.bounds = view.inSourceOrder(bounds);
    if (!boxes)
        indices.sketch = sketchOf(set, view, bounds);
    if (operand_->isDistributed())
        makeGlobal(indices, *operand_);
    return indices;
}

std::vector<Share> shareOut(ByteRange block, std::vector<const Operand*> names) {
    const auto start = [&](const Operand* name) { return std::clamp(name->view.base, block.begin, block.end); };
    std::ranges::stable_sort(names, {}, start);
    std::vector<Share> shares;
    for (const Operand* name : names) {
        if (shares.empty()) {
            shares.push_back({name, block});
        } else if (start(name) > start(shares.back().operand)) {
            shares.back().range.end = start(name);
            shares.push_back({name, {start(name), block.end}});
        }
    }
    return shares;
}

} // namespace dvm
