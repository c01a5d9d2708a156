#include "translator/directives/directive.h"

#include "translator/model/invariant.h"

#include <fmt/format.h>

namespace dvm::directives {
namespace {

/// Collects the phrases of clauses. There is one overload for each type, so a new clause cannot be forgotten.
class PhraseCollector {
public:
    std::vector<Phrase> general;
    std::vector<Phrase> distribution;

    void operator()(const Section& section) {
        if (!section.commonBlock)
            general.push_back(section.variable);
        add(section.subscripts);
    }
    void operator()(const Reduction& reduction) {
        general.push_back(reduction.variable);
        add(general, reduction.location);
        add(general, reduction.locationCount);
        add(reduction.subscripts);
    }
    void operator()(const RunTimeValue& clause) { add(general, clause.value); }
    void operator()(const CarriedDependence& dependence) {
        general.push_back(dependence.array);
        add(general, dependence.lengths);
    }
    void operator()(const LoopDepth& depth) { general.push_back(depth.count); }
    void operator()(const IndexMap& map) { general.push_back(map.array); }
    void operator()(const BlockShape& shape) { general.insert(general.end(), shape.sizes.begin(), shape.sizes.end()); }
    void operator()(const IntervalLabel& label) { general.push_back(label.value); }

    void operator()(const Mapping& mapping) {
        for (const Mapping::Format& format : mapping.formats)
            add(distribution, format.number);
        add(mapping.target);
    }
    void operator()(const OnOwner& owner) { add(owner.element); }
    void operator()(const RemoteCopy& copy) { add(copy.elements); }
    void operator()(const GatherAfter& gather) { add(gather.elements); }
    void operator()(const ShadowExchange& exchange) { add(distribution, exchange.widths); }
    void operator()(const ComputeShadow& compute) { add(distribution, compute.widths); }
    void operator()(const PipelineStages& stages) { distribution.push_back(stages.count); }

    // The user's compiler judges the bounds and widths in these.
    void operator()(const ListedName&) {}
    void operator()(const OntoProcesses&) {}
    void operator()(const ShadowWidths&) {}
    // The loop may declare these variables.
    void operator()(const LoopIndex&) {}
    void operator()(const Private& clause) { add(clause.subscripts); }

    void operator()(const AllData&) {}
    void operator()(const AllowedDevices&) {}
    void operator()(const Declares&) {}
    void operator()(const SharedByName&) {}
    void operator()(const DiscardValues&) {}
    void operator()(const ExchangeAfter&) {}
    void operator()(const RegionDefaults&) {}
    void operator()(const LoopSchedule&) {}
    void operator()(const AtomicAccess&) {}
    void operator()(const DeviceName&) {}
    void operator()(const DeviceOnly&) {}

private:
    /// A single width serves as both the low and the high one, and is listed once.
    static void add(std::vector<Phrase>& list, const std::optional<Phrase>& phrase) {
        if (phrase && (list.empty() || list.back().begin != phrase->begin))
            list.push_back(*phrase);
    }
    static void add(std::vector<Phrase>& list, const Widths& widths) {
        for (const auto& [low, high] : widths) {
            add(list, low);
            add(list, high);
        }
    }
    void add(const std::vector<Subscript>& subscripts) {
        for (const Subscript& subscript : subscripts)
            for (const auto& bound : {subscript.first, subscript.last, subscript.length, subscript.step})
                add(general, bound);
    }
    void add(const Target& target) {
        for (const Target::Subscript& subscript : target.subscripts)
            for (const std::optional<Phrase>& value : subscript.values)
                add(distribution, value);
    }
};

PhraseCollector collectPhrases(const Directive& directive) {
    PhraseCollector collector;
    for (const Clause& clause : directive.clauses)
        std::visit(collector, clause);
    return collector;
}

} // namespace

KindTraits traitsOf(Kind kind) {
    const auto forDevices = [](std::string_view name) {
        return KindTraits{.name = name, .executable = true, .onlyForDevices = true};
    };
    const auto forDistribution = [](std::string_view name) {
        return KindTraits{.name = name, .executable = true, .distributes = true};
    };
    switch (kind) {
    case Kind::Region: return forDevices("region");
    case Kind::HostSection: return forDevices("host section");
    case Kind::HostWrite: return forDevices("host write");
    case Kind::HostRead: return forDevices("host read");
    case Kind::ParallelLoop: return {.name = "parallel loop", .executable = true, .allowedInKernels = true};
    case Kind::Interval: return {.name = "interval", .executable = true, .allowedInKernels = true};
    case Kind::Remap: return forDistribution("remap");
    case Kind::RemoteCopy: return forDistribution("remote copy");
    case Kind::DefineShadowGroup: return forDistribution("define shadow group");
    case Kind::ExchangeShadowGroup: return forDistribution("exchange shadow group");
    case Kind::Barrier: return forDistribution("barrier");
    case Kind::OnOwner: return forDistribution("on owner");
    case Kind::MapTask: return forDistribution("map task");
    case Kind::CreateTemplate: return forDistribution("create template");
    case Kind::DeleteTemplate: return forDistribution("delete template");
    case Kind::AsynchronousCopies: return forDistribution("asynchronous copies");
    case Kind::Loop: return {.name = "loop", .executable = true, .onlyForDevices = true, .allowedInKernels = true};
    case Kind::Atomic: return {.name = "atomic", .executable = true, .onlyForDevices = true, .allowedInKernels = true};
    case Kind::DataRegion: return forDevices("data region");
    case Kind::HostData: return forDevices("host data");
    case Kind::EnterData: return forDevices("enter data");
    case Kind::ExitData: return forDevices("exit data");
    case Kind::Update: return forDevices("update");
    case Kind::Wait: return forDevices("wait");
    case Kind::StartDevice: return forDevices("start device");
    case Kind::StopDevice: return forDevices("stop device");
    case Kind::SelectDevice: return forDevices("select device");
    case Kind::DeclareData: return {.name = "declare data", .onlyForDevices = true};
    case Kind::Routine: return {.name = "routine"};
    case Kind::Declare: return {.name = "declare"};
    case Kind::DistributedParameters: return {.name = "distributed parameters"};
    case Kind::NoEffect: return {.name = "no effect"};
    }
    model::brokenInvariant("the kind {} of a directive has no traits", static_cast<int>(kind));
}

std::string Directive::spell(Phrase phrase) const {
    std::string text;
    for (std::size_t i = phrase.begin; i < phrase.end; ++i)
        text += (i > phrase.begin ? " " : "") + tokens[i].text;
    return text;
}

std::string Directive::spellCompactly(Phrase phrase) const {
    std::string text = spell(phrase);
    std::erase(text, ' ');
    return text;
}

std::vector<Token> Directive::indexNames() const {
    std::vector<Token> names;
    for (const LoopIndex& index : all<LoopIndex>())
        names.push_back(firstToken(index.variable));
    return names;
}

std::vector<Phrase> Directive::dependenceLengths() const {
    std::vector<Phrase> lengths;
    for (const CarriedDependence& dependence : all<CarriedDependence>())
        for (const auto& [low, high] : dependence.lengths)
            lengths.insert(lengths.end(), {low, high});
    return lengths;
}

std::vector<Phrase> Directive::distributionPhrases() const {
    return collectPhrases(*this).distribution;
}

std::vector<Phrase> Directive::phrases() const {
    PhraseCollector found = collectPhrases(*this);
    found.general.insert(found.general.end(), found.distribution.begin(), found.distribution.end());
    return found.general;
}

void Directive::refuse(std::string_view why) const {
    throw model::Refusal{position, fmt::format("{} {}", title, why)};
}

} // namespace dvm::directives
