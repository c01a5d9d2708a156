// Where in a program one datum's copies may differ, and which side is then the newer.
#pragma once

#include "compare/tools/flow/flow_graph.h"
#include "compare/tools/sections/footprint.h"

namespace dvm::placement {

using flow::Node;
using flow::Statement;

/// The edits to the program's own directives that an analysis takes as made.
struct Premises {
    struct Mapping {
        flow::Data data;
        std::vector<sections::Footprint> listed;
    };

    dvmh::Dialect dialect = dvmh::Dialect::Dvmh;
    std::set<const outline::Listing*> removed;
    std::map<const Statement*, Mapping> mappedAround;
};

class DatumFlow {
public:
    /// What may happen to the datum within a statement, or in the routines that it calls.
    struct Activity {
        bool deviceReads = false;
        bool deviceWrites = false;
        bool isFetched = false;
        bool isRemapped = false; ///< It is mapped or unmapped, allocated or freed.
    };

    DatumFlow(const flow::Effects& effects, flow::Datum datum, const Premises& premises);

    [[nodiscard]] const flow::FlowGraph& graph() const { return graph_; }
    [[nodiscard]] Activity activityIn(const Statement& statement) const;

    /// Whether the node is one of the program's own updates in that direction, and stays.
    [[nodiscard]] bool isKept(const Node& node, flow::Touch direction) const;
    [[nodiscard]] bool isRemoved(const Node& node, flow::Touch direction) const;
    /// Whether it is, besides, sure to update all of the datum.
    [[nodiscard]] bool updatesAll(const Node& node, flow::Touch direction) const;
    /// Whether the device's copy may begin or end here.
    [[nodiscard]] bool isBoundary(const Node& node) const;
    [[nodiscard]] bool isSureBoundary(const Node& node) const {
        return isBoundary(node) && (node.isSure || node.use == nullptr);
    }
    [[nodiscard]] bool copiesBack(const Node& node) const;

    [[nodiscard]] bool mayHaveCopy(const Node& node) const;
    /// Whether the host's copy may be stale.
    [[nodiscard]] bool mayBeStale(const Node& node) const { return stale_(node); }
    /// The same for an access, if each fetch of the program that may be meant for it is trusted to cover it.
    [[nodiscard]] bool lacksFetch(const Node& access) const;
    /// The program's updates that stand in the access's routine, but name another pointer. As pointers are swapped,
    /// both may lead to the datum, though never at once.
    [[nodiscard]] std::set<const flow::Use*> updatesOfOtherPointers(const flow::Use& access) const;
    [[nodiscard]] bool mayBeInQueue(const Node& node) const { return queued_(node); }

private:
    using Marks = flow::FlowGraph::Marks;

    [[nodiscard]] bool isNewMapping(const Node& node, Node::Kind end) const;
    [[nodiscard]] Marks findLastingCopies() const;
    void findActivity();

    const flow::Effects& effects_;
    const Premises& premises_;
    flow::FlowGraph graph_;
    bool isDeclared_; ///< It is mapped for the whole run.
    Marks lasting_;   ///< It may have a copy other than through the constructs around the node.
    Marks stale_;
    mutable std::map<std::set<const flow::Use*>, Marks> unfetched_; ///< By the fetches that are not trusted.
    std::vector<const flow::Use*> ambiguous_;                       ///< The updates that may mean other data.
    Marks queued_;
    std::map<const Statement*, Activity> activity_;
};

} // namespace dvm::placement
