#include "compare/report/openacc/openacc_speller.h"
#include "compare/report/source/lines.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace dvm {

std::string_view OpenAccSpeller::sentinel(dvmh::Language language) const {
    return language == dvmh::Language::C ? "acc" : "$acc";
}

ClauseSyntax OpenAccSpeller::syntax(dvmh::Language /*language*/) const {
    return {.blanksSeparate = true, .hasModifiers = true, .mayFollowLabel = false};
}

Keyword OpenAccSpeller::keywordOf(std::string_view code) const {
    using enum Keyword::Role;
    constexpr std::pair<std::string_view, Keyword::Role> keywords[] = {{"parallelloop", RegionAndLoop},
                                                                       {"kernelsloop", RegionAndLoop},
                                                                       {"serialloop", RegionAndLoop},
                                                                       {"parallel", Region},
                                                                       {"kernels", Region},
                                                                       {"serial", Region},
                                                                       {"data", Region},
                                                                       {"host_data", Region},
                                                                       {"loop", ParallelLoop},
                                                                       {"enddata", RegionEnd},
                                                                       {"endhost_data", RegionEnd},
                                                                       {"end", RegionOrLoopEnd},
                                                                       {"enterdata", Standalone},
                                                                       {"exitdata", Standalone},
                                                                       {"update", Standalone},
                                                                       {"wait", Standalone},
                                                                       {"declare", Standalone},
                                                                       {"shutdown", Standalone}};
    for (const auto& [word, role] : keywords)
        if (boost::istarts_with(code, word))
            return {role, word.size(), word.ends_with("data") || word == "update" || word == "declare"};
    return {};
}

/// The second word of a directive's name looks like a clause too.
bool OpenAccSpeller::isBareClause(std::string_view name) const {
    constexpr std::array words = {"loop", "data", "gang", "worker", "vector",   "seq",       "independent",
                                  "auto", "self", "wait", "async",  "finalize", "if_present"};
    return std::ranges::find(words, name) != words.end();
}

bool OpenAccSpeller::isOption(std::string_view clause) const {
    return clause == "if" || clause == "async" || clause == "wait";
}

std::string_view OpenAccSpeller::usualName(std::string_view clause) const {
    if (clause == "host")
        return "self";
    if (constexpr std::string_view prefix = "present_or_"; clause.starts_with(prefix))
        return clause.substr(prefix.size());
    return clause.starts_with("pc") ? clause.substr(1) : clause;
}

std::string OpenAccSpeller::variableOf(std::string_view /*clause*/, std::string_view operand) const {
    return std::string(withoutSubscripts(operand));
}

} // namespace dvm
