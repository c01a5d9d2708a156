// The names of dvmh_kernel_lanes.h for the host, where one thread does the work of all lanes.
#pragma once

#include "dvmh_kernel.h"

#define DVMH_BY_LEADER(function) function
#define DVMH_WITH_LANES(symbol, function) function
#define DVMH_SCRATCH(name, ...) __VA_ARGS__ name
#define DVMH_IN_TURNS(lanes) while ((lanes).more())
/// The address of a LaneLoop with this initializer.
#define DVMH_LANE_LOOP(...)                                                                                            \
    [] {                                                                                                               \
        static const dvmh::LaneLoop loop = __VA_ARGS__;                                                                \
        return &loop;                                                                                                  \
    }()

/// Ends the program with a message.
extern "C" [[noreturn]] void dvmh_kernel_lacks_memory();

namespace dvmh {

struct LaneLoop;

DVMH_INLINE void synchronize(const DeviceContext& /*context*/) {}

template <class Target>
DVMH_INLINE Target&& once(const DeviceContext& /*context*/, Target&& target) {
    return static_cast<Target&&>(target);
}

template <class Context, class Site>
DVMH_INLINE Address copyBytesInTeam(Context& context, Address to, Address from, u64 count, Site toSite, Site fromSite) {
    return copyBytes(context, to, from, count, toSite, fromSite);
}

struct ScratchScope {
    explicit ScratchScope(const DeviceContext& /*context*/) {}
};

class LateArray {
public:
    LateArray() = default;
    ~LateArray() { __builtin_free(memory_); }
    LateArray(const LateArray&) = delete;
    LateArray& operator=(const LateArray&) = delete;

    void reserve(const DeviceContext& /*context*/, Word bytes) {
        if (bytes <= capacity_ && memory_ != nullptr)
            return;
        __builtin_free(memory_);
        memory_ = static_cast<Address>(__builtin_malloc(bytes > 0 ? bytes : 1));
        if (memory_ == nullptr)
            dvmh_kernel_lacks_memory();
        capacity_ = bytes;
    }

    [[nodiscard]] Address address() const { return memory_; }

private:
    Address memory_ = nullptr;
    Word capacity_ = 0;
};

template <class T>
class HostLanes {
public:
    DVMH_INLINE HostLanes(IndexRange<T> range, bool backwards)
        : range_(range), left_(range.count), number_(backwards ? range.count - 1 : 0), stride_(backwards ? -1 : 1) {}

    [[nodiscard]] DVMH_INLINE bool more() const { return left_ > 0; }
    DVMH_INLINE void advance() {
        --left_;
        number_ += stride_;
    }
    [[nodiscard]] DVMH_INLINE T index() const { return range_.at(number_); }
    static DVMH_INLINE void end() {}

private:
    IndexRange<T> range_;
    Word left_;
    Word number_;
    Word stride_;
};

/// The iterations run backwards, so that every dependence between them is broken. In a kernel that prints or stops,
/// their order shows, and so is the serial one. So it is in a launch with one lane.
template <bool Nested, class T>
DVMH_INLINE HostLanes<T> spread(const DeviceContext& context, IndexRange<T> range, const LaneLoop* /*loop*/) {
    return {range, context.launch.outbox == 0 && context.launch.lanes != 1};
}

/// Each iteration starts from the seed, so that a body that is no such reduction fails. The results are dealt to a few
/// lanes, which are merged in a tree. A lane that is `alone` runs the serial loop instead.
template <class Operation, class T>
class HostLaneReduction {
public:
    DVMH_INLINE HostLaneReduction(T prior, bool alone) : prior_(prior), alone_(alone) {
        for (T& value : values_)
            value = open();
    }

    [[nodiscard]] DVMH_INLINE T open() const { return alone_ ? prior_ : Operation::seed(prior_); }
    DVMH_INLINE void close(T result) {
        prior_ = alone_ ? result : prior_;
        T& value = values_[closed_++ % lanes];
        value = Operation::apply(value, result);
    }
    template <class Loop>
    [[nodiscard]] DVMH_INLINE T finish(const Loop& /*loop*/) {
        for (unsigned gap = 1; gap < lanes; gap *= 2)
            for (unsigned lane = 0; lane < lanes; lane += 2 * gap)
                values_[lane] = Operation::apply(values_[lane], values_[lane + gap]);
        return alone_ ? prior_ : withPrior<Operation>(prior_, values_[0]);
    }

private:
    static constexpr unsigned lanes = 8;

    T prior_;
    bool alone_;
    T values_[lanes];
    unsigned closed_ = 0;
};

template <class Operation, class T>
DVMH_INLINE HostLaneReduction<Operation, T> reduceInLanes(const DeviceContext& context, T prior) {
    return {prior, context.launch.lanes == 1};
}

DVMH_INLINE bool usesLanes(const DeviceContext& context) {
    return context.launch.lanes > 1;
}

template <class T>
DVMH_INLINE HostLanes<T> spreadForwards(const DeviceContext& /*context*/, IndexRange<T> range) {
    return {range, false};
}

/// Gives the very result that a GPU's gang with this many lanes does, if the iterations run forwards.
template <class Operation, class T>
class DealtReduction {
public:
    DVMH_INLINE DealtReduction(T prior, Word lanes) : prior_(prior), lanes_(lanes) {
        for (Word lane = 0; lane < lanes; ++lane)
            values_[lane] = Operation::seed(prior);
    }

    [[nodiscard]] DVMH_INLINE T open() const { return values_[next_]; }
    DVMH_INLINE void close(T result) {
        values_[next_] = result;
        next_ = (next_ + 1) & (lanes_ - 1);
    }
    template <class Loop>
    [[nodiscard]] DVMH_INLINE T finish(const Loop& /*loop*/) {
        for (Word gap = 1; gap < lanes_ && gap < warpLanes; gap *= 2)
            for (Word lane = 0; lane < lanes_; lane += 2 * gap)
                values_[lane] = Operation::apply(values_[lane], values_[lane + gap]);
        for (Word lane = warpLanes; lane < lanes_; lane += warpLanes)
            values_[0] = Operation::apply(values_[0], values_[lane]);
        return withPrior<Operation>(prior_, values_[0]);
    }

private:
    static constexpr Word warpLanes = 32;
    static constexpr Word mostLanes = 256;

    T prior_;
    Word lanes_;
    Word next_ = 0;
    T values_[mostLanes];
};

template <class Operation, class T>
DVMH_INLINE DealtReduction<Operation, T> dealToLanes(const DeviceContext& context, T prior) {
    return {prior, context.launch.lanes};
}

} // namespace dvmh
