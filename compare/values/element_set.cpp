#include "compare/values/element_set.h"

#include "core-runtime/data/members.h"

#include <algorithm>

namespace dvm {
namespace {

constexpr std::size_t mostBoxes = 64;

std::vector<Index> elementPitches(const ArrayView& view) {
    std::vector<Index> pitches;
    pitches.reserve(view.dimensions.size());
    for (const ArrayView::Dimension& dimension : view.dimensions)
        pitches.push_back(dimension.pitch / view.element->size);
    return pitches.empty() ? std::vector<Index>{1} : pitches;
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
    builder_.add(numbers.first, numbers.last + 1);
}

std::optional<Indices> ElementSet::finish() {
    const ArrayView& view = operand_->view;
    if (view.dimensions.empty() || empty())
        return std::nullopt;
    const IndexSet set = builder_.finish();
    const auto boxes = toStridedBoxes(set, mostBoxes);
    Indices indices{count_, boxes.has_value(), boxes.value_or(std::vector(1, cover(set))),
                    operand_->whole.value_or(ByteRange{}).size() / view.element->size, view.name};
    for (StridedBox& box : indices.boxes) {
        for (std::size_t d = 0; d < box.size(); ++d) {
            box[d].first += view.dimensions[d].lower;
            box[d].last += view.dimensions[d].lower;
        }
        box = view.inSourceOrder(std::move(box));
    }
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
