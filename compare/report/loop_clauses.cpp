#include "compare/report/loop_clauses.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include <array>

namespace dvm {

using dvmh::Language;

std::string spellOperation(dvmh::Operation operation, bool located, Language language) {
    constexpr std::array names = {"sum", "product", "max", "min", "and", "or", "xor"};
    std::string name = names.at(static_cast<std::size_t>(operation)) + std::string(located ? "loc" : "");
    if (language == Language::C)
        return name;
    return operation == dvmh::Operation::Xor ? "NEQV" : boost::to_upper_copy(name);
}

std::string spellClause(std::string name, const std::string& operand, Language language) {
    if (language == Language::Fortran)
        boost::to_upper(name);
    return fmt::format("{}({})", name, operand);
}

void mendByPrivate(Finding& finding, const Anchor& loop) {
    finding.advice = "add " + spellClause("private", finding.variable, finding.language);
    finding.fix = {{Edit::Action::Add, loop, "private", finding.variable}};
}

void mendByReduction(Finding& finding, const Anchor& loop, const ReductionClause& clause) {
    const bool located = !clause.location.empty();
    std::string operands = clause.variable;
    if (located)
        operands += ", " + clause.location;
    if (located && (finding.language == Language::Fortran))
        operands += ", " + clause.locationCount;
    const std::string reduction =
        fmt::format("{}({})", spellOperation(clause.operation, located, finding.language), operands);
    finding.advice = (clause.replaces ? "make it " : "add ") + spellClause("reduction", reduction, finding.language);
    finding.fix.clear();
    if (clause.replaces)
        finding.fix.push_back({Edit::Action::Remove, loop, "reduction", clause.variable});
    finding.fix.push_back({Edit::Action::Add, loop, "reduction", reduction});
}

} // namespace dvm
