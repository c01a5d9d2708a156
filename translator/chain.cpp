#include "translator/chain.h"

#include "translator/analysis/dump.h"
#include "translator/constructs/dump.h"
#include "translator/constructs/planning/explanation.h"
#include "translator/constructs/planning/optional_lanes.h"
#include "translator/directives/dump.h"
#include "translator/emit/companion.h"
#include "translator/emit/dump.h"
#include "translator/model/dump.h"
#include "translator/outline/dump.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// A program is right without its outline, so a failure here only makes its fixes coarser.
std::optional<outline::Unit> outlineToCarry(const FrontEnd& frontEnd) {
    try {
        outline::Unit unit = frontEnd.makeOutline();
        return unit.procedures.empty() && unit.variables.empty() ? std::nullopt : std::optional(std::move(unit));
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

/// Throws model::Refusal.
Translation runLinks(FrontEnd& frontEnd, const TranslationRequest& request) {
    if (request.dump == Link::Directives)
        return {.dump = directives::dump(frontEnd.directives())};

    std::vector<constructs::Tree> trees;
    for (const constructs::ProcedureView* procedure : frontEnd.procedures())
        trees.push_back(constructs::buildTree(*procedure, frontEnd.diagnostics()));
    if (request.dump == Link::Constructs)
        return {.dump = constructs::dump(trees)};

    // The trees leave out faulty constructs, so lowering can go on to find the errors in the others.
    model::Unit& unit = frontEnd.lower(trees);
    if (frontEnd.failed())
        return {};
    constructs::addOptionalLanes(unit, frontEnd.builder());
    if (request.dump == Link::Model)
        return {.dump = model::dump(unit)};
    if (request.dump == Link::Outline)
        return {.dump = outline::dump(frontEnd.makeOutline())};

    std::optional<outline::Unit> sourceOutline = outlineToCarry(frontEnd);
    const analysis::UnitFacts facts =
        analysis::analyse(unit, sourceOutline ? &*sourceOutline : nullptr, frontEnd.diagnostics());
    if (frontEnd.failed())
        return {};
    if (request.explainsRegions)
        fmt::print(stderr, "{}", constructs::explain(unit, facts));
    if (request.dump == Link::Analyses)
        return {.dump = analysis::dump(unit, facts)};
    if (request.dump == Link::Kernels)
        return {.dump = emit::dumpKernels(unit, facts)};

    Translation translation = frontEnd.editHost(facts);
    translation.outline = std::move(sourceOutline);
    if (request.dump == Link::Host)
        return {.dump = translation.host};
    if (unit.empty())
        return translation;
    emit::DeviceOutput device = emit::printDeviceOutput(unit, facts, frontEnd.startup(), emit::ProcedureNames(trees));
    device.carried.index.source = request.source;
    translation.companion = std::move(device.companion);
    translation.carried = std::move(device.carried);
    return translation;
}

} // namespace

std::optional<Translation> runChain(FrontEnd& frontEnd, const TranslationRequest& request) {
    std::optional<Translation> translation;
    frontEnd.diagnostics().attempt([&] { translation = runLinks(frontEnd, request); });
    return frontEnd.failed() ? std::nullopt : translation;
}

} // namespace dvm
