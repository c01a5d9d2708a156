// The running of directives. The program's start and end are in lifetime.cpp.
#include "core-runtime/entry/runtime.h"

#include "core-runtime/process/clock_hooks.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// Whether this thread may have launched a kernel in no queue since it last waited to read a clock.
thread_local bool mayHaveKernelsRunning = false;

bool choosesDevice(dvmh::Action action) {
    return action == dvmh::Action::StartDevice || action == dvmh::Action::StopDevice ||
           action == dvmh::Action::SelectDevice;
}

void beginActivity(Activity activity) {
    if (Profile::here != nullptr)
        Profile::here->begin(activity);
}

void endActivity() {
    if (Profile::here != nullptr)
        Profile::here->end(false);
}

void enterInterval(IntervalKind kind, const dvmh::Place& place) {
    if (Profile::here != nullptr)
        Profile::here->enter(kind, place);
}

void leaveInterval(const dvmh::Place& place) {
    if (Profile::here != nullptr)
        Profile::here->leave(place);
}

} // namespace

/// A thread of the loop would wait for ever for the lock that the loop's region holds.
void Runtime::refuseInsideLoop(const dvmh::Place& place) {
    if (CpuLoop::runsHere())
        throw Fault(place, "this directive was reached from the body of a parallel loop, where none is allowed");
}

/// Outside regions nothing points to a storage, so those of freed blocks can be released.
void Runtime::beforeDirective() {
    if (RegionObserver* observer = layers_->roles.regionObserver)
        observer->directiveReached();
    if (!regions_.empty())
        return;
    if (cluster_)
        cluster_->releaseEnded();
    space_.releaseEnded();
}

void Runtime::runDirective(const dvmh_unit* unit, int number, const dvmh_word* words) {
    const dvmh::DataDirective& directive = unit->directives[number];
    // A procedure that the loop calls declares its COMMON arrays again.
    if (CpuLoop::runsHere() && directive.action == dvmh::Action::Create && cluster_->has(words[0]))
        return;
    refuseInsideLoop(directive.place);
    const std::lock_guard lock(mutex_);
    currentPlace = &directive.place;
    refuseInsideRegion(directive.place);
    // The program may yet choose a device, so neither a declaration nor that choice opens one.
    const bool opens = directive.action != dvmh::Action::DeclareData && !choosesDevice(directive.action);
    const auto mappingRules = [&]() -> Rules& { return opens ? openAccOnDevice() : openAcc(); };
    Rules& rules = unit->dialect == dvmh::Dialect::Dvmh ? *layers_->rules : mappingRules();
    const DirectiveTraits traits = rules.traitsOf(directive);
    const Timed timed(traits.activity, false);
    if (traits.hasInterval)
        enterInterval(traits.intervalKind, directive.place);
    beforeDirective();
    const Execution execution{&directive.place, ++directiveRuns_[&directive]};
    if (traits.forCluster)
        cluster_->run(directive, unit->language, words, execution);
    else if (choosesDevice(directive.action))
        runDeviceDirective(directive.action, DirectiveWords::read(directive, unit->language, words).clauses, execution);
    else
        rules.runDirective(directive, DirectiveWords::read(directive, unit->language, words), execution);
    leaveInterval(directive.place);
}

void Runtime::beginRegion(const dvmh_unit* unit, int number, const dvmh_word* words) {
    const dvmh::Region& region = unit->regions[number];
    refuseInsideLoop(region.place);
    mutex_.lock();
    const bool mapsData = region.kind != dvmh::RegionKind::Tracked;
    Rules& rules = mapsData ? openAccOnDevice() : *layers_->rules;
    if (!mapsData && !deviceChosen_ && (!region.implicit || process_.settings.compare))
        openDevice();
    currentPlace = &region.place;
    regions_.requireRoomFor(region);
    if (statistics_ && Profile::here == nullptr)
        ++statistics_->untimedRegions;
    beginActivity(Activity::Region);
    if (!region.implicit)
        enterInterval(IntervalKind::Region, region.place);
    beforeDirective();
    LinkedRegion& linked = process_.program.link(unit, number);
    DirectiveWords given = DirectiveWords::read(region, unit->language, words);
    const bool cpuOnly = mapsData && hostChosen_;
    given.clauses.onHost |= cpuOnly && process_.settings.compare;
    if (linked.executions == 0 && !cpuOnly && !given.clauses.makeHostCode())
        explainLimits(linked, rules.terms());
    holdsRegion = true;
    regionIsForDevice = mapsData && device_ && !cpuOnly && !given.clauses.makeHostCode();
    regions_.begin(linked, std::move(given), {rules, layers_->data, layers_->roles, cpuOnly});
    if (!mapsData)
        refuseMappedData(regions_.innermost().run());
}

/// The compiler has reported the limits that it saw. Those of other files' functions show only now.
void Runtime::explainLimits(const LinkedRegion& linked, const Terms& terms) const {
    const dvmh::Region& region = *linked.region;
    const std::string& reason = linked.noDevice.empty() ? linked.noGpu : linked.noDevice;
    if (reason.empty() || region.implicit || region.allowedDevices == dvmh::Targets::HostOnly)
        return;
    if (region.allowedDevices == dvmh::Targets::CudaOnly)
        throw Fault(region.place, fmt::format("the region has {}, but cannot run on a GPU: {}", terms.gpuOnly, reason));
    const bool reported = region.limits.noDevice != nullptr || region.limits.noGpu != nullptr;
    if (reported || !device_ || process_.placement.rank != 0)
        return;
    std::string message = "the region runs on the CPU: " + reason;
    if (!linked.noDevice.empty() && !linked.ordered && region.kind == dvmh::RegionKind::Tracked)
        message += fmt::format("; a loop with calls gets threads only under {}", terms.cpuOnly);
    process_.log.notice(message, &region.place);
}

void Runtime::awaitKernelsBeforeClocks(const RegionRun& run) {
    if (run.target.device == nullptr || run.queue != noQueue || process_.settings.compare)
        return;
    mayHaveKernelsRunning = true;
    if (!std::exchange(clocksHooked_, true))
        hookClocks(process_.program, beforeReadingClock);
}

/// A thread of a parallel loop cannot have the lock.
void Runtime::beforeReadingClock() {
    if (!RuntimeScope::isActive() && !CpuLoop::runsHere() && std::exchange(mayHaveKernelsRunning, false))
        callLocked([](Runtime& runtime) { runtime.device_->wait(); });
}

void Runtime::endRegion() {
    const RegionRun& run = region().run();
    const dvmh::Place& place = run.region().place;
    currentPlace = &place;
    awaitKernelsBeforeClocks(run);
    regions_.end();
    holdsRegion = false;
    leaveInterval(place);
    endActivity();
    mutex_.unlock();
}

void Runtime::beginHostSection(int number) {
    region().beginHostSection(number);
    awaitKernelsBeforeClocks(region().run());
    beginActivity(Activity::Serial);
}

void Runtime::endHostSection() {
    endActivity();
    currentPlace = &region().run().region().place;
    region().endHostSection();
}

void Runtime::prepareStep(int number) {
    const dvmh::Step& step = region().run().region().steps[number];
    currentPlace = &step.place;
    enterInterval(step.axes.count > 0 ? IntervalKind::ParallelLoop : IntervalKind::Statements, step.place);
    region().prepareStep(number).repeated = cluster_ && cluster_->repeatsSerialCode();
}

int Runtime::beginStep(const dvmh_word* words) {
    StepRun& step = *region().step();
    WordReader reader(words);
    step.readHeader(reader);
    return handToThreads(step.step.mapped ? region().startPieces(cluster_->map(step, reader)) : region().startStep());
}

int Runtime::nextPiece() {
    return handToThreads(region().nextPiece());
}

int Runtime::handToThreads(int threads) {
    std::optional<CpuLoop>& loop = region().step()->cpuLoop;
    activeLoop = loop ? &*loop : nullptr;
    return threads;
}

void Runtime::endStep() {
    const dvmh::Place& place = region().step()->step.place;
    region().endStep();
    leaveInterval(place);
}

void Runtime::describeLocalPart(int variable, dvmh_word* words) {
    const ArrayView& view = region().run().operands[variable].view;
    words[0] = words[1] = view.base;
    dvmh_word* next = words + 2;
    for (const ArrayView::Dimension& dimension : view.inSourceOrder(view.dimensions)) {
        words[0] -= dimension.lower * dimension.pitch;
        *next++ = dimension.lower;
        *next++ = dimension.lower + dimension.extent - 1;
    }
}

} // namespace dvm
