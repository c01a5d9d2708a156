#include "core-runtime/rules/dvmh/rules.h"

#include "core-runtime/rules/dvmh/clauses.h"
#include "core-runtime/rules/dvmh/data_directives.h"
#include "core-runtime/rules/dvmh/reached_data.h"
#include "core-runtime/rules/dvmh/recopy_notice.h"
#include "core-runtime/rules/dvmh/terms.h"
#include "core-runtime/rules/tracking_rules.h"

namespace dvm {
namespace {

class DvmhRules final : public TrackingRules {
public:
    using TrackingRules::TrackingRules;

    [[nodiscard]] const Terms& terms() const override { return dvmhTerms; }

    [[nodiscard]] DirectiveTraits traitsOf(const dvmh::DataDirective& directive) const override {
        using enum dvmh::Action;
        switch (directive.action) {
        case HostRead: return {.activity = Activity::Fetch, .hasInterval = true};
        case Remap:
        case RemoteCopy:
        case RenewShadowGroup:
        case Barrier: return {.hasInterval = true, .forCluster = true};
        case Create:
        case Delete:
        case DefineShadowGroup:
        case MapTask:
        case On:
        case EndOn: return {.forCluster = true};
        case HostWrite:
        case Interval:
        case TimedLoop:
        // Only other dialects have these.
        case BeginData:
        case EnterData:
        case ExitData:
        case Update:
        case DeclareData:
        case BeginHostData:
        case Wait:
        case StartDevice:
        case StopDevice:
        case SelectDevice: break;
        }
        return {};
    }

    void runDirective(const dvmh::DataDirective& directive, DirectiveWords given, Execution execution) override {
        if (directive.action == dvmh::Action::HostRead)
            runGetActual(given.operands, execution, data_);
        else if (directive.action == dvmh::Action::HostWrite)
            runActual(given.operands, execution, data_);
        else
            throw std::logic_error("only a data directive can be run by the rules, and this one has the action " +
                                   std::to_string(static_cast<int>(directive.action)));
    }

    void map(RegionRun& run) override {
        notice_.beginEntry();
        applyClauses(run);
        reached_.find(run);
        if (run.target.device == nullptr || run.target.apart)
            takeToHost(run);
        if (run.target.device != nullptr)
            run.allocate(data_.space());
        reached_.remember(run);
    }

    /// A target may overlap an operand, so all are sent before any is claimed.
    void enter(RegionRun& run) override {
        reached_.sendChanges(run);
        TrackingRules::enter(run);
        reached_.settle(run);
        notice_.endEntry(run);
    }

    void resume(RegionRun& run) override {
        reached_.sendChanges(run);
        TrackingRules::resume(run);
        reached_.settle(run);
    }

    void carryOverSections(const Operand& before, Operand& now, const dvmh::Place& place) override {
        inheritClauses(before, now, data_.space(), place);
    }

    /// A device copy lasts as long as its block.
    void unmap(RegionRun& /*run*/) override {}

    void beforeStep(const StepRun& step) override {
        reached_.settle(step.region);
        TrackingRules::beforeStep(step);
        if (step.computesShadows)
            claimShadows(step);
    }

    void afterStep(const StepRun& /*step*/) override {}

    /// As if the step stood in a host section, between `get_actual` and `actual` of all that it uses.
    void beforeStepOnHost(const StepRun& step) override {
        RegionRun& run = step.region;
        const auto bytesOf = [](const Operand& operand) {
            return operand.view.base != 0 && operand.reach() ? ByteSet(*operand.reach())
                                                             : operand.in | operand.out | operand.local;
        };
        for (Operand& operand : run.operands)
            if (ByteSet unsent = std::exchange(operand.unsent, {}); !unsent.empty())
                transfers_.claimForHost({*operand.storage, std::move(unsent), &operand, run.execution()},
                                        HostWrite::Possible);
        reached_.takeToHost(run);
        for (const StepRun::Use& use : step.uses)
            data_.fetch(bytesOf(*use.operand), Requester::in(run, *use.operand), FetchReason::Included);
        for (const StepRun::Use& use : step.uses)
            if (use.has(dvmh::Written))
                hostMayWrite(bytesOf(*use.operand), *use.operand, run);
        for (const BoundReduction& reduction : step.reductions) {
            hostMayWrite(ByteSet(reduction.values), *reduction.variable, run);
            if (reduction.location != nullptr)
                hostMayWrite(ByteSet(reduction.wholeLocation), *reduction.location, run);
        }
    }

private:
    void hostMayWrite(const ByteSet& bytes, const Operand& operand, RegionRun& run) const {
        data_.claimForHost(bytes, Requester::in(run, operand), HostWrite::Possible);
    }

    /// What is only `out` is fetched too, so that elements which the region leaves unwritten keep their values.
    void takeToHost(RegionRun& run) const {
        if (!data_.space().hasStorage())
            return;
        for (const Operand& operand : run.operands) {
            const Requester by = Requester::in(run, operand);
            data_.fetch(operand.in, by, run.target.apart ? FetchReason::Read : FetchReason::Included);
            data_.fetch(claimedBy(operand) | operand.kept, by, FetchReason::Precaution);
        }
        for (const Operand& operand : run.operands)
            hostMayWrite(claimedBy(operand), operand, run);
    }

    /// With `shadow_compute`, a loop also writes shadows, which no clause names.
    void claimShadows(const StepRun& step) const {
        for (const StepRun::Use& use : step.uses) {
            if (!use.has(dvmh::Written))
                continue;
            const Operand& array = *use.operand;
            if (step.region.target.device != nullptr && array.storage != nullptr)
                data_.claimForDevice({*array.storage, array.shadows(), &array, step.region.execution()});
            else
                hostMayWrite(array.shadows(), array, step.region);
        }
    }

    ReachedData reached_{data_};
    RecopyNotice notice_{data_};
};

} // namespace

std::unique_ptr<Rules> makeDvmhRules(const DataEnvironment& data) {
    return std::make_unique<DvmhRules>(data);
}

} // namespace dvm
