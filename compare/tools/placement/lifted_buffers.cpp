#include "compare/tools/placement/lifted_buffers.h"

#include <cstring>

namespace dvm::placement {
namespace {

using flow::Expression;

/// Absent if the caller cannot name the value, or the routine may have changed it.
Expression atCaller(Expression argument, const flow::Instance& instance, sections::Context& context) {
    const bool isChanged = flow::anyPart(argument, [&](const Expression& part) {
        return flow::isDesignator(part) &&
               (part.type == outline::Type::Integer || part.type == outline::Type::Pointer) &&
               flow::overlap(context.effects.changedBy(*instance.routine), context.effects.storage().placesOf(part));
    });
    const std::vector<int>& parameters = instance.routine->procedure->parameters;
    for (std::size_t position = 0; position < std::min(parameters.size(), instance.call->operands.size()); ++position)
        if (parameters[position] >= 0)
            argument = context.algebra.replace(std::move(argument),
                                               {.kind = Expression::Kind::Variable, .value = parameters[position]},
                                               instance.call->operands[position]);
    const bool isLocal = flow::anyPart(argument, [&](const Expression& part) {
        return part.kind == Expression::Kind::Variable && context.program.ownerOf(part.value) == instance.routine;
    });
    return isChanged || isLocal ? Expression() : argument;
}

/// Whether the routine only passes the message: no device uses the data in it, and it waits for its requests.
bool isSelfContained(const Node& access, Flows& flows) {
    const flow::Effects& effects = flows.context().effects;
    const flow::Use& use = *access.use;
    const Statement& call = *access.instance->statement;
    const DatumFlow::Activity activity = flows.activityIn(call, use.data);
    if (activity.deviceReads || activity.deviceWrites || activity.isFetched || activity.isRemapped)
        return false;
    const flow::LibraryCall::Position request = flow::libraryCall(*use.call).request;
    // A request in a local variable cannot be completed later.
    return !request ||
           std::ranges::all_of(
               effects.storage().passedBy(use.call->operands[*request], access.instance->routine->isFortran()),
               [&](flow::Datum datum) {
                   return datum.object < effects.program().variableCount() &&
                          effects.program().ownerOf(datum.object) == access.instance->routine &&
                          effects.program().variable(datum.object).kind == outline::Variable::Kind::Local;
               });
}

} // namespace

std::unique_ptr<LiftedBuffer> liftBuffer(const Node& access, Flows& flows) {
    sections::Context& context = flows.context();
    const flow::Use& use = *access.use;
    const flow::Instance& instance = *access.instance;
    if (use.buffer == nullptr || !use.buffer->datatype || instance.caller == nullptr || instance.isShared ||
        instance.call->kind != Expression::Kind::Call || context.program.isExternal(*instance.call) ||
        instance.caller->routine->isFortran() != instance.routine->isFortran() || !isSelfContained(access, flows))
        return nullptr;
    const std::optional<Footprint> own = context.buffers.footprintOf(use);
    if (own && !own->isWhole())
        return nullptr;

    auto lifted = std::make_unique<LiftedBuffer>(LiftedBuffer{*use.call, use, access});
    for (const std::size_t position : {use.buffer->position, *use.buffer->count, *use.buffer->datatype}) {
        Expression& argument = lifted->call.operands[position];
        argument = atCaller(std::move(argument), instance, context);
        // A datatype is only looked up, and never written into a directive.
        if (position != *use.buffer->datatype)
            argument = context.names.in(*instance.caller->routine, std::move(argument));
    }
    if (flow::libraryCall(*use.call).request)
        lifted->call.text = "mpi_" + flow::libraryName(*use.call).substr(std::strlen("mpi_i"));
    lifted->use.statement = lifted->node.statement = instance.statement;
    lifted->use.expression = &lifted->call.operands[use.buffer->position];
    lifted->use.call = &lifted->call;
    lifted->use.isCertain = false;
    lifted->node.use = &lifted->use;
    lifted->node.instance = instance.caller;
    const std::optional<Footprint> outer = context.buffers.footprintOf(lifted->use);
    return outer && !outer->isWhole() ? std::move(lifted) : nullptr;
}

} // namespace dvm::placement
