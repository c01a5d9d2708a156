#include "translator/fortran/constructs/device_views.h"

#include "translator/emit/fortran_data.h"
#include "translator/fortran/intrinsics/intrinsics.h"
#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using emit::FortranView;

/// A place where a statement names the variable.
struct Reference {
    Span span;
    bool needsTarget; ///< It is the argument of C_LOC, or the target of a pointer.
};

std::vector<Reference> referencesTo(const OuterVariables::Entry& entry, const Statement& s,
                                    const ParsedSource& source) {
    const std::string path = llvm::StringRef(entry.description.designator).lower();
    std::vector<std::string> wanted;
    for (const Span token : tokensOf(path))
        wanted.push_back(path.substr(token.begin, token.end - token.begin));
    if (lookUp(s.scope, wanted[0]) != entry.root)
        return {};

    const std::vector<Span> tokens = tokensOf(source.cooked(s.source), s.source.begin);
    // The numbers before the first token wrap around, and so give no word either.
    const auto word = [&](std::size_t at) { return std::string(at < tokens.size() ? source.cooked(tokens[at]) : ""); };
    std::vector<Reference> references;
    for (std::size_t at = 0; at + wanted.size() <= tokens.size(); ++at) {
        const std::size_t end = at + wanted.size();
        if (!llvm::all_of(llvm::enumerate(wanted), [&](auto part) { return word(at + part.index()) == part.value(); }))
            continue;
        const std::string function = word(at - 1) == "(" ? word(at - 2) : "";
        const bool isKeyword = (word(at - 1) == "(" || word(at - 1) == ",") && word(end) == "=" && word(end + 1) != "=";
        if (word(at - 1) != "%" && !isKeyword && (!isInquiry(function) || word(end) == "("))
            references.push_back(
                {{tokens[at].begin, tokens[end - 1].end}, function == "c_loc" || word(at - 2) + word(at - 1) == "=>"});
    }
    return references;
}

bool hasSpellableType(const Symbol& symbol) {
    return !symbol.type.polymorphic && symbol.type.category != Category::Unknown &&
           (symbol.type.category != Category::Character || symbol.type.length >= 0);
}

FortranView viewOf(const OuterVariables::Entry& entry, std::size_t section, bool needsTarget) {
    const bool isPointer = needsTarget || entry.last->pointer || entry.variable->strided;
    return {.original = entry.description,
            .type = spellAnyType(entry.last->type),
            .section = section,
            .isPointer = isPointer,
            .isContiguous = entry.last->rank > 0 && !entry.variable->strided};
}

emit::Enclosure addViews(const Marker& marker, const OuterVariables& outer, const MappedSections& mapped,
                         const std::vector<FortranView>& views, UnitLowering& unit) {
    unit.usesCrayPointers = true;
    const emit::Statements call =
        addMappingDirective(marker.directive.position, dvmh::Action::BeginHostData, outer, mapped, unit).before;
    return emit::viewsInFortran(call, mapped.sections.size(), views);
}

} // namespace

emit::Enclosure viewDeviceCopies(const Marker& marker, const OuterVariables& outer, const MappedSections& mapped,
                                 const std::vector<const Statement*>& statements, std::set<std::size_t>& replaced,
                                 UnitLowering& unit) {
    std::vector<FortranView> views;
    for (const auto& [number, section] : llvm::enumerate(mapped.sections)) {
        const OuterVariables::Entry& entry = outer.entryOf(section.variable);
        if (!hasSpellableType(*entry.last))
            marker.directive.refuse(fmt::format("cannot list '{}', which is polymorphic or has no constant length",
                                                section.variable->name));
        std::vector<Reference> references;
        for (const Statement* s : statements)
            llvm::append_range(references, referencesTo(entry, *s, unit.source));
        for (const auto& [span, needsTarget] : references) {
            FortranView view = viewOf(entry, number, needsTarget);
            view.name = emit::deviceViewInFortran(unit.unit.directives.size(), number, view.isPointer);
            if (replaced.insert(span.begin).second)
                unit.host.replace(span, {view.name});
            if (std::ranges::count(views, view.name, &FortranView::name) == 0)
                views.push_back(std::move(view));
        }
    }
    return addViews(marker, outer, mapped, views, unit);
}

emit::Enclosure viewForCpu(const Marker& marker, const std::vector<const Symbol*>& variables, UnitLowering& unit) {
    OuterVariables outer = unit.newOuterVariables();
    MappedSections mapped;
    std::vector<FortranView> views;
    for (const Symbol* symbol : variables) {
        // Host code asks these whether they exist, which it could not ask a view.
        if (symbol->optional || symbol->allocatable || !hasSpellableType(*symbol))
            continue;
        const model::Variable* variable = outer.getListed(unit.pathOf({symbol}), marker.node.scope);
        FortranView& view = views.emplace_back(viewOf(outer.entryOf(variable), mapped.sections.size(), false));
        view.name = view.original.designator;
        mapped.addWhole({variable, dvmh::Direction::IsDeviceAddress}, outer);
    }
    if (views.empty())
        return {};
    mapped.addClauses(nullptr);
    return addViews(marker, outer, mapped, views, unit);
}

} // namespace dvm::fortran
