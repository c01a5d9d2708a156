#include "compare/engine/access/linear_form.h"

#include <algorithm>
#include <map>

namespace dvm {
namespace {

using Wide = LinearForm::Wide;

Wide absoluteOf(Wide number) {
    return number < 0 ? -number : number;
}

/// Rounds towards minus infinity; `divisor` is positive.
Wide floorQuotient(Wide value, Wide divisor) {
    return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}

/// Looks for integers within bounds whose multiples add up to a number in a range, by branch and bound. The largest
/// factors come first, so that for the subscripts of an array each has only one or two candidates.
class MeetingSearch {
public:
    /// Integers with the same factor count as one, their sum.
    void addFree(Wide factor, Wide least, Wide greatest) {
        if (factor == 0)
            return;
        Unknown& sum = free_.try_emplace(absoluteOf(factor), Unknown{absoluteOf(factor)}).first->second;
        sum.least += factor > 0 ? least : -greatest;
        sum.greatest += factor > 0 ? greatest : -least;
    }

    /// Adds `factor` times the next element of a solution, which is the difference between two values of a symbol.
    void addDistance(Wide factor, Index count) {
        unknowns_.push_back({absoluteOf(factor), 1 - count, count - 1, std::ssize(distance_), factor > 0 ? 1 : -1});
        distance_.push_back(0);
    }

    /// Nothing if the search takes too long.
    std::optional<std::set<SymbolDistance>> solve(Wide low, Wide high) {
        for (const auto& [factor, unknown] : free_)
            unknowns_.push_back(unknown);
        std::ranges::stable_sort(unknowns_, std::greater(), &Unknown::factor);
        search(0, low, high);
        return stepsLeft_ >= 0 ? std::optional(solutions_) : std::nullopt;
    }

private:
    struct Unknown {
        Wide factor; ///< Positive.
        Wide least = 0;
        Wide greatest = 0;
        Index place = -1; ///< In a solution, if it is a distance.
        int sign = 1;
    };

    void search(std::size_t next, Wide low, Wide high) {
        if (next == unknowns_.size()) {
            if (low <= 0 && 0 <= high)
                solutions_.insert(distance_);
            return;
        }
        Wide restLeast = 0;
        Wide restGreatest = 0;
        for (const Unknown& rest : std::span(unknowns_).subspan(next + 1)) {
            restLeast += rest.factor * rest.least;
            restGreatest += rest.factor * rest.greatest;
        }
        const Unknown& own = unknowns_[next];
        const Wide last = std::min(own.greatest, floorQuotient(high - restLeast, own.factor));
        const Wide first = std::max(own.least, -floorQuotient(restGreatest - low, own.factor));
        for (Wide x = first; x <= last && --stepsLeft_ >= 0; ++x) {
            if (own.place >= 0)
                distance_[own.place] = static_cast<Index>(x) * own.sign;
            search(next + 1, low - (own.factor * x), high - (own.factor * x));
        }
    }

    std::map<Wide, Unknown> free_;
    std::vector<Unknown> unknowns_;
    SymbolDistance distance_;
    std::set<SymbolDistance> solutions_;
    int stepsLeft_ = 256;
};

/// Equal runs of bytes, repeated at several levels. Each level's pitch exceeds the span of all that lies within it.
struct NestedRuns {
    struct Level {
        Index pitch;
        Index count;
    };

    Address begin;
    Index run;
    std::vector<Level> levels{}; ///< The innermost is first.

    /// Repeats the whole. No earlier pitch may be greater. Returns false if the result has no such form.
    bool repeat(Level level) {
        Index span = run;
        for (const Level inner : levels)
            span += inner.pitch * (inner.count - 1);
        if (levels.empty() && level.pitch <= run)
            run += level.pitch * (level.count - 1);
        else if (!levels.empty() && level.pitch % levels.back().pitch == 0 &&
                 level.pitch / levels.back().pitch <= levels.back().count)
            levels.back().count += level.pitch / levels.back().pitch * (level.count - 1);
        else if (level.pitch >= span)
            levels.push_back(level);
        else
            return false;
        return true;
    }

    /// Nothing unless the runs are one box in the folding's coordinates.
    [[nodiscard]] std::optional<Box> boxIn(const Folding& folding) const {
        const std::vector<Index>& pitches = folding.pitches;
        Box box;
        auto level = levels.rbegin();
        Index rest = begin - folding.origin;
        for (std::size_t d = 0; d < pitches.size(); ++d) {
            Index count = run;
            if (d + 1 < pitches.size())
                count = level != levels.rend() && level->pitch == pitches[d] ? level++->count : 1;
            const Index first = floorDivide(rest, pitches[d]);
            rest -= first * pitches[d];
            if (d > 0 && (pitches[d - 1] % pitches[d] != 0 || first + count > pitches[d - 1] / pitches[d]))
                return std::nullopt;
            box.push_back({first, first + count - 1});
        }
        return level == levels.rend() ? std::optional(box) : std::nullopt;
    }

    void addTo(ByteSetBuilder& builder, std::size_t depth, Address at) const {
        if (depth == 0)
            builder.add({at, at + run});
        else
            for (Index number = 0; number < levels[depth - 1].count; ++number)
                addTo(builder, depth - 1, at + (number * levels[depth - 1].pitch));
    }
};

} // namespace

LinearForm LinearForm::progression(Wide first, Wide step, int symbol, Index count) {
    return count > 1 && step != 0 ? LinearForm{first, {{symbol, count, step}}} : LinearForm{first};
}

Wide LinearForm::least() const {
    Wide sum = constant;
    for (const Term& term : terms)
        sum += std::min<Wide>(term.factor, 0) * (term.count - 1);
    return sum;
}

Wide LinearForm::greatest() const {
    Wide sum = constant;
    for (const Term& term : terms)
        sum += std::max<Wide>(term.factor, 0) * (term.count - 1);
    return sum;
}

Wide LinearForm::factorOf(int symbol) const {
    const auto term = std::ranges::find(terms, symbol, &Term::symbol);
    return term != terms.end() ? term->factor : 0;
}

LinearForm operator+(const LinearForm& a, const LinearForm& b) {
    LinearForm sum{a.constant + b.constant, a.terms};
    for (const LinearForm::Term& term : b.terms) {
        const auto place = std::ranges::lower_bound(sum.terms, term.symbol, {}, &LinearForm::Term::symbol);
        if (place == sum.terms.end() || place->symbol != term.symbol)
            sum.terms.insert(place, term);
        else if (place->factor += term.factor; place->factor == 0)
            sum.terms.erase(place);
    }
    return sum;
}

LinearForm operator*(LinearForm form, Wide factor) {
    if (factor == 0)
        return {};
    form.constant *= factor;
    for (LinearForm::Term& term : form.terms)
        term.factor *= factor;
    return form;
}

std::optional<ByteSet> LinearAccess::covered(const Folding& folding) const {
    std::vector<NestedRuns::Level> levels;
    for (const LinearForm::Term& term : address.terms)
        levels.push_back({static_cast<Index>(absoluteOf(term.factor)), term.count});
    std::ranges::sort(levels, {}, &NestedRuns::Level::pitch);
    NestedRuns runs{static_cast<Address>(address.least()), bytes};
    if (!std::ranges::all_of(levels, [&](NestedRuns::Level level) { return runs.repeat(level); }))
        return std::nullopt;
    if (const std::optional<Box> box = runs.boxIn(folding))
        return ByteSet(folding, *box);
    ByteSetBuilder builder(folding);
    runs.addTo(builder, runs.levels.size(), runs.begin);
    return builder.finish();
}

std::optional<std::set<SymbolDistance>> findMeetings(const LinearAccess& a, const LinearAccess& b,
                                                     std::span<const int> same, std::span<const int> distinct) {
    std::map<int, Index> counts;
    for (const LinearForm* form : {&a.address, &b.address})
        for (const LinearForm::Term& term : form->terms)
            counts[term.symbol] = term.count;
    // A meeting has a distance only if both addresses move alike with every distinct symbol.
    const bool moveAlike = std::ranges::all_of(distinct, [&](int symbol) {
        return counts.contains(symbol) && a.address.factorOf(symbol) == b.address.factorOf(symbol);
    });
    MeetingSearch search;
    for (const int symbol : moveAlike ? distinct : std::span<const int>())
        search.addDistance(-a.address.factorOf(symbol), counts.extract(symbol).mapped());
    for (const auto& [symbol, count] : counts) {
        const Wide inA = a.address.factorOf(symbol);
        const Wide inB = b.address.factorOf(symbol);
        const bool isSame = std::ranges::count(same, symbol) > 0;
        search.addFree(isSame ? inA - inB : inA, 0, count - 1);
        search.addFree(isSame ? 0 : -inB, 0, count - 1);
    }
    const Wide gap = b.address.constant - a.address.constant;
    const std::optional<std::set<SymbolDistance>> meetings = search.solve(gap - a.bytes + 1, gap + b.bytes - 1);
    return moveAlike || (meetings && meetings->empty()) ? meetings : std::nullopt;
}

} // namespace dvm
