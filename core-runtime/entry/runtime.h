#pragma once

#include "core-runtime/include/openacc.h"
#include "core-runtime/process/guard.h"
#include "core-runtime/rules/openacc/rules.h"
#include "core-runtime/statistics/gatherer.h"

#include <mutex>

namespace dvm {

/// The state of the running program: it puts the layers of the runtime together, and takes the calls of generated code.
/// It is made on first use and never destroyed, as exit handlers may run regions. One thread at a time runs directives;
/// a region holds the lock from its beginning to its end.
class Runtime {
public:
    /// Ends the program if the settings are wrong.
    static Runtime& get();

    /// Runs `action` on the runtime, as `guarded` does.
    template <class Action>
    static auto call(const Action& action) noexcept {
        return guarded([&] { return action(get()); });
    }

    /// The same, while no other thread runs a directive.
    template <class Action>
    static auto callLocked(const Action& action) noexcept {
        return call([&](Runtime& runtime) {
            const std::lock_guard lock(runtime.mutex_);
            return action(runtime);
        });
    }

    void addUnit(const dvmh_unit* unit, dvmh_global_binder* binder);
    void runDirective(const dvmh_unit* unit, int number, const dvmh_word* words);

    void beginRegion(const dvmh_unit* unit, int number, const dvmh_word* words);
    void endRegion();
    void beginHostSection(int number);
    void endHostSection();

    void prepareStep(int number);
    int beginStep(const dvmh_word* words);
    int nextPiece();
    void endStep();
    void describeLocalPart(int variable, dvmh_word* words);

    // In mapped_data.cpp.
    using Call = std::function<void(MappedData& data, Execution execution)>;
    /// Returns what `endData` takes.
    dvmh_word beginData(const dvmh_unit* unit, int number, const dvmh_word* words);
    void endData(dvmh_word begun);
    /// Runs a function of the library as a directive, in the queue that the argument `queue` means.
    void runCall(const void* returnAddress, const char* function, Activity activity, Index queue, const Call& action);
    Execution executionOfCall(const void* returnAddress, const char* function);
    /// The rules are made on first use. The lock must be held.
    OpenAccRules& openAcc();
    /// Also opens the device, unless the program has chosen the host.
    OpenAccRules& openAccOnDevice();

    // In openacc/host_data.cpp.
    void findDeviceAddresses(const dvmh_unit* unit, int number, const dvmh_word* words, dvmh_word* addresses);

    // In device_selection.cpp. The lock must be held.
    /// The GPUs or the emulated device among which the program can choose.
    const std::vector<DeviceProperties>& devices();
    /// The type that a program means by one such as `acc_device_default`.
    acc_device_t deviceType(acc_device_t named);
    int deviceNumber();
    /// Null unless the device of this number is open.
    Device* openedDevice(int number);
    void selectDevice(acc_device_t named, std::optional<Index> number, Execution execution);
    void startDevice(acc_device_t named, std::optional<Index> number, Execution execution);
    void stopDevice(acc_device_t named, std::optional<Index> number, Execution execution);
    /// Whether the calling thread runs code of a compute construct in place of a device, or beside it.
    static bool runsDeviceCode() { return (holdsRegion || CpuLoop::runsHere()) && regionIsForDevice; }

    /// The innermost region that has begun.
    [[nodiscard]] ActiveRegion& region() { return regions_.innermost(); }
    /// Null unless the program has distributed arrays.
    [[nodiscard]] Cluster* cluster() const { return cluster_.get(); }
    [[nodiscard]] int rank() const { return process_.placement.rank; }

    /// The host goes on while a region's kernels run, so that the device does not idle between regions. Only a clock
    /// could show that, so the program calls this before it reads one.
    static void beforeReadingClock();

    /// The loop that the CPU's threads are running.
    static CpuLoop& runningLoop() { return *activeLoop; }

private:
    /// The executor, and the layers that work through it.
    struct Layers {
        Layers(std::unique_ptr<Executor> chosen, AddressSpace& space, const Process& process);

        std::unique_ptr<Executor> executor;
        ExecutorRoles roles;
        DataEnvironment data;
        std::unique_ptr<Rules> rules;
        std::unique_ptr<OpenAccRules> openAccRules;
    };

    Runtime();
    void start(const Environment& environment);
    void joinCluster(const dvmh_unit& unit);
    void openDevice();
    void finish();
    void beforeDirective();
    static void refuseInsideLoop(const dvmh::Place& place);
    void refuseInsideRegion(const dvmh::Place& place) const;
    static void refuseMappedData(const RegionRun& run);
    void awaitKernelsBeforeClocks(const RegionRun& run);
    void chooseDeviceByEnvironment();
    /// The mapped data on the open device, even while the program has chosen the host.
    MappedData& dataOnDevice();
    void runDeviceDirective(dvmh::Action action, const RunTimeClauses& clauses, Execution execution);
    /// The message of a kernel's failure, with what may have caused it.
    [[nodiscard]] std::string withAbsentData(const std::string& message) const;
    void explainLimits(const LinkedRegion& linked, const Terms& terms) const;
    /// Lets the CPU's threads find the step's loop. Returns `threads`.
    int handToThreads(int threads);

    [[noreturn]] void dieOfException();
    [[noreturn]] void die(const std::string& message, const dvmh::Place* place, bool inSetup);

    static inline CpuLoop* activeLoop = nullptr;
    static inline thread_local bool holdsRegion = false;
    static inline bool regionIsForDevice = false;

    std::recursive_mutex mutex_;
    Process process_;
    AddressSpace& space_ = AddressSpace::ofProgram();
    int processId_;
    bool deviceChosen_ = false;
    bool hostChosen_ = false;
    bool clocksHooked_ = false;
    std::optional<int> deviceNumber_; ///< As the program has asked for it.
    std::optional<std::vector<DeviceProperties>> devices_;
    bool finished_ = false;
    std::optional<Gatherer> statistics_;
    std::unique_ptr<Device> device_;
    std::unique_ptr<Layers> layers_; ///< Null only if the start has failed.
    std::unique_ptr<Cluster> cluster_;
    RegionStack regions_;
    std::map<const dvmh::DataDirective*, long> directiveRuns_;
    std::map<const dvmh::Place*, long> callRuns_;
    std::map<const char*, dvmh::Place> placesOfFunctions_;
};

} // namespace dvm
