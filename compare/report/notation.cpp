#include "compare/report/notation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm {
namespace {

constexpr std::size_t mostBoxesShown = 8;

std::string spellAxis(const Progression& axis) {
    if (axis.size() == 1)
        return std::to_string(axis.first);
    return axis.step == 1 ? fmt::format("{}:{}", axis.first, axis.last)
                          : fmt::format("{}:{}:{}", axis.first, axis.last, axis.step);
}

std::string spellBox(std::string_view array, const StridedBox& box, dvmh::Language language) {
    if (box.empty())
        return std::string(array);
    std::vector<std::string> axes(box.size());
    std::ranges::transform(box, axes.begin(), spellAxis);
    return language == dvmh::Language::C ? fmt::format("{}[{}]", array, fmt::join(axes, "]["))
                                         : fmt::format("{}({})", array, fmt::join(axes, ","));
}

/// Two opposite faces are one strided box, but read better as two.
std::vector<StridedBox> withFacesApart(std::vector<StridedBox> boxes) {
    const auto isPair = [](const Progression& axis) { return axis.size() == 2 && axis.step > 1; };
    for (auto box = boxes.begin(); box != boxes.end() && boxes.size() < mostBoxesShown; ++box) {
        if (std::ranges::count_if(*box, isPair) != 1)
            continue;
        StridedBox farFace = *box;
        Progression& near = *std::ranges::find_if(*box, isPair);
        *std::ranges::find_if(farFace, isPair) = {near.last, near.last};
        near = {near.first, near.first};
        box = boxes.insert(box + 1, farFace);
    }
    return boxes;
}

} // namespace

std::string spellBoxes(std::string_view array, const std::vector<StridedBox>& boxes, dvmh::Language language) {
    std::vector<std::string> parts;
    for (const StridedBox& box : withFacesApart(boxes))
        if (parts.size() < mostBoxesShown)
            parts.push_back(spellBox(array, box, language));
    if (boxes.size() > mostBoxesShown)
        parts.push_back("and " + counted(static_cast<long>(boxes.size() - mostBoxesShown), "more section"));
    return fmt::to_string(fmt::join(parts, ", "));
}

std::string spellRanks(const std::vector<int>& ranks) {
    std::vector<std::string> runs;
    for (auto first = ranks.begin(); first != ranks.end();) {
        auto last = first;
        while (last + 1 != ranks.end() && last[1] == *last + 1)
            ++last;
        runs.push_back(first == last ? std::to_string(*first) : fmt::format("{}-{}", *first, *last));
        first = last + 1;
    }
    return fmt::format("rank{} {}", ranks.size() == 1 ? "" : "s", fmt::join(runs, ", "));
}

std::string counted(long count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listSome(const std::vector<std::string>& items) {
    constexpr std::size_t mostCharacters = 56;
    std::string text;
    for (auto item = items.begin(); item != items.end(); ++item) {
        if (item != items.begin() && text.size() + item->size() > mostCharacters)
            return fmt::format("{} and {} more", text, items.end() - item);
        text += (item == items.begin() ? "" : ", ") + *item;
    }
    return text;
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return (c < ' ' && c != '\t') || c == '\x7f'; }, '?');
    return text;
}

} // namespace dvm
