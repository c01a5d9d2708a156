#include "compare/tools/placement/unjudged_data.h"

#include "compare/tools/placement/evidence.h"

namespace dvm::placement {
namespace {

/// Where the runtime tracks data, each region itself copies what lies behind the pointers in an array.
bool isBehindStoredPointer(const Footprint& footprint, const flow::WholeProgram& program) {
    return footprint.extents.size() > program.variable(footprint.array.value).bounds.size() ||
           flow::anyPart(footprint.array, [](const flow::Expression& part) {
               return part.kind == flow::Expression::Kind::Element && part.operands[1] != sections::number(0);
           });
}

/// The same holds for the local arrays of C.
bool isLocalOfC(flow::Datum datum, const flow::WholeProgram& program) {
    return datum.object < program.variableCount() && !program.isFortran(datum.object) &&
           program.ownerOf(datum.object) != nullptr;
}

/// A large program has hundreds of arrays, so their flows are not kept.
bool mayNeedUpdates(flow::Datum datum, const Flows& flows) {
    const DatumFlow own(flows.context().effects, datum, flows.premises());
    const auto isExposed = [&](const Node& node) {
        return own.mayHaveCopy(node) &&
               (node.isOnHost(flow::Touch::Write) || (node.isOnHost(flow::Touch::Read) && own.mayBeStale(node)));
    };
    return std::ranges::any_of(own.graph().nodes(), isExposed) && !isUnclear(own);
}

} // namespace

flow::Data findDataWithoutUpdates(const Flows& flows) {
    const flow::Effects& effects = flows.context().effects;
    const flow::WholeProgram& program = effects.program();
    const bool isTracked = flows.premises().dialect == dvmh::Dialect::Dvmh;
    flow::Data data;
    const auto addArrays = [&](const Statement& region) {
        for (const flow::Use* use :
             region.kind == Statement::Kind::Region ? effects.usesUnder(region) : std::vector<const flow::Use*>()) {
            const std::optional<Footprint> used = sections::footprintOf(*use->expression, program);
            const bool isArray = used && (used->array.type == outline::Type::Array || !used->extents.empty());
            if (isArray && !use->isOfPointer() && !(isTracked && isBehindStoredPointer(*used, program)))
                data.insert(use->data.begin(), use->data.end());
        }
    };
    for (const flow::Routine& routine : program.routines())
        if (routine.unit->dialect == flows.premises().dialect)
            for (const Statement& statement : routine.procedure->body)
                flow::forEachStatement(statement, addArrays);
    std::erase_if(data, [&](flow::Datum datum) {
        const auto isUpdate = [](const flow::Use* use) {
            return use->touch == flow::Touch::Fetch || use->touch == flow::Touch::Send;
        };
        return (isTracked && isLocalOfC(datum, program)) || std::ranges::any_of(effects.usesOf(datum), isUpdate) ||
               !mayNeedUpdates(datum, flows);
    });
    return data;
}

} // namespace dvm::placement
