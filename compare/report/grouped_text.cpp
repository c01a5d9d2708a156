#include "compare/report/grouped_text.h"

#include "compare/report/notation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm {
namespace {

/// Each kind has its first array shown in full. Further arrays are, as long as the report has no more than this many.
constexpr std::size_t mostArraysInFull = 5;
constexpr std::size_t mostArraysInOneLine = 6;
constexpr std::size_t mostOtherPlaces = 4;
constexpr std::size_t mostElementSets = 2;

/// The variables of the arrays' first faults, each name once.
std::string listVariables(std::span<const ArrayGroup> arrays) {
    std::vector<std::string> names;
    for (const ArrayGroup& array : arrays)
        if (const std::string& name = array.first().variable; !name.empty() && std::ranges::count(names, name) == 0)
            names.push_back(name);
    return names.empty() ? "" : ", in " + listSome(names);
}

/// `3 missing-private errors`, with the adjective after the number.
std::string countedFaults(std::span<const ArrayGroup> arrays, std::string_view adjective = "") {
    const Finding& first = arrays.front().first();
    return counted(countFaults(arrays), fmt::format("{}{} {}", adjective, kindOf(first), nameOf(first.severity)));
}

class ReportPrinter {
public:
    ReportPrinter(const Report& report, Extent extent, Style style)
        : report_(report), extent_(extent), style_(style), kinds_(groupFindings(report.findings)),
          furtherArraysInFull_(mostArraysInFull - std::min(mostArraysInFull, kinds_.size())) {}

    std::string print() {
        for (const KindGroup& kind : kinds_)
            addKind(kind);
        const std::string findings =
            fmt::format("{}{}", fmt::join(paragraphs_, "\n"), paragraphs_.size() > 1 ? "\n" : "");
        return findings + summarize(report_, style_, extent_) + contents();
    }

private:
    void addKind(const KindGroup& kind) {
        const std::span<const ArrayGroup> arrays = kind.arrays;
        if (extent_ == Extent::Full) {
            for (const ArrayGroup& array : arrays)
                for (const DistinctFault& fault : array.faults)
                    paragraphs_.push_back(inFull(fault, fault.findings.size()));
            return;
        }
        const std::size_t further = std::min(arrays.size() - 1, furtherArraysInFull_);
        furtherArraysInFull_ -= further;
        for (const ArrayGroup& array : arrays.first(1 + further))
            paragraphs_.push_back(inFull(array.faults.front(), mostElementSets) + otherPlaces(array));
        if (1 + further < arrays.size())
            paragraphs_.push_back(inOneLineEach(arrays.subspan(1 + further)));
    }

    std::string inFull(const DistinctFault& fault, std::size_t mostSets) {
        shortened_ |= fault.findings.size() > mostSets;
        return describe(fault.joined(report_.processes, mostSets), report_.processes, true, style_);
    }

    /// Each line is a finding's first, so that an editor can go to its place.
    std::string otherPlaces(const ArrayGroup& array) {
        const std::size_t others = array.faults.size() - 1;
        if (others == 0)
            return "";
        shortened_ = true;
        std::string text = fmt::format(
            "      | the same {} has {}{}:\n", array.first().storage.empty() ? "name" : "array",
            counted(static_cast<long>(others), "more such fault"), others > mostOtherPlaces ? ", among them" : "");
        for (const DistinctFault& fault : std::span(array.faults).subspan(1, std::min(others, mostOtherPlaces)))
            text += headline(fault.first(), style_) + "\n";
        return text;
    }

    std::string inOneLineEach(std::span<const ArrayGroup> arrays) {
        shortened_ = true;
        const std::size_t shown = arrays.size() > mostArraysInOneLine + 1 ? mostArraysInOneLine : arrays.size();
        std::string text;
        for (const ArrayGroup& array : arrays.first(shown)) {
            text += headline(array.first(), style_) + "\n";
            if (const long others = std::ssize(array.faults) - 1; others > 0)
                text += fmt::format("      | and at {}\n", counted(others, "more place"));
        }
        if (const auto rest = arrays.subspan(shown); !rest.empty())
            text += printable(fmt::format("and {}{}", countedFaults(rest, "more "), listVariables(rest))) + "\n";
        return text;
    }

    /// The first findings may have left the screen.
    [[nodiscard]] std::string contents() const {
        std::vector<std::string> lines;
        if (countFaults(kinds_) >= faultsWorthContents) {
            std::ranges::transform(kinds_, std::back_inserter(lines), describeKind);
            const Finding& root = kinds_.front().first();
            lines.push_back(fmt::format("start with {}:{}: {}", root.file, root.line, titleOf(root)));
        }
        if (shortened_ || summaryOf(report_, extent_) != summaryOf(report_, Extent::Full))
            lines.emplace_back("--full shows what is left out here");
        std::string text;
        for (const std::string& line : lines)
            text += "  " + printable(line) + "\n";
        return text;
    }

    const Report& report_;
    Extent extent_;
    Style style_;
    std::vector<KindGroup> kinds_;
    std::size_t furtherArraysInFull_;
    std::vector<std::string> paragraphs_;
    bool shortened_ = false;
};

} // namespace

std::string describeKind(const KindGroup& kind) {
    return countedFaults(kind.arrays) + listVariables(kind.arrays);
}

std::string describeReport(const Report& report, Extent extent, Style style) {
    return ReportPrinter(report, extent, style).print();
}

} // namespace dvm
