// The interface between the checked form of a kernel and the access checker.
#pragma once

#include "dvmh_unit.h"

namespace dvmh {

/// The part that an access plays in its statement.
enum class Role : char {
    Plain,
    Accumulates, ///< `x = x + term`, or the like with `operation`.
    Flags,       ///< It stores a constant that would win under `operation`.
    Locates,     ///< It stores a location together with a new extremum.
    Copies,      ///< It moves a whole object, of which parts may be unset.
    // Atomic accesses, by what depends on the order in which they happen.
    AtomicCommutes,  ///< Nothing, as for a sum of integers.
    AtomicUnordered, ///< The value that is left in memory.
    AtomicObserved,  ///< Everything in the iteration, which uses a value that other iterations may have stored.
};

constexpr bool isAtomic(Role role) {
    return role >= Role::AtomicCommutes;
}

/// Accesses of a site that begin in this range need no further check, and so cost one comparison.
struct TrustedRange {
    Word begin;
    unsigned long span;
};

/// A load or store in a kernel or function, or the declaration of a private variable.
struct Site {
    const char* file;
    int line;
    const char* name; ///< The variable, as the source spells it there.
    int variable;     ///< The number of the region's variable, if only one is possible; otherwise -1.
    int local;        ///< The same for a private variable.
    Role role;
    Operation operation;
    bool indirect; ///< Its address is computed from the elements of an array.
    bool writes;

    unsigned slot; ///< Its place in each thread's table. It is zero until the checker first meets the site.
};

/// What one thread of the checker knows of a site. Between runs, and in slot zero, nothing is trusted.
struct SiteSlot {
    TrustedRange trusted;
    void* state;
    Word row; ///< The stored pointer that the site's latest address was counted from, if there is one.
};

constexpr bool isExtremum(Operation operation) {
    return operation == Operation::Max || operation == Operation::Min;
}

/// Whether a body that accumulates with one operation may be right under a clause that names another, as it is for
/// truth values.
constexpr bool mayStandFor(Operation clause, Operation body) {
    const auto family = [](Operation operation) {
        if (operation == Operation::Or || operation == Operation::Any)
            return Operation::Max;
        return operation == Operation::And || operation == Operation::All ? Operation::Min : operation;
    };
    return family(clause) == family(body) || (clause == Operation::Product && body == Operation::And) ||
           (clause == Operation::And && body == Operation::Product);
}

/// A loop whose iterations the lanes of a gang share, or might share, as its directive promises independence.
struct LaneLoop {
    Place directive;
    const char* index; ///< Empty if one index counts the iterations of several loops.
    /// If the loop runs in order: the names of the variables that lanes would have copies of, each between blanks.
    const char* unshared;
};

/// What a private variable holds when its life begins. Zero or more is the number of one of the step's reductions.
constexpr int startsCopied = -3; ///< The first store to each byte copies the value from around the loop.
constexpr int startsUnset = -2;
constexpr int startsSet = -1;

/// The part of the checker that kernels reach without a call.
struct Checker {
    SiteSlot* slots;
    Word firstIteration; ///< These three are counted in the serial order.
    Word endIteration;
    Word iteration;
    Word accesses;
    Word privates;          ///< How many private variables are alive.
    bool perturbsFunctions; ///< The results of mathematical functions are to be disturbed.
    bool perturbsMulAdds;   ///< The same for multiply-adds, in units in the last place of their terms.
    bool perturbsLaneSums;  ///< The same for the sums of loops for lanes, by as much as their order can change them.
    bool takesAllBranches;  ///< Each iteration also makes the accesses that depend on the data.
};

} // namespace dvmh

extern "C" {
/// These two record an access and return the address to use, which is another one if the access is out of bounds.
char* dvmh_check_read(dvmh::Checker* checker, char* address, dvmh::Word bytes, dvmh::Site* site);
char* dvmh_check_write(dvmh::Checker* checker, char* address, dvmh::Word bytes, dvmh::Site* site);
/// Whether a read there would be within bounds, and need not be recorded.
bool dvmh_check_probe(dvmh::Checker* checker, char* address, dvmh::Word bytes, dvmh::Site* site);
/// Gives the site a slot.
void dvmh_check_site(dvmh::Checker* checker, dvmh::Site* site);
/// The subscript has left its bounds.
void dvmh_check_subscript(dvmh::Checker* checker, dvmh::Word value, dvmh::Word lower, dvmh::Word extent, int dimension,
                          dvmh::Site* site);
void dvmh_check_private(dvmh::Checker* checker, char* address, dvmh::Word bytes, int start, dvmh::Site* site);
/// The life of the latest private variable, which `startsCopied`, is about to end.
void dvmh_check_copy_ends(dvmh::Checker* checker);
/// These three surround a LaneLoop, which the checked form runs in order. Private variables that are declared after
/// an iteration has begun are its own, and all others are shared with the other iterations.
void dvmh_check_lanes_begin(dvmh::Checker* checker, const dvmh::LaneLoop* loop);
void dvmh_check_lane(dvmh::Checker* checker, dvmh::Word index);
void dvmh_check_lanes_end(dvmh::Checker* checker);
/// The kernel has reached code that only the host can run, for the reason that is the site's name.
[[noreturn]] void dvmh_check_give_up(dvmh::Checker* checker, dvmh::Site* site);
/// By how many units in the last place the next result is to be disturbed.
int dvmh_check_perturbation(dvmh::Checker* checker);
}
