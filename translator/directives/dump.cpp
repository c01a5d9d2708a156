#include "translator/directives/dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace dvm::directives {
namespace {

/// Each list is in the order of its enumeration.
constexpr std::array directionNames = {"read",
                                       "written",
                                       "read and written",
                                       "scratch",
                                       "read as scratch",
                                       "resident",
                                       "plain",
                                       "mapped to and from",
                                       "mapped to",
                                       "mapped from",
                                       "mapped only",
                                       "must be mapped",
                                       "if mapped",
                                       "unmapped",
                                       "attached",
                                       "detached",
                                       "to device",
                                       "to host",
                                       "is a device address",
                                       "get device address",
                                       "private",
                                       "first private"};
constexpr std::array valueNames = {"end",           "condition", "on host",   "queue",         "await queue",
                                   "gangs",         "workers",   "lanes",     "device number", "device type",
                                   "default queue", "finalize",  "if present"};
constexpr std::array regionNames = {"inherited", "gangs", "serial", "kernels"};
constexpr std::array unlistedNames = {"copied", "mapped", "refused"};
constexpr std::array independenceNames = {"default", "promised", "to prove", "serial"};
constexpr std::array atomicNames = {"update", "read", "write", "capture"};
constexpr std::array deviceNames = {"any", "host", "CUDA"};
constexpr std::array operationNames = {"sum", "product", "max", "min", "and", "or", "xor", "last"};
constexpr std::array entityNames = {"arrays", "templates", "processors", "tasks"};
constexpr std::array formatNames = {"whole", "block", "multiples", "sizes", "weights"};

template <class Names, class Enum>
std::string nameIn(const Names& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
}

/// Prints a clause on one line, in the same way for every dialect.
class ClausePrinter {
public:
    explicit ClausePrinter(const Directive& directive) : directive_(directive) {}

    std::string operator()(const Section& section) const {
        return fmt::format("section {}{}{}, {}{}", section.commonBlock ? "common block " : "", text(section.variable),
                           brackets(section.subscripts), nameIn(directionNames, section.direction),
                           section.zeroed ? ", zeroed" : "");
    }
    std::string operator()(const RunTimeValue& clause) const {
        const std::string constant = clause.constant == DVMH_UNKNOWN ? "all" : std::to_string(clause.constant);
        return fmt::format("{} {}", nameIn(valueNames, clause.tag), clause.value ? text(clause.value) : constant);
    }
    std::string operator()(const RegionDefaults& defaults) const {
        return fmt::format("defaults {}, unlisted {}", nameIn(regionNames, defaults.kind),
                           nameIn(unlistedNames, defaults.unlisted));
    }
    std::string operator()(const LoopSchedule& schedule) const {
        const auto [gang, worker, vector] = schedule.levels;
        return fmt::format("schedule {}{}{}{}{}{}", nameIn(independenceNames, schedule.independence),
                           gang ? fmt::format(", gang of dimension {}", schedule.gangDimension) : "",
                           worker ? ", worker" : "", vector ? ", vector" : "",
                           schedule.tiledLoops > 0 ? fmt::format(", {} tiled", schedule.tiledLoops) : "",
                           schedule.looseNest ? ", loose nest" : "");
    }
    std::string operator()(const AtomicAccess& access) const { return "access " + nameIn(atomicNames, access.kind); }
    std::string operator()(const DeviceName& device) const {
        return (device.isLinkName ? "device link name " : "device name ") + device.name.text;
    }
    std::string operator()(const DeviceOnly&) const { return "device only"; }
    std::string operator()(const AllData&) const { return "all data"; }
    std::string operator()(const AllowedDevices& allowed) const {
        return "allowed devices " + nameIn(deviceNames, allowed.targets);
    }
    std::string operator()(const LoopDepth& depth) const { return "loop depth " + text(depth.count); }
    std::string operator()(const LoopIndex& index) const { return "loop index " + text(index.variable); }
    std::string operator()(const Private& clause) const {
        return "private " + text(clause.variable) + brackets(clause.subscripts);
    }
    std::string operator()(const Reduction& reduction) const {
        return fmt::format("reduction {}{}{} of {}{}{}{}", reduction.logical ? "logical " : "",
                           reduction.negated ? "not " : "", nameIn(operationNames, reduction.operation),
                           text(reduction.variable), brackets(reduction.subscripts),
                           text(reduction.location, ", location "), text(reduction.locationCount, " of length "));
    }
    std::string operator()(const IndexMap& map) const { return "index map " + text(map.array) + brackets(map.indices); }
    std::string operator()(const CarriedDependence& dependence) const {
        return fmt::format("carried dependence {}{}{}", text(dependence.array), brackets(dependence.lengths),
                           dependence.out ? ", written" : "");
    }
    std::string operator()(const BlockShape& shape) const { return "block shape " + brackets(shape.sizes); }
    std::string operator()(const Declares& declares) const {
        return "declares " + nameIn(entityNames, declares.entity);
    }
    std::string operator()(const ListedName& listed) const { return "name " + text(listed); }
    std::string operator()(const SharedByName&) const { return "shared by name"; }
    std::string operator()(const Mapping& mapping) const {
        if (mapping.kind == dvmh::Mapping::Aligned)
            return fmt::format("aligned {} with {}", brackets(mapping.dummies), text(mapping.target));
        return mapping.kind == dvmh::Mapping::Deferred ? "mapped later" : "distributed " + brackets(mapping.formats);
    }
    std::string operator()(const OntoProcesses& onto) const { return "onto " + text(onto.processes); }
    std::string operator()(const ShadowWidths& shadow) const { return "shadow widths " + brackets(shadow.widths); }
    std::string operator()(const DiscardValues&) const { return "discard values"; }
    std::string operator()(const OnOwner& owner) const { return "on owner of " + text(owner.element); }
    std::string operator()(const ShadowExchange& exchange) const {
        return fmt::format("shadow exchange {}{}{}", exchange.array.text, brackets(exchange.widths),
                           exchange.corners ? " with corners" : "");
    }
    std::string operator()(const ExchangeAfter& exchange) const { return "exchange after " + exchange.group.text; }
    std::string operator()(const ComputeShadow& compute) const { return "compute shadow" + brackets(compute.widths); }
    std::string operator()(const RemoteCopy& copy) const { return "remote copy " + text(copy.elements); }
    std::string operator()(const GatherAfter& gather) const { return "gather after " + text(gather.elements); }
    std::string operator()(const PipelineStages& stages) const { return "pipeline stages " + text(stages.count); }
    std::string operator()(const IntervalLabel& label) const { return "label " + text(label.value); }

private:
    template <class Item>
    [[nodiscard]] std::string brackets(const std::vector<Item>& items) const {
        std::string all;
        for (const Item& item : items)
            all += "[" + text(item) + "]";
        return all;
    }

    [[nodiscard]] std::string text(const std::optional<Phrase>& phrase, const std::string& prefix = "") const {
        return phrase ? prefix + directive_.spellCompactly(*phrase) : "";
    }
    [[nodiscard]] static std::string text(const std::optional<Token>& token) { return token ? token->text : "*"; }
    [[nodiscard]] std::string text(const Width& width) const { return text(width.low) + ":" + text(width.high); }
    [[nodiscard]] std::string text(const Subscript& subscript) const {
        return text(subscript.first) + (subscript.single ? "" : ":" + text(subscript.last)) +
               text(subscript.length, "length ") + text(subscript.step, ":");
    }
    [[nodiscard]] std::string text(const ListedName& listed) const {
        return listed.name.text + brackets(listed.bounds);
    }
    [[nodiscard]] std::string text(const Mapping::Format& format) const {
        return nameIn(formatNames, format.kind) + (format.table ? " " + format.table->text : "") +
               text(format.number, " ");
    }
    [[nodiscard]] std::string text(const Target& target) const {
        return target.name.text + brackets(target.subscripts);
    }
    [[nodiscard]] std::string text(const Target::Subscript& subscript) const {
        std::vector<std::string> values;
        for (const std::optional<Phrase>& value : subscript.values)
            values.push_back(text(value));
        switch (subscript.form) {
        case dvmh::Subscript::Any: break;
        case dvmh::Subscript::Constant: return text(subscript.written);
        case dvmh::Subscript::Linear:
            return fmt::format("linear in dummy {}: {}", subscript.dummy, fmt::join(values, ", "));
        case dvmh::Subscript::Triplet:
            return fmt::format("triplet of dummy {}: {}", subscript.dummy, fmt::join(values, "::"));
        }
        return "*";
    }

    const Directive& directive_;
};

} // namespace

std::string dump(const std::vector<const Directive*>& directives) {
    std::string text;
    for (const Directive* directive : directives) {
        text += fmt::format("{}: {}{}{}\n", directive->position.line, directive->closes ? "end of " : "",
                            directive->traits().name, directive->combined ? " and loop" : "");
        for (const Clause& clause : directive->clauses)
            text += fmt::format("    {}\n", std::visit(ClausePrinter(*directive), clause));
    }
    return text;
}

} // namespace dvm::directives
