#include "core-runtime/execution/plain/plain_executor.h"

#include "core-runtime/execution/plain/late_results.h"
#include "core-runtime/execution/plain/plain_map_transfers.h"

namespace dvm {
namespace {

/// Copies only the bytes that are stale.
class PlainTransfers final : public Transfers {
public:
    explicit PlainTransfers(CopyObserver* observer) : observer_(observer) {}

    void send(std::span<const Part> parts) override {
        CopyList copies;
        for (const Part& part : parts) {
            const ByteSet missing = part.storage.coherence.send(part.bytes);
            if (observer_ != nullptr)
                observer_->sending(part, missing);
            part.storage.addTo(copies, missing);
        }
        copies.upload();
    }

    void fetch(std::span<const Part> parts, FetchReason reason) override {
        CopyList copies;
        for (const Part& part : parts) {
            const ByteSet stale = part.storage.coherence.fetch(part.bytes);
            if (observer_ != nullptr)
                observer_->fetching(part, stale, reason);
            part.storage.addTo(copies, stale);
        }
        copies.download();
    }

    void claimForDevice(const Part& part) override { part.storage.coherence.deviceWrites(part.bytes); }

    void claimForHost(const Part& part, HostWrite write) override {
        if (observer_ != nullptr && write == HostWrite::Declared)
            observer_->hostWriteDeclared(part);
        part.storage.coherence.hostWrites(part.bytes);
    }

    void discard(const Part& part) override { part.storage.coherence.hostWrites(part.bytes); }

private:
    CopyObserver* observer_;
};

/// Runs each region on one side: on the device if it can, and otherwise on the CPU's threads.
class PlainExecutor final : public Executor, private StepRunner {
public:
    PlainExecutor(const Process& process, CopyObserver* observer)
        : process_(process), transfers_(observer), mapTransfers_(observer) {}

    ExecutorRoles roles() override { return {.transfers = transfers_, .steps = *this, .mapTransfers = &mapTransfers_}; }

    void useDevice(Device* device) override {
        device_ = device;
        mapTransfers_.useDevice(device);
    }

    /// A kernel whose results nobody fetched may still have failed.
    void finishProgram() override {
        if (device_ != nullptr)
            device_->finish();
    }

    /// A normal run has no report to save.
    void abandonProgram(const std::string& /*message*/, bool /*inSetup*/) override {}

private:
    RegionTarget targetFor(const LinkedRegion& region) override { return {region.suitsGpu() ? device_ : nullptr}; }

    int start(StepRun& step) override {
        if (step.region.target.device == nullptr) {
            const int threads = step.startOnCpu(step.planFor(process_.threads));
            if (Profile::here != nullptr)
                Profile::here->begin(step.repeated ? Activity::RepeatedLoop : Activity::CpuLoop);
            return threads;
        }
        if (LateResults::suits(step)) {
            KernelLaunch launch(step, process_.settings.strictFp);
            device_->launch(launch.call());
            results_.expect(step, launch.records());
        } else {
            runOnDevice(step, process_.settings.strictFp);
        }
        return 0;
    }

    void finish(StepRun& step) override {
        step.finishOnCpu();
        if (step.region.target.device == nullptr && Profile::here != nullptr)
            Profile::here->end();
    }

    void completePendingFor(const StepRun& step) override { results_.deliverFor(step); }
    void completePendingBefore(const RegionRun& run) override { results_.deliverBefore(run); }
    void completePending() override { results_.deliver(); }

    const Process& process_;
    PlainTransfers transfers_;
    PlainMapTransfers mapTransfers_;
    Device* device_ = nullptr;
    LateResults results_;
};

} // namespace

std::unique_ptr<Executor> makePlainExecutor(const Process& process, CopyObserver* copyObserver) {
    return std::make_unique<PlainExecutor>(process, copyObserver);
}

} // namespace dvm
