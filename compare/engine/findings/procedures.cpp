#include "compare/engine/findings/procedures.h"

#include "core-runtime/process/program.h"

namespace dvm {
namespace {

std::string procedureInTables(const dvmh_unit& unit, const std::string& file, int line) {
    std::string procedure;
    const auto consider = [&](const dvmh::Place& place) {
        if (procedure.empty() && place.line <= line && line <= std::max(place.line, place.endLine) &&
            place.file == file)
            procedure = place.procedure;
    };
    for (const dvmh::Region& region : unit.regions) {
        consider(region.place);
        std::ranges::for_each(region.steps, consider, &dvmh::Step::place);
        std::ranges::for_each(region.loopDirectives, consider);
    }
    std::ranges::for_each(unit.directives, consider, &dvmh::DataDirective::place);
    std::ranges::for_each(unit.elementUses, consider, &dvmh::ElementUse::place);
    return procedure;
}

} // namespace

const std::string& ProcedureFinder::procedureAt(const std::string& file, int line) {
    const auto [entry, isNew] = known_.try_emplace({file, line});
    std::string& procedure = entry->second;
    if (!isNew)
        return procedure;
    for (const LinkedUnit& linked : program_.units())
        if (procedure.empty())
            procedure = procedureInTables(*linked.unit, file, line);
    if (procedure.empty() && sites_ != nullptr)
        procedure = sites_->procedureAt(file, line);
    return procedure;
}

} // namespace dvm
