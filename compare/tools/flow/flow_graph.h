// The control flow of a whole program, reduced to what concerns one datum.
#pragma once

#include "compare/tools/flow/effects.h"

#include <functional>

namespace dvm::flow {

/// A routine as one chain of calls reaches it. Each chain has its own nodes, so paths return where they came from.
struct Instance {
    const Routine* routine = nullptr;
    const Instance* caller = nullptr; ///< Null for an entry of the program, as are the two below.
    const Statement* statement = nullptr;
    const Expression* call = nullptr;
    /// Other calls lead here too, through recursion or because the graph would grow too large.
    bool isShared = false;
};

/// A statement as one chain of calls reaches it.
struct Spot {
    const Statement* statement = nullptr;
    const Instance* instance = nullptr;
};

/// The statements around the spot, and the calls that lead to them, innermost first.
std::vector<Spot> spotsAround(Spot spot, const WholeProgram& program);

struct Node {
    enum class Kind : char { Junction, Enter, Leave, Use };

    Kind kind = Kind::Junction;
    const Statement* statement = nullptr;
    const Instance* instance = nullptr;
    const Use* use = nullptr;
    bool onDevice = false;
    bool isQueued = false;  ///< The host does not wait for it.
    bool isSure = false;    ///< The use can mean no other memory than the datum.
    bool isRenewal = false; ///< The datum's life begins or ends here.
    int mappings = 0;       ///< How many constructs around it may have mapped the datum.
    bool isSurelyMapped = false;
    std::vector<std::size_t> successors;
    std::vector<std::size_t> predecessors;

    [[nodiscard]] Spot spot() const { return {statement, instance}; }
    [[nodiscard]] bool is(Touch touch) const { return use != nullptr && use->touch == touch; }
    [[nodiscard]] bool isOnHost(Touch touch) const { return !onDevice && is(touch); }
    [[nodiscard]] bool isOnDevice(Touch touch) const { return onDevice && is(touch); }
};

class FlowGraph {
public:
    using Test = std::function<bool(const Node&)>;

    /// A set of nodes.
    class Marks {
    public:
        Marks(const Node* first, std::vector<bool> marks) : first_(first), marks_(std::move(marks)) {}
        bool operator()(const Node& node) const { return marks_[static_cast<std::size_t>(&node - first_)]; }

    private:
        const Node* first_;
        std::vector<bool> marks_;
    };

    /// A statement that neither concerns the datum nor holds one of the `landmarks` has only its beginning and its end.
    FlowGraph(const Effects& effects, Datum datum, const std::vector<const Statement*>& landmarks);
    FlowGraph(const FlowGraph&) = delete;
    FlowGraph& operator=(const FlowGraph&) = delete;

    [[nodiscard]] Datum datum() const { return datum_; }
    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    /// The nodes at which the statement begins or ends, or those of its uses.
    [[nodiscard]] std::vector<const Node*> nodesOf(const Statement& statement, Node::Kind kind) const;

    /// The nodes to which a path leads from a `source` without passing through a `stop`.
    [[nodiscard]] Marks after(const Test& source, const Test& stop) const;
    /// The nodes from which a path leads to a `target` without passing through a `stop`.
    [[nodiscard]] Marks before(const Test& target, const Test& stop) const;

private:
    class Builder;

    [[nodiscard]] Marks flood(const Test& source, const Test& stop, std::vector<std::size_t> Node::* edges) const;

    Datum datum_;
    std::vector<Node> nodes_;
    std::deque<Instance> instances_;
    std::unordered_map<const Statement*, std::vector<std::size_t>> byStatement_;
};

} // namespace dvm::flow
