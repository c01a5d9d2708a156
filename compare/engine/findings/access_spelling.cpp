#include "compare/engine/findings/access_spelling.h"

#include "compare/engine/findings/wording.h"
#include "core-runtime/data/members.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm {

Finding atLoop(Cause cause, std::string_view variable, const StepRun& step, std::string_view message) {
    Finding finding = makeFinding(cause, nullptr, {&step.step.place, step.region.execution().number}, "");
    finding.language = step.region.linked.unit->language;
    finding.variable = variable;
    finding.message = fmt::format(fmt::runtime(message), variable.empty() ? "memory" : variable);
    return finding;
}

std::string spellLine(const dvmh::Site& site, const StepRun& step) {
    return std::string_view(site.file) == step.step.place.file ? fmt::format("line {}", site.line)
                                                               : fmt::format("{}:{}", site.file, site.line);
}

std::string spellIteration(Index number, const StepRun& step) {
    std::vector<Index> positions;
    step.space.locate(number, positions);
    std::vector<std::string> indices;
    for (int axis = 0; axis < step.step.axes.count; ++axis)
        indices.push_back(
            fmt::format("{}={}", step.step.axes[axis].name, step.space.axes[axis].valueAt(positions[axis])));
    return indices.empty() ? "the statement" : fmt::format("iteration {}", fmt::join(indices, ", "));
}

std::string spellAccess(const AccessRecord& record, std::string_view target, const StepRun& step) {
    return fmt::format("{} {} {} at {}", spellIteration(record.iteration, step), record.write ? "writes" : "reads",
                       target, spellLine(*record.site, step));
}

std::string spellPlace(const ArrayView& view, Address address) {
    const Index number = view.elementAt(address);
    std::string member = spellMember(*view.element, {view.element, address - view.addressOfElement(number), 0});
    if (view.language == dvmh::Language::Fortran) {
        member = member.substr(0, member.find('['));
        std::ranges::replace(member, '.', '%');
    }
    return view.spell(number) + member;
}

std::string adviseOnMixedAtomics(std::string_view variable) {
    return fmt::format("an atomic access protects only against other atomic ones; make all of the loop's accesses to "
                       "these elements of {} atomic",
                       variable);
}

} // namespace dvm
