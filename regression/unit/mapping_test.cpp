#include "core-runtime/distributed/mapping/relay.h"
#include "core-runtime/process/fault.h"
#include "regression/unit/support.h"

#include <cmath>
#include <deque>
#include <map>
#include <set>

namespace dvm::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSubsetOf;

using Ranks = std::set<int>;
using Points = std::multiset<Point>; ///< A point that comes twice shows.

Points pointsIn(const std::vector<Box>& boxes) {
    Points points;
    for (const Box& box : boxes)
        for (Point& point : pointsOf(box))
            points.insert(std::move(point));
    return points;
}

Box boxOf(const std::vector<Index>& extents) {
    Box box;
    for (const Index extent : extents)
        box.push_back({0, extent - 1});
    return box;
}

std::vector<Index> randomNumbers(Random& random, Index count, Interval range) {
    std::vector<Index> numbers(count);
    for (Index& number : numbers)
        number = random.between(range.first, range.last);
    return numbers;
}

std::vector<int> randomOrder(Random& random, std::size_t count) {
    std::vector<int> order;
    for (int next = 0; order.size() < count; ++next)
        order.insert(order.begin() + random.between(0, next), next);
    return order;
}

std::vector<double> randomWeights(Random& random, Index count) {
    const std::vector<Index> numbers = randomNumbers(random, count, {0, 5});
    std::vector<double> weights(numbers.begin(), numbers.end());
    weights[random.between(0, count - 1)] += 0.5;
    return weights;
}

Widths randomWidths(Random& random, std::size_t rank) {
    Widths widths(rank);
    for (Width& width : widths)
        width = {random.between(0, 3), random.between(0, 3)};
    return widths;
}

Cuts randomCuts(Random& random, Index extent, int processes) {
    switch (random.between(0, 4)) {
    case 0: return cutInMultiples(extent, processes, std::gcd(extent, Index{6}));
    case 1: return cutByWeights(extent, processes, randomWeights(random, random.between(1, extent)));
    case 2: {
        std::vector<Index> sizes(processes);
        for (Index element = 0; element < extent; ++element)
            ++sizes[random.between(0, processes - 1)];
        return cutBySizes(extent, sizes);
    }
    default: return cutEvenly(extent, processes);
    }
}

Grid smallGrid(Random& random) {
    const Index axes = random.between(1, 3);
    const std::vector<Index> sizes = randomNumbers(random, axes, {1, axes == 1 ? 7 : 3});
    return {{sizes.begin(), sizes.end()}};
}

Grid largeGrid(Random& random) {
    const std::vector<Grid> grids{{{4096}}, {{64, 64}}, {{16, 16, 16}}, {{8, 8, 8, 8}}, {{3, 455, 3}}};
    return grids[random.between(0, std::ssize(grids) - 1)];
}

/// A mapping, and beside it the owners of each point as the language defines them.
struct Layout {
    Mapping mapping;
    std::map<Point, Ranks> owners;

    [[nodiscard]] Points ownedBy(int rank) const {
        Points points;
        for (const auto& [point, ranks] : owners)
            if (ranks.contains(rank))
                points.insert(point);
        return points;
    }
};

Ranks ownersUnder(const Grid& grid, const std::vector<Mapping::Split>& splits, const Point& point) {
    Ranks ranks{0};
    for (std::size_t axis = 0; axis < splits.size(); ++axis) {
        const auto& [processes, dimension, cuts] = splits[axis];
        Ranks longer;
        for (Index p = 0; p < processes.size(); ++p)
            if (!dimension || (cuts[p] <= point[*dimension] && point[*dimension] < cuts[p + 1]))
                for (const int rank : ranks)
                    longer.insert(static_cast<int>((rank * grid.sizes[axis]) + processes.first + p));
        ranks = std::move(longer);
    }
    return ranks;
}

Layout distributed(const Grid& grid, const std::vector<Index>& extents, const std::vector<Mapping::Split>& splits) {
    Layout layout{Mapping(grid, extents, splits)};
    for (const Point& point : pointsOf(boxOf(extents)))
        layout.owners[point] = ownersUnder(grid, splits, point);
    return layout;
}

Layout randomlyDistributed(Random& random, const Grid& grid, const std::vector<Index>& extents) {
    std::vector<int> unsplit = randomOrder(random, extents.size());
    std::vector<Mapping::Split> splits;
    for (const int size : grid.sizes) {
        const Interval all{0, size - 1};
        Mapping::Split& split = splits.emplace_back(Mapping::Split{random.oneIn(5) ? random.intervalIn(all) : all});
        if (unsplit.empty() || random.oneIn(6))
            continue;
        split.dimension = unsplit.back();
        split.cuts = randomCuts(random, extents[unsplit.back()], static_cast<int>(split.processes.size()));
        unsplit.pop_back();
    }
    return distributed(grid, extents, splits);
}

Box imageOf(const Point& point, const Alignment& alignment, Box target) {
    for (std::size_t d = 0; d < target.size(); ++d)
        if (const Image& image = alignment[d]; image.dimension != Image::everywhere) {
            const Index index = image.offset + (image.dimension >= 0 ? image.scale * point[image.dimension] : 0);
            target[d] = {index, index};
        }
    return target;
}

/// Takes as many of the target's indices as it likes, so it also chooses the extent.
Image randomImage(Random& random, int dimension, Index& extent, Index targetExtent) {
    const Index stride = random.oneIn(3) ? random.between(2, 3) : 1;
    const Index most = divideUp(targetExtent, stride);
    extent = random.between(divideUp(most, 2), most);
    const Index span = (extent - 1) * stride;
    const Index first = random.between(0, targetExtent - 1 - span);
    return random.oneIn(3) ? Image{dimension, -stride, first + span} : Image{dimension, stride, first};
}

Layout randomlyAligned(Random& random, const Layout& target) {
    const Index rank = random.between(1, 3);
    std::vector<Index> extents = randomNumbers(random, rank, {1, 3});
    std::vector<int> unused = randomOrder(random, rank);
    Alignment alignment;
    for (const Index targetExtent : target.mapping.extents())
        if (unused.empty() || random.oneIn(4)) {
            alignment.push_back(random.oneIn(2) ? Image{}
                                                : Image{Image::constant, 0, random.between(0, targetExtent - 1)});
        } else {
            alignment.push_back(randomImage(random, unused.back(), extents[unused.back()], targetExtent));
            unused.pop_back();
        }
    Layout layout{target.mapping.aligned(extents, alignment)};
    for (const Point& point : pointsOf(boxOf(extents)))
        for (const Point& image : pointsOf(imageOf(point, alignment, target.mapping.bounds())))
            layout.owners[point].merge(Ranks(target.owners.at(image)));
    return layout;
}

Layout randomLayout(Random& random, const Grid& grid) {
    const Index rank = random.between(1, 3);
    Layout layout = randomlyDistributed(random, grid, randomNumbers(random, rank, {1, 18 / rank}));
    for (Index links = random.between(0, 2); links > 0; --links)
        layout = randomlyAligned(random, layout);
    return layout;
}

/// Four elements a process along each axis: too many points for a table of owners.
Mapping blocksOver(const Grid& grid) {
    std::vector<Index> extents;
    std::vector<Mapping::Split> splits;
    for (const int size : grid.sizes) {
        splits.push_back({{0, size - 1}, static_cast<int>(extents.size()), cutEvenly((4 * size) + 1, size)});
        extents.push_back((4 * size) + 1);
    }
    return {grid, extents, splits};
}

int randomRank(Random& random, const Mapping& mapping) {
    return static_cast<int>(random.between(0, mapping.processes() - 1));
}

TEST(Grid, RanksCountThePointsInRowMajorOrder) {
    const Grid grid{{3, 1, 4, 2}};
    const std::vector<Point> points = pointsOf(boxOf({3, 1, 4, 2}));
    ASSERT_EQ(grid.processes(), std::ssize(points));
    for (int rank = 0; rank < grid.processes(); ++rank)
        for (std::size_t axis = 0; axis < grid.sizes.size(); ++axis)
            EXPECT_EQ(grid.coordinate(rank, axis), points[rank][axis]);
}

TEST(Formats, BlocksBeginWhereTheLanguageSays) {
    EXPECT_THAT(cutEvenly(10, 4), ElementsAre(0, 2, 5, 7, 10));
    EXPECT_THAT(cutEvenly(2, 4), ElementsAre(0, 1, 2, 2, 2));
    EXPECT_THAT(cutEvenly(0, 2), ElementsAre(0, 0, 0));
    EXPECT_THAT(cutInMultiples(15, 3, 3), ElementsAre(0, 3, 9, 15));
    EXPECT_THAT(cutBySizes(5, {4, 0, 1}), ElementsAre(0, 4, 4, 5));
    EXPECT_THAT(cutByWeights(8, 2, {3, 1, 1, 1}), ElementsAre(0, 2, 8));
}

TEST(Formats, BlocksDifferByOneUnitAtMostHoweverLarge) {
    forSeeds(100, [](Random& random) {
        const int processes = static_cast<int>(random.between(1, 4096));
        const Index units = random.between(1, 5000) << random.between(0, 46);
        const Index unit = random.between(1, 7);
        const Cuts cuts = cutInMultiples(units * unit, processes, unit);
        ASSERT_EQ(std::ssize(cuts), processes + 1);
        EXPECT_EQ(cuts.front(), 0);
        EXPECT_EQ(cuts.back(), units * unit);
        std::set<Index> sizes;
        for (int p = 0; p < processes; ++p)
            sizes.insert(cuts[p + 1] - cuts[p]);
        EXPECT_THAT(sizes, IsSubsetOf({units / processes * unit, ((units / processes) + 1) * unit}));
    });
}

TEST(Formats, WeightedCutsLieAtTheChunkNearestToAnEqualShare) {
    forSeeds(300, [](Random& random) {
        const int processes = static_cast<int>(random.between(1, random.oneIn(30) ? 4096 : 9));
        const std::vector<double> weights = randomWeights(random, random.between(1, 20));
        const Index extent = std::ssize(weights) + random.between(0, 50);
        std::map<Index, double> weightBefore{{0, 0}};
        double total = 0;
        for (Index chunk = 1; chunk <= std::ssize(weights); ++chunk)
            weightBefore[chunk * extent / std::ssize(weights)] = total += weights[chunk - 1];
        const Cuts cuts = cutByWeights(extent, processes, weights);
        ASSERT_EQ(std::ssize(cuts), processes + 1);
        ASSERT_TRUE(cuts.front() == 0 && cuts.back() == extent && std::ranges::is_sorted(cuts));
        for (int p = 0; p < processes; ++p) {
            ASSERT_TRUE(weightBefore.contains(cuts[p]));
            const double share = total * p / processes;
            for (const auto& [place, weight] : weightBefore)
                ASSERT_LE(std::abs(weightBefore[cuts[p]] - share), std::abs(weight - share) + 1e-9);
        }
    });
}

TEST(Formats, ImpossibleOnesAreRefused) {
    EXPECT_THROW(cutInMultiples(10, 2, 3), Fault);
    EXPECT_THROW(cutInMultiples(10, 2, 0), Fault);
    EXPECT_THROW(cutBySizes(5, {2, 2}), Fault);
    EXPECT_THROW(cutBySizes(5, {-1, 3, 3}), Fault);
    for (const std::vector<double>& weights :
         std::vector<std::vector<double>>{{}, {0, 0}, {2, -1}, {1, std::nan("")}, {1, HUGE_VAL}})
        EXPECT_THROW(cutByWeights(5, 2, weights), Fault);
}

TEST(Formats, TheScaleOfWeightsDoesNotMatter) {
    for (const double weight : {std::ldexp(1, -1000), 1.0, std::ldexp(1, 1021)})
        EXPECT_THAT(cutByWeights(8, 4, std::vector(4, weight)), ElementsAre(0, 2, 4, 6, 8)) << weight;
}

void expectOwnersOfModel(const Layout& layout) {
    const Mapping& mapping = layout.mapping;
    std::map<Point, Ranks> owners;
    std::map<Point, Ranks> primaries;
    for (int rank = 0; rank < mapping.processes(); ++rank)
        for (const Point& point : pointsOf(mapping.ownedBy(rank))) {
            owners[point].insert(rank);
            if (mapping.isPrimary(rank))
                primaries[point].insert(rank);
        }
    ASSERT_EQ(owners, layout.owners);
    for (const auto& [point, ranks] : layout.owners) {
        ASSERT_EQ(primaries[point], Ranks{mapping.ownerOf(point)});
        ASSERT_EQ(mapping.isOwnedByAll(point), std::ssize(ranks) == mapping.processes());
    }
}

TEST(Mapping, EachElementHasTheOwnersOfTheModel) {
    forSeeds(600, [](Random& random) { expectOwnersOfModel(randomLayout(random, smallGrid(random))); });
}

TEST(Mapping, EachElementHasTheOwnersOfTheModelOnThousandsOfProcesses) {
    forSeeds(20, [](Random& random) { expectOwnersOfModel(randomLayout(random, largeGrid(random))); });
}

TEST(Mapping, ADimensionIsSplitIfOwnersChangeAlongIt) {
    forSeeds(300, [](Random& random) {
        const Layout layout = randomLayout(random, smallGrid(random));
        for (int d = 0; d < std::ssize(layout.mapping.extents()); ++d) {
            const auto differsFromFirst = [&](const auto& entry) {
                Point first = entry.first;
                first[d] = 0;
                return layout.owners.at(first) != entry.second;
            };
            EXPECT_EQ(layout.mapping.splits(d), std::ranges::any_of(layout.owners, differsFromFirst));
        }
    });
}

TEST(Mapping, AProcessThatOwnsNothingHasShadowsWhereItsPartWouldLie) {
    const Mapping whole({{3}}, {12}, {{{0, 2}, 0, cutEvenly(12, 3)}});
    const Mapping inner = whole.aligned({4}, {{0, 1, 4}});
    EXPECT_TRUE(isEmpty(inner.ownedBy(0)) && isEmpty(inner.ownedBy(2)));
    EXPECT_THAT(inner.shadowsOf(0, {{1, 2}}, false), ElementsAre(Box{{0, 1}}));
    EXPECT_THAT(inner.shadowsOf(2, {{1, 2}}, false), ElementsAre(Box{{3, 3}}));
}

/// The points that are not owned, but within the widths of one that is.
Points shadowsAround(const Points& owned, const Box& bounds, const Widths& widths, bool corners) {
    std::set<Point> reached(owned.begin(), owned.end());
    for (std::size_t d = 0; d < bounds.size(); ++d)
        for (Point point : corners ? Points(reached.begin(), reached.end()) : owned) {
            const Interval reach = bounds[d] & Interval{point[d] - widths[d].low, point[d] + widths[d].high};
            for (point[d] = reach.first; point[d] <= reach.last; ++point[d])
                reached.insert(point);
        }
    std::erase_if(reached, [&](const Point& point) { return owned.contains(point); });
    return {reached.begin(), reached.end()};
}

TEST(Mapping, ShadowsAreTheCellsWithinReachOfOwnedOnes) {
    forSeeds(300, [](Random& random) {
        const Layout layout = randomLayout(random, smallGrid(random));
        const Mapping& mapping = layout.mapping;
        const Widths widths = randomWidths(random, mapping.extents().size());
        for (int rank = 0; rank < mapping.processes(); ++rank) {
            const Points owned = layout.ownedBy(rank);
            Points held = pointsIn(mapping.shadowsOf(rank, widths, true));
            held.insert(owned.begin(), owned.end());
            ASSERT_EQ(pointsIn({mapping.heldBy(rank, widths)}), held);
            ASSERT_EQ(pointsIn({mapping.widened(widths).ownedBy(rank)}), held);
            if (owned.empty())
                continue;
            for (const bool corners : {false, true})
                ASSERT_EQ(pointsIn(mapping.shadowsOf(rank, widths, corners)),
                          shadowsAround(owned, mapping.bounds(), widths, corners));
        }
    });
}

std::vector<Box> boxesFor(int peer, const std::vector<Route>& routes) {
    std::vector<Box> boxes;
    for (const Route& route : routes)
        if (route.peer == peer)
            boxes.push_back(route.box);
    return boxes;
}

Ranks peersIn(const Routes& routes) {
    Ranks peers;
    for (const std::vector<Route>* side : {&routes.sends, &routes.receives})
        for (const Route& route : *side)
            peers.insert(route.peer);
    return peers;
}

void expectPeersAgree(int rank, const std::function<Routes(int)>& routesOf) {
    const Routes own = routesOf(rank);
    for (const int peer : peersIn(own)) {
        const Routes theirs = routesOf(peer);
        ASSERT_EQ(boxesFor(peer, own.sends), boxesFor(rank, theirs.receives));
        ASSERT_EQ(boxesFor(peer, own.receives), boxesFor(rank, theirs.sends));
    }
}

Points pointsReceived(const Routes& routes) {
    Points points;
    for (const Route& route : routes.receives)
        points.merge(pointsIn({route.box}));
    return points;
}

void expectWishesGranted(const Layout& source, const Wishes& wishesOf) {
    std::vector<Routes> all;
    for (int rank = 0; rank < source.mapping.processes(); ++rank)
        all.push_back(planRoutes(source.mapping, rank, wishesOf));
    for (int rank = 0; rank < source.mapping.processes(); ++rank) {
        expectPeersAgree(rank, [&](int process) { return all[process]; });
        ASSERT_EQ(pointsReceived(all[rank]), pointsIn(wishesOf(rank)));
        for (const auto& [peer, box] : all[rank].receives)
            for (const Point& point : pointsOf(box)) {
                const Ranks& owners = source.owners.at(point);
                ASSERT_TRUE(owners.contains(rank) ? peer == rank : owners.contains(peer));
            }
    }
}

TEST(Routes, EachShadowCellComesOnceFromAnOwner) {
    forSeeds(400, [](Random& random) {
        const Layout layout = randomLayout(random, smallGrid(random));
        const Widths widths = randomWidths(random, layout.mapping.extents().size());
        const bool corners = random.oneIn(2);
        expectWishesGranted(layout, [&](int rank) { return layout.mapping.shadowsOf(rank, widths, corners); });
    });
}

TEST(Routes, RemappingBringsEachNewPartOnceAndMovesNothingThatIsThere) {
    forSeeds(400, [](Random& random) {
        const Grid grid = smallGrid(random);
        const Layout before = randomLayout(random, grid);
        const Mapping after = randomlyDistributed(random, grid, before.mapping.extents()).mapping;
        expectWishesGranted(before, [&](int rank) { return std::vector<Box>{after.ownedBy(rank)}; });
    });
}

// A plan takes time in proportion to the grid, so on large ones only one process and its peers make theirs.
TEST(Routes, NeighboursAgreeOnShadowsAmongThousandsOfProcesses) {
    forSeeds(10, [](Random& random) {
        const Mapping mapping = blocksOver(largeGrid(random));
        const Widths widths = randomWidths(random, mapping.extents().size());
        const bool corners = random.oneIn(2);
        const Wishes shadows = [&](int rank) { return mapping.shadowsOf(rank, widths, corners); };
        const int rank = randomRank(random, mapping);
        expectPeersAgree(rank, [&](int process) { return planRoutes(mapping, process, shadows); });
        EXPECT_EQ(pointsReceived(planRoutes(mapping, rank, shadows)),
                  shadowsAround(pointsIn({mapping.ownedBy(rank)}), mapping.bounds(), widths, corners));
    });
}

TEST(Routes, PeersAgreeOnATranspositionAmongThousandsOfProcesses) {
    const Mapping before = blocksOver({{32, 128}});
    const Mapping after({{32, 128}}, before.extents(),
                        {{{0, 31}, 1, cutEvenly(513, 32)}, {{0, 127}, 0, cutEvenly(129, 128)}});
    const Wishes newPart = [&](int rank) { return std::vector<Box>{after.ownedBy(rank)}; };
    forSeeds(10, [&](Random& random) {
        const int rank = randomRank(random, before);
        expectPeersAgree(rank, [&](int process) { return planRoutes(before, process, newPart); });
        EXPECT_EQ(pointsReceived(planRoutes(before, rank, newPart)), pointsIn(newPart(rank)));
    });
}

using Values = std::map<Point, std::uint64_t>;

/// A loop that updates an array in place. Any read of a value that is too old or too new changes the result.
struct Sweep {
    Sweep(const Mapping& array, const std::vector<Index>& counts, Alignment subscripts, std::vector<Point> offsets)
        : loop(array.aligned(counts, subscripts)), on(std::move(subscripts)), reads(std::move(offsets)),
          relayed{&array, {}, Widths(on.size())} {
        dependences.axes.resize(counts.size());
        for (const Image& image : on)
            relayed.walks.push_back({image.dimension, image.scale, image.offset, image.offset});
        for (const Point& read : reads) {
            std::vector<Index> distance(counts.size());
            bool meetsAWrite = true;
            for (std::size_t d = 0; d < on.size(); ++d) {
                Width& length = relayed.lengths[d];
                length = {std::max(length.low, -read[d]), std::max(length.high, read[d])};
                distance[on[d].dimension] = read[d] / on[d].scale;
                meetsAWrite &= read[d] % on[d].scale == 0;
            }
            if (meetsAWrite)
                dependences.add(distance);
        }
    }

    [[nodiscard]] std::vector<RelayTile> plan(Index stages, int rank) const {
        return planRelay(loop, dependences, {relayed}, stages, rank);
    }

    void run(const Box& iterations, Values& values) const {
        const Box bounds = relayed.mapping->bounds();
        for (const Point& iteration : pointsOf(iterations)) {
            const Point written = pointsOf(imageOf(iteration, on, bounds))[0];
            std::uint64_t value = values.at(written) + 1;
            for (Point point : reads) {
                std::ranges::transform(point, written, point.begin(), std::plus());
                if (std::ranges::equal(bounds, point, &Interval::contains))
                    value = (value * 0x9e3779b97f4a7c15) + values.at(point);
            }
            values.at(written) = value;
        }
    }

    Mapping loop;
    Alignment on;
    std::vector<Point> reads; ///< From the element that is written.
    RelayedArray relayed;
    Dependences dependences;
};

Sweep randomSweep(Random& random, const Mapping& array) {
    const std::vector<Index>& extents = array.extents();
    std::vector<Index> counts(extents.size());
    Alignment on;
    for (const int axis : randomOrder(random, extents.size()))
        on.push_back(randomImage(random, axis, counts[axis], extents[on.size()]));
    std::vector<Point> reads(random.between(1, 4), Point(extents.size()));
    for (Point& read : reads)
        for (Index& offset : read)
            offset = random.oneIn(3) ? 0 : random.between(-2, 2);
    return {array, counts, on, reads};
}

Sweep gaussSeidel(const Mapping& array) {
    const std::size_t rank = array.extents().size();
    Alignment on;
    std::vector<Point> reads;
    for (std::size_t d = 0; d < rank; ++d) {
        on.push_back({static_cast<int>(d), 1, 0});
        for (const Index offset : {-1, 1})
            reads.emplace_back(rank)[d] = offset;
    }
    return {array, array.extents(), on, reads};
}

Values initialValues(const Box& box) {
    Values values;
    for (const Point& point : pointsOf(box))
        values[point] = std::accumulate(point.begin(), point.end(), Index{1},
                                        [](Index sum, Index index) { return (sum * 1009) + index; });
    return values;
}

/// Runs every process's plan on its own copy of its part. As in MPI, messages between two processes keep their order,
/// and only receiving waits.
class RelaySimulation {
public:
    RelaySimulation(const Sweep& sweep, Index stages) : sweep_(sweep) {
        for (int rank = 0; rank < sweep.loop.processes(); ++rank)
            processes_.push_back(
                {sweep.plan(stages, rank), initialValues(sweep.relayed.mapping->heldBy(rank, sweep.relayed.lengths))});
    }

    void expectSerialResult() {
        for (bool moved = true; moved;) {
            moved = false;
            for (int rank = 0; rank < std::ssize(processes_); ++rank)
                while (runNextTile(rank))
                    moved = true;
        }
        const Mapping& array = *sweep_.relayed.mapping;
        Values serial = initialValues(array.bounds());
        sweep_.run(sweep_.loop.bounds(), serial);
        for (int rank = 0; rank < std::ssize(processes_); ++rank) {
            const Process& process = processes_[rank];
            ASSERT_EQ(process.iterations.size(), process.plan.size()) << "process " << rank << " waits for ever";
            ASSERT_EQ(pointsIn(process.iterations), pointsIn({sweep_.loop.ownedBy(rank)}));
            for (const auto& [sender, messages] : process.inbox)
                ASSERT_THAT(messages, IsEmpty());
            for (const Point& point : pointsOf(array.ownedBy(rank)))
                ASSERT_EQ(process.values.at(point), serial.at(point)) << testing::PrintToString(point);
        }
    }

private:
    struct Process {
        std::vector<RelayTile> plan;
        Values values;
        std::vector<Box> iterations; ///< Of the tiles that have run.
        std::map<int, std::deque<Values>> inbox;
    };

    bool runNextTile(int rank) {
        Process& process = processes_[rank];
        if (process.iterations.size() == process.plan.size())
            return false;
        const RelayTile& tile = process.plan[process.iterations.size()];
        std::map<int, std::size_t> awaited;
        for (const auto& [array, route] : tile.receives)
            if (++awaited[route.peer] > process.inbox[route.peer].size())
                return false;
        for (const auto& [array, route] : tile.receives) {
            std::deque<Values>& messages = process.inbox[route.peer];
            EXPECT_EQ(std::ssize(messages.front()), volumeOf(route.box));
            for (const Point& point : pointsOf(route.box))
                process.values.at(point) = messages.front().at(point);
            messages.pop_front();
        }
        sweep_.run(process.iterations.emplace_back(tile.iterations), process.values);
        for (const auto& [array, route] : tile.sends) {
            Values& message = processes_[route.peer].inbox[rank].emplace_back();
            for (const Point& point : pointsOf(route.box))
                message[point] = process.values.at(point);
        }
        return true;
    }

    const Sweep& sweep_;
    std::vector<Process> processes_;
};

TEST(Relay, EveryPlanEndsWithTheSerialResult) {
    forSeeds(3000, [](Random& random) {
        const Grid grid = smallGrid(random);
        const Index rank = random.between(1, 3);
        Layout array = randomlyDistributed(random, grid, randomNumbers(random, rank, {3, 21 / rank}));
        if (random.oneIn(4))
            array = randomlyAligned(random, array);
        const Sweep sweep = randomSweep(random, array.mapping);
        RelaySimulation(sweep, random.between(0, 5)).expectSerialResult();
    });
}

TEST(Relay, HundredsOfProcessesEndWithTheSerialResult) {
    for (const Grid& grid : {Grid{{256}}, Grid{{16, 16}}, Grid{{5, 5, 5}}}) {
        const Mapping array = blocksOver(grid);
        const Sweep sweep = gaussSeidel(array);
        RelaySimulation(sweep, 3).expectSerialResult();
    }
}

TEST(Relay, NeighboursAgreeAmongThousandsOfProcesses) {
    forSeeds(6, [](Random& random) {
        const Mapping array = blocksOver(largeGrid(random));
        const Sweep sweep = gaussSeidel(array);
        const auto routesOf = [&](int rank) {
            Routes routes;
            for (const RelayTile& tile : sweep.plan(3, rank)) {
                std::ranges::transform(tile.sends, std::back_inserter(routes.sends), &RelayTile::Message::route);
                std::ranges::transform(tile.receives, std::back_inserter(routes.receives), &RelayTile::Message::route);
            }
            return routes;
        };
        const int rank = randomRank(random, array);
        EXPECT_FALSE(peersIn(routesOf(rank)).empty());
        expectPeersAgree(rank, routesOf);
    });
}

TEST(Relay, EachStageIsHandedOnBeforeTheNextBegins) {
    const Mapping array({{2}}, {8, 12}, {{{0, 1}, 0, cutEvenly(8, 2)}});
    const Sweep sweep = gaussSeidel(array);
    const std::vector<RelayTile> first = sweep.plan(3, 0);
    const std::vector<RelayTile> second = sweep.plan(3, 1);
    ASSERT_EQ(first.size(), 4U);
    ASSERT_EQ(second.size(), 4U);
    for (Index stage = 0; stage < 3; ++stage) {
        const Box edge{{3, 3}, {4 * stage, (4 * stage) + 3}};
        EXPECT_THAT(first[stage].receives, IsEmpty());
        EXPECT_THAT(first[stage].sends, ElementsAre(testing::Field(&RelayTile::Message::route, Route{1, edge})));
        EXPECT_THAT(second[stage].receives, ElementsAre(testing::Field(&RelayTile::Message::route, Route{0, edge})));
    }
}

} // namespace
} // namespace dvm::test
