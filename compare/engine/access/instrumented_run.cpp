#include "compare/engine/access/instrumented_run.h"

#include "core-runtime/devices/host_kernel.h"

#include <algorithm>
#include <atomic>
#include <link.h>
#include <sys/mman.h>

namespace dvm {
namespace {

/// An access farther than this from every array is not blamed on the nearest one.
constexpr Index farthestMiss = Index{1} << 30;
/// The kernel's stack frames lie within this distance below the frame of `run`.
constexpr Index deepestStack = Index{1} << 23;
/// CUDA documents errors of up to this many ulps for most functions.
constexpr int largestPerturbation = 4;
/// Magnified perturbations stop after this many, since a loop that runs until convergence would otherwise never end.
constexpr Index mostMagnifiedPerturbations = Index{1} << 24;
constexpr Index perturbationsPerIteration = 256;

/// The read-only segments, which hold string literals and the kernels' constant tables.
const std::vector<ByteRange>& constantSegments() {
    static const auto* const segments = [] {
        auto* found = new std::vector<ByteRange>;
        const auto addSegments = [](dl_phdr_info* object, std::size_t, void* list) {
            for (const auto& header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
                const auto begin = static_cast<Address>(object->dlpi_addr + header.p_vaddr);
                if ((header.p_type == PT_LOAD && (header.p_flags & PF_W) == 0) || header.p_type == PT_GNU_RELRO)
                    static_cast<std::vector<ByteRange>*>(list)->push_back(
                        {begin, begin + static_cast<Index>(header.p_memsz)});
            }
            return 0;
        };
        dl_iterate_phdr(addSegments, found);
        return found;
    }();
    return *segments;
}

Index gap(ByteRange range, Address address) {
    return address < range.begin ? range.begin - std::max(address, -nowhere) : address - range.end;
}

bool holds(ByteRange range, Address address, Index bytes) {
    return range.begin <= address && address <= range.end - bytes;
}

constexpr unsigned mostSlots = 1U << 19;

/// The calling thread's table. It is never freed, and only the pages that sites reach take memory.
dvmh::SiteSlot* slotsOfThread() {
    thread_local void* table = MAP_FAILED;
    if (table == MAP_FAILED)
        table = mmap(nullptr, mostSlots * sizeof(dvmh::SiteSlot), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return table != MAP_FAILED ? static_cast<dvmh::SiteSlot*>(table) : nullptr;
}

thread_local InstrumentedRun* runOfThread = nullptr;

} // namespace

bool hasLoopsToTrace(const StepRun& step) {
    return step.step.needs.lanes || step.region.linked.needsOf(step.step).promises;
}

void InstrumentedRun::prepare(AccessObserver* observer, Arithmetic arithmetic, LaneTracer* lanes) {
    observer_ = observer;
    lanes_ = lanes;
    perturbsFunctions = arithmetic.perturbationSeed != 0 && !arithmetic.laneSums;
    perturbsLaneSums = arithmetic.laneSums || arithmetic.magnified;
    perturbsMulAdds = arithmetic.magnified;
    perturbationCount_ = 0;
    atomicAccesses_ = 0;
    random_.seed(arithmetic.perturbationSeed);
    fixedPerturbation_ = arithmetic.direction * largestPerturbation;
    accessErrors_.clear();
    privates_.loopBegins(0);
    badSubscriptSites_.clear();
    foreignUses_.assign(step_.reductions.size(), {});
    launch_ = memory_.prepareLaunch(arithmetic.fused);
    launch_->useLanes(arithmetic.lanes);
}

void InstrumentedRun::run(AccessObserver* observer, Arithmetic arithmetic, LaneTracer* lanes) {
    prepare(observer, arithmetic, lanes);
    if (slotsOfThread() == nullptr)
        throw Fault("the access checker has no memory for its table of accesses; --check=none runs without it");
    const auto runAll = [](const dvmh::Launch* launch, dvmh::Word /*worker*/, void* self) {
        auto& run = *static_cast<InstrumentedRun*>(self);
        if (run.runIterations(launch, {0, run.step_.space.iterations - 1}))
            run.step_.step.checked.finish(launch);
    };
    runOnHost({runAll, [](const dvmh::Launch*) {}, step_.step.checked.partialBytes}, call(), 1, 1, this);
    if (gaveUpAt_ == nullptr)
        launch_->records().collect();
}

bool InstrumentedRun::runTentatively(Interval iterations) {
    std::vector<std::byte> partial(step_.step.checked.partialBytes);
    dvmh::Launch head = call().launch;
    head.workers = 1;
    head.partials = addressOf(partial.data());
    const std::vector<dvmh::Word> arguments = call().packed(head);
    tentative_ = true;
    return slotsOfThread() != nullptr &&
           runIterations(reinterpret_cast<const dvmh::Launch*>(arguments.data()), iterations);
}

/// Kernels are compiled without exceptions, so one that ends early returns here by a jump.
bool InstrumentedRun::runIterations(const dvmh::Launch* launch, Interval iterations) {
    slots = slotsOfThread();
    firstIteration = iterations.first;
    endIteration = iterations.last + 1;
    for (SiteState& state : states_) {
        slots[state.site->slot].state = &state;
        state.allowed = {};
    }
    const Address top = addressOf(__builtin_frame_address(0));
    stack_ = {top - deepestStack, top};
    runOfThread = this;
    const bool finished = [&] {
        // A tentative run may be left from a signal handler, so the jump must restore the mask of signals.
        if (sigsetjmp(kernelEntry_, tentative_ ? 1 : 0) != 0) // NOLINT(cert-err52-cpp)
            return false;
        step_.step.checked.run(launch, 0, static_cast<dvmh::Checker*>(this));
        return true;
    }();
    runOfThread = nullptr;
    for (const SiteState& state : states_)
        slots[state.site->slot] = {};
    return finished;
}

void InstrumentedRun::abandon() {
    privates = 0;
    siglongjmp(kernelEntry_, 1); // NOLINT(cert-err52-cpp)
}

void InstrumentedRun::abandonHere() {
    if (runOfThread == nullptr)
        std::abort();
    runOfThread->abandon();
}

void InstrumentedRun::giveUp(const dvmh::Site& site) {
    gaveUpAt_ = &site;
    abandon();
}

const Operand* InstrumentedRun::operandOf(const dvmh::Site& site) const {
    return site.variable >= 0 ? &step_.region.operands[site.variable] : nullptr;
}

/// A site keeps its slot for good. Two threads may meet it first at the same time.
dvmh::SiteSlot& InstrumentedRun::slotOf(dvmh::Site& site) {
    static std::atomic<unsigned> slotsTaken = 0;
    const std::atomic_ref slot(site.slot);
    if (unsigned none = 0; slot == 0) {
        const unsigned next = slotsTaken < mostSlots ? ++slotsTaken : mostSlots;
        if (next >= mostSlots && tentative_)
            abandon();
        if (next >= mostSlots)
            throw Fault("the program has too many accesses for the checker; --check=none runs without it");
        slot.compare_exchange_strong(none, next);
    }
    return slots[slot];
}

SiteState& InstrumentedRun::stateFor(dvmh::Site& site) {
    dvmh::SiteSlot& slot = slotOf(site);
    if (slot.state == nullptr)
        slot.state = &states_.emplace_back(SiteState{&site, static_cast<int>(states_.size()), operandOf(site)});
    return *static_cast<SiteState*>(slot.state);
}

void InstrumentedRun::trust(const dvmh::Site& site, ByteRange range, Index bytes) {
    slots[site.slot].trusted = {range.begin, static_cast<unsigned long>(range.size() - bytes + 1)};
}

void InstrumentedRun::bind(SiteState& state, const ScratchArea& area, Address address) {
    state.area = &area;
    state.allowed = area.blockNear(address);
    if (state.operand != nullptr) {
        const ByteRange bytes = accessibleBytes(*state.operand, step_);
        state.allowed = {bytes.begin + area.shift, bytes.end + area.shift};
    }
    state.observed = observer_ != nullptr && observer_->wants(area);
}

inline void InstrumentedRun::observe(const SiteState& state, Address address, Index bytes, bool write) {
    const ScratchArea& area = *state.area;
    atomicAccesses_ += dvmh::isAtomic(state.site->role) && area.writable ? 1 : 0;
    if (lanes_ != nullptr && area.writable) [[unlikely]] {
        const Operand* operand = state.operand != nullptr ? state.operand : area.operand;
        lanes_->note({address, bytes, {state.site, iteration, write}, operand->name(), operand, area.shift});
    }
    observer_->onAccess({state, address - area.range.begin, bytes, iteration, write});
}

/// Handles the usual access to a private variable: to the same one as the site's last, and with nothing to report.
inline bool InstrumentedRun::accessesOwnVariable(const SiteState& state, Address address, Index bytes, bool write) {
    PrivateVariables::Variable* variable = privates_.at(state.privateHint, privates, address, bytes);
    if (variable == nullptr || (state.site->local >= 0 && state.site->local != variable->local) || tracesLanes() ||
        !accessErrors_.empty())
        return false;
    if (variable->start != dvmh::startsUnset)
        return variable->start == dvmh::startsSet;
    return bytes == sizeof(std::uint64_t)
               ? variable->accessNumber<std::uint64_t>(address, write)
               : bytes == sizeof(std::uint32_t) && variable->accessNumber<std::uint32_t>(address, write);
}

template <bool Write>
[[gnu::noinline]] Address InstrumentedRun::accessKnownArea(const SiteState& state, Address address, Index bytes) {
    if (state.observed)
        observe(state, address, bytes, Write);
    else
        trust(*state.site, state.allowed, bytes);
    return address;
}

/// It makes only tail calls, and so saves no registers.
template <bool Write>
Address InstrumentedRun::access(Address address, Index bytes, dvmh::Site& site) {
    const auto* state = static_cast<const SiteState*>(slots[site.slot].state);
    if (state != nullptr && holds(state->allowed, address, bytes))
        return accessKnownArea<Write>(*state, address, bytes);
    if (state != nullptr && state->operand == nullptr && accessesOwnVariable(*state, address, bytes, Write))
        return address;
    return accessElsewhere(address, bytes, site, Write);
}

bool InstrumentedRun::probe(Address address, Index bytes, dvmh::Site& site) {
    SiteState& state = stateFor(site);
    const ScratchArea* area = state.operand != nullptr ? memory_.areaOf(state.operand->storage) : nullptr;
    if (area != nullptr)
        bind(state, *area, address);
    return holds(state.allowed, address, bytes) && !state.observed;
}

[[gnu::noinline]] Address InstrumentedRun::accessElsewhere(Address address, Index bytes, dvmh::Site& site, bool write) {
    SiteState& state = stateFor(site);
    const AccessRecord record{&site, iteration, write};
    if (state.operand == nullptr) {
        PrivateVariables::Variable* variable = privates_.find(privates, address, bytes, state.privateHint);
        if (variable != nullptr && (site.local < 0 || site.local == variable->local)) {
            accessPrivate(*variable, address, bytes, record);
            return address;
        }
    }
    const ScratchArea* area =
        state.operand != nullptr ? memory_.areaOf(state.operand->storage) : memory_.areaAt(address, bytes);
    if (site.local < 0 && area != nullptr && area->holds(address, bytes) && (area->writable || !write)) {
        bind(state, *area, address);
        if (!holds(state.allowed, address, bytes))
            note(classify(address, state, record));
        else if (const Address row = slots[site.slot].row;
                 area->range.contains(row) && area->blockNear(row) != area->blockNear(address))
            note({AccessError::Kind::OutOfBounds, area->operand, area->operand->name(), record});
        if (state.observed)
            observe(state, address, bytes, write);
        return address;
    }
    if (accessSlice(address, bytes, site, write))
        return address;
    if (state.operand == nullptr && site.local < 0 && !write)
        for (const ByteRange segment : constantSegments())
            if (holds(segment, address, bytes)) {
                trust(site, segment, bytes);
                return address;
            }
    note(classify(address, state, record));
    return sinkBuffer(bytes);
}

void InstrumentedRun::accessCopy(const PrivateVariables::Variable& variable, Address address, Index bytes,
                                 AccessRecord record) {
    if (record.write)
        variable.carried->write(address, bytes, record.site);
    if (record.write || record.site->role == dvmh::Role::Copies || variable.carried->isOwn(address, bytes))
        return;
    // The earlier iterations may be another thread's.
    if (tentative_)
        abandon();
    if (const dvmh::Site* writer = variable.carried->read(address, bytes))
        note({.kind = AccessError::Kind::Carried,
              .operand = nullptr,
              .name = variable.declaration->name,
              .record = record,
              .loop = variable.loop,
              .writer = writer});
}

void InstrumentedRun::accessPrivate(PrivateVariables::Variable& variable, Address address, Index bytes,
                                    AccessRecord record) {
    if (tracesLanes())
        lanes_->note({.address = address,
                      .bytes = bytes,
                      .record = record,
                      .name = variable.declaration->name,
                      .privatePlace = privates_.placeOf(variable)});
    if (variable.start >= 0) {
        noteReductionUse(variable.start, *record.site, record.write);
    } else if (variable.carried != nullptr) {
        accessCopy(variable, address, bytes, record);
    } else if (record.write) {
        variable.noteWrite(address, bytes);
        for (AccessError& accessError : accessErrors_)
            accessError.setLater |= accessError.name == variable.declaration->name;
    } else if (!variable.mayRead(address, bytes, record.site->role == dvmh::Role::Copies)) {
        // Copying an unset part is harmless, since that part may be unused.
        if (record.site->role == dvmh::Role::Copies && bytes < variable.range.size())
            return;
        note({.kind = AccessError::Kind::Unset,
              .operand = nullptr,
              .name = variable.declaration->name,
              .record = record,
              .loop = variable.loop});
        loopIsUnsafe_ = true;
    }
}

/// There is a single worker, whose slices lie in the order of the reductions.
bool InstrumentedRun::accessSlice(Address address, Index bytes, dvmh::Site& site, bool write) {
    Address begin = launch_->records().slices().begin;
    for (std::size_t number = 0; number < step_.reductions.size(); ++number) {
        const BoundReduction& reduction = step_.reductions[number];
        if (!reduction.isArray())
            continue;
        const ByteRange slice{begin, begin + reduction.values.size()};
        if (holds(slice, address, bytes)) {
            noteReductionUse(number, site, write);
            if (lanes_ != nullptr)
                lanes_->note({address, bytes, {&site, iteration, write}, reduction.variable->name()});
            else
                trust(site, slice, bytes);
            return true;
        }
        begin += dvmh::recordTailOffset(slice.size());
    }
    return false;
}

void InstrumentedRun::noteReductionUse(std::size_t reduction, const dvmh::Site& site, bool write) {
    const bool accumulates = site.role == dvmh::Role::Accumulates;
    if ((accumulates || site.role == dvmh::Role::Flags) &&
        dvmh::mayStandFor(step_.reductions[reduction].operation, site.operation))
        return;
    // What a worker reads in its slice depends on how the iterations are divided.
    if (tentative_ && (accumulates || step_.reductions[reduction].isArray()))
        abandon();
    ForeignUses& uses = foreignUses_[reduction];
    const dvmh::Site*& other = write ? uses.write : uses.read;
    const dvmh::Site*& first = accumulates ? uses.accumulation : other;
    if (first == nullptr)
        first = &site;
}

void InstrumentedRun::noteBadSubscript(AccessError::Subscript subscript, const dvmh::Site& site) {
    const Operand* operand = operandOf(site);
    note({AccessError::Kind::Subscript, operand, site.name, {&site, iteration}, 0, subscript});
}

/// The private variable that the address has overrun. Off the stack, that is one of run-time size, unless a shared
/// array is nearer.
const PrivateVariables::Variable* InstrumentedRun::overrunPrivate(Address address) const {
    if (stack_.contains(address))
        return privates_.below(privates, address);
    Index least = farthestMiss;
    for (const ScratchArea& area : memory_.areasAround(address))
        least = std::min(least, gap(area.range, address));
    const PrivateVariables::Variable* nearest = nullptr;
    for (const PrivateVariables::Variable& variable : privates_.first(privates))
        if (variable.range.begin != 0 && gap(variable.range, address) < least) {
            least = gap(variable.range, address);
            nearest = &variable;
        }
    return nearest;
}

AccessError InstrumentedRun::classify(Address address, const SiteState& state, AccessRecord record) const {
    using enum AccessError::Kind;
    const auto accessError = [&](AccessError::Kind kind, const Operand* operand, Address host = 0) {
        return AccessError{kind, operand, operand != nullptr ? std::string_view(operand->name()) : state.site->name,
                           record, host};
    };
    const Operand* named = state.operand;
    if (state.site->local >= 0)
        return accessError(OutOfBounds, nullptr);
    for (const BoundReduction& reduction : step_.reductions)
        if (named == nullptr && reduction.isArray() && reduction.variable->name() == state.site->name)
            return accessError(OutOfBounds, nullptr);
    if (const auto* variable = named == nullptr ? overrunPrivate(address) : nullptr)
        return {OutOfBounds, nullptr, variable->declaration->name, record};

    const ScratchArea* area = named != nullptr ? memory_.areaOf(named->storage) : state.area;
    if (named == nullptr) {
        const std::span<const ScratchArea> areas = memory_.areasAround(address);
        const auto nearest =
            std::ranges::min_element(areas, {}, [&](const ScratchArea& w) { return gap(w.range, address); });
        area = nearest != areas.end() && gap(nearest->range, address) < farthestMiss ? &*nearest : nullptr;
        named = area != nullptr ? area->operand : nullptr;
    }
    if (area != nullptr) {
        const Address host = address - area->shift;
        const std::optional<ByteRange> object = named->knownObject();
        const bool onlyUnmapped =
            object && named->mapped != nullptr && object->contains(host) && !area->range.contains(address);
        return accessError(object && !onlyUnmapped ? OutOfBounds : BeyondSections, named, host);
    }

    if (gap({nowhere, nowhere}, address) >= farthestMiss)
        return accessError(OutOfBounds, named);
    if (named != nullptr && !named->has(dvmh::Followed))
        return accessError(BeyondSections, named);
    const auto root = std::ranges::find_if(step_.uses, [](const StepRun::Use& use) { return use.has(dvmh::Followed); });
    return accessError(StrayPointer, named == nullptr && root != step_.uses.end() ? root->operand : named);
}

/// An access with a subscript out of range is not reported again for its address.
void InstrumentedRun::note(const AccessError& accessError) {
    if (tentative_)
        abandon();
    if (accessError.kind == AccessError::Kind::Subscript)
        badSubscriptSites_.insert(accessError.record.site);
    else if (badSubscriptSites_.contains(accessError.record.site))
        return;
    const auto known = std::ranges::find_if(accessErrors_, [&](const AccessError& other) {
        return other.name == accessError.name && other.kind == accessError.kind &&
               other.record.write == accessError.record.write;
    });
    if (known == accessErrors_.end())
        accessErrors_.emplace_back(accessError).count = 1;
    else
        ++known->count;
}

Address InstrumentedRun::sinkBuffer(Index bytes) {
    loopIsUnsafe_ = true;
    // Earlier buffers are kept, since the kernel may still refer to one.
    if (sinkBuffers_.empty() || sinkBuffers_.back().size() < bytes)
        sinkBuffers_.emplace_back(memory_.device(), bytes);
    return addressOf(std::memset(bytesAt(sinkBuffers_.back().address()), 0, bytes));
}

int InstrumentedRun::nextPerturbation() {
    ++perturbationCount_;
    if (perturbsMulAdds) {
        const bool allowed =
            perturbationCount_ < mostMagnifiedPerturbations + (perturbationsPerIteration * step_.space.iterations);
        return allowed ? std::uniform_int_distribution(0, 2 * magnification)(random_) : 0;
    }
    return fixedPerturbation_ != 0 ? fixedPerturbation_
                                   : std::uniform_int_distribution(-largestPerturbation, largestPerturbation)(random_);
}

} // namespace dvm

using dvm::InstrumentedRun;

extern "C" char* dvmh_check_read(dvmh::Checker* checker, char* address, dvmh::Word bytes, dvmh::Site* site) {
    return reinterpret_cast<char*>(
        static_cast<InstrumentedRun*>(checker)->access<false>(dvm::addressOf(address), bytes, *site));
}

extern "C" char* dvmh_check_write(dvmh::Checker* checker, char* address, dvmh::Word bytes, dvmh::Site* site) {
    return reinterpret_cast<char*>(
        static_cast<InstrumentedRun*>(checker)->access<true>(dvm::addressOf(address), bytes, *site));
}

extern "C" bool dvmh_check_probe(dvmh::Checker* checker, char* address, dvmh::Word bytes, dvmh::Site* site) {
    return static_cast<InstrumentedRun*>(checker)->probe(dvm::addressOf(address), bytes, *site);
}

extern "C" void dvmh_check_site(dvmh::Checker* checker, dvmh::Site* site) {
    static_cast<InstrumentedRun*>(checker)->slotOf(*site);
}

extern "C" void dvmh_check_subscript(dvmh::Checker* checker, dvmh::Word value, dvmh::Word lower, dvmh::Word extent,
                                     int dimension, dvmh::Site* site) {
    static_cast<InstrumentedRun*>(checker)->noteBadSubscript({value, lower, extent, dimension}, *site);
}

extern "C" void dvmh_check_private(dvmh::Checker* checker, char* address, dvmh::Word bytes, int start,
                                   dvmh::Site* site) {
    static_cast<InstrumentedRun*>(checker)->declare({dvm::addressOf(address), dvm::addressOf(address) + bytes}, start,
                                                    *site);
}

extern "C" void dvmh_check_copy_ends(dvmh::Checker* checker) {
    static_cast<InstrumentedRun*>(checker)->privateVariables().copyEnds(checker->privates);
}

extern "C" void dvmh_check_lanes_begin(dvmh::Checker* checker, const dvmh::LaneLoop* loop) {
    static_cast<InstrumentedRun*>(checker)->privateVariables().loopBegins(checker->privates);
    if (dvm::LaneTracer* lanes = static_cast<InstrumentedRun*>(checker)->lanes())
        lanes->begin(*loop);
}

extern "C" void dvmh_check_lane(dvmh::Checker* checker, dvmh::Word index) {
    if (dvm::LaneTracer* lanes = static_cast<InstrumentedRun*>(checker)->lanes())
        lanes->nextIteration(index, checker->privates);
}

extern "C" void dvmh_check_lanes_end(dvmh::Checker* checker) {
    if (dvm::LaneTracer* lanes = static_cast<InstrumentedRun*>(checker)->lanes())
        lanes->end();
}

extern "C" void dvmh_check_give_up(dvmh::Checker* checker, dvmh::Site* site) {
    static_cast<InstrumentedRun*>(checker)->giveUp(*site);
}

extern "C" int dvmh_check_perturbation(dvmh::Checker* checker) {
    return static_cast<InstrumentedRun*>(checker)->nextPerturbation();
}
