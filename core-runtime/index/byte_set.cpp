#include "core-runtime/index/byte_set.h"

#include <span>
#include <utility>

namespace dvm {
namespace {

using Pitches = std::span<const Index>;

const Folding& defaultFolding() {
    static const auto* const folding = new Folding; // Never destroyed: a region may run in an exit handler.
    return *folding;
}

/// Moves the origin by whole outer rows to near zero, so that pointers to different rows of an array get one folding.
Folding normalized(Folding folding) {
    folding.origin -= floorDivide(folding.origin, folding.pitches[0]) * folding.pitches[0];
    return folding;
}

/// A folding that gives every byte coordinates. That of a strided array may not: each pitch must divide the one before.
Folding coveringAllBytes(Folding folding) {
    const auto leavesRest = [](Index outer, Index inner) { return outer % inner != 0; };
    if (const auto outer = std::ranges::adjacent_find(folding.pitches, leavesRest); outer != folding.pitches.end())
        folding.pitches.erase(outer + 1, folding.pitches.end() - 1);
    return folding;
}

/// Whether the band covers one contiguous range of bytes. Its indices lie `pitches[0]` apart.
bool isContiguous(const IndexSet::Band& band, Pitches pitches) {
    if (band.rest.empty())
        return true;
    const IndexSet::Band& inner = band.rest.bands().front();
    return inner.span.size() * pitches[1] == pitches[0] && isContiguous(inner, pitches.subspan(1));
}

Index countRuns(const IndexSet& set, Pitches pitches) {
    Index runs = 0;
    for (const auto& band : set.bands())
        runs += isContiguous(band, pitches) ? 1 : band.span.size() * countRuns(band.rest, pitches.subspan(1));
    return runs;
}

template <class Visit>
void visitRuns(const IndexSet& set, Pitches pitches, Address base, const Visit& visit) {
    for (const auto& band : set.bands()) {
        if (isContiguous(band, pitches)) {
            visit(ByteRange{base + (band.span.first * pitches[0]), base + ((band.span.last + 1) * pitches[0])});
            continue;
        }
        for (Index i = band.span.first; i <= band.span.last; ++i)
            visitRuns(band.rest, pitches.subspan(1), base + (i * pitches[0]), visit);
    }
}

struct Repeat {
    Index count;
    Index pitch;
};

/// `repeats` starts with the innermost level. Levels beyond rows and planes are unrolled.
void visitPieces(Address begin, Index run, std::span<const Repeat> repeats,
                 const std::function<void(const StridedBytes&)>& visit) {
    if (repeats.size() > 2) {
        for (Index i = 0; i < repeats.back().count; ++i)
            visitPieces(begin + (i * repeats.back().pitch), run, repeats.first(repeats.size() - 1), visit);
        return;
    }
    const Repeat rows = repeats.empty() ? Repeat{1, 0} : repeats[0];
    const Repeat planes = repeats.size() < 2 ? Repeat{1, 0} : repeats[1];
    visit({begin, run, rows.count, rows.pitch, planes.count, planes.pitch});
}

} // namespace

ByteSet::ByteSet(Folding folding, const Box& box) {
    const Address origin = folding.origin;
    setFolding(normalized(std::move(folding)));
    const Index shift = (origin - this->folding().origin) / this->folding().pitches[0];
    Box shifted = box;
    shifted[0] = {box[0].first + shift, box[0].last + shift};
    points_ = IndexSet(shifted);
}

const Folding& ByteSet::folding() const {
    return folding_ ? *folding_ : defaultFolding();
}

void ByteSet::setFolding(Folding folding) {
    folding_ = folding == defaultFolding() ? nullptr : std::make_shared<const Folding>(std::move(folding));
}

IndexSet ByteSet::points() const {
    return range_.empty() ? points_ : IndexSet(Box{{range_.begin, range_.end - 1}});
}

ByteRange ByteSet::hull() const {
    if (points_.empty())
        return range_;
    ByteRange range{folding().origin, folding().origin + 1};
    const IndexSet* low = &points_;
    const IndexSet* high = &points_;
    for (const Index pitch : folding().pitches) {
        range.begin += low->bands().front().span.first * pitch;
        range.end += high->bands().back().span.last * pitch;
        low = &low->bands().front().rest;
        high = &high->bands().back().rest;
    }
    return range;
}

void ByteSet::forEachRun(const std::function<void(ByteRange)>& visit) const {
    ByteRange pending = range_;
    visitRuns(points_, folding().pitches, folding().origin, [&](ByteRange run) {
        if (!pending.empty() && pending.end != run.begin)
            visit(std::exchange(pending, {}));
        pending = {pending.empty() ? run.begin : pending.begin, run.end};
    });
    if (!pending.empty())
        visit(pending);
}

void ByteSet::forEachPiece(const std::function<void(const StridedBytes&)>& visit) const {
    if (!range_.empty())
        visit({range_.begin, range_.size()});
    points_.forEachBox([&](const Box& box) {
        Address begin = folding().origin;
        Index run = 1;
        std::vector<Repeat> repeats;
        for (std::size_t d = box.size(); d-- > 0;) {
            const Repeat repeat{box[d].size(), folding().pitches[d]};
            begin += box[d].first * repeat.pitch;
            if (repeat.count == 1)
                continue;
            if (repeats.empty() && run == repeat.pitch)
                run *= repeat.count;
            else if (!repeats.empty() && repeats.back().count * repeats.back().pitch == repeat.pitch)
                repeats.back().count *= repeat.count;
            else
                repeats.push_back(repeat);
        }
        visitPieces(begin, run, repeats, visit);
    });
}

IndexSet ByteSet::foldedAs(const Folding& folding) const {
    const Folding& own = this->folding();
    if (folding == own || empty())
        return points();
    IndexSetBuilder builder(folding.pitches);
    visitRuns(points(), own.pitches, own.origin - folding.origin,
              [&](ByteRange run) { builder.add(run.begin, run.end); });
    return builder.finish();
}

template <class Operation>
ByteSet ByteSet::combine(const ByteSet& a, const ByteSet& b, Operation operation) {
    // A one-dimensional folding never wins, since in it a face would become a long list of runs for good.
    const auto weight = [](const ByteSet& set) {
        const std::vector<Index>& pitches = set.folding().pitches;
        return std::pair(!set.empty() && pitches.size() > 1, set.range_.empty() ? countRuns(set.points_, pitches) : 1);
    };
    ByteSet result;
    if (a.folding() == b.folding())
        result.folding_ = a.folding_;
    else
        result.setFolding(coveringAllBytes(weight(a) >= weight(b) ? a.folding() : b.folding()));
    result.points_ = operation(a.foldedAs(result.folding()), b.foldedAs(result.folding()));
    return result;
}

ByteSet operator|(const ByteSet& a, const ByteSet& b) {
    if (a.empty() || b.empty())
        return a.empty() ? b : a;
    if (a.range_.overlaps(b.range_))
        return ByteSet({std::min(a.range_.begin, b.range_.begin), std::max(a.range_.end, b.range_.end)});
    return ByteSet::combine(a, b, std::bit_or());
}

ByteSet operator&(const ByteSet& a, const ByteSet& b) {
    if (a.points_.empty() && b.points_.empty())
        return ByteSet(a.range_ & b.range_);
    return a.hull().overlaps(b.hull()) ? ByteSet::combine(a, b, std::bit_and()) : ByteSet();
}

ByteSet operator-(const ByteSet& a, const ByteSet& b) {
    if (!a.hull().overlaps(b.hull()))
        return a;
    return (a.hull() & b.range_) == a.hull() ? ByteSet() : ByteSet::combine(a, b, std::minus());
}

ByteSet& ByteSet::operator|=(const ByteSet& other) {
    if (points_.empty() || folding() != other.folding())
        return *this = *this | other;
    points_ |= other.points();
    return *this;
}

ByteSet& ByteSet::operator-=(const ByteSet& other) {
    if (points_.empty() || folding() != other.folding())
        return *this = *this - other;
    points_ -= other.points();
    return *this;
}

ByteSetBuilder::ByteSetBuilder(Folding folding)
    : folding_(normalized(coveringAllBytes(std::move(folding)))), points_(folding_.pitches) {}

ByteSet ByteSetBuilder::finish() {
    ByteSet set;
    set.setFolding(folding_);
    set.points_ = points_.finish();
    return set;
}

ByteSet unite(const std::vector<ByteRange>& ranges) {
    ByteSetBuilder builder;
    Address covered = ranges.empty() ? 0 : ranges.front().begin;
    for (const ByteRange range : ranges) {
        builder.add({std::max(range.begin, covered), range.end});
        covered = std::max(covered, range.end);
    }
    return builder.finish();
}

} // namespace dvm
