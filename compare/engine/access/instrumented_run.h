#pragma once

#include "compare/engine/access/lane_tracer.h"
#include "compare/engine/access/private_variables.h"
#include "compare/engine/access/scratch_memory.h"
#include "compare/engine/findings/access_errors.h"

#include <csetjmp>
#include <random>
#include <set>

namespace dvm {

/// The state of an access site that the kernel has reached.
struct SiteState {
    const dvmh::Site* site;
    int number;
    const Operand* operand = nullptr;  ///< The variable that the site names, if any.
    const ScratchArea* area = nullptr; ///< The area of the site's last access.
    ByteRange allowed;                 ///< The part of that area that the site may access.
    bool observed = false;             ///< Whether the observer wants to see accesses to that area.
    Index privateHint = 0;
};

/// An access to memory that the iterations share.
struct Access {
    const SiteState& state;
    Index offset; ///< The offset in the state's area.
    Index bytes;
    Index iteration;
    bool write;
};

class AccessObserver {
public:
    virtual ~AccessObserver() = default;
    /// Accesses to unwanted areas run at full speed.
    [[nodiscard]] virtual bool wants(const ScratchArea& area) const = 0;
    virtual void onAccess(const Access& access) = 0;
};

/// Whether the step has inner loops whose iterations must not conflict, so that its runs need a LaneTracer.
bool hasLoopsToTrace(const StepRun& step);

/// Runs the instrumented form of a step's kernel serially and safely: an access outside its memory goes to a sink
/// buffer, and an unset private variable holds zero.
class InstrumentedRun : public dvmh::Checker {
public:
    struct Arithmetic {
        bool fused = false;
        unsigned perturbationSeed = 0; ///< If nonzero, the results of mathematical functions are perturbed.
        /// Also perturbs fused multiply-adds, and makes all perturbations about `magnification` ulps.
        bool magnified = false;
        bool laneSums = false; ///< Perturbs the sums of loops for lanes instead of the functions.
        Index lanes = 0;       ///< Runs optional loops for lanes as a device with this many lanes does.
        int direction = 0;     ///< If 1 or -1, every perturbation is the largest one with that sign.
    };

    static constexpr int magnification = 2048;

    explicit InstrumentedRun(const ScratchMemory& memory) : Checker{}, memory_(memory), step_(memory.step()) {}

    /// Both may be null. The tracer sees only the areas that the observer wants.
    void run(AccessObserver* observer, Arithmetic arithmetic, LaneTracer* lanes = nullptr);

    /// The first half of `run`. Several objects can then run their parts of one step at once.
    void prepare(AccessObserver* observer, Arithmetic arithmetic, LaneTracer* lanes);
    [[nodiscard]] const KernelCall& call() const { return launch_->call(); }
    /// Runs some iterations, within `runOnHost`. Returns false at once where `run` would note anything or give up.
    bool runTentatively(Interval iterations);
    /// These two make `runTentatively` return false. The second is for the run of the calling thread.
    [[noreturn]] void abandon();
    [[noreturn]] static void abandonHere();

    /// A site keeps its number from run to run.
    [[nodiscard]] const SiteState& stateOf(int number) const { return states_[number]; }
    // These describe the last run.
    [[nodiscard]] const std::vector<AccessError>& accessErrors() const { return accessErrors_; }
    /// Whether the user's own loop would access outside its memory, or read garbage.
    [[nodiscard]] bool loopIsUnsafe() const { return loopIsUnsafe_; }
    [[nodiscard]] const std::vector<ForeignUses>& foreignUses() const { return foreignUses_; }
    /// The host-only code at which the run stopped early, or null.
    [[nodiscard]] const dvmh::Site* gaveUpAt() const { return gaveUpAt_; }
    /// Leaves out atomic accesses, whose retries depend on timing.
    [[nodiscard]] Index plainAccesses() const { return accesses - atomicAccesses_; }
    [[nodiscard]] Index perturbationCount() const { return perturbationCount_; }
    ReductionRecords& records() { return launch_->records(); }

    // The kernel calls these.
    template <bool Write>
    Address access(Address address, Index bytes, dvmh::Site& site);
    bool probe(Address address, Index bytes, dvmh::Site& site);
    dvmh::SiteSlot& slotOf(dvmh::Site& site);
    void noteBadSubscript(AccessError::Subscript subscript, const dvmh::Site& site);
    void declare(ByteRange range, int start, const dvmh::Site& site) {
        privates_.push(privates++, range, start, &site, lanes_ != nullptr ? lanes_->innermost() : nullptr);
    }
    [[nodiscard]] PrivateVariables& privateVariables() { return privates_; }
    /// Null if this run does not trace the loops for lanes.
    [[nodiscard]] LaneTracer* lanes() const { return lanes_; }
    int nextPerturbation();
    [[noreturn]] void giveUp(const dvmh::Site& site);

private:
    bool runIterations(const dvmh::Launch* launch, Interval iterations);
    void trust(const dvmh::Site& site, ByteRange range, Index bytes);
    SiteState& stateFor(dvmh::Site& site);
    void bind(SiteState& state, const ScratchArea& area, Address address);
    void observe(const SiteState& state, Address address, Index bytes, bool write);
    [[nodiscard]] bool tracesLanes() const { return lanes_ != nullptr && lanes_->isInLoop(); }
    bool accessesOwnVariable(const SiteState& state, Address address, Index bytes, bool write);
    template <bool Write>
    Address accessKnownArea(const SiteState& state, Address address, Index bytes);
    Address accessElsewhere(Address address, Index bytes, dvmh::Site& site, bool write);
    void accessCopy(const PrivateVariables::Variable& variable, Address address, Index bytes, AccessRecord record);
    void accessPrivate(PrivateVariables::Variable& variable, Address address, Index bytes, AccessRecord record);
    bool accessSlice(Address address, Index bytes, dvmh::Site& site, bool write);
    void noteReductionUse(std::size_t reduction, const dvmh::Site& site, bool write);
    [[nodiscard]] const PrivateVariables::Variable* overrunPrivate(Address address) const;
    [[nodiscard]] AccessError classify(Address address, const SiteState& state, AccessRecord record) const;
    [[nodiscard]] const Operand* operandOf(const dvmh::Site& site) const;
    void note(const AccessError& accessError);
    Address sinkBuffer(Index bytes);

    const ScratchMemory& memory_;
    const StepRun& step_;
    std::unique_ptr<KernelLaunch> launch_;
    AccessObserver* observer_ = nullptr;
    LaneTracer* lanes_ = nullptr;
    std::deque<SiteState> states_;
    PrivateVariables privates_;
    ByteRange stack_;
    std::vector<AccessError> accessErrors_;
    std::set<const dvmh::Site*> badSubscriptSites_;
    bool loopIsUnsafe_ = false;
    std::vector<ForeignUses> foreignUses_;
    std::deque<DeviceBuffer> sinkBuffers_;
    std::minstd_rand random_;
    int fixedPerturbation_ = 0;
    Index perturbationCount_ = 0;
    const dvmh::Site* gaveUpAt_ = nullptr;
    Index atomicAccesses_ = 0;
    bool tentative_ = false;
    sigjmp_buf kernelEntry_{};
};

} // namespace dvm
