#include "translator/analysis/remote_references.h"

#include "core-runtime/data/array_view.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm::analysis {
namespace {

using dvmh::Language;

std::string normalized(const std::string& text, Language language) {
    std::string plain = language == Language::Fortran ? llvm::StringRef(text).lower() : text;
    std::erase(plain, ' ');
    return plain;
}

std::vector<std::string> namesIn(llvm::StringRef text) {
    const auto isNamePart = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    std::vector<std::string> names;
    for (; !(text = text.drop_until(isNamePart)).empty(); text = text.drop_while(isNamePart))
        names.push_back(text.take_while(isNamePart).str());
    return names;
}

} // namespace

std::optional<std::size_t> remoteEntryFor(const directives::Directive& directive, const std::string& array,
                                          const std::vector<std::string>& subscripts, Language language) {
    const auto matches = [&](const directives::Target::Subscript& listed, const std::string& subscript) {
        return !listed.written ||
               normalized(directive.spell(*listed.written), language) == normalized(subscript, language);
    };
    for (const auto& [number, entry] : llvm::enumerate(directive.distribution.remotes))
        if (normalized(entry.name.text, language) == normalized(array, language) &&
            (entry.subscripts.empty() || std::ranges::equal(entry.subscripts, subscripts, matches)))
            return number;
    return std::nullopt;
}

void addRemedies(model::Step& step, const directives::Directive& directive, const model::Variable& array,
                 const std::vector<std::string>& subscripts, const std::set<std::string>& varying, Language language) {
    if (!directive.distribution.on)
        return;
    const auto isIndex = [&](const std::string& name) {
        return llvm::any_of(directive.indices,
                            [&](const directives::Token& index) { return normalized(index.text, language) == name; });
    };
    // A subscript that the loop is mapped by stays within the local part, if the array lies as the target does.
    const auto isHome = [&, &own = directive.distribution.on->subscripts](std::size_t dimension,
                                                                          const std::string& plain) {
        const auto isIt = [&](const auto& mapped) {
            return mapped.written && normalized(directive.spell(*mapped.written), language) == plain;
        };
        return own.size() == subscripts.size() ? isIt(own[dimension]) : llvm::any_of(own, isIt);
    };
    std::vector<std::string> listed;
    std::vector<bool> strays;
    for (const std::string& subscript : subscripts) {
        const std::string plain = normalized(subscript, language);
        const std::vector<std::string> names = namesIn(plain);
        const auto indices = llvm::count_if(names, isIndex);
        const bool linear = indices == 0 || (indices == 1 && plain.find_first_of("([/%?&|^<>") == std::string::npos &&
                                             plain.find("**") == std::string::npos);
        const bool steady =
            llvm::none_of(names, [&](const std::string& name) { return !isIndex(name) && varying.contains(name); });
        const char* whole = language == Language::Fortran ? ":" : "";
        strays.push_back(!isHome(listed.size(), plain));
        listed.push_back(linear && steady && plain.find(':') == std::string::npos ? subscript : whole);
    }
    const std::string section = spellSubscripts(array.name, listed, language);
    for (int dimension = 0; dimension < std::ssize(strays); ++dimension)
        if (llvm::none_of(step.remedies,
                          [&](const model::Remedy& r) { return r.dimension == dimension && r.section == section; }))
            step.remedies.push_back({&array, dimension, section, strays[dimension]});
}

} // namespace dvm::analysis
