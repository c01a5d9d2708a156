// The functions of dvmh_host.h.
#include "core-runtime/entry/runtime.h"
#include "core-runtime/include/dvmh_fortran.h"
#include "core-runtime/process/fault.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <omp.h>

using dvm::AddressSpace;
using dvm::NativeScope;
using dvm::Runtime;

namespace {

/// The CPU's share of a step that a device runs too is not host code, so its thread is native until the step ends.
thread_local bool nativeForStep = false;

/// How the thread that began the current step rounds, flushes and traps. OpenMP's threads would keep the modes that
/// they were started with.
femode_t modesOfStep;

} // namespace

extern "C" {

void dvmh_unit_start(const dvmh_unit* unit, dvmh_global_binder* binder) {
    NativeScope native;
    Runtime::call([&](Runtime& runtime) { runtime.addUnit(unit, binder); });
    // Under comparison, this is where the program's instrumentation begins.
    native.endsInstrumented |= !dvm::RuntimeScope::isActive();
}

// Objects begin and end on any thread, also within a parallel loop, so these three functions do not take the runtime's
// lock.
void dvmh_static_object(dvmh_word address, dvmh_word bytes, int traits) {
    if (bytes > 0)
        AddressSpace::ofProgram().beginBlock({{address, address + bytes}, traits});
}

dvmh_word dvmh_automatic_begin(dvmh_word address, dvmh_word bytes) {
    AddressSpace::beginAutomatic({address, address + bytes});
    return address;
}

void dvmh_automatic_end(const dvmh_word* address) {
    AddressSpace::endAutomatic(*address);
}

void dvmh_data_directive(const dvmh_unit* unit, int directive, const dvmh_word* words) {
    Runtime::call([&](Runtime& runtime) { runtime.runDirective(unit, directive, words); });
}

dvmh_word dvmh_data_begin(const dvmh_unit* unit, int directive, const dvmh_word* words) {
    return Runtime::call([&](Runtime& runtime) { return runtime.beginData(unit, directive, words); });
}

void dvmh_data_end(const dvmh_word* begun) {
    if (const dvmh_word construct = *begun; construct != 0)
        Runtime::call([&](Runtime& runtime) { runtime.endData(construct); });
}

// Any thread may reach these two, in a function that a parallel loop calls. They are timed on the main thread only.
void dvmh_interval_begin(const dvmh_unit* unit, int interval, dvmh_word label) {
    const dvmh::DataDirective& directive = unit->directives[interval];
    if (dvm::Profile::here == nullptr || dvm::CpuLoop::runsHere())
        return;
    if (directive.action == dvmh::Action::Interval)
        dvm::Profile::here->enter(dvm::IntervalKind::User, directive.place, label);
    else
        dvm::Profile::here->enter(dvm::IntervalKind::SerialLoop, directive.place);
}

void dvmh_interval_end(const dvmh_unit* unit, int interval) {
    if (dvm::Profile::here != nullptr && !dvm::CpuLoop::runsHere())
        dvm::Profile::here->leave(unit->directives[interval].place);
}

void dvmh_region_begin(const dvmh_unit* unit, int region, const dvmh_word* words) {
    Runtime::call([&](Runtime& runtime) { runtime.beginRegion(unit, region, words); });
}

void dvmh_region_end(void) {
    Runtime::call([](Runtime& runtime) { runtime.endRegion(); });
}

void dvmh_region_pause(int section) {
    Runtime::call([&](Runtime& runtime) { runtime.beginHostSection(section); });
}

void dvmh_region_resume(void) {
    Runtime::call([](Runtime& runtime) { runtime.endHostSection(); });
}

void dvmh_region_rebind(const dvmh_word* words) {
    Runtime::call([&](Runtime& runtime) { runtime.region().rebind(words); });
}

void dvmh_step_on_host(void) {
    Runtime::get().region().runNextStepOnHost();
}

void dvmh_step_control(int step) {
    Runtime::call([&](Runtime& runtime) { runtime.region().beginControl(step); });
}

void dvmh_step_prepare(int step) {
    Runtime::call([&](Runtime& runtime) { runtime.prepareStep(step); });
}

int dvmh_step_begin(const dvmh_word* words) {
    fegetmode(&modesOfStep);
    NativeScope native;
    return Runtime::call([&](Runtime& runtime) {
        const int threads = runtime.beginStep(words);
        if (runtime.region().stepRunsOnDevice())
            nativeForStep = std::exchange(native.endsInstrumented, false);
        return threads;
    });
}

int dvmh_step_next(void) {
    return Runtime::call([](Runtime& runtime) { return runtime.nextPiece(); });
}

void dvmh_local_part(int variable, dvmh_word* words) {
    Runtime::get().describeLocalPart(variable, words);
}

void dvmh_step_end(void) {
    NativeScope native;
    Runtime::call([](Runtime& runtime) { runtime.endStep(); });
    native.endsInstrumented |= std::exchange(nativeForStep, false);
}

dvmh_word dvmh_real_limit(long double limit, int upwards) {
    return Runtime::call([&](Runtime&) {
        constexpr long double largest = 0x1p62L;
        if (std::isnan(limit))
            throw dvm::Fault("the limit of the loop is not a number");
        return static_cast<dvmh_word>(
            std::clamp(upwards != 0 ? std::ceil(limit) : std::floor(limit), -largest, largest));
    });
}

int dvmh_next_tile(dvmh_tile* tile) {
    if (tile->worker == nullptr)
        fesetmode(&modesOfStep);
    return Runtime::runningLoop().nextTile(*tile) ? 1 : 0;
}

void dvmh_private_begin(int number, dvmh_word address) {
    Runtime::runningLoop().beginPrivate(number, dvm::bytesAt(address));
}

void dvmh_private_end(const dvmh_tile* tile, int number, dvmh_word address) {
    Runtime::runningLoop().endPrivate(*tile, number, dvm::bytesAt(address));
}

void dvmh_refuse_team(void) {
    Runtime::call([](Runtime&) {
        if (omp_get_num_threads() > 1)
            throw dvm::Fault("the program's own 'omp parallel' has reached this region, whose loops take the place of "
                             "OpenMP's worksharing loops, but every thread would run its other statements; move those "
                             "out of the region, or call it outside the team");
    });
}
}
