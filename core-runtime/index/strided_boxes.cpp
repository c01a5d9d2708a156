#include "core-runtime/index/strided_boxes.h"

#include <algorithm>
#include <span>

namespace dvm {
namespace {

constexpr std::size_t longestMotif = 8;

/// The first `motif` runs of a list, repeated at a distance of `period` over its first `runs` runs.
struct Repetition {
    std::size_t motif = 0;
    std::size_t runs = 0;
    Index period = 0;
    Index boxesSaved = 0;
};

Repetition bestRepetition(std::span<const Interval> runs) {
    Repetition best;
    Index motifPoints = 0;
    for (std::size_t motif = 1; motif <= longestMotif && motif < runs.size(); ++motif) {
        motifPoints += runs[motif - 1].size();
        const Index period = runs[motif].first - runs[0].first;
        std::size_t end = motif;
        while (end < runs.size() &&
               runs[end] == Interval{runs[end - motif].first + period, runs[end - motif].last + period})
            ++end;
        const Index saved = static_cast<Index>(end) - motifPoints;
        if (saved > best.boxesSaved)
            best = {motif, end, period, saved};
    }
    return best;
}

/// Gives up, with one progression too many, past `limit`.
std::vector<Progression> toProgressions(std::span<const Interval> runs, std::size_t limit) {
    std::vector<Progression> result;
    while (!runs.empty() && result.size() <= limit) {
        const Repetition repeat = bestRepetition(runs);
        if (repeat.runs == 0)
            result.push_back({runs[0].first, runs[0].last, 1});
        for (std::size_t r = 0; r < repeat.motif; ++r) {
            const auto repeats = static_cast<Index>((repeat.runs - 1 - r) / repeat.motif);
            for (Index point = runs[r].first; point <= runs[r].last; ++point)
                result.push_back({point, point + (repeats * repeat.period), repeats > 0 ? repeat.period : 1});
        }
        runs = runs.subspan(std::max<std::size_t>(repeat.runs, 1));
    }
    return result;
}

/// The bands that hold one and the same set.
struct Layer {
    IndexSet rest;
    std::vector<Interval> spans;
};

} // namespace

std::optional<std::vector<StridedBox>> toStridedBoxes(const IndexSet& set, std::size_t limit) {
    std::vector<Layer> layers;
    for (const auto& band : set.bands()) {
        auto layer = std::ranges::find(layers, band.rest, &Layer::rest);
        if (layer == layers.end()) {
            if (layers.size() == limit)
                return std::nullopt;
            layer = layers.insert(layer, {band.rest, {}});
        }
        layer->spans.push_back(band.span);
    }

    std::vector<StridedBox> boxes;
    for (const Layer& layer : layers) {
        const auto tails = layer.rest.empty() ? std::vector<StridedBox>(1) : toStridedBoxes(layer.rest, limit);
        if (!tails)
            return std::nullopt;
        for (const Progression& head : toProgressions(layer.spans, limit))
            for (StridedBox box : *tails) {
                if (boxes.size() == limit)
                    return std::nullopt;
                box.insert(box.begin(), head);
                boxes.push_back(std::move(box));
            }
    }
    return boxes;
}

} // namespace dvm
