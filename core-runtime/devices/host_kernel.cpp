#include "core-runtime/devices/host_kernel.h"

#include "core-runtime/devices/gpu_thread.h"
#include "core-runtime/devices/kernel_output.h"
#include "core-runtime/process/program.h"

#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <utility>

namespace dvm {
namespace {

const dvmh::Place* runningStep = nullptr;
CrashHandler crashHandler = nullptr;

/// The highest frame of a function in the kernel that this thread runs. Nothing unless its stack is limited.
thread_local std::optional<Address> topOfStack;

/// Where a kernel goes when it stops, and in which iteration it did.
thread_local std::jmp_buf* afterStop = nullptr;
thread_local Index stoppedAt = 0;

void reportCrash(int signal) {
    KernelFailure failure = KernelFailure::BadAccess;
    if (signal == SIGFPE)
        failure = KernelFailure::DivisionByZero;
    else if (signal == SIGILL || signal == SIGTRAP)
        failure = KernelFailure::FailedAssertion;
    if (crashHandler != nullptr)
        crashHandler(*runningStep, failure);
    std::abort();
}

/// Handles the signals of a crash in place of the program, for as long as a kernel runs.
class CrashTrap {
public:
    explicit CrashTrap(const dvmh::Place& place) {
        runningStep = &place;
        struct sigaction action = {};
        action.sa_handler = reportCrash;
        for (std::size_t i = 0; i < signals.size(); ++i)
            sigaction(signals[i], &action, &saved_[i]);
    }
    ~CrashTrap() {
        for (std::size_t i = 0; i < signals.size(); ++i)
            sigaction(signals[i], &saved_[i], nullptr);
    }
    CrashTrap(const CrashTrap&) = delete;
    CrashTrap& operator=(const CrashTrap&) = delete;

private:
    static constexpr std::array signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    std::array<struct sigaction, signals.size()> saved_{};
};

/// An empty outbox. Its memory is never freed, and only the pages that records reach are ever touched.
dvmh::Outbox& emptyOutbox() {
    static void* const memory = operator new(sizeof(dvmh::Outbox) + mostOutputBytes);
    return *new (memory) dvmh::Outbox{.capacity = mostOutputBytes, .firstStop = dvmh::noStop};
}

/// Returns the iteration in which the kernel has stopped, or zero.
Index runUntilStop(const dvmh::HostKernel& kernel, const dvmh::Launch* launch, Index worker) {
    std::jmp_buf entry;
    afterStop = &entry;
    stoppedAt = 0;
    if (setjmp(entry) == 0) // NOLINT(cert-err52-cpp): kernels are compiled without exceptions
        kernel.run(launch, worker, nullptr);
    afterStop = nullptr;
    return stoppedAt;
}

/// The iterations run backwards, so after one has stopped, the earlier ones must still run.
void runPastStops(const dvmh::HostKernel& kernel, const KernelCall& call, dvmh::Launch head, Index worker) {
    do {
        const std::vector<dvmh::Word> arguments = call.packed(head);
        head.end = runUntilStop(kernel, reinterpret_cast<const dvmh::Launch*>(arguments.data()), worker);
    } while (head.end > 0);
}

} // namespace

CrashHandler onKernelCrash(CrashHandler handler) {
    return std::exchange(crashHandler, handler);
}

void runOnHost(const dvmh::HostKernel& kernel, const KernelCall& call, Index workers, int threads, void* checker) {
    std::vector<std::byte> partials(workers * kernel.partialBytes);
    dvmh::Launch head = call.launch;
    head.workers = workers;
    head.partials = addressOf(partials.data());
    const dvmh::Needs needs = checker == nullptr ? call.region->needsOf(*call.step) : dvmh::Needs{};
    const dvmh::Outbox* outbox = needs.prints || needs.stops ? &emptyOutbox() : nullptr;
    head.outbox = addressOf(outbox);
    const std::vector<dvmh::Word> arguments = call.packed(head);
    const auto* launch = reinterpret_cast<const dvmh::Launch*>(arguments.data());

    const bool tiled = call.wavefront.tickets > 0 && &kernel == &call.step->emulated;
    const Index runs = tiled ? call.wavefront.tickets : workers;
    std::optional<CrashTrap> trap(call.step->place);
    const bool limitsStack = checker == nullptr && call.region->recursive && call.region->suitsGpu();
#pragma omp parallel num_threads(threads) if (threads > 1)
    {
        const GpuArithmetic arithmetic;
        topOfStack = limitsStack ? std::optional<Address>(0) : std::nullopt;
#pragma omp for schedule(static)
        for (Index worker = runs - 1; worker >= 0; --worker)
            if (needs.stops)
                runPastStops(kernel, call, head, worker);
            else
                kernel.run(launch, worker, checker);
#pragma omp master
        kernel.finish(launch);
    }
    trap.reset();
    if (outbox != nullptr)
        carryOut(*outbox,
                 std::span(reinterpret_cast<const std::byte*>(outbox + 1), std::min(outbox->used, outbox->capacity)),
                 call.step->place);
}

} // namespace dvm

extern "C" void dvmh_kernel_stop(dvmh::Word iteration) {
    dvm::stoppedAt = iteration;
    std::longjmp(*dvm::afterStop, 1); // NOLINT(cert-err52-cpp)
}

extern "C" void dvmh_kernel_lacks_memory() {
    if (dvm::crashHandler != nullptr)
        dvm::crashHandler(*dvm::runningStep, dvm::KernelFailure::OutOfMemory);
    std::abort();
}

extern "C" void dvmh_check_stack() {
    using namespace dvm;
    if (!topOfStack)
        return;
    const Address frame = addressOf(__builtin_frame_address(0));
    topOfStack = std::max(*topOfStack, frame);
    if (std::cmp_greater(*topOfStack - frame, recursionStackBytes) && crashHandler != nullptr)
        crashHandler(*runningStep, KernelFailure::StackOverflow);
}
