#include "compare/report/dvmh/dvmh_speller.h"

#include "compare/report/source/lines.h"

#include <boost/algorithm/string/predicate.hpp>

namespace dvm {

std::string_view DvmhSpeller::sentinel(dvmh::Language language) const {
    return language == dvmh::Language::C ? "dvm" : "dvm$";
}

ClauseSyntax DvmhSpeller::syntax(dvmh::Language language) const {
    return {.blanksSeparate = language == dvmh::Language::C};
}

Keyword DvmhSpeller::keywordOf(std::string_view code) const {
    using enum Keyword::Role;
    constexpr std::pair<std::string_view, Keyword::Role> keywords[] = {
        {"region", Region},           {"endregion", RegionEnd},   {"parallel", ParallelLoop},
        {"actual", Standalone},       {"get_actual", Standalone}, {"remote_access", Standalone},
        {"redistribute", Standalone}, {"realign", Standalone}};
    for (const auto& [word, role] : keywords)
        if (boost::istarts_with(code, word))
            return {role, word.size(), word.ends_with("actual")};
    return {};
}

bool DvmhSpeller::isBareClause(std::string_view name) const {
    return name == "async" || name == "shadow_compute";
}

std::string DvmhSpeller::variableOf(std::string_view clause, std::string_view operand) const {
    if (clause == "reduction") {
        const std::size_t begin = operand.find('(') + 1;
        return std::string(operand.substr(begin, operand.find_first_of(",)", begin) - begin));
    }
    operand = withoutSubscripts(operand);
    // After the `out:` of `across`.
    return std::string(operand.substr(operand.find(':') + 1));
}

} // namespace dvm
