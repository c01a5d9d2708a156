#include "translator/analysis/accesses/access_patterns.h"

#include "core-runtime/include/dvmh_kernel_tiling.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace dvm::analysis {
namespace {

/// The dependence test's answer: how two iterations must differ for two accesses to use the same element.
struct DistanceSolution {
    std::vector<std::optional<long>> distance; ///< Nothing for an axis that the subscripts leave free.
    bool possible = true;
    bool exact = true; ///< At that distance the accesses are certain to use the same element.

    void require(int axis, long steps) {
        possible &= distance[axis].value_or(steps) == steps;
        distance[axis] = steps;
    }

    void compare(const Linear& a, const Linear& b) {
        if (!a.isSimple() || !a.isParallelTo(b)) {
            exact = false;
            return;
        }
        const long gap = b.constant - a.constant;
        const long scale = a.ofAxis.empty() ? 0 : a.ofAxis.begin()->second;
        possible &= scale != 0 ? gap % scale == 0 : gap == 0;
        if (scale != 0)
            require(a.ofAxis.begin()->first, gap / scale);
    }

    [[nodiscard]] Distance orZero() const {
        Distance known;
        for (const std::optional<long>& steps : distance)
            known.push_back(steps.value_or(0));
        return known;
    }
};

/// The access's index in the dimension with this pitch. A missing subscript is zero, as lowering may leave those out.
Linear indexAt(const ElementAccess& access, const Linear& pitch) {
    const auto found = std::ranges::find(access.subscripts, pitch, &Subscript::pitch);
    return found != access.subscripts.end() ? found->index : Linear();
}

/// Solves for the distance from an iteration that makes access `b` to the one in which `a` uses the same element.
DistanceSolution solveDistance(const ElementAccess& a, const ElementAccess& b, std::size_t depth) {
    DistanceSolution solution{std::vector<std::optional<long>>(depth)};
    for (const ElementAccess* access : {&a, &b})
        for (const Subscript& subscript : access->subscripts)
            solution.compare(indexAt(a, subscript.pitch), indexAt(b, subscript.pitch));
    return solution;
}

/// Whether the access is direct, has loop-invariant pitches, and stays within the element that its subscripts select.
bool isPlain(const ElementAccess& access) {
    const auto hasFixedPitch = [](const Subscript& s) { return s.pitch.othersAreFixed && s.pitch.ofAxis.empty(); };
    return access.array != nullptr && !access.indirect && access.memberOffset >= 0 &&
           access.memberOffset + access.place->type->size <= access.array->type->size &&
           std::ranges::all_of(access.subscripts, hasFixedPitch);
}

bool showsEveryAccess(const LoopAccesses& accesses) {
    return accesses.complete &&
           std::ranges::all_of(accesses.elements, [](const ElementAccess& access) { return access.array != nullptr; });
}

/// Adds the access to the stream and returns the number of its offset; nothing if it does not belong there.
std::optional<std::size_t> join(Stream& stream, const ElementAccess& access, std::size_t depth) {
    const ElementAccess& first = stream.first;
    const model::Type& type = *access.place->type;
    if (!isPlain(access) || access.array != first.array || &type != first.place->type || type.isAggregate() ||
        type.holdsPointers || access.place->bits.width > 0 || access.memberOffset != first.memberOffset)
        return std::nullopt;
    const DistanceSolution solution = solveDistance(first, access, depth);
    if (!solution.possible || !solution.exact || std::ranges::count(solution.distance, std::optional<long>()) > 0)
        return std::nullopt;
    const std::size_t number = std::ranges::find(stream.offsets, solution.orZero()) - stream.offsets.begin();
    if (number == dvmh::mostStreamOffsets || (access.written && number > 0))
        return std::nullopt;
    if (number == stream.offsets.size())
        stream.offsets.push_back(solution.orZero());
    return stream.places[access.place] = number;
}

std::optional<std::set<Distance>> findDistances(const model::CarriedDependence& carried, const LoopAccesses& accesses,
                                                std::size_t depth) {
    // An array that the body never names is used under another name, or by a function.
    if (!showsEveryAccess(accesses) || std::ranges::count(accesses.elements, carried.array, &ElementAccess::array) == 0)
        return std::nullopt;
    std::set<Distance> distances;
    for (const ElementAccess& other : accesses.elements) {
        if (other.array != carried.array)
            continue;
        if (!isPlain(other))
            return std::nullopt;
        for (const ElementAccess& store : accesses.elements) {
            if (store.array != carried.array || !store.written)
                continue;
            const DistanceSolution solution = solveDistance(store, other, depth);
            const auto isUnknown = [&](const dvmh::Walk& walk) {
                return walk.axis >= 0 && !solution.distance[walk.axis];
            };
            if (!solution.possible)
                continue;
            if (std::ranges::any_of(carried.dimensions, isUnknown))
                return std::nullopt;
            distances.insert(solution.orZero());
        }
    }
    distances.erase(Distance(depth));
    return distances;
}

std::vector<Stream> findStreams(const LoopAccesses& accesses, std::size_t depth) {
    if (!showsEveryAccess(accesses) || depth > dvmh::mostStagedAxes)
        return {};
    std::vector<ElementAccess> storesFirst = accesses.elements;
    std::ranges::stable_partition(storesFirst, &ElementAccess::written);
    std::vector<Stream> streams;
    model::VariableSet written;
    model::VariableSet irregular;
    for (const ElementAccess& access : storesFirst) {
        const auto accepts = [&](Stream& stream) { return join(stream, access, depth).has_value(); };
        if (std::ranges::any_of(streams, accepts))
            continue;
        const bool changes = written.contains(access.array);
        if (Stream fresh{access}; !changes && accepts(fresh))
            streams.push_back(std::move(fresh));
        else if (changes)
            irregular.insert(access.array);
        if (access.written)
            written.insert(access.array);
    }
    std::erase_if(streams, [&](const Stream& stream) { return irregular.contains(stream.first.array); });
    streams.resize(std::min<std::size_t>(streams.size(), dvmh::mostStreams));
    return streams;
}

std::vector<int> findMemoryOrder(const LoopAccesses& accesses, std::size_t depth) {
    // An axis costs one for each faster dimension whose subscript varies, since that makes its own stride large.
    std::vector<int> costs(depth);
    for (const ElementAccess& access : accesses.elements) {
        int faster = 0;
        for (const Subscript& subscript : llvm::reverse(access.subscripts)) {
            const Linear& index = subscript.index;
            for (const auto& [axis, scale] : index.ofAxis)
                costs[axis] += faster + static_cast<int>(std::ranges::count_if(index.ofAxis, [&](const auto& other) {
                                   return std::abs(other.second) < std::abs(scale);
                               }));
            for (const int axis : index.hiddenAxes)
                costs[axis] += faster + (index.ofAxis.empty() ? 0 : 1);
            faster += !index.ofAxis.empty() || !index.othersAreFixed ? 1 : 0;
        }
    }
    std::vector<int> order(depth);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int axis) { return costs[axis]; });
    return order;
}

/// The axis along which the access is contiguous, if each iteration has an element of its own.
std::optional<int> contiguousAxis(const ElementAccess& access, std::size_t depth) {
    std::set<int> axes;
    for (const Subscript& subscript : access.subscripts) {
        axes.insert(subscript.index.hiddenAxes.begin(), subscript.index.hiddenAxes.end());
        for (const auto& [axis, scale] : subscript.index.ofAxis)
            axes.insert(axis);
    }
    if (axes.size() == depth)
        for (const auto& [axis, scale] : access.subscripts.back().index.ofAxis)
            if (std::abs(scale) == 1)
                return axis;
    return std::nullopt;
}

/// If accesses are contiguous along different axes, puts two of those last in the order. That of the stores becomes the
/// fastest, since a cache gathers scattered loads far better than scattered stores.
void orderForTransposition(AccessPatterns& patterns) {
    std::vector<int>& order = patterns.order;
    std::set<int> contiguous;
    std::set<int> ofStores;
    for (const ElementAccess& access : patterns.accesses.elements)
        if (const std::optional<int> axis = contiguousAxis(access, order.size())) {
            contiguous.insert(*axis);
            if (access.written)
                ofStores.insert(*axis);
        }
    patterns.transposes = contiguous.size() > 1;
    if (patterns.transposes)
        std::ranges::stable_sort(order, {}, [&](int axis) { return contiguous.count(axis) + ofStores.count(axis); });
}

} // namespace

AccessPatterns findAccessPatterns(const model::Step& step) {
    const std::size_t depth = step.axes.size();
    AccessPatterns patterns{findElementAccesses(step)};
    patterns.order = findMemoryOrder(patterns.accesses, depth);
    for (const model::CarriedDependence& carried : step.carried)
        patterns.distances.push_back(findDistances(carried, patterns.accesses, depth));
    if (!step.carried.empty())
        patterns.streams = findStreams(patterns.accesses, depth);
    else if (depth > 1)
        orderForTransposition(patterns);
    return patterns;
}

} // namespace dvm::analysis
