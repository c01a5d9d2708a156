#include "compare/tools/placement/to_remedies.h"

namespace dvm::placement {

Anchor anchorOf(const Statement& statement, const flow::WholeProgram& program) {
    const outline::File& file = program.fileOf(statement);
    return {.file = file.name,
            .line = statement.begin.line,
            .path = file.path,
            .digest = file.digest,
            .fixedColumns = file.fixedColumns,
            .end = {statement.end.line, statement.end.column},
            .column = statement.begin.column,
            .isBareBody = statement.isBareBody};
}

Anchor anchorOfDirective(const Statement& statement, const flow::WholeProgram& program) {
    const outline::File& file = program.fileOf(statement);
    return {.file = file.name,
            .line = statement.directiveLine,
            .path = file.path,
            .digest = file.digest,
            .fixedColumns = file.fixedColumns};
}

remedy::Section sectionOf(const Footprint& footprint, const Statement& place, sections::Context& context) {
    using Kind = remedy::Subscript::Kind;
    using namespace sections;
    const flow::Routine& routine = context.program.routineOf(place);
    const auto text = [&](const Expression& expression) {
        return spell(expression, context.program, routine.isFortran());
    };
    remedy::Section section{.variable = text(footprint.array)};
    const bool needsSection =
        footprint.array.type == outline::Type::Pointer && routine.unit->dialect != dvmh::Dialect::Dvmh;
    if (footprint.isWhole()) {
        section.subscripts.resize(needsSection ? std::max<std::size_t>(footprint.extents.size(), 1) : 0);
        return section;
    }
    for (const Extent& extent : footprint.extents) {
        const Expression first = flow::isAbsent(extent.first) && !routine.isFortran() ? number(0) : extent.first;
        if (extent.isWhole())
            section.subscripts.push_back({Kind::All});
        else if (extent.isOneIndex() || context.algebra.difference(extent.first, extent.last) == 0)
            section.subscripts.push_back({Kind::Expression, text(extent.first)});
        else
            section.subscripts.push_back({Kind::Range, text(extent.first), text(extent.last),
                                          text(context.algebra.simplify(extent.last - first + number(1)))});
    }
    return section;
}

Remedies remediesFor(const Transfer& transfer, Flows& flows) {
    const Anchor anchor = anchorOf(*transfer.statement, flows.context().program);
    const remedy::Position position =
        transfer.isAfter ? remedy::Position::AfterStatement : remedy::Position::BeforeStatement;
    const auto holds = [&](const std::function<bool(const DatumFlow&, const Node&)>& test) {
        return flows.premises().dialect != dvmh::Dialect::Dvmh &&
               flows.holdsAt(*transfer.statement, transfer.end(), transfer.data, test);
    };
    remedy::Section section = sectionOf(transfer.footprint, *transfer.statement, flows.context());
    section.mayBeAbsent = holds([](const DatumFlow&, const Node& node) { return !node.isSurelyMapped; });
    Remedies remedies;
    if (holds(&DatumFlow::mayBeInQueue))
        remedies.push_back({remedy::AwaitQueues{}, anchor, position});
    if (transfer.direction == flow::Touch::Fetch)
        remedies.push_back({remedy::UpdateHost{section}, anchor, position});
    else
        remedies.push_back({remedy::UpdateDevice{section}, anchor, position});
    return remedies;
}

Remedy relist(const Statement& directive, const outline::Listing& listing, std::vector<remedy::Listed> replacement,
              const flow::WholeProgram& program) {
    return {remedy::Relist{listing.text, listing.direction, std::move(replacement)},
            anchorOfDirective(directive, program)};
}

} // namespace dvm::placement
