// The names of dvmh_kernel_lanes.h for a GPU. Only NVRTC compiles this file.
//
// A team is a whole thread block, or an aligned part of a warp. Its size is a constant of the entry point
// (dvmh_kernel_gangs_cuda.h), so the tests of it cost nothing once the calls are inlined.
#pragma once

#include "dvmh_kernel.h"

#define DVMH_BY_LEADER(function)                                                                                       \
    [&](auto&&... arguments) __attribute__((always_inline)) {                                                          \
        return byLeader(context, [&]() __attribute__((always_inline)) { return function(arguments...); });             \
    }
/// The runtime defines the constant, once it has found the function.
#define DVMH_WITH_LANES(symbol, function)                                                                              \
    [&](auto&&... arguments) __attribute__((always_inline)) {                                                          \
        return symbol##_hasLanes ? function(arguments...) : DVMH_BY_LEADER(function)(arguments...);                    \
    }
#define DVMH_SCRATCH(name, ...) auto& name = own<__VA_ARGS__>(takeScratch(context, sizeof(__VA_ARGS__)))
#define DVMH_LANE_LOOP(...) nullptr
/// The compiler's own unrolling has a second loop for the remainder, and the lanes of a short loop would part there.
#define DVMH_IN_TURNS(lanes)                                                                                           \
    while (lanes.more())                                                                                               \
    _Pragma("unroll") for (int turn = 0; turn < 4; ++turn) if (lanes.more())

namespace dvmh {

constexpr int warpLanes = 32;

/// The team's threads within this warp.
DVMH_INLINE unsigned maskOf(Team team) {
    return team.size >= warpLanes ? ~0U : ((1U << team.size) - 1) << ((threadIdx.x % warpLanes) - team.lane);
}

DVMH_INLINE void exitThread() {
    asm volatile("exit;");
}

/// Ends this thread now, and the others of its gang at their next barrier.
DVMH_INLINE void abandonGang(const DeviceContext& context) {
    if (context.abandoned != nullptr)
        *context.abandoned = true;
    __threadfence_block();
    exitThread();
}

DVMH_INLINE void synchronize(const DeviceContext& context) {
    if (context.team.size == 1)
        return;
    if (context.team.size > warpLanes)
        __syncthreads();
    else
        __syncwarp(maskOf(context.team));
    if (context.abandoned != nullptr && *context.abandoned)
        exitThread();
}

/// Applies one of a warp's shuffles to a value of any size.
template <class T, class Shuffle>
DVMH_INLINE T shuffled(const T& value, const Shuffle& shuffle) {
    u32 bits[(sizeof(T) + 3) / 4] = {};
    memcpy(bits, &value, sizeof value);
#pragma unroll
    for (u32& piece : bits)
        piece = shuffle(piece);
    return fromBytes<T>(bits);
}

/// The leader's value, for the whole team. A barrier must lie between two calls.
template <class T>
DVMH_INLINE T fromLeader(const DeviceContext& context, const T& value) {
    const Team team = context.team;
    if (team.size == 1)
        return value;
    if (team.size <= warpLanes) {
        synchronize(context);
        return shuffled(value, [&](u32 piece) { return __shfl_sync(maskOf(team), piece, 0, team.size); });
    }
    __shared__ Blob<sizeof(T), 16> slot;
    if (team.lane == 0)
        memcpy(&slot, &value, sizeof value);
    synchronize(context);
    return fromBytes<T>(&slot);
}

/// Divides the team into smaller ones of `size` threads, from `enter` until `leave`.
class Subteams {
public:
    DVMH_INLINE Subteams(DeviceContext& context, int size) : context_(context), whole_(context.team), size_(size) {}

    [[nodiscard]] DVMH_INLINE bool divide() const { return size_ < whole_.size; }
    [[nodiscard]] DVMH_INLINE int size() const { return size_; }
    [[nodiscard]] DVMH_INLINE int count() const { return whole_.size / size_; }
    /// The number of this thread's own team.
    [[nodiscard]] DVMH_INLINE int number() const { return static_cast<unsigned>(whole_.lane) / size_; }

    DVMH_INLINE void enter() const {
        if (divide()) {
            context_.team = {whole_.lane & (size_ - 1), size_, true};
            swapArenas();
        }
    }
    DVMH_INLINE void leave() const {
        if (divide()) {
            swapArenas();
            context_.team = whole_;
        }
    }

private:
    DVMH_INLINE void swapArenas() const {
        const Arena current = context_.arena;
        if (size_ == 1) {
            context_.arena = context_.arenaOfLane;
            context_.arenaOfLane = current;
        } else {
            context_.arena = context_.arenaOfWorker;
            context_.arenaOfWorker = current;
        }
    }

    DeviceContext& context_;
    Team whole_;
    int size_;
};

template <class T>
constexpr bool isVoid = false;
template <>
constexpr bool isVoid<void> = true;

/// The leader calls the function as a team of its own, and all threads get the result.
template <class Function>
DVMH_INLINE auto byLeader(DeviceContext& context, const Function& function) {
    using Result = decltype(function());
    const bool leads = context.team.lane == 0;
    const Subteams alone(context, 1);
    synchronize(context);
    alone.enter();
    if constexpr (isVoid<Result>) {
        if (leads)
            function();
        alone.leave();
        synchronize(context);
    } else {
        Result result{};
        if (leads)
            result = function();
        alone.leave();
        return fromLeader(context, result);
    }
}

/// The first barrier lets all threads read the old value, and the second shows them the new one.
template <class T>
struct StoreByLeader {
    const DeviceContext& context;
    T& place;

    DVMH_INLINE T operator=(T value) const {
        synchronize(context);
        if (context.team.lane == 0)
            place = value;
        synchronize(context);
        return value;
    }
};

template <class T>
DVMH_INLINE StoreByLeader<T> once(DeviceContext& context, T& place) {
    return {context, place};
}

template <class T>
struct BitsByLeader {
    DeviceContext& context;
    Bits<T> bits;

    DVMH_INLINE T operator=(T value) {
        return byLeader(context, [&] { return bits = value; });
    }
};

template <class T>
DVMH_INLINE BitsByLeader<T> once(DeviceContext& context, Bits<T>&& bits) {
    return {context, bits};
}

DVMH_INLINE Address copyBytesInTeam(DeviceContext& context, Address to, Address from, u64 count, int toSite,
                                    int fromSite) {
    if (to < from + count && from < to + count)
        return DVMH_BY_LEADER(copyBytes)(context, to, from, count, toSite, fromSite);
    synchronize(context);
    for (u64 i = context.team.lane; i < count; i += context.team.size)
        to[i] = from[i];
    synchronize(context);
    return to;
}

/// The threads take the iterations in turn, so that neighbouring threads touch neighbouring elements. The index
/// advances in its own type, and the iterations are counted down: only then does NVRTC unroll the loop and simplify its
/// addresses.
template <class Index>
class Lanes {
public:
    /// `size` threads run each iteration together.
    DVMH_INLINE Lanes(DeviceContext& context, IndexRange<Index> range, int size)
        : context_(context), teams_(context, size), inWorker_(context.team.isPart), count_(range.count),
          number_(teams_.number()),
          firstTurn_(1 + (inWorker_ ? context.moment.turnInWorker : context.moment.turnInGang)),
          left_(static_cast<u64>(count_ + teams_.count() - 1 - number_) / teams_.count()), index_(range.at(number_)),
          stride_(static_cast<Index>(range.step * teams_.count())) {
        synchronize(context);
        teams_.enter();
    }

    [[nodiscard]] DVMH_INLINE bool more() const { return left_ != 0; }
    DVMH_INLINE void advance() {
        --left_;
        number_ += teams_.count();
        index_ += stride_;
    }
    DVMH_INLINE Index index() const {
        takeTurn(number_);
        return index_;
    }
    DVMH_INLINE void end() const {
        takeTurn(count_);
        teams_.leave();
        synchronize(context_);
    }

    /// Merges the values of the teams that have shared the loop, in a fixed order. All threads get the result.
    template <class Operation, class T>
    DVMH_INLINE T merge(T value) const {
        const Team team = context_.team;
#pragma unroll
        for (int gap = 1; gap < warpLanes; gap *= 2) {
            if (gap < teams_.size() || gap >= team.size)
                continue;
            const T other = shuffled(value, [&](u32 piece) { return __shfl_xor_sync(maskOf(team), piece, gap); });
            // An extremum of two zeros depends on their order, and all threads must have the same.
            const bool swaps = !Operation::withPrior && (team.lane & gap) != 0;
            value = Operation::apply(swaps ? other : value, swaps ? value : other);
        }
        if (team.size <= warpLanes)
            return value;
        __shared__ Blob<sizeof(T), alignof(T)> ofWarps[warpLanes];
        if (team.lane % warpLanes == 0)
            memcpy(&ofWarps[team.lane / warpLanes], &value, sizeof value);
        synchronize(context_);
        value = fromBytes<T>(&ofWarps[0]);
        for (int warp = 1; warp < team.size / warpLanes; ++warp)
            value = Operation::apply(value, fromBytes<T>(&ofWarps[warp]));
        synchronize(context_);
        return value;
    }

private:
    DVMH_INLINE void takeTurn(Word number) const {
        if (teams_.divide() && inWorker_)
            context_.moment.turnInWorker = firstTurn_ + number;
        else if (teams_.divide())
            context_.moment.turnInGang = firstTurn_ + number;
    }

    DeviceContext& context_;
    Subteams teams_;
    bool inWorker_;
    Word count_;
    Word number_;
    Word firstTurn_;
    typename atomics::BitsOf<sizeof(Index) <= 4 ? 4 : 8>::Type left_;
    Index index_;
    Index stride_;
};

/// If the loop has others `Nested` in it, its iterations go to workers. A team that is no larger runs them in order.
template <bool Nested, class Index>
DVMH_INLINE Lanes<Index> spread(DeviceContext& context, IndexRange<Index> range, const void* /*loop*/) {
    const int ofWorker = context.workerLanes < context.team.size ? context.workerLanes : context.team.size;
    return Lanes<Index>(context, range, Nested ? ofWorker : 1);
}

template <class Operation, class T>
struct LaneReduction {
    T prior;
    T value;
    bool alone; ///< One thread runs the loop, so it goes on from `prior`.

    DVMH_INLINE T open() const { return value; }
    DVMH_INLINE void close(T result) { value = result; }
    template <class Index>
    DVMH_INLINE T finish(const Lanes<Index>& lanes) const {
        return alone ? value : withPrior<Operation>(prior, lanes.template merge<Operation>(value));
    }
};

template <class Operation, class T>
DVMH_INLINE LaneReduction<Operation, T> reduceInLanes(const DeviceContext& context, T prior) {
    const bool alone = context.team.size == 1;
    return {prior, alone ? prior : Operation::seed(prior), alone};
}

DVMH_INLINE bool usesLanes(const DeviceContext& context) {
    return context.team.size > 1;
}

template <class Index>
DVMH_INLINE Lanes<Index> spreadForwards(DeviceContext& context, IndexRange<Index> range) {
    return spread<false>(context, range, nullptr);
}

template <class Operation, class T>
DVMH_INLINE LaneReduction<Operation, T> dealToLanes(const DeviceContext& context, T prior) {
    return reduceInLanes<Operation>(context, prior);
}

/// Gives the team a larger arena from the pool. The old one is not returned, and what it holds stays valid. As sizes
/// double, a team soon has an arena that serves all its iterations.
DVMH_INLINE void growArena(DeviceContext& context, Word bytes) {
    Outbox& outbox = context.outbox();
    const Word doubled = 2 * (context.arena.end - context.arena.begin);
    const Word size = bytes > doubled ? bytes : doubled;
    Word& used = context.launch.trial != 0 ? outbox.poolUsedInTrial : outbox.poolUsed;
    // A request beyond all measure must not make the count overflow.
    const Word offset = size > outbox.poolBytes ? 0 : DVMH_BY_LEADER(atomics::add)(used, size);
    if (size > outbox.poolBytes - offset) {
        atomics::store(outbox.lackingBytes, bytes);
        abandonGang(context);
    }
    const Address begin = deviceAddress(outbox.pool + offset);
    context.arena = {begin, begin, begin + size};
}

/// Without a pool, the runtime has made the arena large enough for all that the kernel can take.
DVMH_INLINE Address takeScratch(DeviceContext& context, Word bytes) {
    bytes = scratchBytes(bytes);
    if (context.hasPool && bytes > context.arena.end - context.arena.top)
        growArena(context, bytes);
    const Address memory = context.arena.top;
    context.arena.top += bytes;
    return memory;
}

class ScratchScope {
public:
    DVMH_INLINE explicit ScratchScope(DeviceContext& context) : context_(context), before_(context.arena) {}
    DVMH_INLINE ~ScratchScope() {
        Arena& arena = context_.arena;
        arena.top = !context_.hasPool || arena.begin == before_.begin ? before_.top : arena.begin;
    }

private:
    DeviceContext& context_;
    Arena before_;
};

class LateArray {
public:
    /// Memory that has become too small is kept until the scope ends, so a size that keeps growing is doubled.
    DVMH_INLINE void reserve(DeviceContext& context, Word bytes) {
        if (bytes <= capacity_ && memory_ != nullptr)
            return;
        capacity_ = bytes > 2 * capacity_ ? bytes : 2 * capacity_;
        memory_ = takeScratch(context, capacity_ > 0 ? capacity_ : 1);
    }

    DVMH_INLINE Address address() const { return memory_; }

private:
    Address memory_ = nullptr;
    Word capacity_ = 0;
};

} // namespace dvmh
