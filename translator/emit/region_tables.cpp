#include "translator/emit/region_tables.h"

#include "translator/analysis/checker/host_code.h"
#include "translator/analysis/data_sharing/reduction_fit.h"
#include "translator/emit/code_printer.h"
#include "translator/emit/compiled_code.h"
#include "translator/emit/formula_table.h"
#include "translator/emit/kernels.h"
#include "translator/emit/lane_counts.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm::emit {
namespace {

using namespace model;

/// The name that profilers show, such as `dvmh_heat_c_line17_0`.
std::string kernelName(Position position, std::size_t number) {
    std::string file(position.file.substr(position.file.rfind('/') + 1));
    std::ranges::replace_if(file, [](char c) { return !llvm::isAlnum(c); }, '_');
    return fmt::format("dvmh_{}_line{}_{}", file, position.line, number);
}

/// The initializer of a dvmh::HostKernel. `run` is a function template of the kernel prelude.
std::string printHostKernel(std::string_view form, const std::string& name, std::string_view run) {
    const std::string kernel = fmt::format("{}::{}", form, name);
    return initializer({{"run", fmt::format("{}<{}>", run, kernel)},
                        {"finish", fmt::format("finish<{}>", kernel)},
                        {"partialBytes", fmt::format("sizeof({}::Partial)", kernel)}});
}

std::string printJamTraits(const dvmh::JamTraits& traits) {
    return initializer({{"bytes", traits.bytes},
                        {"operations", traits.operations},
                        {"stagedLoops", traits.stagedLoops},
                        {"stagedBytes", traits.stagedBytes},
                        {"storesEarly", traits.storesEarly}});
}

/// The function template of the kernel prelude that runs the step on the emulated device.
const char* emulationOf(const Step& step, const analysis::StepFacts& facts, const Unit& unit) {
    if (facts.jam)
        return "emulateJammed";
    if (!step.carried.empty())
        return "emulateWavefront";
    const bool innermostIsFastest = !step.axes.empty() && facts.patterns.order.back() == std::ssize(step.axes) - 1;
    if (!facts.vectorizes || !innermostIsFastest || !step.lastValues.empty() || CodePrinter::isLong(facts.effects))
        return "emulate";
    return unit.strictFp ? "emulateInStrictVectors" : "emulateInVectors";
}

/// Prints one dvmh::Step.
class StepPrinter {
public:
    /// The directives of the step's loops are added to `loopDirectives`.
    StepPrinter(const KernelSource& source, TablePrinter& tables, std::vector<std::string>& loopDirectives)
        : source_(source), step_(source.step), facts_(source.facts), tables_(tables), arrays_(tables.arrays),
          loopDirectives_(loopDirectives) {}

    std::string print(const Code& kernel, const Unit& unit) {
        const bool checked = !kernel.text.empty();
        const bool emulated = checked && !kernel.checkerOnly;
        const char* emulate = emulationOf(step_, facts_, unit);
        const char* check = facts_.hasLinearAccesses ? "checkCornersFirst" : "check";
        const auto number = [&](const Variable* variable) { return std::to_string(numberOf(variable)); };
        const dvmh::ArgumentLayout& layout = source_.layout.arguments;
        return initializer(
            {{"place", tables_.place(step_.place)},
             {"axes", axes()},
             {"uses", uses()},
             {"reductions", reductions()},
             {"callees", printCallees(facts_.effects, unit, arrays_)},
             {"privateGlobals", arrays_.list("int", step_.privateGlobals, number)},
             {"guarded", facts_.guarded},
             {"points", facts_.iterationsPerThread},
             {"singleUseBytes", facts_.ahead.singleUseBytes},
             {"kernel", stringLiteral(source_.name)},
             {"text", emulated ? stringLiteral(kernel.text) : ""},
             {"arguments", initializer({{"reductions", layout.reductions}, {"wordCount", layout.wordCount}})},
             {"emulated", emulated ? printHostKernel(emulatedNamespace, source_.name, emulate) : ""},
             {"checked", checked ? printHostKernel(checkedNamespace, source_.name, check) : ""},
             {"carried", carriedDependences()},
             {"streams", streams()},
             {"order", arrays_.list("int", facts_.patterns.order, [](int axis) { return std::to_string(axis); })},
             {"mapped", step_.mapped},
             {"countsLoops", step_.countsLoops},
             {"reaches", reaches()},
             {"remoteReads", remoteReads()},
             {"lastValues", lastValues()},
             {"needs", emulated ? printNeeds(step_, facts_.effects) : needsOnCpu()},
             {"wholeOnHost", step_.wholeOnHost},
             {"gangLoop", step_.levels.gang},
             {"formulas", checked ? printFormulas(source_, arrays_) : ""},
             {"countLaneIterations", emulated ? printLaneCount(step_, facts_, source_.layout) : ""},
             {"atomicSums", arrays_.list("int", source_.layout.bins.atomicSums, number)},
             {"jam", facts_.jam ? printJamTraits(facts_.jam->traits) : ""},
             {"transposes", facts_.patterns.transposes}});
    }

private:
    /// The CPU runs all inner loops in order, also those for lanes.
    [[nodiscard]] std::string needsOnCpu() const {
        if (step_.runsOnHost())
            return "";
        bool promises = facts_.effects.hasLanes && step_.leastLaneIterations == 0;
        forEachStatement(*step_.body.code, [&](const Statement& s) { promises |= s.promise != nullptr; });
        return promises ? initializer({{"promises", true}}) : "";
    }

    [[nodiscard]] long numberOf(const Variable* variable) const { return numberIn(source_.regionVariables, variable); }

    std::string axes() {
        return arrays_.list("Axis", step_.axes, [&](const Axis& axis) {
            if (axis.directive)
                loopDirectives_.push_back(tables_.place(*axis.directive));
            return initializer({{"name", stringLiteral(axis.index->name)},
                                {"comparison", axis.comparison},
                                {"unsignedBytes", axis.unsignedBytes},
                                {"variable", numberOf(axis.original)},
                                {"loop", axis.directive ? loopDirectives_.size() : 0}});
        });
    }

    std::string uses() {
        const VariableMap<int>& firstWords = source_.layout.firstWords;
        return arrays_.list("Use", facts_.uses, [&](const auto& use) {
            return initializer({{"variable", numberOf(use.first)},
                                {"access", accessNames(use.second)},
                                {"firstWord", firstWords.contains(use.first) ? firstWords.at(use.first) : 0}});
        });
    }

    std::string reductions() {
        return arrays_.list("Reduction", step_.reductions, [&](const Reduction& reduction) {
            const auto [fit, line] = analysis::findFit(step_.body, reduction);
            return initializer({{"operation", reduction.operation},
                                {"variable", numberOf(reduction.variable)},
                                {"location", numberOf(reduction.location)},
                                {"locationCount", reduction.locationCount},
                                {"fit", fit},
                                {"unfitLine", line}});
        });
    }

    template <class Distances>
    std::string wordsOf(const Distances& distances) {
        std::vector<std::string> words;
        for (const analysis::Distance& distance : distances)
            for (const long word : distance)
                words.push_back(std::to_string(word));
        return arrays_.list("Word", words);
    }

    std::string carriedDependences() {
        const auto walk = [](const dvmh::Walk& own) { return initializer({{"axis", own.axis}, {"scale", own.scale}}); };
        std::vector<std::string> items;
        for (const CarriedDependence& carried : step_.carried) {
            const auto& distances = facts_.patterns.distances[items.size()];
            items.push_back(initializer({{"variable", numberOf(carried.array)},
                                         {"out", carried.out},
                                         {"dimensions", arrays_.list("Walk", carried.dimensions, walk)},
                                         {"traced", distances.has_value()},
                                         {"distances", distances ? wordsOf(*distances) : ""}}));
        }
        return arrays_.list("CarriedDependence", items);
    }

    std::string streams() {
        return arrays_.list("Stream", facts_.patterns.streams, [&](const analysis::Stream& stream) {
            return initializer({{"variable", numberOf(stream.first.array)},
                                {"bytes", stream.first.place->type->size},
                                {"written", stream.first.written},
                                {"offsets", wordsOf(stream.offsets)}});
        });
    }

    std::string reaches() {
        return arrays_.list("Reach", facts_.subscriptRanges, [&](const analysis::SubscriptRange& range) {
            return initializer({{"variable", numberOf(range.array)},
                                {"dimension", range.dimension},
                                {"written", range.written},
                                {"axis", range.axis},
                                {"scale", range.scale},
                                {"leastOffset", range.leastOffset},
                                {"greatestOffset", range.greatestOffset}});
        });
    }

    std::string remoteReads() {
        return arrays_.list("RemoteRead", step_.remoteReads, [&](const RemoteRead& read) {
            return initializer({{"variable", numberOf(read.array)},
                                {"dimension", read.dimension},
                                {"section", tables_.remoteSection(read.section)},
                                {"likely", read.likely}});
        });
    }

    std::string lastValues() {
        return arrays_.list("LastValue", step_.lastValues, [&](const LastValue& last) {
            return initializer({{"variable", numberOf(last.variable)},
                                {"grain", last.grain},
                                {"sliced", last.sliced},
                                {"read", last.read}});
        });
    }

    const KernelSource& source_;
    const Step& step_;
    const analysis::StepFacts& facts_;
    TablePrinter& tables_;
    Arrays& arrays_;
    std::vector<std::string>& loopDirectives_;
};

/// Prints one dvmh::Region, and adds a kernel for each of its steps. A kernel that nothing runs has no text.
std::string printRegion(const Region& region, const analysis::RegionFacts& facts, const Unit& unit,
                        const analysis::FunctionEffects& functions, TablePrinter& tables, std::vector<Code>& kernels) {
    std::vector<std::string> steps;
    std::vector<std::string> loopDirectives;
    bool calls = false;
    analysis::MemberUses members;
    for (const auto& [step, stepFacts] : llvm::zip_equal(region.steps, facts.steps)) {
        const KernelSource source{.name = kernelName(step.place.position, kernels.size()),
                                  .step = step,
                                  .facts = stepFacts,
                                  .layout = layOutArguments(step, stepFacts, unit.language),
                                  .regionVariables = region.operands.variables};
        Code& kernel = kernels.emplace_back();
        // The checker runs a region's loops even if no device does.
        const bool mayHoldLoops = region.kind != dvmh::RegionKind::Tracked && !step.runsOnHost();
        if ((facts.hasKernels && !step.runsOnHost()) ||
            ((!step.axes.empty() || mayHoldLoops) && analysis::checkerCanRun(step.body, stepFacts.effects)))
            kernel =
                printKernel(source, analysis::findDataGuards(step, stepFacts.effects, stepFacts.uses, functions), unit);
        steps.push_back(StepPrinter(source, tables, loopDirectives).print(kernel, unit));
        analysis::addMemberUses(step, stepFacts.effects, functions, members);
        calls |= !stepFacts.effects.callees.empty();
    }
    const auto hostSection = [&](const HostSection& section) {
        return initializer({{"first", tables.place(section.first)}, {"last", tables.place(section.last)}});
    };
    return initializer({{"place", tables.place(region.place)},
                        {"implicit", region.implicit},
                        {"oneThread", region.oneThread},
                        {"allowedDevices", region.targets},
                        {"operands", tables.operands(region.operands)},
                        {"steps", tables.arrays.list("Step", steps)},
                        {"hostSections", tables.arrays.list("HostSection", region.hostSections, hostSection)},
                        {"visible", stringLiteral(calls ? fmt::format(" {} ", fmt::join(region.visible, " ")) : "")},
                        {"limits", printLimits(facts.limits)},
                        {"kind", region.kind},
                        {"defaultMapped", region.defaultMapped},
                        {"followedAtOnce", region.followedAtOnce},
                        {"loopDirectives", tables.arrays.list("Place", loopDirectives)},
                        {"members", printMemberUses(members)}});
}

} // namespace

PrintedRegions printRegions(const Unit& unit, const analysis::UnitFacts& facts, TablePrinter& tables) {
    PrintedRegions printed;
    std::vector<std::string> regions;
    for (const auto& [region, regionFacts] : llvm::zip_equal(unit.regions, facts.regions))
        regions.push_back(printRegion(region, regionFacts, unit, facts.functions, tables, printed.kernels));
    printed.list = tables.arrays.list("Region", regions);
    return printed;
}

} // namespace dvm::emit
