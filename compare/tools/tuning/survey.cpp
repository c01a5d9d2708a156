#include "compare/tools/tuning/survey.h"

#include "compare/tools/placement/evidence.h"

namespace dvm::tuning {
namespace {

using flow::Expression;

/// Other procedures may keep the address, as persistent requests, windows and the plans of FFTW do.
bool forgetsArguments(const Expression& call) {
    const std::string name = flow::libraryName(call);
    constexpr std::array prefixes = {"h5", "nc_", "nf_", "ncmpi_", "nfmpi_", "cblas_", "netcdf_mod_", "pnetcdf_mod_"};
    return flow::libraryCall(call).others != flow::LibraryCall::Others::Unknown ||
           std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

} // namespace

Survey::Survey(sections::Context& context, dvmh::Dialect dialect, const std::vector<Traffic>& traffic,
               const std::set<std::string>& imports)
    : flows_(context, {.dialect = dialect}), overlays_(context.program.overlays()) {
    const flow::WholeProgram& program = context.program;
    std::map<std::tuple<const Statement*, std::string, bool>, Movement> sums;
    for (const Traffic& copies : traffic) {
        const FileLine line{copies.place.file, copies.place.line};
        const Statement* directive = placement::directiveAt(line, program);
        if (directive == nullptr || program.routineOf(*directive).unit->dialect != dialect)
            continue;
        const auto [entry, isNew] = sums.try_emplace({directive, copies.variable, copies.toDevice});
        if (isNew)
            entry->second = {directive, copies.variable, placement::dataNamed(copies.variable, line, context.effects),
                             copies.toDevice};
        entry->second.copies += copies.copies;
        entry->second.bytes += copies.bytes;
    }
    for (auto& [key, movement] : sums)
        movements_.push_back(std::move(movement));
    std::ranges::sort(movements_, {}, [&](const Movement& movement) {
        return std::tuple(-movement.bytes, program.fileOf(*movement.directive).name, movement.directive->begin,
                          movement.variable, movement.toDevice);
    });

    const auto survey = [&](const Statement& statement) {
        for (const Expression* call : context.effects.callsIn(statement)) {
            hasForeignCode_ |= program.isExternal(*call) && !imports.contains(call->text) && !flow::isWellKnown(*call);
            hasHiddenCalls_ |= call->kind == Expression::Kind::CallUnknown;
        }
        if (statement.kind == Statement::Kind::Region)
            for (const flow::Use* use : context.effects.usesUnder(statement))
                if (use->expression->kind != Expression::Kind::Variable ||
                    use->expression->type == outline::Type::Array)
                    dataOfRegions_.insert(use->data.begin(), use->data.end());
    };
    for (const flow::Routine& routine : program.routines()) {
        hasMain_ |= routine.procedure->isMain;
        for (const Statement& statement : routine.procedure->body)
            flow::forEachStatement(statement, survey);
    }
    hasHiddenCalls_ |= hasForeignCode_;
}

Movement Survey::movedAt(const Statement& directive, const flow::Data& data, bool toDevice) const {
    Movement sum{.directive = &directive, .data = data, .toDevice = toDevice};
    for (const Movement& movement : movements_)
        if (movement.directive == &directive && movement.toDevice == toDevice &&
            (movement.data.empty() || flow::overlap(movement.data, data))) {
            sum.copies += movement.copies;
            sum.bytes += movement.bytes;
        }
    return sum;
}

bool Survey::isFullyKnown(flow::Datum datum) {
    const flow::WholeProgram& program = context().program;
    const bool isVariable = datum.object < program.variableCount();
    const bool isLocal = isVariable && program.ownerOf(datum.object) != nullptr;
    if (!hasMain_ || (hasForeignCode_ && !isLocal) || overlays_.contains(datum.object))
        return false;
    const flow::FlowGraph& graph = flows_.of(datum).graph();
    const auto isUnclear = [&](const flow::Use* use) {
        const bool isOverlaid = flow::anyPart(*use->expression, [&](const Expression& part) {
            return flow::isNamed(part) && program.variable(part.value).isOverlaid;
        });
        const bool isUnreached = use->parameter < 0 && graph.nodesOf(*use->statement, Node::Kind::Enter).empty();
        return isOverlaid || (isUnreached && hasHiddenCalls_) ||
               (use->call != nullptr && !forgetsArguments(*use->call));
    };
    // A directive with a condition may leave the work to the host.
    const auto isDoubtful = [](const Node& node) {
        return (node.statement != nullptr && node.statement->isConditional) ||
               (node.instance != nullptr && node.instance->routine->procedure->isIncomplete);
    };
    return std::ranges::none_of(context().effects.usesOf(datum), isUnclear) &&
           std::ranges::none_of(graph.nodes(), isDoubtful);
}

bool Survey::isFullyKnown(const flow::Data& data) {
    return !data.empty() && std::ranges::all_of(data, [&](flow::Datum datum) {
        if (!known_.contains(datum))
            known_[datum] = isFullyKnown(datum);
        return known_[datum];
    });
}

Saving Survey::savingAt(const Statement& statement, std::string message) const {
    const flow::WholeProgram& program = context().program;
    return {.file = program.fileOf(statement).name,
            .line = statement.directiveLine != 0 ? statement.directiveLine : statement.begin.line,
            .message = std::move(message),
            .language = program.routineOf(statement).unit->language,
            .dialect = dialect()};
}

} // namespace dvm::tuning
