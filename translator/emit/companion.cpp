#include "translator/emit/companion.h"

#include "translator/analysis/checker/host_code.h"
#include "translator/emit/compiled_code.h"
#include "translator/emit/kernels.h"
#include "translator/emit/region_tables.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm::emit {
namespace {

using namespace model;

/// The priority puts the constructor ahead of the program's own, which may run regions.
constexpr const char* unitPattern = R"(#include "dvmh_fortran.h"
extern "C" {{
__attribute__((visibility("hidden"))) int {globalBase};
extern __attribute__((weak, visibility("hidden"))) const FunctionTable {addedFunctions};
}}
{declarations}
namespace {{
{tables}}}
extern "C" const dvmh_unit {symbol} = {unit};
__attribute__((constructor(1000))) static void dvmh_start() {{
    dvmh_unit_start(&{symbol}, {binder});
{statements}}}
)";

std::string inheritanceSymbol(const Argument& argument) {
    return fmt::format("dvmh_inherits_{}_{}", argument.procedure, argument.number);
}

/// The symbols that a unit with distributed arrays defines for other files, or looks for in them.
std::string printDistributionSymbols(const Unit& unit) {
    std::string text = "#include \"dvmh_shared_files.h\"\nDVMH_SHARED_FUNCTIONS(DVMH_STAND_IN)\n";
    for (const ArgumentCheck& check : unit.argumentChecks)
        text += fmt::format("extern \"C\" __attribute__((weak)) const char {};\n", inheritanceSymbol(check.argument));
    for (const Argument& argument : unit.inherited)
        text += fmt::format("extern \"C\" __attribute__((weak)) const char {} = 0;\n", inheritanceSymbol(argument));
    return text;
}

class UnitPrinter {
public:
    UnitPrinter(const Unit& unit, const analysis::UnitFacts& facts, Startup startup, ProcedureNames procedures)
        : unit_(unit), facts_(facts), startup_(std::move(startup)), tables_(unit, std::move(procedures)) {
        for (const Function& function : unit.functions)
            if (function.defined()) {
                numbers_.emplace(&function, defined_.size());
                defined_.push_back(&function);
            }
        for (const Override& known : unit.overrides)
            startup_.announcements.overrides.insert(initializer(
                {{"symbol", stringLiteral(symbolOf(*known.replaced, unit))}, {"reason", stringLiteral(known.reason)}}));
    }

    DeviceOutput print() {
        UnitIndex& index = output_.carried.index;
        index.tag = unit_.tag;
        index.hasCompanion = !unit_.regions.empty() || !unit_.directives.empty() || unit_.distributed;
        for (const Function* function : defined_)
            index.functions.push_back(entryOf(*function));
        const std::set<std::size_t> reached = markReachedFunctions();
        for (const Function* function : defined_)
            output_.carried.text.functions.push_back(textOf(*function, reached.contains(numbers_.at(function))));

        if (!index.hasCompanion) {
            index.announcements = std::exchange(startup_.announcements, {});
            output_.carried.text.tables = printUnit("", "");
            return std::move(output_);
        }
        const PrintedRegions regions = printRegions(unit_, facts_, tables_);
        const CompiledCode code =
            printCompiledCode(index, output_.carried.text, reached, regions.kernels, index.imports);
        output_.companion = code.source + printUnit(code.functionTable, regions.list);
        return std::move(output_);
    }

private:
    void addCalls(const analysis::Effects& effects, Calls& calls) {
        for (const Function* callee : effects.callees) {
            if (callee->defined()) {
                calls.functions.push_back(numbers_.at(callee));
                continue;
            }
            const std::string& symbol = calls.imports.emplace_back(symbolOf(*callee, unit_));
            if (const auto [entry, isNew] = output_.carried.text.importSignatures.try_emplace(symbol); isNew)
                entry->second = printSignature(*callee, unit_);
        }
    }

    UnitIndex::Function entryOf(const Function& function) {
        UnitIndex::Function entry{.symbol = symbolOf(function, unit_)};
        if (!function.internal)
            entry.hostName = function.linkName.empty() ? function.name : function.linkName;
        addCalls(facts_.functions.at(&function), entry.calls);
        return entry;
    }

    /// Notes in the index what the unit's regions reach, and returns the numbers of its own such functions.
    std::set<std::size_t> markReachedFunctions() {
        UnitIndex& index = output_.carried.index;
        Calls calls;
        for (const analysis::RegionFacts& region : facts_.regions)
            for (const analysis::StepFacts& step : region.steps)
                addCalls(step.effects, calls);
        index.imports.insert(calls.imports.begin(), calls.imports.end());
        std::set<std::size_t> reached = reachedFrom(calls.functions, index);
        for (const std::size_t number : reached) {
            UnitIndex::Function& function = index.functions[number];
            function.compiled = true;
            index.imports.insert(function.calls.imports.begin(), function.calls.imports.end());
        }
        return reached;
    }

    /// A function with host code gets a text only if the unit's own regions reach it: most are far from any loop.
    [[nodiscard]] Code codeOf(const Function& function, bool reached) const {
        const analysis::Effects& effects = facts_.functions.at(&function);
        if (effects.limits.noDevice && !reached)
            return {};
        if (effects.limits.noDevice && !analysis::checkerCanRun(function.body, effects))
            return printStandIn(function, *effects.limits.noDevice, unit_);
        return printFunction(function, effects, unit_);
    }

    UnitText::Function textOf(const Function& function, bool reached) {
        const analysis::Effects& effects = facts_.functions.at(&function);
        std::vector<std::string> globals;
        for (const auto& [variable, access] : effects.access)
            if (variable->outer)
                globals.push_back(initializer({{"variable", numberIn(unit_.globals, variable)},
                                               {"access", accessNames(access | dvmh::InMemory)}}));
        analysis::MemberUses members;
        analysis::addMemberUses(function.body, effects, facts_.functions, members);
        return {.signature = printSignature(function, unit_),
                .code = codeOf(function, reached),
                .identity = printCallee(function, unit_),
                .globals = functionArrays_.list("Use", globals),
                .callees = printCallees(effects, unit_, functionArrays_),
                .limits = printLimits(effects.limits),
                .needs = printNeeds(function, effects),
                .members = printMemberUses(members),
                .arrays = functionArrays_.takeDefinitions()};
    }

    std::string directives() {
        return tables_.arrays.list("DataDirective", unit_.directives, [&](const DataDirective& directive) {
            return initializer({{"place", tables_.place(directive.place)},
                                {"action", directive.action},
                                {"operands", tables_.operands(directive.operands)}});
        });
    }

    std::string elementUses() {
        const auto number = [](std::size_t directive) { return std::to_string(directive); };
        return tables_.arrays.list("ElementUse", unit_.elementUses, [&](const ElementUse& use) {
            return initializer({{"place", tables_.place(use.place)},
                                {"array", stringLiteral(use.array)},
                                {"rank", use.rank},
                                {"mode", use.mode},
                                {"remoteCopies", tables_.arrays.list("int", use.remoteCopies, number)},
                                {"statementLine", use.statementLine},
                                {"section", tables_.remoteSection(use.section)}});
        });
    }

    std::string argumentChecks() {
        return tables_.arrays.list("ArgumentCheck", unit_.argumentChecks, [&](const ArgumentCheck& check) {
            return initializer({{"place", tables_.place(check.place)},
                                {"complaint", stringLiteral(check.complaint)},
                                {"inherited", "&" + inheritanceSymbol(check.argument)}});
        });
    }

    [[nodiscard]] std::string binder() const {
        return startup_.binder.empty() ? fmt::format("extern \"C\" dvmh_global_binder {};\n", binderSymbol(unit_))
                                       : startup_.binder;
    }

    /// Defines the dvmh_unit, and the constructor that gives it to the runtime.
    std::string printUnit(const std::string& ownFunctions, const std::string& regions) {
        const Announcements& announcements = startup_.announcements;
        const std::string globalBase = globalBaseSymbol(unit_.tag);
        const std::string addedFunctions = addedFunctionsSymbol(unit_.tag);
        const std::vector<std::string> overrides(announcements.overrides.begin(), announcements.overrides.end());
        const std::string unit = initializer({{"version", dvmh::interfaceVersion},
                                              {"language", unit_.language},
                                              {"dialect", unit_.dialect},
                                              {"strictFp", unit_.strictFp},
                                              {"globalBaseName", stringLiteral(globalBase)},
                                              {"globalBase", "&" + globalBase},
                                              {"globals", tables_.variables(unit_.globals)},
                                              {"ownFunctions", ownFunctions},
                                              {"addedFunctions", "&" + addedFunctions},
                                              {"overrides", tables_.arrays.list("Override", overrides)},
                                              {"regions", regions},
                                              {"directives", directives()},
                                              {"elementUses", elementUses()},
                                              {"argumentChecks", argumentChecks()},
                                              {"makeCluster", unit_.distributed ? "dvmh_make_cluster" : ""}});

        const bool binds = !unit_.globals.empty();
        std::string declarations = (unit_.distributed ? printDistributionSymbols(unit_) : "") +
                                   (binds ? binder() : "") +
                                   fmt::format("{}\n", fmt::join(announcements.declarations, "\n"));
        std::string statements;
        for (const std::string& statement : announcements.statements)
            statements += fmt::format("    {}\n", statement);
        for (const std::string& creator : startup_.creators) {
            declarations += fmt::format("extern \"C\" void {}();\n", creator);
            statements += fmt::format("    {}();\n", creator);
        }
        using fmt::arg;
        return fmt::format(fmt::runtime(unitPattern), arg("globalBase", globalBase),
                           arg("addedFunctions", addedFunctions), arg("declarations", declarations),
                           arg("tables", tables_.takeDefinitions()), arg("symbol", unitSymbol(unit_)),
                           arg("unit", unit), arg("binder", binds ? binderSymbol(unit_) : "nullptr"),
                           arg("statements", statements));
    }

    const Unit& unit_;
    const analysis::UnitFacts& facts_;
    Startup startup_;
    std::vector<const Function*> defined_;
    std::map<const Function*, std::size_t> numbers_; ///< The inverse of `defined_`.
    Arrays functionArrays_{"ofFunction"};
    TablePrinter tables_;
    DeviceOutput output_;
};

} // namespace

DeviceOutput printDeviceOutput(const Unit& unit, const analysis::UnitFacts& facts, Startup startup,
                               ProcedureNames procedures) {
    return UnitPrinter(unit, facts, std::move(startup), std::move(procedures)).print();
}

} // namespace dvm::emit
