#include "translator/analysis/loops/independence.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace dvm::analysis {
namespace {

using namespace model;

constexpr Polynomial::Symbol loopIndex = SymbolicIteration::index;

/// Whether a fact such as `n - 3 >= 0` shows that the symbol is not negative.
bool isKnownNonNegative(Polynomial::Symbol symbol, const std::vector<Polynomial>& facts) {
    return std::ranges::any_of(facts, [&](const Polynomial& fact) {
        return fact.factorOf(symbol).constant() > 0 && fact.without(symbol).constant().value_or(1) <= 0;
    });
}

/// Whether the facts show that the number is at least `least`.
bool isAtLeast(const Polynomial& number, long least, const std::vector<Polynomial>& facts) {
    const auto isNonNegative = [&](Polynomial::Symbol symbol) { return isKnownNonNegative(symbol, facts); };
    const auto addsToIt = [&](const auto& term) {
        return term.first.empty() || (term.second > 0 && std::ranges::all_of(term.first, isNonNegative));
    };
    const auto implies = [&](const Polynomial& fact) { return (number - fact).constant() >= least; };
    return (number.constantTerm() >= least && std::ranges::all_of(number.terms(), addsToIt)) ||
           std::ranges::any_of(facts, implies);
}

/// A local pointer that was set before the loop, and an address of unknown origin, may be based on any other.
std::optional<Aliasing> aliasingOf(const SymbolicAccess& access) {
    const Variable* root = access.root;
    if (root == nullptr)
        return std::nullopt;
    if (root->outer)
        return access.indirect ? Aliasing::Pointer : root->aliasing;
    if (root->type->kind != TypeKind::Pointer || root->sizedLate)
        return access.indirect ? std::nullopt : std::optional(Aliasing::Exclusive);
    return root->aliasing == Aliasing::Exclusive && !access.indirect ? std::optional(Aliasing::Exclusive)
                                                                     : std::nullopt;
}

/// Whether one is a member of the other, as `s.u` is of `s`.
bool areNested(const Variable& a, const Variable& b) {
    const auto holds = [](const std::string& whole, const std::string& part) {
        return part.starts_with(whole) && part.find_first_of(".%-([", whole.size()) == whole.size();
    };
    return holds(a.name, b.name) || holds(b.name, a.name);
}

/// For accesses whose bases differ.
bool mayOverlap(const SymbolicAccess& a, const SymbolicAccess& b) {
    const std::optional<Aliasing> first = aliasingOf(a);
    const std::optional<Aliasing> second = aliasingOf(b);
    if (!first || !second || areNested(*a.root, *b.root) || (a.root == b.root && a.indirect == b.indirect))
        return true;
    return *first != Aliasing::Exclusive && *second != Aliasing::Exclusive &&
           (*first == Aliasing::Pointer || *second == Aliasing::Pointer);
}

std::string describeConflict(const SymbolicAccess& store, const SymbolicAccess& other) {
    if (store.root == nullptr)
        return "it stores through a pointer that may lead anywhere";
    if (other.root == nullptr)
        return fmt::format("a pointer or a callee may reach what it stores in '{}'", store.root->name);
    return store.root == other.root ? fmt::format("iterations may depend on each other through '{}'", store.root->name)
                                    : fmt::format("'{}' and '{}' may overlap", store.root->name, other.root->name);
}

} // namespace

bool DependenceTest::varies(const Polynomial& number) const {
    return number.has(loopIndex) ||
           std::ranges::any_of(iteration_.varying, [&](const auto& entry) { return number.has(entry.first); });
}

/// Replaces the indices of inner loops with their bounds, innermost first.
std::optional<Polynomial> DependenceTest::extreme(Polynomial number, bool greatest,
                                                  const std::vector<Polynomial>& facts) const {
    for (const auto& [symbol, range] : std::views::reverse(iteration_.varying)) {
        if (!number.has(symbol))
            continue;
        const Polynomial factor = number.factorOf(symbol);
        const bool rises = isAtLeast(factor, 0, facts);
        if (!range || varies(factor) || (!rises && !isAtLeast(Polynomial() - factor, 0, facts)))
            return std::nullopt;
        number = number.without(symbol) + (factor * (rises == greatest ? range->greatest : range->least));
        if (!number.isSmall())
            return std::nullopt;
    }
    return varies(number) ? std::nullopt : std::optional(number);
}

/// Whether two subscripts are unequal in any two different iterations.
bool DependenceTest::differ(const Polynomial& a, const Polynomial& b, const std::vector<Polynomial>& facts) const {
    const Polynomial factor = a.factorOf(loopIndex);
    if (factor != b.factorOf(loopIndex) || varies(factor) || !Polynomial(stride_).isSmall())
        return false;
    const Polynomial restOfA = a.without(loopIndex);
    const Polynomial restOfB = b.without(loopIndex);
    const std::optional<Polynomial> leastA = extreme(restOfA, false, facts);
    const std::optional<Polynomial> leastB = extreme(restOfB, false, facts);
    const std::optional<Polynomial> greatestA = extreme(restOfA, true, facts);
    const std::optional<Polynomial> greatestB = extreme(restOfB, true, facts);
    if (!leastA || !leastB || !greatestA || !greatestB)
        return false;
    if (factor == Polynomial())
        return isAtLeast(*leastA - *greatestB, 1, facts) || isAtLeast(*leastB - *greatestA, 1, facts);

    // From one iteration to the next, both subscripts move by `move`.
    const Polynomial move = factor * Polynomial(stride_);
    const std::optional<long> gap = varies(restOfA) ? std::nullopt : (restOfA - restOfB).constant();
    if (const std::optional<long> constantMove = move.constant(); gap && constantMove && *gap % *constantMove != 0)
        return true;
    const auto exceedsSpread = [&](const Polynomial& distance) {
        return isAtLeast(distance - (*greatestA - *leastB), 1, facts) &&
               isAtLeast(distance - (*greatestB - *leastA), 1, facts);
    };
    return exceedsSpread(move) || exceedsSpread(Polynomial() - move);
}

bool DependenceTest::areDisjoint(const SymbolicAccess& a, const SymbolicAccess& b) const {
    if (a.base != b.base)
        return !mayOverlap(a, b);
    if (varies(a.base) || !a.subscripts || !b.subscripts)
        return false;
    // A subscript that is zero leaves no trace. Accesses that see the array in other shapes cannot be compared.
    const bool aHasMore = a.subscripts->size() >= b.subscripts->size();
    const std::map<Polynomial, Polynomial>& more = aHasMore ? *a.subscripts : *b.subscripts;
    const std::map<Polynomial, Polynomial>& fewer = aHasMore ? *b.subscripts : *a.subscripts;
    if (!std::ranges::includes(std::views::keys(more), std::views::keys(fewer)) ||
        (more.size() != fewer.size() && !(aHasMore ? b : a).withinBounds))
        return false;
    std::vector<Polynomial> facts = a.facts;
    facts.insert(facts.end(), b.facts.begin(), b.facts.end());
    std::erase_if(facts, [&](const Polynomial& fact) { return varies(fact); });
    return std::ranges::any_of(more, [&](const auto& dimension) {
        const auto& [pitch, subscript] = dimension;
        return differ(subscript, fewer.contains(pitch) ? fewer.at(pitch) : Polynomial(), facts);
    });
}

std::string DependenceTest::findDependence(const VariableSet& own) const {
    if (!iteration_.unknownEffect.empty())
        return iteration_.unknownEffect;
    const auto isShared = [&](const SymbolicAccess& access) {
        return access.root == nullptr || access.indirect || !own.contains(access.root);
    };
    for (const SymbolicAccess& store : iteration_.accesses) {
        if (!store.written || !isShared(store))
            continue;
        for (const SymbolicAccess& other : iteration_.accesses)
            if (isShared(other) && !areDisjoint(store, other))
                return describeConflict(store, other);
    }
    return "";
}

bool DependenceTest::isIndependentBut(const Excuse& isHarmless) const {
    for (const SymbolicAccess& store : iteration_.accesses)
        for (const SymbolicAccess& other : iteration_.accesses)
            if (store.written && !areDisjoint(store, other) &&
                (store.place == nullptr || other.place == nullptr || !isHarmless(*store.place, *other.place)))
                return false;
    return iteration_.unknownEffect.empty();
}

bool DependenceTest::isDividedAmongIterations(const Variable& array) const {
    for (const SymbolicAccess& store : iteration_.accesses)
        for (const SymbolicAccess& other : iteration_.accesses)
            if (store.written && (store.root == nullptr || (store.root == &array && other.root == &array)) &&
                !areDisjoint(store, other))
                return false;
    return iteration_.unknownEffect.empty();
}

long DependenceTest::contiguousAccesses() const {
    return std::ranges::count_if(iteration_.accesses, [](const SymbolicAccess& access) {
        return access.finestSubscript.factorOf(loopIndex).constant().value_or(0) != 0;
    });
}

} // namespace dvm::analysis
