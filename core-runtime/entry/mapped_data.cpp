// The runtime's part in directives and calls that map data.
#include "core-runtime/entry/runtime.h"

#include "core-runtime/process/loaded_objects.h"

#include <fmt/format.h>

#include <dlfcn.h>

namespace dvm {
namespace {

/// libgomp defines OpenACC's functions too, and the dynamic linker prefers them if the runtime is loaded after it.
void takeOverOpenAccFunctions() {
    Dl_info own{};
    Dl_info preferred{};
    if (dladdr(&currentPlace, &own) == 0 || dladdr(dlsym(RTLD_DEFAULT, "acc_init"), &preferred) == 0 ||
        own.dli_fbase == preferred.dli_fbase)
        return;
    std::vector<FunctionHook> hooks;
    forEachLoadedObject([&](const LoadedObject& object) {
        if (object.path() != own.dli_fname)
            return;
        object.forEachFunction([&](std::string_view name, void* address) {
            if (name.starts_with("acc_"))
                hooks.push_back({std::string(name), address});
        });
    });
    hookDefinitions(hooks, preferred.dli_fname);
}

} // namespace

OpenAccRules& Runtime::openAcc() {
    if (!layers_->openAccRules) {
        if (layers_->roles.mapTransfers == nullptr)
            throw std::logic_error("every executor must be able to map data, but this one cannot");
        layers_->openAccRules = std::make_unique<OpenAccRules>(layers_->data, layers_->roles);
        takeOverOpenAccFunctions();
        chooseDeviceByEnvironment();
    }
    return *layers_->openAccRules;
}

OpenAccRules& Runtime::openAccOnDevice() {
    OpenAccRules& rules = openAcc();
    if (!deviceChosen_ && !hostChosen_)
        openDevice();
    if (Device* device = hostChosen_ ? nullptr : device_.get(); rules.mappedData().device() != device)
        rules.mappedData().useDevice(device);
    return rules;
}

void Runtime::refuseInsideRegion(const dvmh::Place& place) const {
    if (!regions_.empty() && regions_.innermost().run().mapsData())
        throw Fault(place, "data cannot be mapped or copied from within a compute construct");
}

/// The other order is refused where data is mapped.
void Runtime::refuseMappedData(const RegionRun& run) {
    PresentTable& table = PresentTable::ofProgram();
    if (table.empty() || run.region().implicit)
        return;
    for (const Operand& operand : run.operands)
        if (operand.has(dvmh::InMemory) && table.firstIn(operand.knownObject().value_or(ByteRange())) != nullptr)
            throw Fault(run.region().place,
                        fmt::format("'{}' is mapped by OpenACC; one array cannot be used under both DVMH and OpenACC",
                                    operand.name()));
}

dvmh_word Runtime::beginData(const dvmh_unit* unit, int number, const dvmh_word* words) {
    const dvmh::DataDirective& directive = unit->directives[number];
    refuseInsideLoop(directive.place);
    const std::lock_guard lock(mutex_);
    currentPlace = &directive.place;
    const Timed timed(Activity::Mapping, false);
    OpenAccRules& rules = openAccOnDevice();
    if (Profile::here != nullptr)
        Profile::here->enter(IntervalKind::DataRegion, directive.place);
    beforeDirective();
    std::unique_ptr<DataConstruct> construct =
        rules.beginData(directive, DirectiveWords::read(directive, unit->language, words),
                        {&directive.place, ++directiveRuns_[&directive]});
    return addressOf(construct.release());
}

void Runtime::endData(dvmh_word begun) {
    const std::unique_ptr<DataConstruct> construct(reinterpret_cast<DataConstruct*>(bytesAt(begun)));
    const std::lock_guard lock(mutex_);
    currentPlace = &construct->directive.place;
    const Timed timed(Activity::Mapping, false);
    beforeDirective();
    openAcc().endData(*construct);
    if (Profile::here != nullptr)
        Profile::here->leave(construct->directive.place);
}

Execution Runtime::executionOfCall(const void* returnAddress, const char* function) {
    openAcc();
    const dvmh::Place* place = layers_->roles.mapTransfers->placeOfCall(returnAddress);
    if (place == nullptr)
        place = &placesOfFunctions_.try_emplace(function, dvmh::Place{function, 0, function}).first->second;
    currentPlace = place;
    return {place, ++callRuns_[place]};
}

void Runtime::runCall(const void* returnAddress, const char* function, Activity activity, Index queue,
                      const Call& action) {
    if (CpuLoop::runsHere())
        throw Fault(fmt::format("{} was called from the body of a parallel loop, where it is not allowed", function));
    const std::lock_guard lock(mutex_);
    const Execution execution = executionOfCall(returnAddress, function);
    refuseInsideRegion(*execution.place);
    const Timed timed(activity, false);
    MappedData& data = openAccOnDevice().mappedData();
    if (Profile::here != nullptr)
        Profile::here->enter(IntervalKind::LibraryCall, *execution.place);
    beforeDirective();
    data.beginWork(data.resolve(queue));
    action(data, execution);
    data.endWork();
    if (Profile::here != nullptr)
        Profile::here->leave(*execution.place);
}

} // namespace dvm
