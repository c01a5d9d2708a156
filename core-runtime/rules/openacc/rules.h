#pragma once

#include "core-runtime/rules/openacc/region_data.h"
#include "core-runtime/rules/tracking_rules.h"

namespace dvm {

/// A `data` construct between its beginning and its end.
struct DataConstruct {
    const dvmh::DataDirective& directive;
    std::vector<Operand> operands;
    DataList list;
    QueueNumber queue;
};

/// OpenACC's rules. The program maps data itself, and the runtime tracks only what a region copies for one execution.
class OpenAccRules final : public TrackingRules {
public:
    OpenAccRules(const DataEnvironment& data, const ExecutorRoles& executor);

    [[nodiscard]] MappedData& mappedData() { return mapped_; }
    std::unique_ptr<DataConstruct> beginData(const dvmh::DataDirective& directive, DirectiveWords given,
                                             Execution execution);
    void endData(DataConstruct& construct);
    /// As RegionData::describeAbsent, for the region that is running.
    [[nodiscard]] std::string describeAbsent() const { return region_ ? region_->describeAbsent() : ""; }

    [[nodiscard]] const Terms& terms() const override;
    [[nodiscard]] DirectiveTraits traitsOf(const dvmh::DataDirective& directive) const override;
    void runDirective(const dvmh::DataDirective& directive, DirectiveWords given, Execution execution) override;

    void map(RegionRun& run) override { region_.emplace(run, mapped_); }
    void carryOverSections(const Operand& before, Operand& now, const dvmh::Place& place) override;
    void unmap(RegionRun& run) override;

    void beforeControl(const StepRun& step) override;
    void afterControl(const StepRun& step) override;
    void beforeHeader(const StepRun& step) override;
    void beforeStep(const StepRun& step) override;
    void beforeStepOnHost(const StepRun& step) override;
    void afterStep(const StepRun& step) override;

private:
    MappedData mapped_;
    std::optional<RegionData> region_; ///< Compute constructs do not nest.
};

} // namespace dvm
