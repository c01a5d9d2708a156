#include "translator/fortran/constructs/sections.h"

#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm::fortran {
namespace {

using model::Refusal;

/// Under implicit typing a misspelt name would be a new scalar.
bool isOnlyInDirectives(const Symbol& symbol, Span within, const ParsedSource& source) {
    if (!symbol.implicit || symbol.rank > 0 || symbol.dummy || isGlobal(symbol))
        return false;
    const auto usesIt = [&](llvm::StringRef line) {
        return line.contains(symbol.name) && !line.contains(markerPrefix);
    };
    return llvm::none_of(llvm::split(source.cooked(within), '\n'), usesIt);
}

class SectionScope final : public constructs::SectionScope {
public:
    SectionScope(const Marker& marker, OuterVariables& outer, UnitLowering& unit, Span within)
        : marker_(marker), outer_(outer), unit_(unit), within_(within) {}

    std::optional<Listed> variableOf(const directives::Section& section) override {
        const std::string name = marker_.directive.textOf(section.variable);
        if (unit_.distributed.named(marker_.node.scope, name) != nullptr)
            return std::nullopt;
        const Expr& path = marker_.expression(section.variable);
        const model::Position position = marker_.directive.positionOf(section.variable);
        // A named constant is the same everywhere. So is a string, as scalars are always kept current.
        if (path.kind == Expr::Kind::Constant || (path.type.category == Category::Character && path.rank == 0))
            return std::nullopt;
        Listed listed = listVariable(marker_.directive, section, path, marker_.node.scope, outer_);
        if (isOnlyInDirectives(*rootOf(path), within_, unit_.source))
            unit_.diagnostics.warning(position, fmt::format("no statement here uses '{}'; is it misspelt?", name));
        return listed;
    }

    [[nodiscard]] std::string integer(directives::Phrase phrase) const override { return marker_.integer(phrase); }

private:
    const Marker& marker_;
    OuterVariables& outer_;
    UnitLowering& unit_;
    Span within_;
};

} // namespace

constructs::SectionScope::Listed listVariable(const SourceDirective& directive, const directives::Section& section,
                                              const Expr& path, const Scope* scope, OuterVariables& outer) {
    const std::string name = directive.textOf(section.variable);
    const model::Position position = directive.positionOf(section.variable);
    if (path.kind != Expr::Kind::Name && path.kind != Expr::Kind::Component)
        throw Refusal{position, fmt::format("'{}' is not a variable", name)};
    if (path.rank != path.symbol->rank)
        throw Refusal{position, fmt::format("'{}' is a component of many elements; name the elements whole", name)};
    try {
        const model::Variable* variable = outer.getListed(path, scope);
        if (!section.subscripts.empty() && outer.entryOf(variable).description.form == emit::HostVariable::Form::Bytes)
            throw Unsupported{"dvm does not know the size of its elements; list it whole"};
        return {variable, path.rank, static_cast<std::size_t>(path.rank)};
    } catch (const Unsupported& failure) {
        throw Refusal{position, fmt::format("'{}' cannot be listed, as {}", name, failure.reason)};
    }
}

constructs::Sections resolveSections(const Marker& marker, OuterVariables& outer, UnitLowering& unit, Span within) {
    SectionScope scope(marker, outer, unit, within);
    return constructs::resolveSections(marker.directive, scope, unit.diagnostics);
}

} // namespace dvm::fortran
