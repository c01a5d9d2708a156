#include "core-runtime/rules/openacc/rules.h"

#include "core-runtime/rules/openacc/terms.h"

namespace dvm {

OpenAccRules::OpenAccRules(const DataEnvironment& data, const ExecutorRoles& executor)
    : TrackingRules(data), mapped_(data.space(), *executor.mapTransfers, data.isObserved(), data.process().threads) {}

const Terms& OpenAccRules::terms() const {
    return openAccTerms;
}

DirectiveTraits OpenAccRules::traitsOf(const dvmh::DataDirective& directive) const {
    constexpr auto timed = std::to_array<std::pair<dvmh::Action, DirectiveTraits>>(
        {{dvmh::Action::EnterData, {Activity::Mapping, true, IntervalKind::EnterData}},
         {dvmh::Action::ExitData, {Activity::Mapping, true, IntervalKind::ExitData}},
         {dvmh::Action::DeclareData, {Activity::Mapping}},
         {dvmh::Action::Update, {Activity::Update, true, IntervalKind::Update}},
         {dvmh::Action::Wait, {Activity::QueueWait, true, IntervalKind::Wait}}});
    const auto* found = std::ranges::find(timed, directive.action, &decltype(timed)::value_type::first);
    return found != timed.end() ? found->second : DirectiveTraits();
}

std::unique_ptr<DataConstruct> OpenAccRules::beginData(const dvmh::DataDirective& directive, DirectiveWords given,
                                                       Execution execution) {
    auto construct = std::make_unique<DataConstruct>(DataConstruct{
        directive, std::move(given.operands), mapped_.newList(execution), mapped_.resolve(given.clauses.queue)});
    if (mapped_.device() == nullptr || !given.clauses.condition)
        return construct;
    mapped_.beginWork(construct->queue);
    mapped_.await(given.clauses.awaitedQueues, construct->queue, execution);
    construct->list.addAll(construct->operands);
    mapped_.enter(construct->list.items, Reference::Structured);
    mapped_.endWork();
    return construct;
}

void OpenAccRules::endData(DataConstruct& construct) {
    if (construct.list.items.empty())
        return;
    mapped_.beginWork(construct.queue);
    mapped_.leave(construct.list.items);
    mapped_.endWork();
}

void OpenAccRules::runDirective(const dvmh::DataDirective& directive, DirectiveWords given, Execution execution) {
    using dvmh::Action;
    RunTimeClauses& clauses = given.clauses;
    if (!clauses.condition || (mapped_.device() == nullptr && directive.action != Action::DeclareData))
        return;
    const QueueNumber queue = mapped_.resolve(clauses.queue);
    if (directive.action == Action::Wait && clauses.awaitedQueues.empty())
        clauses.awaitedQueues.push_back(allQueues);
    mapped_.beginWork(queue);
    mapped_.await(clauses.awaitedQueues, queue, execution);
    DataList list = mapped_.newList(execution);
    list.addAll(given.operands);
    if (directive.action == Action::EnterData)
        mapped_.enter(list.items, Reference::Dynamic);
    else if (directive.action == Action::ExitData)
        mapped_.exit(list.items, clauses.finalize);
    else if (directive.action == Action::Update)
        mapped_.update(list.items, clauses.ifPresent);
    else if (directive.action == Action::DeclareData)
        mapped_.declare(list.items);
    else if (directive.action != Action::Wait)
        throw std::logic_error(
            "only a directive for data or queues can be run by the rules, and this one has the action " +
            std::to_string(static_cast<int>(directive.action)));
    mapped_.endWork();
}

void OpenAccRules::carryOverSections(const Operand& /*before*/, Operand& now, const dvmh::Place& /*place*/) {
    throw std::logic_error("the variables of a compute construct keep their memory, but '" + now.view.name +
                           "' has moved");
}

void OpenAccRules::unmap(RegionRun& /*run*/) {
    region_->end();
    region_.reset();
}

void OpenAccRules::beforeControl(const StepRun& step) {
    TrackingRules::beforeControl(step);
    region_->borrowFor(step, true);
}

void OpenAccRules::afterControl(const StepRun& step) {
    region_->giveBack();
    TrackingRules::afterControl(step);
}

void OpenAccRules::beforeHeader(const StepRun& step) {
    TrackingRules::beforeHeader(step);
    region_->borrowFor(step, false);
}

void OpenAccRules::beforeStep(const StepRun& step) {
    TrackingRules::beforeStep(step);
    region_->noteWrites(step);
    region_->noteWritesToKnownTargets();
}

void OpenAccRules::afterStep(const StepRun& /*step*/) {
    region_->awaitIfDataIsAbsent();
    region_->giveBack();
}

void OpenAccRules::beforeStepOnHost(const StepRun& step) {
    if (mapped_.device() != nullptr && !step.region.isHostCode())
        throw Fault(step.step.place,
                    "this assignment would allocate its variable, which a compute construct cannot do: "
                    "allocate it with the right shape before the construct");
}

} // namespace dvm
