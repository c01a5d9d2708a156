#include "compare/engine/findings/data_remedies.h"

#include "compare/report/speller.h"

#include <boost/algorithm/string/case_conv.hpp>

namespace dvm {
namespace {

constexpr std::size_t mostFaces = 6;

/// Returns false if the box is no face that a section can name.
bool addFace(Faces& faces, const Operand& operand, const StridedBox& box) {
    const ArrayView& view = operand.view;
    // `sizeof` does not know how many rows a pointer has.
    const bool rowsCanBeSpelled = operand.form != dvmh::Form::Pointer && view.hasExtent();
    const std::size_t slowest = view.language == dvmh::Language::Fortran ? box.size() - 1 : 0;
    std::vector<ArrayView::Dimension> dimensions = view.dimensions;
    dimensions[0].extent = (operand.whole->end - view.base) / dimensions[0].pitch;
    dimensions = view.inSourceOrder(std::move(dimensions));

    using enum remedy::Subscript::Kind;
    std::vector<remedy::Subscript> subscripts;
    Box elements;
    for (std::size_t d = 0; d < box.size(); ++d) {
        const Index first = box[d].first - dimensions[d].lower;
        const Index last = dimensions[d].extent - 1;
        const bool spelled = d != slowest || rowsCanBeSpelled;
        if (box[d].size() == 1 && (first == 0 || (first == last && spelled))) {
            subscripts.push_back({first == 0 ? First : Last});
            elements.push_back({first, first});
        } else if (box[d].step == 1 && 2 * box[d].size() > dimensions[d].extent && first >= 0 &&
                   (spelled || view.language == dvmh::Language::C)) {
            subscripts.push_back({All});
            elements.push_back({0, last});
        } else {
            return false;
        }
    }
    faces.sections.push_back({view.name, subscripts});
    faces.bytes |= view.bytesOf(view.inSourceOrder(elements));
    return std::ranges::any_of(elements, [](Interval indices) { return indices.size() == 1; });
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

std::optional<Faces> facesHolding(const Operand& operand, const std::optional<Indices>& indices) {
    if (!indices || !indices->exact || !operand.whole || !operand.reachedFrom.empty() || operand.isDistributed())
        return std::nullopt;
    const std::vector<StridedBox> boxes = separateEnds(indices->boxes);
    Faces faces;
    const auto add = [&](const StridedBox& box) { return addFace(faces, operand, box); };
    return boxes.size() <= mostFaces && std::ranges::all_of(boxes, add) ? std::optional(faces) : std::nullopt;
}

bool isNameable(const Operand& operand, const RegionRun& run) {
    // A directive that lists a variable applies to what its pointers lead to.
    if (!operand.reachedFrom.empty())
        return std::ranges::any_of(run.operands, [&](const Operand& root) {
            return root.has(dvmh::Followed) && root.view.name == operand.reachedFrom && isNameable(root, run);
        });
    if (&operand - run.operands.data() < run.region().operands.variables.count)
        return true;
    std::string root = operand.name().substr(0, operand.name().find_first_of(".-%(["));
    if (operand.view.language == dvmh::Language::Fortran)
        boost::to_lower(root);
    return operand.view.language == run.linked.unit->language &&
           std::string_view(run.region().visible).find(" " + root + " ") != std::string_view::npos;
}

void proposeSendingWhole(Finding& finding, const Operand& operand, remedy::SendWhole::Use use,
                         const dvmh::Place& region) {
    if (operand.whole)
        finding.remedies = {{remedy::SendWhole{operand.name(), use}, Anchor::at(region)}};
    else
        finding.advice =
            spell(use == remedy::SendWhole::Use::Read ? Wording::GiveSectionToRead : Wording::GiveSectionToUpdate,
                  operand.name(), finding.dialect);
}

} // namespace dvm
