#include "compare/engine/access/private_proof.h"

#include <algorithm>

namespace dvm {
namespace {

/// Whether each byte of the write has been written, in the array's present life, by the time that the read reaches it.
bool comesFirst(const SymbolicAccess& write, const SymbolicAccess& read, const SymbolicRun& run) {
    const auto movesWrite = [&](int symbol) { return write.place.address.factorOf(symbol) != 0; };
    std::vector<int> same = run.axes;
    same.insert(same.end(), write.loops.begin(), write.loops.begin() + write.loopsWithOwnCopies);
    if (!write.certain || std::ranges::any_of(same, movesWrite))
        return false;
    // A loop that does not move the write repeats all of it in each pass.
    std::vector<int> distinct;
    for (const int loop : commonLoops(write, read).subspan(write.loopsWithOwnCopies))
        (movesWrite(loop) ? distinct : same).push_back(loop);
    const bool standsFirst = &write < &read;
    if (distinct.empty())
        return standsFirst;
    const auto meetings = findMeetings(read.place, write.place, same, distinct);
    const SymbolDistance zero(distinct.size());
    return meetings && std::ranges::all_of(*meetings, [&](const SymbolDistance& distance) {
               return distance < zero || (distance == zero && standsFirst);
           });
}

bool isSet(const SymbolicAccess& read, const SymbolicRun& run) {
    std::optional<ByteSet> unset = read.place.covered({});
    for (const SymbolicAccess& write : run.accesses) {
        if (!unset || unset->empty())
            break;
        if (write.write && write.privateArray == read.privateArray && comesFirst(write, read, run))
            *unset -= write.place.covered({}).value_or(ByteSet());
    }
    return unset && unset->empty();
}

} // namespace

bool provePrivateArrays(const SymbolicRun& run, const dvmh::Step& step) {
    return std::ranges::all_of(run.accesses, [&](const SymbolicAccess& access) {
        const auto conflicts = [&](const SymbolicAccess& write) {
            return write.write && write.privateArray == access.privateArray &&
                   mayConflictInLanes(access, write, run, step);
        };
        return access.privateArray == 0 ||
               (std::ranges::none_of(run.accesses, conflicts) && (access.write || isSet(access, run)));
    });
}

} // namespace dvm
