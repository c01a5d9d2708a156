#include "compare/engine/findings/data_remedies.h"

#include "compare/report/speller.h"

#include <boost/algorithm/string/case_conv.hpp>

namespace dvm {

bool isNameable(const Operand& operand, const RegionRun& run) {
    // A directive that lists a variable applies to what its pointers lead to.
    if (!operand.reachedFrom.empty())
        return std::ranges::any_of(run.operands, [&](const Operand& root) {
            return root.has(dvmh::Followed) && root.view.name == operand.reachedFrom && isNameable(root, run);
        });
    if (&operand - run.operands.data() < run.region().operands.variables.count)
        return true;
    std::string root = operand.name().substr(0, operand.name().find_first_of(".-%(["));
    if (operand.view.language == dvmh::Language::Fortran)
        boost::to_lower(root);
    return operand.view.language == run.linked.unit->language &&
           std::string_view(run.region().visible).find(" " + root + " ") != std::string_view::npos;
}

void proposeSendingWhole(Finding& finding, const Operand& operand, remedy::SendWhole::Use use,
                         const dvmh::Place& region) {
    if (operand.whole)
        finding.remedies = {{remedy::SendWhole{operand.name(), use}, Anchor::at(region)}};
    else
        finding.advice =
            spell(use == remedy::SendWhole::Use::Read ? Wording::GiveSectionToRead : Wording::GiveSectionToUpdate,
                  operand.name(), finding.dialect);
}

} // namespace dvm
