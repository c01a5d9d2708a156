#pragma once

#include "compare/report/speller.h"

namespace dvm {

class OpenAccSpeller final : public Speller {
public:
    // In words.cpp.
    [[nodiscard]] std::string_view kindOf(Cause cause) const override;
    [[nodiscard]] std::string_view meaningOf(Cause cause) const override;
    [[nodiscard]] std::string_view patternOf(Wording wording) const override;

    // In remedies.cpp.
    [[nodiscard]] std::string operation(dvmh::Operation operation, bool located,
                                        dvmh::Language language) const override;
    [[nodiscard]] std::string advice(const Remedies& remedies, const std::string& file,
                                     dvmh::Language language) const override;
    [[nodiscard]] Edits edits(const Remedies& remedies, dvmh::Language language) const override;
    [[nodiscard]] Remedies remediesBehind(const Edits& edits, dvmh::Language language) const override;

    // In written_directives.cpp.
    [[nodiscard]] std::string_view sentinel(dvmh::Language language) const override;
    [[nodiscard]] ClauseSyntax syntax(dvmh::Language language) const override;
    [[nodiscard]] Keyword keywordOf(std::string_view code) const override;
    [[nodiscard]] bool isBareClause(std::string_view name) const override;
    [[nodiscard]] bool isOption(std::string_view clause) const override;
    [[nodiscard]] std::string_view usualName(std::string_view clause) const override;
    [[nodiscard]] std::string variableOf(std::string_view clause, std::string_view operand) const override;
};

} // namespace dvm
