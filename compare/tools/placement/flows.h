#pragma once

#include "compare/tools/placement/datum_flow.h"
#include "compare/tools/sections/hoisting.h"

namespace dvm::placement {

using sections::Footprint;

/// The flows of a program's data under one set of premises. Each is analysed when it is first asked for.
class Flows {
public:
    Flows(sections::Context& context, Premises premises) : context_(context), premises_(std::move(premises)) {}
    Flows(const Flows&) = delete;
    Flows& operator=(const Flows&) = delete;

    [[nodiscard]] sections::Context& context() const { return context_; }
    [[nodiscard]] const Premises& premises() const { return premises_; }

    const DatumFlow& of(flow::Datum datum);
    DatumFlow::Activity activityIn(const Statement& statement, const flow::Data& data);
    /// Whether the test holds for one of the data, at some beginning or end of the statement.
    bool holdsAt(const Statement& statement, Node::Kind end, const flow::Data& data,
                 const std::function<bool(const DatumFlow&, const Node&)>& test);
    /// The data that a directive with this footprint may move, if the footprint comes from that use.
    [[nodiscard]] flow::Data dataOf(const Footprint& footprint, const flow::Use& use) const;

private:
    sections::Context& context_;
    Premises premises_;
    std::map<flow::Datum, DatumFlow> flows_;
};

} // namespace dvm::placement
