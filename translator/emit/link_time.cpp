#include "translator/emit/link_time.h"

#include "translator/emit/compiled_code.h"
#include "translator/emit/initializer.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>
#include <unordered_set>

namespace dvm::emit {
namespace {

constexpr const char* startupPattern = R"(#include "dvmh_fortran.h"
#include "dvmh_unit.h"
using namespace dvmh;
{declarations}
namespace {{
int globalBase;
{arrays}const dvmh_unit unit = {unit};
__attribute__((constructor(1000))) void start() {{
    dvmh_unit_start(&unit, nullptr);
    {statements}
}}
}}
)";

/// Fortran compilers put underscores around a name, and their flags decide how many.
std::string_view withoutOuterUnderscores(std::string_view name) {
    name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
    return name.substr(0, name.find_last_not_of('_') + 1);
}

/// Follows calls from file to file.
class Reachability {
public:
    explicit Reachability(const std::vector<UnitIndex>& units) {
        for (const UnitIndex& unit : units)
            for (std::size_t number = 0; number < unit.functions.size(); ++number)
                if (!unit.functions[number].hostName.empty())
                    definitions_.emplace(unit.functions[number].symbol, Definition{&unit, number});
    }

    void require(const std::string& symbol) {
        if (required_.insert(symbol).second)
            pending_.push_back(symbol);
    }

    /// By tag, the functions that are required but have no code yet, with all that they call in their unit.
    std::map<std::string, std::set<std::size_t>> takeMissing() {
        while (!pending_.empty()) {
            const auto [first, last] = definitions_.equal_range(pending_.back());
            pending_.pop_back();
            // Of two definitions, there is no telling which one the host calls. The runtime then names the function
            // as one that dvm did not compile.
            if (first == last || std::next(first) != last)
                continue;
            if (const auto [unit, number] = first->second; !unit->functions[number].compiled)
                add(*unit, number);
        }
        return std::move(missing_);
    }

private:
    using Definition = std::pair<const UnitIndex*, std::size_t>;

    void add(const UnitIndex& unit, std::size_t root) {
        std::set<std::size_t>& missing = missing_[unit.tag];
        for (std::vector<std::size_t> callees = {root}; !callees.empty();) {
            const std::size_t number = callees.back();
            callees.pop_back();
            if (!missing.insert(number).second)
                continue;
            const Calls& calls = unit.functions[number].calls;
            callees.insert(callees.end(), calls.functions.begin(), calls.functions.end());
            for (const std::string& symbol : calls.imports)
                require(symbol);
        }
    }

    std::unordered_multimap<std::string_view, Definition> definitions_;
    std::unordered_set<std::string_view> required_;
    std::vector<std::string_view> pending_;
    std::map<std::string, std::set<std::size_t>> missing_;
};

/// A unit with no regions and no functions.
std::string printStartup(const Announcements& announcements) {
    Arrays arrays("table");
    const std::string unit = initializer(
        {{"version", dvmh::interfaceVersion},
         {"globalBase", "&globalBase"},
         {"overrides", arrays.list("Override", {announcements.overrides.begin(), announcements.overrides.end()})}});
    using fmt::arg;
    return fmt::format(fmt::runtime(startupPattern), arg("unit", unit), arg("arrays", arrays.takeDefinitions()),
                       arg("declarations", fmt::to_string(fmt::join(announcements.declarations, "\n"))),
                       arg("statements", fmt::to_string(fmt::join(announcements.statements, "\n    "))));
}

} // namespace

LinkPlan planLink(const std::vector<UnitIndex>& units, const std::vector<std::string>& exported) {
    std::unordered_set<std::string_view> exports;
    for (const std::string& name : exported)
        exports.insert(withoutOuterUnderscores(name));

    Reachability reachability(units);
    Announcements announcements;
    bool anyCompanion = false;
    for (const UnitIndex& unit : units) {
        for (const std::string& symbol : unit.imports)
            reachability.require(symbol);
        for (const UnitIndex::Function& function : unit.functions)
            if (!function.hostName.empty() && exports.contains(withoutOuterUnderscores(function.hostName)))
                reachability.require(function.symbol);
        Announcements own = unit.announcements;
        announcements.overrides.merge(own.overrides);
        announcements.statements.merge(own.statements);
        announcements.declarations.merge(own.declarations);
        anyCompanion |= unit.hasCompanion;
    }

    LinkPlan plan{.functions = reachability.takeMissing()};
    // The runtime starts with the first unit, and takes only a file that has one for the program's own code.
    const bool needsUnit = !units.empty() && !anyCompanion && plan.functions.empty();
    if (needsUnit || !announcements.empty())
        plan.startup = printStartup(announcements);
    return plan;
}

std::string printAddedFunctions(const UnitIndex& index, const UnitText& text, const std::set<std::size_t>& functions) {
    const CompiledCode code = printCompiledCode(index, text, functions);
    return fmt::format("{}{}extern \"C\" __attribute__((visibility(\"hidden\"))) const FunctionTable {} = {};\n",
                       code.source, text.tables, addedFunctionsSymbol(index.tag), code.functionTable);
}

} // namespace dvm::emit
