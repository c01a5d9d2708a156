#include "compare/tools/formats/pictures.h"

#include "core-runtime/data/array_view.h"

#include <algorithm>
#include <cmath>

namespace dvm {
namespace {

constexpr double mapSide = 256;
constexpr double stripHeight = 28;
constexpr double labelWidth = 44;
constexpr double labelHeight = 18;

std::optional<Sketch> sketchOf(const Finding& finding) {
    if (!finding.indices || finding.indices->boxes.empty() || finding.indices->boxes.front().empty())
        return std::nullopt;
    const Indices& indices = *finding.indices;
    if (!indices.exact)
        return indices.sketch;
    const ArrayView order{.language = finding.language};
    SketchBuilder builder(order.inSourceOrder(indices.bounds), order.inSourceOrder(hullOf(indices.boxes)));
    for (const StridedBox& box : indices.boxes)
        builder.add(order.inSourceOrder(box));
    return builder.finish();
}

/// Draws the shades, in units of one cell. Neighbouring cells with equal shades share a rectangle.
Markup cellsOf(std::string_view shades, std::size_t columns) {
    Markup cells;
    for (std::size_t top = 0, height = 0; top < shades.size() / columns; top += height) {
        const std::string_view row = shades.substr(top * columns, columns);
        for (height = 1; shades.substr((top + height) * columns, columns) == row;)
            ++height;
        for (std::size_t left = 0, right = 0; left < columns; left = right) {
            right = std::min(row.find_first_not_of(row[left], left), columns);
            const double share = static_cast<double>(row[left] - Sketch::empty) / (Sketch::full - Sketch::empty);
            if (share > 0)
                cells.add(R"(<rect x="{}" y="{}" width="{}" height="{}" opacity="{:.2f}"/>)", left, top, right - left,
                          height, 0.4 + (0.6 * share));
        }
    }
    return cells;
}

std::string spellSpan(Interval span) {
    return span.size() == 1 ? std::to_string(span.first) : fmt::format("{}:{}", span.first, span.last);
}

/// A map, and the indices of the dimensions that it does not draw.
struct Slice {
    Box indices;
    std::string_view shades;
};

/// Whether the two boxes are neighbours in one dimension, and equal in the others.
bool continues(const Box& earlier, const Box& later) {
    const auto [a, b] = std::ranges::mismatch(earlier, later);
    return a != earlier.end() && a->last + 1 == b->first && std::equal(a + 1, earlier.end(), b + 1);
}

/// The slices that are not empty. Neighbours that look the same are one.
std::vector<Slice> slicesOf(const Sketch& sketch) {
    const std::size_t rank = sketch.frame.size();
    const std::size_t cellsOfMap = sketch.cells.back() * (rank > 1 ? sketch.cells[rank - 2] : 1);
    std::vector<Slice> slices;
    for (std::size_t number = 0; number < sketch.shades.size() / cellsOfMap; ++number) {
        Slice slice{Box(std::max<std::size_t>(rank, 2) - 2),
                    std::string_view(sketch.shades).substr(number * cellsOfMap, cellsOfMap)};
        if (slice.shades.find_first_not_of(Sketch::empty) == std::string_view::npos)
            continue;
        auto rest = static_cast<Index>(number);
        for (std::size_t d = slice.indices.size(); d-- > 0; rest /= sketch.cells[d])
            slice.indices[d] = sketch.span(d, rest % sketch.cells[d]);
        for (;
             !slices.empty() && slices.back().shades == slice.shades && continues(slices.back().indices, slice.indices);
             slices.pop_back())
            for (std::size_t d = 0; d < slice.indices.size(); ++d)
                slice.indices[d].first = slices.back().indices[d].first;
        slices.push_back(std::move(slice));
    }
    return slices;
}

/// `u[3][↓][→]`
std::string captionOf(const Finding& finding, const Sketch& sketch, const Slice& slice) {
    std::vector<std::string> subscripts(sketch.frame.size(), "↓");
    subscripts.back() = "→";
    std::ranges::transform(slice.indices, subscripts.begin(), spellSpan);
    const std::string& array = finding.indices->array;
    return spellSubscripts(array.empty() ? finding.variable : array,
                           ArrayView{.language = finding.language}.inSourceOrder(subscripts), finding.language);
}

Markup mapOf(const Sketch& sketch, std::string_view shades, const std::string& caption, double side) {
    const std::size_t rank = sketch.frame.size();
    const Index columns = sketch.cells.back();
    const Index rows = std::ssize(shades) / columns;
    const Interval carried = sketch.frame.back();
    const Interval down = rank > 1 ? sketch.frame[rank - 2] : Interval{0, 0};
    const double aspect = std::clamp(static_cast<double>(down.size()) / static_cast<double>(carried.size()), 0.25, 4.0);
    const double width = rank > 1 ? side * std::min(1 / aspect, 1.0) : side;
    const double height = rank > 1 ? side * std::min(aspect, 1.0) : stripHeight;
    const double left = rank > 1 ? labelWidth : 1;

    Markup labels = Markup::of(R"(<text x="{}" y="12">{}</text><text x="{:.0f}" y="12" class="end">{}</text>)", left,
                               carried.first, left + width, carried.last);
    if (rank > 1)
        labels.add(R"(<text x="{0}" y="{1}" class="end">{2}</text><text x="{0}" y="{3:.0f}" class="end">{4}</text>)",
                   left - 4, labelHeight + 10, down.first, labelHeight + height, down.last);
    return Markup::of(R"(<figure class="map"><svg role="img" aria-label="{0}" width="{1:.0f}" height="{2:.0f}">{3})"
                      R"(<rect class="array" x="{4}" y="{5}" width="{6:.0f}" height="{7:.0f}"/>)"
                      R"(<svg class="cells" x="{4}" y="{5}" width="{6:.0f}" height="{7:.0f}" viewBox="0 0 {8} {9}" )"
                      R"(preserveAspectRatio="none">{10}</svg></svg><figcaption>{0}</figcaption></figure>)",
                      caption, left + width + 2, labelHeight + height + 2, labels, left, labelHeight, width, height,
                      columns, rows, cellsOf(shades, columns));
}

} // namespace

Markup pictureOf(const Finding& finding, const std::string& remark) {
    const std::optional<Sketch> sketch = sketchOf(finding);
    if (!sketch)
        return {};
    const std::vector<Slice> slices = slicesOf(*sketch);
    Markup maps;
    for (const Slice& slice : slices)
        maps.add("{}", mapOf(*sketch, slice.shades, captionOf(finding, *sketch, slice),
                             slices.size() > 1 ? mapSide / 2 : mapSide));
    return Markup::of(R"(<div class="maps">{}{}</div>)", maps,
                      remark.empty() ? Markup() : Markup::of(R"(<div class="faint remark">{}</div>)", remark));
}

Markup chartOf(const Measurement& measurement, long executions) {
    constexpr double left = 52;
    constexpr double width = 260;
    constexpr double top = 10;
    constexpr double height = 100;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const ErrorPoint& point : measurement.errors)
        if (std::isfinite(point.error)) {
            low = std::min(low, std::floor(std::log10(point.error)));
            high = std::max(high, std::floor(std::log10(point.error)) + 1);
        }
    if (low > high)
        std::tie(low, high) = std::pair(0, 1);
    executions = std::max(executions, measurement.errors.back().execution);

    Markup line;
    Markup dots;
    for (const auto& [execution, error, beyond] : measurement.errors) {
        const double x = left + (executions > 1 ? width * (execution - 1) / (executions - 1) : width / 2);
        const double y = top + (height * (high - std::min(std::log10(error), high)) / (high - low));
        line.add("{:.1f},{:.1f} ", x, y);
        dots.add(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="3"><title>execution {}: {:.3g}</title></circle>)",
                 beyond ? "beyond" : "within", x, y, execution, error);
    }
    return Markup::of(
        R"(<svg role="img" aria-label="{0}" width="324" height="134"><rect class="array" x="{1}" y="{2}" width="{3}" height="{4}"/>)"
        R"(<text x="46" y="18" class="end">1e{5:.0f}</text><text x="46" y="110" class="end">1e{6:.0f}</text>)"
        R"(<text x="{1}" y="128">1</text><text x="182" y="128" class="middle">execution</text>)"
        R"(<text x="312" y="128" class="end">{7}</text><polyline points="{8}"/>{9}</svg>)",
        "largest difference of " + measurement.variable, left, top, width, height, high, low, executions, line, dots);
}

} // namespace dvm
