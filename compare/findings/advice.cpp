#include "compare/findings/advice.h"

namespace dvm {
namespace {

constexpr std::size_t mostFaces = 6;

/// The last index of a dimension, counted in the source's order, as an expression.
std::string spellUpperBound(const ArrayView& view, std::size_t dimension) {
    if (view.language == dvmh::Language::Fortran)
        return "ubound(" + view.name + "," + std::to_string(dimension + 1) + ")";
    std::string row = view.name;
    for (std::size_t d = 0; d < dimension; ++d)
        row += "[0]";
    return "sizeof " + row + " / sizeof " + row + "[0] - 1";
}

std::optional<std::string> spellFace(const Operand& operand, const StridedBox& box) {
    const ArrayView& view = operand.view;
    std::vector<ArrayView::Dimension> dimensions = view.dimensions;
    // `sizeof` does not know how many rows a pointer has.
    if (operand.form == dvmh::Form::Pointer)
        dimensions[0].extent = DVMH_UNKNOWN;
    dimensions = view.inSourceOrder(std::move(dimensions));

    std::vector<std::string> subscripts;
    for (std::size_t d = 0; d < box.size(); ++d) {
        const Index lower = dimensions[d].lower;
        const bool bounded = dimensions[d].extent != DVMH_UNKNOWN;
        const Index upper = bounded ? lower + dimensions[d].extent - 1 : lower;
        if (bounded && box[d] == Progression{lower, upper, 1})
            subscripts.emplace_back(view.language == dvmh::Language::Fortran ? ":" : "");
        else if (box[d].size() == 1 && box[d].first == lower)
            subscripts.push_back(std::to_string(lower));
        else if (box[d].size() == 1 && box[d].first == upper)
            subscripts.push_back(spellUpperBound(view, d));
        else
            return std::nullopt;
    }
    return spellSubscripts(view.name, subscripts, view.language);
}

/// Two opposite faces come as one box, with a long step.
std::vector<StridedBox> separateEnds(std::vector<StridedBox> boxes) {
    for (std::size_t b = 0; b < boxes.size() && boxes.size() <= mostFaces; ++b)
        for (std::size_t d = 0; d < boxes[b].size(); ++d) {
            const Progression ends = boxes[b][d];
            if (ends.size() != 2 || ends.step == 1)
                continue;
            boxes[b][d] = {ends.first, ends.first, 1};
            StridedBox opposite = boxes[b];
            opposite[d] = {ends.last, ends.last, 1};
            boxes.push_back(std::move(opposite));
        }
    return boxes;
}

} // namespace

std::string spellDirective(const Operand& operand, std::string_view name, const std::string& list) {
    const char* sentinel = operand.view.language == dvmh::Language::Fortran ? "!DVM$ " : "#pragma dvm ";
    return sentinel + std::string(name) + "(" + list + ")";
}

std::optional<std::string> spellFaces(const Operand& operand, const std::optional<Indices>& indices) {
    if (!indices || !indices->exact || !operand.reachedFrom.empty())
        return std::nullopt;
    const std::vector<StridedBox> boxes = separateEnds(indices->boxes);
    if (boxes.size() > mostFaces)
        return std::nullopt;
    std::string list;
    for (const StridedBox& box : boxes) {
        const auto face = spellFace(operand, box);
        if (!face)
            return std::nullopt;
        list += (list.empty() ? "" : ", ") + *face;
    }
    return list;
}

} // namespace dvm
