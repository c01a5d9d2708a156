#include "core-runtime/distributed/mapping/routes.h"

namespace dvm {
namespace {

void addRoutes(std::vector<Route>& routes, int peer, const Box& owned, const std::vector<Box>& wishes) {
    for (const Box& wish : wishes)
        if (Box box = intersection(wish, owned); !isEmpty(box))
            routes.push_back({peer, std::move(box)});
}

} // namespace

Routes planRoutes(const Mapping& owners, int rank, const Wishes& wishesOf) {
    const Box owned = owners.ownedBy(rank);
    const std::vector<Box> wishes = wishesOf(rank);
    Routes routes;
    // Each begins with the process after itself, so that they do not all send to the same one at once.
    for (int turn = 1, processes = owners.processes(); turn <= processes; ++turn) {
        const int peer = (rank + turn) % processes;
        if (!isEmpty(owned) && owners.supplies(rank, peer))
            addRoutes(routes.sends, peer, owned, wishesOf(peer));
        if (!wishes.empty() && owners.supplies(peer, rank))
            addRoutes(routes.receives, peer, owners.ownedBy(peer), wishes);
    }
    return routes;
}

} // namespace dvm
