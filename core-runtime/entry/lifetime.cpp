// The start of the program, and its end, good or bad.
#include "core-runtime/data/allocation_hooks.h"
#include "core-runtime/devices/cuda/compile.h"
#include "core-runtime/devices/gpu_thread.h"
#include "core-runtime/devices/host_kernel.h"
#include "core-runtime/distributed/files/shared_files.h"
#include "core-runtime/distributed/mpi_presence.h"
#include "core-runtime/entry/choose_device.h"
#include "core-runtime/entry/runtime.h"
#include "core-runtime/rules/dvmh/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <unistd.h>

// Null in a program that is not linked with MPI.
// NOLINTNEXTLINE(readability-identifier-naming, readability-redundant-declaration): this makes it weak
extern "C" int MPI_Init(int*, char***) __attribute__((weak));

namespace dvm {
namespace {

/// Long enough for the launcher to end this process, if another has failed in the same way.
constexpr std::chrono::seconds waitForFirstReport{4};

/// Whether `dvm run N` has started several copies of a program that cannot share its work among them.
bool isRedundantCopy(const Process& process) {
    return process.placement.processes > 1 && !process.settings.processGrid.empty() && MPI_Init == nullptr &&
           mpi::loadedMpi().path.empty() && mpi::loadedMpi().refusal.empty();
}

/// A comparison names its device even if all loops lie outside regions.
bool needsDevice(const dvmh_unit& unit, bool compares) {
    return std::ranges::any_of(unit.regions, [&](const dvmh::Region& region) { return compares || !region.implicit; });
}

void compileKernelsIfAsked(Process& process) {
    if (const auto architecture = std::exchange(process.settings.compileKernelsFor, std::nullopt))
        cuda::compileAllKernels(process, *architecture);
}

std::string describe(KernelFailure failure, const Terms& terms) {
    const std::string failed = "the kernel failed on the emulated device";
    switch (failure) {
    case KernelFailure::BadAccess: return failed + ": it accessed memory outside its arrays";
    case KernelFailure::DivisionByZero: return failed + ": it divided an integer by zero";
    case KernelFailure::FailedAssertion: return failed + ": an assertion does not hold";
    case KernelFailure::OutOfMemory:
        return failed + ": there is no memory for a local array of the size that it asks for";
    case KernelFailure::StackOverflow: break;
    }
    return fmt::format("{}, as it would on a GPU: its recursion needs more than a thread's {} of stack; use a loop, or "
                       "give the region {}",
                       failed, spellBytes(recursionStackBytes), terms.cpuOnly);
}

} // namespace

Runtime::Layers::Layers(std::unique_ptr<Executor> chosen, AddressSpace& space, const Process& process)
    : executor(std::move(chosen)), roles(executor->roles()), data(space, roles, process), rules(makeDvmhRules(data)) {}

Runtime& Runtime::get() {
    static auto* const runtime = new Runtime;
    return *runtime;
}

Runtime::Runtime() : processId_(getpid()) {
    try {
        start(currentEnvironment());
    } catch (...) {
        dieOfException();
    }
}

void Runtime::start(const Environment& environment) {
    const Settings& settings = process_.settings;
    process_.placement = findPlacement(environment, {}); // For the message, if a setting is wrong.
    process_.settings = readSettings(environment);
    process_.placement = findPlacement(environment, settings.processesPerNode);
    hookAllocator(RuntimeScope::isActive);
    std::vector<std::string> warnings = settings.warnings;
    if (isRedundantCopy(process_)) {
        if (process_.placement.rank > 0)
            _exit(EXIT_SUCCESS);
        warnings.push_back(fmt::format("the program uses neither MPI nor distributed arrays, so it runs on one "
                                       "process, not {}",
                                       process_.placement.processes));
        process_.placement = {};
    }
    process_.threads = threadsFor(settings, process_.placement, environment, findCores());
    process_.log = Log(settings, process_.placement);
    if (process_.placement.rank == 0)
        for (const std::string& warning : warnings)
            process_.log.notice(warning);

    if (!settings.compare && settings.statistics != StatisticsChoice::Off)
        statistics_.emplace(process_, environment);
    layers_ =
        std::make_unique<Layers>(settings.compare ? makeComparingExecutor(process_)
                                                  : makePlainExecutor(process_, statistics_ ? &*statistics_ : nullptr),
                                 space_, process_);
    reportFatalException = [] { get().dieOfException(); };
    onKernelCrash([](const dvmh::Place& place, KernelFailure failure) {
        const RuntimeScope scope;
        Runtime& runtime = get();
        const Terms& terms = runtime.regions_.empty() ? runtime.layers_->rules->terms() : runtime.region().run().terms;
        const std::string message = describe(failure, terms);
        runtime.die(failure == KernelFailure::BadAccess ? runtime.withAbsentData(message) : message, &place, false);
    });
    std::atexit([] { call([](Runtime& runtime) { runtime.finish(); }); });
}

std::string Runtime::withAbsentData(const std::string& message) const {
    const std::string absent = layers_->openAccRules ? layers_->openAccRules->describeAbsent() : "";
    return absent.empty() ? message : message + "; " + absent;
}

void Runtime::addUnit(const dvmh_unit* unit, dvmh_global_binder* binder) {
    const std::lock_guard lock(mutex_);
    const Timed timed(Activity::Setup, false);
    process_.program.add(unit, binder);
    mpi::hookAndDeliver();
    if (unit->makeCluster != nullptr)
        joinCluster(*unit);
    if (unit->dialect == dvmh::Dialect::OpenAcc)
        openAcc();
    static bool prepared = false;
    if (!needsDevice(*unit, process_.settings.compare) || std::exchange(prepared, true))
        return;
    if (!deviceChosen_ && !hostChosen_ && !expectsGpu(process_))
        openDevice();
    // Registered again, so that `finish` runs before the exit handlers that MPI and CUDA have just registered.
    std::atexit([] { call([](Runtime& runtime) { runtime.finish(); }); });
}

void Runtime::joinCluster(const dvmh_unit& unit) {
    if (!cluster_) {
        Cluster::Services services{.process = process_,
                                   .terms = layers_->rules->terms(),
                                   .data = layers_->data,
                                   .regions = regions_,
                                   .observer = layers_->roles.clusterObserver};
        cluster_.reset(static_cast<Cluster*>(unit.makeCluster(&services)));
    }
    cluster_->addUnit(unit);
    shareProgramFiles();
}

void Runtime::openDevice() {
    const Timed timed(Activity::Setup, false);
    const std::optional<int> number = deviceNumber_ ? std::optional(deviceNumber()) : std::nullopt;
    device_.reset();
    device_ = chooseDevice(process_, number);
    deviceChosen_ = true;
    layers_->executor->useDevice(device_.get());
    // CUDA may only now have registered exit handlers. The program's own, which may run regions, come before `finish`.
    if (device_ && device_->isGpu())
        std::atexit([] {
            call([](Runtime& runtime) {
                if (getpid() != runtime.processId_)
                    return;
                compileKernelsIfAsked(runtime.process_);
                runtime.device_->finish();
            });
        });
    const Placement& placement = process_.placement;
    process_.log.say(LogLevel::Info,
                     fmt::format("process {} of {}; {} CPU thread{}; device: {}{}", placement.rank, placement.processes,
                                 process_.threads, process_.threads == 1 ? "" : "s",
                                 device_ ? device_->description() : "none",
                                 process_.settings.compare ? "; regions are compared" : ""));
}

void Runtime::finish() {
    // No waiting for the lock: a thread of the program may never leave its region.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (getpid() != processId_ || std::exchange(finished_, true))
        return;
    currentPlace = nullptr;
    compileKernelsIfAsked(process_);
    layers_->executor->finishProgram();
    if (statistics_)
        statistics_->finish(device_.get(), cluster_.get());
    else if (cluster_)
        cluster_->finish("");
}

void Runtime::dieOfException() {
    try {
        throw;
    } catch (const SetupFault& fault) {
        die(fault.what(), fault.place(), true);
    } catch (const Fault& fault) {
        die(fault.what(), fault.place() != nullptr ? fault.place() : currentPlace, false);
    } catch (const OutOfDeviceMemory& shortage) {
        die(shortage.what(), currentPlace, false);
    } catch (const std::bad_alloc&) {
        die("out of memory on the host", currentPlace, false);
    } catch (const std::exception& error) {
        die(std::string("internal error: ") + error.what(), currentPlace, false);
    }
}

/// Exit handlers do not run: other threads may be in the middle of a loop, and this one in a signal handler.
void Runtime::die(const std::string& message, const dvmh::Place* place, bool inSetup) {
    static std::atomic_flag dying;
    static thread_local bool dyingHere = false;
    if (std::exchange(dyingHere, true))
        _exit(EXIT_FAILURE);
    while (dying.test_and_set())
        pause();
    const RuntimeScope scope;
    if (cluster_ ? !cluster_->claimErrorReport() : inSetup && process_.placement.rank > 0)
        std::this_thread::sleep_for(waitForFirstReport);
    std::fflush(nullptr);
    process_.log.say(LogLevel::Fatal, message, place);
    try {
        if (layers_)
            layers_->executor->abandonProgram(
                place != nullptr ? fmt::format("{}:{}: {}", place->file, place->line, message) : message, inSetup);
        else
            reportFailedSetup(currentEnvironment(), process_.placement, message);
    } catch (const std::exception& error) {
        if (error.what() != message)
            process_.log.say(LogLevel::Error, error.what());
    }
    _exit(EXIT_FAILURE);
}

} // namespace dvm
