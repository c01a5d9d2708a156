#include "core-runtime/execution/executor.h"
#include "core-runtime/execution/kernel_launch.h"

namespace dvm {
namespace {

/// Runs each region on one side, and copies only what is stale.
class PlainExecutor final : public Executor {
public:
    explicit PlainExecutor(const Process& process) : process_(process) {}

    void useDevice(Device* device) override { device_ = device; }

    Venue venueFor(const LinkedRegion& region) override { return {region.suitsGpu() ? device_ : nullptr}; }

    void send(const Part& part) override { part.storage.upload(part.storage.actuality.send(part.bytes)); }

    void fetch(const Part& part, Motive /*motive*/) override {
        part.storage.download(part.storage.actuality.fetch(part.bytes));
    }

    int startStep(StepRun& step) override {
        if (step.region.venue.device == nullptr)
            return step.startOnCpu(step.planFor(process_.threads));
        runOnDevice(step, process_.settings.strictFp);
        return 0;
    }

    void finishStep(StepRun& step) override { step.finishOnCpu(); }

    /// A kernel whose results nobody fetched may still have failed.
    void finish() override {
        if (device_ != nullptr)
            device_->wait();
    }

private:
    const Process& process_;
    Device* device_ = nullptr;
};

} // namespace

void runOnDevice(StepRun& step, bool strictFp) {
    KernelLaunch launch(step, strictFp);
    step.region.venue.device->launch(launch.call());
    launch.records().collect();
    launch.records().deliver();
}

std::unique_ptr<Executor> makePlainExecutor(const Process& process) {
    return std::make_unique<PlainExecutor>(process);
}

} // namespace dvm
