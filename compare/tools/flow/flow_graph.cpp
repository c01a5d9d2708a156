#include "compare/tools/flow/flow_graph.h"

#include "compare/tools/flow/jumps.h"

#include <utility>

namespace dvm::flow {

std::vector<Spot> spotsAround(Spot spot, const WholeProgram& program) {
    std::vector<Spot> spots;
    while (true) {
        const Statement* parent = program.siteOf(*spot.statement).parent;
        spot = parent != nullptr ? Spot{parent, spot.instance} : Spot{spot.instance->statement, spot.instance->caller};
        if (spot.statement == nullptr)
            return spots;
        spots.push_back(spot);
    }
}

class FlowGraph::Builder {
public:
    Builder(FlowGraph& graph, const Effects& effects, const std::vector<const Statement*>& landmarks);

private:
    using Index = std::size_t;

    static constexpr Index mostNodes = 50'000;
    static constexpr std::size_t deepestCalls = 200;

    /// How a parameter relates to the datum.
    enum class Binding : char { Other, Perhaps, Surely };

    struct Target {
        Index again; ///< Where the next pass of a loop begins; unused for a `switch`.
        Index exit;
        bool isLoop;
    };

    /// One instance, while it is built.
    struct Frame {
        Instance* instance;
        std::vector<Binding> bindings;
        Index entry;
        Index exit;
        std::map<int, Index> labels;
        std::vector<Target> targets;
    };

    Index add(Node::Kind kind, const Statement* statement, std::optional<Index> from);
    void link(Index from, Index to);
    Index labelled(int label);
    Index addRoutine(Instance instance, std::vector<Binding> bindings, Index from);
    Index addList(const Statements& list, Index from);
    Index addStatement(const Statement& statement, Index from);
    Index addOwn(const Statement& statement, Index from);
    Index addUses(const Statement& statement, std::initializer_list<Touch> touches, Index from);
    Index addCall(const Statement& statement, const Expression& call, Index from);
    void addLoop(const Statement& loop, Index from, Index exit);
    void addBranch(const Statement& branch, Index from, Index exit);
    void addConstruct(const Statement& construct, Index from, Index exit);
    void addJump(const Statement& jump, Index from, Index exit);
    [[nodiscard]] Binding bindingOf(const Data& data, int parameter) const;

    FlowGraph& graph_;
    const Effects& effects_;
    const WholeProgram& program_;
    std::set<const Statement*> relevant_;
    std::set<const Routine*> direct_; ///< Routines that are relevant whatever their arguments.
    std::deque<Frame> frames_;
    std::map<const Routine*, Frame> latest_;
    Node context_; ///< What new nodes start as.
};

FlowGraph::Builder::Builder(FlowGraph& graph, const Effects& effects, const std::vector<const Statement*>& landmarks)
    : graph_(graph), effects_(effects), program_(effects.program()) {
    for (const Statement* landmark : landmarks)
        effects.markEnclosing(*landmark, relevant_);
    const std::vector<const Use*> uses = effects.usesOf(graph.datum_);
    for (const Use* use : uses)
        if (use->parameter < 0)
            effects.markEnclosing(*use->statement, relevant_);
    for (const Statement* call : effects.callsPassing(graph.datum_))
        effects.markEnclosing(*call, relevant_);
    for (const Statement* statement : relevant_)
        direct_.insert(&program_.routineOf(*statement));
    for (const Use* use : uses)
        effects.markEnclosing(*use->statement, relevant_);

    const Index start = add(Node::Kind::Junction, nullptr, std::nullopt);
    for (const Routine* entry : program_.entries()) {
        const std::vector<Binding> unknown(entry->procedure->parameters.size(), Binding::Perhaps);
        const Index exit = addRoutine({.routine = entry}, unknown, start);
        if (!entry->procedure->isMain)
            link(exit, start);
    }
}

FlowGraph::Builder::Index FlowGraph::Builder::add(Node::Kind kind, const Statement* statement,
                                                  std::optional<Index> from) {
    const Index index = graph_.nodes_.size();
    Node& node = graph_.nodes_.emplace_back(context_);
    node.kind = kind;
    node.statement = statement;
    if (statement != nullptr)
        graph_.byStatement_[statement].push_back(index);
    if (from)
        link(*from, index);
    return index;
}

void FlowGraph::Builder::link(Index from, Index to) {
    graph_.nodes_[from].successors.push_back(to);
    graph_.nodes_[to].predecessors.push_back(from);
}

FlowGraph::Builder::Index FlowGraph::Builder::labelled(int label) {
    std::map<int, Index>& labels = frames_.back().labels;
    if (!labels.contains(label))
        labels[label] = add(Node::Kind::Junction, nullptr, std::nullopt);
    return labels[label];
}

FlowGraph::Builder::Binding FlowGraph::Builder::bindingOf(const Data& data, int parameter) const {
    if (!overlap(data, graph_.datum_))
        return Binding::Other;
    if (parameter >= 0 && static_cast<std::size_t>(parameter) < frames_.back().bindings.size())
        return frames_.back().bindings[static_cast<std::size_t>(parameter)];
    return data.size() == 1 && effects_.storage().isSingle(graph_.datum_) ? Binding::Surely : Binding::Perhaps;
}

FlowGraph::Builder::Index FlowGraph::Builder::addRoutine(Instance instance, std::vector<Binding> bindings, Index from) {
    const Routine& routine = *instance.routine;
    const auto serves = [&](const Frame& frame) {
        return frame.instance->routine == &routine && frame.bindings == bindings;
    };
    const auto active = std::ranges::find_if(frames_, serves);
    const Frame* shared = active != frames_.end() ? &*active : nullptr;
    if (shared == nullptr && (graph_.nodes_.size() > mostNodes || frames_.size() > deepestCalls) &&
        latest_.contains(&routine) && serves(latest_.at(&routine)))
        shared = &latest_.at(&routine);
    if (shared != nullptr) {
        shared->instance->isShared = true;
        link(from, shared->entry);
        return add(Node::Kind::Junction, nullptr, shared->exit);
    }

    const Instance* caller = std::exchange(context_.instance, &graph_.instances_.emplace_back(instance));
    const Index entry = add(Node::Kind::Junction, nullptr, from);
    const Index exit = add(Node::Kind::Junction, nullptr, std::nullopt);
    const int object = graph_.datum_.object;
    if (object < program_.variableCount() && program_.ownerOf(object) == &routine &&
        program_.variable(object).kind == outline::Variable::Kind::Local && !program_.variable(object).isPointer)
        for (const Index end : {entry, exit})
            graph_.nodes_[end].isRenewal = graph_.nodes_[end].isSure = true;
    frames_.push_back({&graph_.instances_.back(), std::move(bindings), entry, exit, {}, {}});
    link(addList(routine.procedure->body, entry), exit);
    latest_.insert_or_assign(&routine, std::move(frames_.back()));
    frames_.pop_back();
    context_.instance = caller;
    return exit;
}

FlowGraph::Builder::Index FlowGraph::Builder::addList(const Statements& list, Index from) {
    for (const Statement& statement : list)
        if (relevant_.contains(&statement) || hasJumps(statement))
            from = addStatement(statement, from);
        else
            from = add(Node::Kind::Leave, &statement, add(Node::Kind::Enter, &statement, from));
    return from;
}

FlowGraph::Builder::Index FlowGraph::Builder::addStatement(const Statement& statement, Index from) {
    using enum Statement::Kind;
    const Index entry = add(Node::Kind::Enter, &statement, from);
    const Index exit = add(Node::Kind::Leave, &statement, std::nullopt);
    if (statement.label != 0)
        link(labelled(statement.label), entry);
    const bool wasQueued = context_.isQueued;
    context_.isQueued |= statement.isQueued && statement.kind != DataRegion;
    switch (statement.kind) {
    case CountedLoop:
    case Loop: addLoop(statement, entry, exit); break;
    case Branch: addBranch(statement, addOwn(statement, entry), exit); break;
    case Block:
    case Region:
    case HostSection:
    case DataRegion:
    case HostData: addConstruct(statement, addOwn(statement, entry), exit); break;
    case Break:
    case Continue:
    case Return:
    case Stop:
    case Jump: addJump(statement, addOwn(statement, entry), exit); break;
    case Simple:
    case Update:
    case EnterData:
    case ExitData:
    case Wait:
    case Exchange: link(addUses(statement, {Touch::Unmap}, addOwn(statement, entry)), exit); break;
    }
    context_.isQueued = wasQueued;
    return exit;
}

FlowGraph::Builder::Index FlowGraph::Builder::addOwn(const Statement& statement, Index from) {
    from = addUses(statement, {Touch::Fetch, Touch::Read}, from);
    for (const Expression* call : effects_.callsIn(statement))
        from = addCall(statement, *call, from);
    return addUses(statement, {Touch::Renew, Touch::Write, Touch::Send, Touch::Map}, from);
}

FlowGraph::Builder::Index FlowGraph::Builder::addUses(const Statement& statement, std::initializer_list<Touch> touches,
                                                      Index from) {
    for (const Use& use : effects_.usesIn(statement)) {
        const Binding binding = use.data.empty() ? Binding::Surely : bindingOf(use.data, use.parameter);
        if (binding == Binding::Other || std::ranges::find(touches, use.touch) == touches.end())
            continue;
        from = add(Node::Kind::Use, &statement, from);
        Node& node = graph_.nodes_[from];
        node.use = &use;
        node.isSure = binding == Binding::Surely;
        node.isRenewal = use.touch == Touch::Renew;
    }
    return from;
}

FlowGraph::Builder::Index FlowGraph::Builder::addCall(const Statement& statement, const Expression& call, Index from) {
    const Routine& caller = program_.routineOf(statement);
    const bool isCallback = program_.isExternal(call);
    std::vector<Binding> bindings;
    for (const Expression& argument : call.operands)
        bindings.push_back(isCallback ? Binding::Perhaps
                                      : bindingOf(effects_.storage().passedBy(argument, caller.isFortran()),
                                                  effects_.parameterBehind(argument, caller)));
    const bool passesDatum = std::ranges::any_of(bindings, [](Binding binding) { return binding != Binding::Other; });
    std::vector<Index> exits;
    for (const Routine* target : program_.targetsOf(call))
        if (passesDatum || direct_.contains(target))
            exits.push_back(addRoutine({target, context_.instance, &statement, &call}, bindings, from));
    if (call.kind == Expression::Kind::Call && !isCallback)
        return exits.empty() ? from : exits.front();
    const Index joined = add(Node::Kind::Junction, nullptr, from);
    for (const Index exit : exits)
        link(exit, isCallback ? from : joined);
    return joined;
}

void FlowGraph::Builder::addLoop(const Statement& loop, Index from, Index exit) {
    const bool counts = loop.kind == Statement::Kind::CountedLoop;
    const Index again = add(Node::Kind::Junction, nullptr, counts ? addOwn(loop, from) : from);
    const Index tested = counts ? again : addOwn(loop, again);
    link(tested, exit);
    frames_.back().targets.push_back({again, exit, true});
    link(addList(loop.lists.front(), tested), again);
    frames_.back().targets.pop_back();
}

void FlowGraph::Builder::addBranch(const Statement& branch, Index from, Index exit) {
    if (branch.isSwitch)
        frames_.back().targets.push_back({exit, exit, false});
    for (const Statements& list : branch.lists)
        link(addList(list, from), exit);
    if (branch.lists.empty())
        link(from, exit);
    if (branch.isSwitch)
        frames_.back().targets.pop_back();
}

void FlowGraph::Builder::addConstruct(const Statement& construct, Index from, Index exit) {
    const Node outer = context_;
    for (Index at = from; graph_.nodes_[at].is(Touch::Map) && graph_.nodes_[at].statement == &construct; --at) {
        context_.mappings = outer.mappings + 1;
        context_.isSurelyMapped |= graph_.nodes_[at].isSure && !construct.isConditional;
    }
    if (construct.kind == Statement::Kind::Region || construct.kind == Statement::Kind::HostSection)
        context_.onDevice = construct.kind == Statement::Kind::Region;
    if (construct.kind == Statement::Kind::HostData)
        for (const outline::Listing& listing : construct.listings)
            context_.onDevice |= overlap(effects_.storage().listedBy(listing.data), graph_.datum_);
    for (const Statements& list : construct.lists)
        from = addList(list, from);
    context_ = outer;
    link(addUses(construct, {Touch::Unmap}, from), exit);
}

void FlowGraph::Builder::addJump(const Statement& jump, Index from, Index exit) {
    const Frame& frame = frames_.back();
    if (jump.kind == Statement::Kind::Return)
        link(from, frame.exit);
    if (jump.kind == Statement::Kind::Jump)
        link(from, exit);
    for (const int label : jump.targets)
        link(from, labelled(label));
    const bool continues = jump.kind == Statement::Kind::Continue;
    int depth = jump.kind == Statement::Kind::Break || continues ? jump.depth : 0;
    for (auto target = frame.targets.rbegin(); target != frame.targets.rend() && depth > 0; ++target)
        if ((target->isLoop || !continues) && --depth == 0)
            link(from, continues ? target->again : target->exit);
}

FlowGraph::FlowGraph(const Effects& effects, Datum datum, const std::vector<const Statement*>& landmarks)
    : datum_(datum) {
    Builder(*this, effects, landmarks);
}

std::vector<const Node*> FlowGraph::nodesOf(const Statement& statement, Node::Kind kind) const {
    std::vector<const Node*> found;
    if (const auto own = byStatement_.find(&statement); own != byStatement_.end())
        for (const std::size_t index : own->second)
            if (nodes_[index].kind == kind)
                found.push_back(&nodes_[index]);
    return found;
}

FlowGraph::Marks FlowGraph::after(const Test& source, const Test& stop) const {
    return flood(source, stop, &Node::successors);
}

FlowGraph::Marks FlowGraph::before(const Test& target, const Test& stop) const {
    return flood(target, stop, &Node::predecessors);
}

FlowGraph::Marks FlowGraph::flood(const Test& source, const Test& stop, std::vector<std::size_t> Node::* edges) const {
    std::vector<bool> reached(nodes_.size());
    std::vector<const Node*> pending;
    for (const Node& node : nodes_)
        if (source(node))
            pending.push_back(&node);
    while (!pending.empty()) {
        const Node* node = pending.back();
        pending.pop_back();
        for (const std::size_t next : node->*edges) {
            if (!reached[next] && !stop(nodes_[next]))
                pending.push_back(&nodes_[next]);
            reached[next] = true;
        }
    }
    return {nodes_.data(), std::move(reached)};
}

} // namespace dvm::flow
