// What tuning knows of a program: which data it sees completely, and where their bytes have moved.
#pragma once

#include "compare/tools/placement/flows.h"
#include "compare/tools/tuning/tune.h"

namespace dvm::tuning {

using flow::Node;
using flow::Statement;

/// The copies of one variable at one directive.
struct Movement {
    const Statement* directive = nullptr;
    std::string variable;
    flow::Data data;
    bool toDevice = false;
    long copies = 0;
    long bytes = 0;
};

class Survey {
public:
    Survey(sections::Context& context, dvmh::Dialect dialect, const std::vector<Traffic>& traffic,
           const std::set<std::string>& imports);

    [[nodiscard]] sections::Context& context() const { return flows_.context(); }
    [[nodiscard]] dvmh::Dialect dialect() const { return flows_.premises().dialect; }
    /// Those of the program as it is.
    placement::Flows& flows() { return flows_; }
    /// The largest comes first.
    [[nodiscard]] const std::vector<Movement>& movements() const { return movements_; }
    /// The sum of the movements at the directive that may be of these data.
    [[nodiscard]] Movement movedAt(const Statement& directive, const flow::Data& data, bool toDevice) const;

    /// Whether the outlines show all that happens to the data.
    bool isFullyKnown(const flow::Data& data);
    /// The arrays that regions use, which a directive without a list applies to.
    [[nodiscard]] const flow::Data& dataOfRegions() const { return dataOfRegions_; }

    /// One edit's reasons may no longer hold after another, so each datum gets one edit at a time.
    [[nodiscard]] bool isTaken(const flow::Data& data) const { return flow::overlap(taken_, data); }
    void take(const flow::Data& data) { taken_.insert(data.begin(), data.end()); }

    [[nodiscard]] Saving savingAt(const Statement& statement, std::string message) const;

private:
    bool isFullyKnown(flow::Datum datum);

    placement::Flows flows_;
    std::map<int, std::set<int>> overlays_;
    std::vector<Movement> movements_;
    flow::Data dataOfRegions_;
    flow::Data taken_;
    bool hasMain_ = false;
    bool hasForeignCode_ = false; ///< It calls code that has no outline, and that may know its globals.
    bool hasHiddenCalls_ = false; ///< A routine that seems unused may be called after all.
    std::map<flow::Datum, bool> known_;
};

} // namespace dvm::tuning
