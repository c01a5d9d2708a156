#include "translator/emit/kernels.h"

#include "translator/emit/code_printer.h"
#include "translator/emit/initializer.h"
#include "translator/emit/jammed_kernel.h"
#include "translator/emit/kernel_bins.h"
#include "translator/emit/look_ahead.h"
#include "translator/emit/spelling.h"
#include "translator/emit/streams.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm::emit {
namespace {

using namespace model;

constexpr const char* kernelPattern = R"(struct {name} {{
    static constexpr int depth = {depth}, wordCount = {wordCount}, points = {points};
    static constexpr bool reduces = {reduces}, reducesArrays = {reducesArrays}, hasStreams = {hasStreams};
    static DVMH_INLINE constexpr int axisAt(int rank) {{ return {order}; }}
{bins}    struct Partial {{
{members}        DVMH_INLINE void start(const Word* words, Word worker) {{{start} }}
        DVMH_INLINE void merge(const Partial& other) {{{merge} }}
        DVMH_INLINE void finish(const Word* words, Word workers, Word lane, Word lanes) const {{{finish} }}
    }};
{jam}{streams}{lookAhead}{probe}    template <bool Staged = false, bool Loaded = false, bool Trusted = Context::trustsLinear>
    static {inlining} void iterate(Context& context, const Word* words, Partial& partial, const Word* positions,
                                    Word number, Cells* cells = nullptr, const Ahead* ahead = nullptr) {{
{locals}{open}        do {{
{body}        }} while (false);
{close}    }}
}};
)";

constexpr const char* probePattern = R"(    static constexpr bool branches = {branches};
    template <class Prober>
    static DVMH_COMPILED_QUICKLY DVMH_CALLED_ON_HOST void probe(Context& context, Prober& prober, const Word* words,
                                                                const Word* positions) {{
{prologue}        {probes};
    }}
)";

/// Whether an iteration may skip some of the body.
bool hasBranches(const Body& body) {
    bool branches = false;
    forEachStatement(*body.code, [&](const Statement& s) {
        branches |= s.kind != Statement::Kind::Block && s.kind != Statement::Kind::Evaluate;
    });
    forEachExpression(*body.code, [&](const Expression& e) {
        const bool shortCircuits =
            e.kind == Expression::Kind::Binary && (e.operation == Operator::And || e.operation == Operator::Or);
        branches |= shortCircuits || e.kind == Expression::Kind::Choice || e.kind == Expression::Kind::Block;
    });
    return branches;
}

std::string partialType(const Reduction& reduction, bool hasBins) {
    const std::string operation = operationName(reduction.operation);
    const Type* type = reduction.variable->type;
    const bool realSum = reduction.operation == dvmh::Operation::Sum && type->isFloating();
    if (reduction.variable->rank > 0 && hasBins)
        return KernelBins::partialType(reduction);
    if (reduction.variable->rank > 0)
        return fmt::format("ArrayPartial<{}, {}, {}>", operation, typeName(type), realSum);
    if (reduction.location != nullptr)
        return fmt::format("LocationPartial<{}, {}, {}>", operation, typeName(type),
                           typeName(reduction.locationCopy->type));
    return realSum ? fmt::format("RealSumPartial<{}>", typeName(type))
                   : fmt::format("ScalarPartial<{}, {}>", operation, typeName(type));
}

std::string partialType(const LastValue& last) {
    const long elementBytes = last.variable->type->size;
    const long bytes = last.copy == nullptr || last.copy->sizedLate ? 0 : last.copy->type->size;
    if (last.grain == 0 || last.copy == nullptr)
        return fmt::format("LastIteration<{}, {}>", elementBytes, bytes);
    return last.sliced ? fmt::format("LatestSlice<{}, u{}>", elementBytes, 8 * last.grain)
                       : fmt::format("LatestPartial<{}, {}, u{}>", elementBytes, bytes, 8 * last.grain);
}

/// `order[rank]` as a conditional expression, because GPU code cannot use a constant array of the host.
std::string printLookUp(const std::vector<int>& order) {
    std::string text;
    for (int rank = 0; rank < std::ssize(order); ++rank)
        if (order[rank] != rank)
            text += fmt::format("rank == {} ? {} : ", rank, order[rank]);
    return text + "rank";
}

Scopes scopesOf(const Function& function, const analysis::Effects& effects) {
    return {function.body, function.parameters, effects, usualStackBytes};
}

/// The threads of a wavefront cannot use the pool.
Scopes scopesOf(const Step& step, const analysis::Effects& effects) {
    return {step.body, {}, effects, step.carried.empty() ? usualStackBytes : largestStackBytes};
}

std::string initializerOf(const dvmh::Needs& needs) {
    return initializer({{"lanes", needs.lanes},
                        {"nestedLanes", needs.nestedLanes},
                        {"pool", needs.pool},
                        {"prints", needs.prints},
                        {"stops", needs.stops},
                        {"promises", needs.promises},
                        {"gangBytes", needs.gangBytes},
                        {"workerBytes", needs.workerBytes},
                        {"laneIterations", needs.laneIterations},
                        {"leastLaneIterations", needs.leastLaneIterations},
                        {"reordersSums", needs.reordersSums},
                        {"distinctArrays", needs.distinctArrays},
                        {"bins", needs.bins}});
}

/// The code that takes in a kernel's arguments and keeps its partial results.
class KernelParts {
public:
    KernelParts(const KernelSource& source, const Scopes& scopes) : layout_(source.layout), scopes_(scopes) {
        for (std::size_t number = 0; number < source.step.axes.size(); ++number)
            addAxis(source.step.axes[number], number);
        for (const auto& [variable, firstWord] : layout_.firstWords)
            addUse(*variable, source.facts.uses.at(variable), firstWord);
        for (const Reduction& reduction : source.step.reductions)
            addReduction(reduction, source.layout.bins.any());
        for (const LastValue& last : source.step.lastValues)
            addLastValue(last);
    }

    VariableSet byValue;
    VariableMap<std::string> firstContents;
    std::string members, start, merge, finish, arguments, indices, open, close;

private:
    void addAxis(const Axis& axis, std::size_t number) {
        const std::string value =
            fmt::format("indexValue<{0}>(words, {1}, positions[{1}])", typeName(axis.index->type), number);
        indices += fmt::format("        {} = {};\n", nameOf(*axis.index), value);
        initialize(*axis.index, value);
    }

    void initialize(const Variable& variable, const std::string& value) {
        open += fmt::format("        {};\n", CodePrinter::initialize(scopes_, variable, value));
    }

    /// All threads of a gang make the call. They store the same values, but must not overlap with other accesses.
    [[nodiscard]] std::string betweenBarriers(const std::string& call) const {
        return scopes_.whole().byTeam ? fmt::format("synchronize(context), {}, synchronize(context)", call) : call;
    }

    void addUse(const Variable& variable, unsigned access, int firstWord) {
        const std::string name = nameOf(variable);
        if ((access & dvmh::ByValue) != 0) {
            arguments +=
                fmt::format("        auto {} = fromBytes<{}>(words + {});\n", name, typeName(variable.type), firstWord);
            byValue.insert(&variable);
            return;
        }
        arguments += fmt::format("        const Address {} = deviceAddress(words[{}]);\n", name, firstWord);
        if (variable.rank > 0)
            arguments += fmt::format("        const Word* {}_extents = words + {};\n", name, firstWord + 1);
    }

    void addReduction(const Reduction& reduction, bool hasBins) {
        const std::string name = nameOf(*reduction.copy);
        const std::string words = addPartial(partialType(reduction, hasBins), name);
        if (reduction.location == nullptr) {
            initialize(*reduction.copy, fmt::format("partial.{}.open({})", name, words));
            close += fmt::format("        partial.{0}.close({0});\n", name);
            return;
        }
        const std::string location = nameOf(*reduction.locationCopy);
        initialize(*reduction.copy, fmt::format("partial.{}.open({}, {})", name, words, location));
        close += fmt::format("        partial.{0}.close({1}, {0}, {2}, number);\n", name, words, location);
    }

    void addLastValue(const LastValue& last) {
        const std::string name = fmt::format("last{}", partials_);
        const std::string words = addPartial(partialType(last), name);
        if (last.copy == nullptr)
            return;
        const std::string address =
            last.copy->sizedLate ? nameOf(*last.copy) + ".address()" : fmt::format("Address(&{})", nameOf(*last.copy));
        constexpr const char* isLast = "number == iterationCount(words, depth) - 1";
        if (!last.whole)
            firstContents[last.copy] =
                betweenBarriers(fmt::format("partial.{}.open({}, {}, {})", name, words, address, isLast));
        const std::string closing = fmt::format("partial.{}.close({}, {}, number, {})", name, words, address, isLast);
        close += fmt::format("        {};\n", betweenBarriers(closing));
    }

    /// Returns the expression for the partial result's arguments.
    std::string addPartial(const std::string& type, const std::string& name) {
        std::string words = fmt::format("words + {}", layout_.wordOfReduction(partials_++));
        members += fmt::format("        {} {};\n", type, name);
        start += fmt::format(" {}.start({}, worker);", name, words);
        merge += fmt::format(" {0}.merge(other.{0});", name);
        finish += fmt::format(" {}.finish({}, workers, lane, lanes);", name, words);
        return words;
    }

    const KernelLayout& layout_;
    const Scopes& scopes_;
    std::size_t partials_ = 0;
};

std::string printJammedForm(const KernelSource& source, const Unit& unit) {
    // Every variable belongs to one thread here, also those of loops for lanes.
    const Statement noCode;
    const Scopes scopes({{}, &noCode}, {}, {}, usualStackBytes);
    const KernelParts parts(source, scopes);
    return printJam(source, {scopes, parts.byValue, parts.arguments, parts.open, parts.close}, unit);
}

/// A parameter that belongs in an arena is copied to a variable there, which hides it.
std::string declareLocals(const Function& function, const Scopes& scopes) {
    Scope locals = scopes.whole();
    std::string before;
    std::string after;
    for (const Function::Parameter& parameter : function.parameters) {
        const Variable& variable = *parameter.variable;
        if (!scopes.isScratch(variable)) {
            std::erase(locals.variables, &variable);
            continue;
        }
        before += fmt::format("    const auto {0}_passed = {0};\n", nameOf(variable));
        after += fmt::format("    {};\n", CodePrinter::initialize(scopes, variable, nameOf(variable) + "_passed"));
    }
    return before + (locals.hasScratch ? "    {\n" : "") + CodePrinter::declare(scopes, locals, 1) + after;
}

/// The entry points for a GPU. The runtime adds that of a kernel with gangs, once it has chosen their size.
std::string printEntryPoints(const std::string& name, const Step& step, bool hasLanes, bool hasStreams) {
    if (hasLanes && step.leastLaneIterations == 0)
        return "";
    std::string text = fmt::format("DVMH_KERNEL({})\n", name);
    if (!step.carried.empty())
        text += fmt::format("DVMH_WAVEFRONT_KERNEL({}, _wave, false)\n", name);
    if (hasStreams)
        text += fmt::format("DVMH_WAVEFRONT_KERNEL({}, _staged, true)\n", name);
    if (!step.reductions.empty() || !step.lastValues.empty())
        text += fmt::format("DVMH_FINISHING_KERNEL({})\n", name);
    return text;
}

} // namespace

std::string printNeeds(const Function& function, const analysis::Effects& effects) {
    return initializerOf(scopesOf(function, effects).needs());
}

std::string printNeeds(const Step& step, const analysis::Effects& effects) {
    if (step.runsOnHost())
        return "";
    dvmh::Needs needs = scopesOf(step, effects).needs();
    needs.leastLaneIterations = step.leastLaneIterations;
    needs.distinctArrays = step.distinctArrays;
    needs.bins = analysis::findBins(step, effects).any();
    return initializerOf(needs);
}

std::string printSignature(const Function& function, const Unit& unit) {
    std::string text = fmt::format("{} {}(Context& context", typeName(function.result), symbolOf(function, unit));
    for (const Function::Parameter& parameter : function.parameters)
        text += fmt::format(", {} {}", typeName(parameter.variable->type), nameOf(*parameter.variable));
    return text + ")";
}

Code printFunction(const Function& function, const analysis::Effects& effects, const Unit& unit) {
    SiteTable sites;
    const Scopes scopes = scopesOf(function, effects);
    std::string text = (CodePrinter::isLong(effects) ? "DVMH_COMPILED_QUICKLY " : "") + printSignature(function, unit) +
                       " {\n" + declareLocals(function, scopes);
    for (const auto& [variable, access] : effects.access)
        if (variable->outer)
            text += fmt::format("    const Address {0} = context.global({1} + {2});\n"
                                "    const Word* {0}_extents = context.shapeOfGlobal({1} + {2});\n",
                                nameOf(*variable), globalBaseSymbol(unit.tag), numberIn(unit.globals, variable));
    if (!effects.callees.empty())
        text += "    DVMH_CHECK_STACK();\n";
    text += CodePrinter(unit, effects, scopes, {}, sites).print(function, 1);
    if (scopes.whole().hasScratch)
        text += "    }\n";
    // C lets a function run off its end if the result is not used; C++ does not.
    text += fmt::format("    return {}();\n}}\n", typeName(function.result));
    return {
        .text = std::move(text), .sites = sites.takeInitializers(), .checkerOnly = effects.limits.noDevice.has_value()};
}

Code printStandIn(const Function& function, const analysis::Obstacle& obstacle, const Unit& unit) {
    SiteTable sites;
    return {.text = fmt::format("{} {{\n    dvmh_check_give_up(context.checker, {});\n}}\n",
                                printSignature(function, unit), sites.add({obstacle.position, obstacle.reason})),
            .sites = sites.takeInitializers(),
            .checkerOnly = true};
}

Code printKernel(const KernelSource& source, const analysis::DataGuards& guards, const Unit& unit) {
    const auto& [name, step, facts, layout, regionVariables] = source;
    const Scopes scopes = scopesOf(step, facts.effects);
    const KernelParts parts(source, scopes);
    const bool reduces = !step.reductions.empty() || !step.lastValues.empty();

    SiteTable sites(regionVariables);
    const analysis::AccessPatterns& patterns = facts.patterns;
    CodePrinter printer(unit, facts.effects, scopes, parts.byValue, sites);
    const std::string prologue = CodePrinter::declare(step.body.locals, 2) + parts.arguments;
    const std::string streams = patterns.streams.empty() ? "" : printStreams(patterns, prologue, printer);
    const std::string lookAhead = printLookAhead(facts, prologue + parts.indices, printer);
    const KernelBins bins(source);
    printer.firstContents = parts.firstContents;
    printer.binned = bins.accesses();
    printer.cells = cellsOf(patterns.streams);
    const std::string body = printer.print(step, guards, 3);
    const std::string probe =
        facts.hasLinearAccesses
            ? fmt::format(fmt::runtime(probePattern), fmt::arg("branches", hasBranches(step.body)),
                          fmt::arg("prologue", prologue + parts.indices),
                          fmt::arg("probes", fmt::to_string(fmt::join(printer.probes(), ";\n        "))))
            : "";
    const bool reducesArrays =
        std::ranges::any_of(step.reductions, [](const Reduction& reduction) { return reduction.variable->rank > 0; }) ||
        std::ranges::any_of(step.lastValues, &LastValue::sliced);
    Code kernel{.sites = sites.takeInitializers(), .checkerOnly = facts.effects.limits.noDevice.has_value()};
    using fmt::arg;
    kernel.text = fmt::format(
        fmt::runtime(kernelPattern), arg("name", name), arg("depth", step.axes.size()),
        arg("wordCount", layout.arguments.wordCount), arg("points", facts.iterationsPerThread), arg("reduces", reduces),
        arg("reducesArrays", bins.reducesArrays(reducesArrays)), arg("bins", bins.members()),
        arg("members", parts.members), arg("start", parts.start), arg("merge", parts.merge),
        arg("finish", parts.finish), arg("locals", CodePrinter::declare(scopes, scopes.whole(), 2) + parts.arguments),
        arg("jam", facts.jam ? printJammedForm(source, unit) : ""), arg("hasStreams", !streams.empty()),
        arg("streams", streams), arg("order", printLookUp(patterns.order)), arg("lookAhead", lookAhead),
        arg("probe", probe),
        arg("inlining",
            CodePrinter::isLong(facts.effects) ? "DVMH_COMPILED_QUICKLY DVMH_CALLED_ON_HOST" : "DVMH_INLINE"),
        arg("open", parts.open), arg("body", body), arg("close", parts.close));
    kernel.text += printEntryPoints(name, step, facts.effects.hasLanes, !streams.empty());
    return kernel;
}

} // namespace dvm::emit
