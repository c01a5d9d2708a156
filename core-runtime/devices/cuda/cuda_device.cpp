#include "core-runtime/devices/cuda/cuda_device.h"

#include "core-runtime/devices/cuda/gpu_outbox.h"
#include "core-runtime/devices/cuda/kernel_library.h"
#include "core-runtime/devices/cuda/staged_copier.h"
#include "core-runtime/include/dvmh_kernel_outbox.h"

#include <fmt/format.h>

namespace dvm {
namespace {

using namespace cuda;

/// The most thread blocks that a grid has along y and z.
constexpr Index gridLimit = 65535;
constexpr Index finishingThreads = 256;
/// With more partial results than this, that many threads combine them before one thread block finishes.
constexpr Index firstStageThreads = 32 * finishingThreads;

class CudaDevice final : public Device {
public:
    /// The context must be current.
    CudaDevice(const Process& process, const Gpu& gpu, std::unique_ptr<KernelCompiler> compiler, Handle context)
        : Device(process.settings.deviceMemory), context_(context), compiler_(std::move(compiler)),
          queue_(gpu, *compiler_), kernels_(queue_, *compiler_, process.settings.compare),
          copier_(queue_, process.threads) {
        // Load code now: if that fails for this GPU, the program can still run without it.
        queue_.service("moveStrided");
    }
    ~CudaDevice() override {
        outbox_.release();
        releaseSpares();
    }

    [[nodiscard]] bool isGpu() const override { return true; }
    [[nodiscard]] std::string description() const override { return queue_.gpu().name; }

    void fillWithZeros(ByteRange onDevice) override {
        const ContextScope scope = use();
        queue_.check(queue_.driver().fill(onDevice.begin, 0, onDevice.size(), queue_.stream()), "filling GPU memory");
    }

    void copyWithin(ByteRange source, Address target) override {
        const ContextScope scope = use();
        queue_.check(queue_.driver().copyWithin(target, source.begin, source.size(), queue_.stream()),
                     "copying within the GPU");
    }

    void startSmallDownload(ByteRange onDevice) override {
        const ContextScope scope = use();
        copier_.startSmallDownload(onDevice);
    }
    const std::byte* finishSmallDownload() override {
        const ContextScope scope = use();
        return copier_.finishSmallDownload();
    }

    void launch(const KernelCall& call) override {
        const ContextScope scope = use();
        if (call.launch.jammed != 0)
            launchJammed(call, planJam(call.step->jam, call.counts));
        else if (const dvmh::Needs needs = call.needs(); runsInGangs(needs))
            launchGangs(call, planGangs(needs, call.iterations(), {call.blockHint[0], call.blockHint[1]}));
        else
            launchThreads(call);
    }

    void wait() override {
        if (idle_)
            return;
        const ContextScope scope = use();
        queue_.wait(queue_.streams.of(noQueue));
        idle_ = true;
    }

    std::vector<std::uint64_t> hashCopy(ByteRange host, Index shift) override {
        constexpr Index threads = 256;
        const ContextScope scope = use();
        std::vector<std::uint64_t> hashes(chunkCount(host));
        const DeviceBuffer results(*this, std::ssize(hashes) * Index{sizeof(std::uint64_t)});
        Address copy = host.begin + shift;
        Index size = host.size();
        Address target = results.address();
        queue_.run(queue_.service("hashChunks"), {{threads, 1, 1}, {std::ssize(hashes), 1, 1}},
                   {&copy, &size, &target});
        results.copyTo(hashes.data());
        return hashes;
    }

    void compareAndOverwrite(std::span<const ByteRange> host, Index shift, QuickTolerance quick,
                             const DifferenceVisitor& examine) override {
        const ContextScope scope = use();
        copier_.compareAndOverwrite(host, shift, quick, examine);
    }

private:
    using Kernel = KernelLibrary::Kernel;

    /// Makes the context current, since any thread of the program may run a region.
    ContextScope use() {
        idle_ = idle_ && queue() != noQueue;
        return ContextScope(context_);
    }

    void copyIn(std::span<const Move> moves) override {
        const ContextScope scope = use();
        copier_.upload(moves);
    }

    void copyOut(std::span<const Move> moves) override {
        const ContextScope scope = use();
        copier_.download(moves);
        idle_ = true; // In a queue it was idle already.
    }

    void copyOutLater(std::span<const Move> moves) override {
        const ContextScope scope = use();
        copier_.downloadLater(moves);
    }

    void queueChanged() override {
        const ContextScope scope(context_);
        queue_.useStreamOf(queue());
        copier_.allowStaging(queue() == noQueue);
    }

    void order(QueueNumber awaited, QueueNumber waiting) override {
        const ContextScope scope(context_);
        queue_.streams.order(awaited, waiting);
    }

    bool hasEnded(QueueNumber queue) override {
        const ContextScope scope(context_);
        return queue_.hasEnded(queue_.streams.of(queue));
    }

    void waitFor(QueueNumber queue) override {
        const ContextScope scope(context_);
        queue_.wait(queue_.streams.of(queue));
        copier_.deliverArrived();
    }

    void* streamOf(QueueNumber queue) override {
        const ContextScope scope(context_);
        return queue_.streams.of(queue);
    }

    void setStream(QueueNumber queue, void* stream) override { queue_.streams.replace(queue, stream); }
    void dropDownloads() override { copier_.dropDownloads(); }

    Index unallocatedBytes(Index /*taken*/) override {
        const ContextScope scope(context_);
        std::size_t available = 0;
        std::size_t total = 0;
        queue_.check(queue_.driver().memoryInfo(&available, &total), "asking about GPU memory");
        return static_cast<Index>(available);
    }

    void launchThreads(const KernelCall& call) {
        const KernelLibrary::Choice choice = kernels_.choose(call, {});
        const bool sliced = call.wavefront.tickets > 0 ? call.wavefront.sliced : call.launch.workers > 0;
        const Geometry geometry = geometryOf(call, choice.general.mostThreads);
        const Kernel& kernel = choice.fastestFor(geometry);
        dvmh::Launch head = call.launch;
        if (!sliced && call.wavefront.tickets == 0 && leavesRoomFor(call.lead, geometry, call))
            head.lead = call.lead;
        if (!sliced)
            head.workers = geometry.grid[0] * geometry.grid[1] * geometry.grid[2];
        launchAndFinish(kernel, call, head, sliced, false, [&] {
            for (Index z = 0; z < geometry.grid[2]; z += gridLimit)
                for (Index y = 0; y < geometry.grid[1]; y += gridLimit) {
                    const Extents part{geometry.grid[0], std::min(gridLimit, geometry.grid[1] - y),
                                       std::min(gridLimit, geometry.grid[2] - z)};
                    head.firstBlock[0] = y;
                    head.firstBlock[1] = z;
                    run(kernel.run, {geometry.block, part, geometry.sharedBytes}, call, head);
                    head.firstWorker += part[0] * part[1] * part[2];
                }
        });
    }

    void launchJammed(const KernelCall& call, const JamPlan& plan) {
        const Geometry geometry{{plan.threads(), 1, 1}, {plan.tiles(call.counts), 1, 1}};
        const Kernel& kernel = kernels_.choose(call, plan).fastestFor(geometry);
        dvmh::Launch head = call.launch;
        head.workers = geometry.grid[0];
        launchAndFinish(kernel, call, head, false, false, [&] { run(kernel.run, geometry, call, head); });
    }

    void launchGangs(const KernelCall& call, const GangPlan& plan) {
        const Kernel& kernel = kernels_.choose(call, plan).fastestFor(plan.geometry(1));
        const bool sliced = call.launch.workers > 0;
        dvmh::Launch head = call.launch;
        head.workers = std::min(call.iterations(), plan.mostGangs(kernel.finish != nullptr));
        if (sliced)
            head.workers = std::min(head.workers, call.launch.workers);
        launchAndFinish(kernel, call, head, sliced, plan.usesPool, [&] {
            if (plan.usesPool) {
                dvmh::Launch trial = head;
                trial.trial = 1;
                run(kernel.run, plan.geometry(dvmh::gangsOfTrial), call, trial);
            }
            run(kernel.run, plan.geometry(head.workers), call, head);
        });
    }

    /// Completes `head` with the memory that the kernel needs, calls `start`, and merges the workers' results.
    template <class Start>
    void launchAndFinish(const Kernel& kernel, const KernelCall& call, dvmh::Launch& head, bool sliced, bool usesPool,
                         const Start& start) {
        // The size of the host's partial results is an upper bound for the GPU's. The buffer may be freed while the
        // kernel runs, since memory is reused only in stream order.
        DeviceBuffer partials;
        if (kernel.finish != nullptr) {
            partials = DeviceBuffer(*this, head.workers * call.step->emulated.partialBytes);
            head.partials = partials.address();
        }
        const dvmh::Needs& needs = call.region->needsOf(*call.step);
        const bool records = needs.prints || needs.stops;
        if (records || usesPool)
            head.outbox = outbox_.prepare(records && head.quiet == 0, usesPool);

        queue_.clock.start(queue_.stream(), call.iterations());
        start();
        const bool finishes = kernel.finish != nullptr && !call.bins.leaveResults;
        if (finishes && !sliced && head.workers > firstStageThreads) {
            run(kernel.finish, {{finishingThreads, 1, 1}, {firstStageThreads / finishingThreads, 1, 1}}, call, head);
            head.workers = firstStageThreads;
        }
        if (finishes)
            run(kernel.finish, {{finishingThreads, 1, 1}, {1, 1, 1}}, call, head);
        queue_.clock.stop(queue_.stream());
        if (head.outbox != 0)
            outbox_.deliver(call.step->place);
    }

    [[nodiscard]] Geometry geometryOf(const KernelCall& call, int mostThreads) const {
        if (const KernelCall::Wavefront& wavefront = call.wavefront; wavefront.tickets > 0)
            return {{wavefront.threads, 1, 1}, {wavefront.tickets, 1, 1}, wavefront.sharedBytes};
        if (const KernelCall::Bins& bins = call.bins; bins.blocks > 0)
            return {chooseGeometry({bins.threads}, 1, {bins.threads, 1, 1}, mostThreads).block,
                    {bins.blocks, 1, 1},
                    bins.sharedBytes};
        if (call.launch.workers > 0)
            return chooseGeometry({call.launch.workers}, 1, {64, 1, 1}, mostThreads);
        const Geometry usual = chooseGeometry(call.counts, call.step->points, call.blockHint, mostThreads);
        // Two rows of a heavy stencil share some loads. That shows where its planes stay in the cache.
        constexpr Index wideRow = 256;
        const bool pairsRows = call.blockHint[0] == 0 && call.counts.size() == 3 && call.counts[1] >= wideRow / 2 &&
                               usual.block == Extents{wideRow, 1, 1} && call.step->singleUseBytes > 0 &&
                               !crowdsCache(call, queue_.gpu().cacheBytes);
        return pairsRows ? chooseGeometry(call.counts, call.step->points, {wideRow, 2, 1}, mostThreads) : usual;
    }

    /// Whether a row of the grid has `lead` threads to spare.
    static bool leavesRoomFor(Index lead, const Geometry& geometry, const KernelCall& call) {
        return lead > 0 && call.counts.back() + lead <= geometry.grid[0] * geometry.block[0] * call.step->points;
    }

    void run(Handle function, const Geometry& geometry, const KernelCall& call, const dvmh::Launch& head) {
        std::vector<dvmh::Word> arguments = call.packed(head);
        queue_.run(function, geometry, {arguments.data()}, &call.step->place);
    }

    Address allocate(Index bytes) override {
        const ContextScope scope = use();
        DevicePointer address = 0;
        const Result result = queue_.driver().allocate(&address, bytes);
        if (result == outOfMemory) {
            outbox_.releasePool();
            return 0;
        }
        queue_.check(result, "allocating GPU memory");
        return address;
    }

    // Called from destructors, perhaps after a kernel has failed: whatever comes next reports an error.
    void release(Address address, Index /*bytes*/) override {
        const ContextScope scope(context_);
        if (!idle_)
            queue_.driver().waitForStream(queue_.streams.of(noQueue));
        queue_.streams.waitForQueues();
        queue_.driver().release(address);
    }

    Handle context_;
    /// Whether the work in no queue has ended. If so, `wait` calls no CUDA, which may have shut down at the program's
    /// end.
    bool idle_ = true;
    std::unique_ptr<KernelCompiler> compiler_;
    Queue queue_;
    KernelLibrary kernels_;
    StagedCopier copier_;
    GpuOutbox outbox_{*this};
};

Gpu chooseGpu(const Process& process, std::optional<int> number = std::nullopt) {
    const Driver& driver = Driver::get();
    const std::vector<Gpu> gpus = driver.gpus();
    if (gpus.empty())
        throw SetupFault("the NVIDIA driver finds no GPU");
    if (number)
        return gpus.at(*number);
    if (const auto own = std::ranges::find(gpus, driver.gpuOfProgram().value_or(-1), &Gpu::number); own != gpus.end())
        return *own;
    return gpus[gpuFor(process.settings, process.placement, static_cast<int>(gpus.size()))];
}

} // namespace

void startCuda(const Process& process) {
    chooseCompiler(chooseGpu(process).architecture, Driver::get().version());
}

std::vector<DeviceProperties> listGpus() {
    const Driver& driver = Driver::get();
    std::vector<DeviceProperties> all;
    for (const Gpu& gpu : driver.gpus())
        all.push_back({gpu.name, "NVIDIA", "CUDA " + driver.version().spelling(), static_cast<Index>(gpu.memory)});
    return all;
}

int defaultGpuNumber(const Process& process) {
    return chooseGpu(process).number;
}

std::unique_ptr<Device> makeCudaDevice(const Process& process, std::optional<int> number) {
    const Driver& driver = Driver::get();
    const Gpu gpu = chooseGpu(process, number);
    auto compiler = std::make_unique<KernelCompiler>(process, chooseCompiler(gpu.architecture, driver.version()));
    compiler->prepareProgram(); // Opening the GPU takes as long as compiling a kernel or two.
    Handle context = nullptr;
    if (const Result result = driver.retainContext(&context, gpu.number); result != 0)
        throw SetupFault(fmt::format("{} cannot be opened: {}", gpu.name, driver.describe(result)));
    const ContextScope scope(context);
    return std::make_unique<CudaDevice>(process, gpu, std::move(compiler), context);
}

} // namespace dvm
