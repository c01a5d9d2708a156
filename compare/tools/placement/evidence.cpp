#include "compare/tools/placement/evidence.h"

#include <boost/algorithm/string/predicate.hpp>

#include <regex>

namespace dvm::placement {
namespace {

using flow::Expression;
using flow::Touch;

/// `r` of `s->atoms[0].r[3]`.
std::string lastName(const std::string& designator) {
    static const std::regex subscripts(R"([\[(][^\[\]()]*[\])]|\.\.\.)");
    const std::string names = std::regex_replace(designator, subscripts, "");
    return names.substr(names.find_last_of(".%>") + 1);
}

/// Whether the name is that of the array, or of a record that holds it.
bool isKnownAs(const Expression& expression, const std::string& name, const flow::WholeProgram& program) {
    if (flow::isNamed(expression) && boost::iequals(program.variable(expression.value).name, name))
        return true;
    return !expression.operands.empty() && isKnownAs(expression.operands[0], name, program);
}

/// How many of these frames, from the innermost, show the calls that lead to the node.
std::size_t countMatchingCalls(const Node& node, std::span<const FileLine> callers, const flow::WholeProgram& program) {
    std::size_t count = 0;
    for (const flow::Instance* instance = node.instance; instance->caller != nullptr && count < callers.size();
         instance = instance->caller) {
        if (std::ranges::count(program.statementsAt(callers[count].path, callers[count].line), instance->statement) ==
            0)
            break;
        ++count;
    }
    return count;
}

/// The uses that may have made an access which the debugging information puts on this line. An optimizer may give the
/// line of a loop or a call for the accesses within it.
std::vector<const flow::Use*> usesAt(const FileLine& line, bool writes, const flow::Data& data,
                                     const flow::Effects& effects) {
    const auto fits = [&](const flow::Use* use) {
        return use->touch == (writes ? Touch::Write : Touch::Read) && !use->isOfPointer() &&
               flow::overlap(use->data, data);
    };
    std::vector<const flow::Use*> found;
    const std::vector<const Statement*> statements = effects.program().statementsAt(line.path, line.line);
    for (const Statement* statement : statements)
        for (const flow::Use& use : effects.usesIn(*statement))
            if (fits(&use))
                found.push_back(&use);
    if (found.empty())
        for (const Statement* statement : statements)
            std::ranges::copy_if(effects.usesUnder(*statement), std::back_inserter(found), fits);
    return found;
}

/// An update does nothing where the data is not mapped.
bool canBeServed(const Node& access, const DatumFlow& own, const Flows& flows) {
    return !access.onDevice && (flows.premises().dialect == dvmh::Dialect::Dvmh || own.mayHaveCopy(access));
}

bool addAccess(Evidence& evidence, const HostAccess& access, const flow::Data& data, Flows& flows) {
    const flow::Effects& effects = flows.context().effects;
    for (std::size_t frame = 0; frame < access.stack.size(); ++frame) {
        // A routine may get several arrays, and the calls tell which one it was.
        std::map<std::size_t, std::vector<std::pair<flow::Datum, const flow::Use*>>> byMatch;
        for (const flow::Use* use : usesAt(access.stack[frame], access.writes, data, effects))
            for (const flow::Datum datum : use->data)
                for (const Node* node : flow::overlap(data, datum)
                                            ? flows.of(datum).graph().nodesOf(*use->statement, Node::Kind::Use)
                                            : std::vector<const Node*>())
                    if (node->use == use && canBeServed(*node, flows.of(datum), flows))
                        byMatch[countMatchingCalls(*node, std::span(access.stack).subspan(frame + 1),
                                                   effects.program())]
                            .emplace_back(datum, use);
        if (byMatch.empty())
            continue;
        for (const auto& [datum, use] : byMatch.rbegin()->second) {
            evidence.data.insert(datum);
            evidence.uses.insert(use);
        }
        return true;
    }
    return false;
}

/// Whether a region with a condition may run on the host while the datum is mapped. An update is then right only
/// under that condition.
bool mayRunOnEitherSide(const DatumFlow& own) {
    const std::vector<Node>& nodes = own.graph().nodes();
    const auto isConditionalRegion = [](const Node& node) {
        return node.kind == Node::Kind::Enter && node.statement->kind == Statement::Kind::Region &&
               node.statement->isConditional;
    };
    return std::ranges::any_of(nodes, isConditionalRegion) &&
           std::ranges::any_of(nodes, [](const Node& node) { return node.is(Touch::Map) && node.use->isCertain; });
}

bool isInIncompleteRoutine(const Node& node) {
    return node.use != nullptr && node.instance->routine->procedure->isIncomplete;
}

} // namespace

bool isUnclear(const DatumFlow& own) {
    return mayRunOnEitherSide(own) || std::ranges::any_of(own.graph().nodes(), isInIncompleteRoutine);
}

const Statement* directiveAt(const FileLine& line, const flow::WholeProgram& program) {
    for (const Statement* statement : program.statementsAt(line.path, line.line))
        for (const Statement* at = statement; at != nullptr; at = program.siteOf(*at).parent)
            if (at->directiveLine == line.line && (at->kind == Statement::Kind::Region || !at->listings.empty()))
                return at;
    return nullptr;
}

flow::Data dataNamed(const std::string& variable, const FileLine& directive, const flow::Effects& effects) {
    const Statement* statement = directiveAt(directive, effects.program());
    if (statement == nullptr)
        return {};
    const std::string name = lastName(variable);
    const flow::Storage& storage = effects.storage();
    flow::Data data;
    const auto add = [&](const Expression& part) {
        if (flow::isDesignator(part) && isKnownAs(part, name, effects.program()))
            data.merge(storage.listedBy(part));
    };
    flow::forEachStatement(*statement, [&](const Statement& inner) { flow::forEachExpression(inner, add); });
    if (data.empty())
        for (const flow::Use* use : effects.usesUnder(*statement))
            flow::forEachPart(*use->expression, add);
    return data;
}

std::optional<Evidence> findEvidence(const Finding& finding, Flows& flows) {
    const Trace& trace = finding.trace;
    const flow::Effects& effects = flows.context().effects;
    flow::Data data;
    for (std::size_t region = 0; region < trace.regions.size(); ++region)
        data.merge(dataNamed(trace.variables[region], trace.regions[region], effects));
    data.merge(effects.storage().behind(data));
    Evidence evidence;
    for (const Statement* statement : effects.program().statementsAt(finding.path, finding.line))
        for (const flow::Use& use : effects.usesIn(*statement))
            if (finding.cause == Cause::StaleOnHost && use.touch == Touch::Send && use.listing != nullptr &&
                flow::overlap(use.data, data)) {
                evidence.discarding.insert(&use);
                evidence.data.insert(use.data.begin(), use.data.end());
            }
    // A read of discarded values is no fault of its own.
    const auto add = [&](const HostAccess& access) {
        return (!evidence.discarding.empty() && !access.writes) || addAccess(evidence, access, data, flows);
    };
    const auto isDoubtful = [&](flow::Datum datum) { return isUnclear(flows.of(datum)); };
    const bool isFound = !trace.accesses.empty() && std::ranges::all_of(trace.accesses, add);
    return isFound && std::ranges::none_of(evidence.data, isDoubtful) ? std::optional(evidence) : std::nullopt;
}

} // namespace dvm::placement
