#include "compare/report/remedy_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm {

using dvmh::Language;
using remedy::Position;
using remedy::Subscript;

namespace {

Edit::Action additionAt(Position position) {
    using enum Edit::Action;
    switch (position) {
    case Position::InDirective: return Add;
    case Position::BeforeDirective: return AddBefore;
    case Position::AfterRegion: return AddAfter;
    case Position::BeforeLine: return AddLine;
    case Position::AtRegionEnd: return AddLast;
    }
    return Add;
}

} // namespace

Edit additionFor(const Remedy& remedy, std::string name, std::string operand) {
    return {additionAt(remedy.position), remedy.anchor, std::move(name), std::move(operand)};
}

std::string subscripted(const std::string& name, const std::vector<std::string>& subscripts, Language language) {
    if (subscripts.empty())
        return name;
    return language == Language::C ? fmt::format("{}[{}]", name, fmt::join(subscripts, "]["))
                                   : fmt::format("{}({})", name, fmt::join(subscripts, ","));
}

std::string spellIndex(const Subscript& subscript, const std::string& variable, std::size_t dimension,
                       Language language) {
    const bool fortran = language == Language::Fortran;
    switch (subscript.kind) {
    case Subscript::Kind::All: return fortran ? ":" : "";
    case Subscript::Kind::First: return fortran ? fmt::format("lbound({},{})", variable, dimension + 1) : "0";
    case Subscript::Kind::Last:
        return fortran ? fmt::format("ubound({},{})", variable, dimension + 1)
                       : fmt::format("sizeof {0} / sizeof {0}[0] - 1",
                                     subscripted(variable, std::vector<std::string>(dimension, "0"), language));
    case Subscript::Kind::Expression: return subscript.expression;
    }
    return {};
}

std::string describePosition(const Remedy& remedy, const std::string& file) {
    constexpr std::array relations = {"at", "before", "after the region at", "before", "at the end of the region at"};
    const Anchor& anchor = remedy.anchor;
    return fmt::format("{} {}{}", relations.at(static_cast<std::size_t>(remedy.position)),
                       anchor.file == file ? "line " : anchor.file + ":", anchor.line);
}

std::vector<std::string> joinDirectives(const Edits& edits) {
    std::vector<std::string> directives;
    for (auto first = edits.begin(); first != edits.end();) {
        const auto end = std::find_if(first + 1, edits.end(), [&](const Edit& next) {
            return next.name != first->name || next.suffix != first->suffix || next.operand.empty();
        });
        std::string list;
        for (const Edit& edit : std::ranges::subrange(first, end))
            list += (list.empty() ? "" : ", ") + edit.operand;
        directives.push_back(first->name + (list.empty() ? "" : "(" + list + ")") +
                             (first->suffix.empty() ? "" : " " + first->suffix));
        first = end;
    }
    return directives;
}

} // namespace dvm
