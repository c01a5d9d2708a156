// The part of CodePrinter that prints loops for lanes, and what a team does between them (dvmh_kernel_lanes.h).
#include "translator/emit/code_printer.h"

#include "translator/emit/initializer.h"
#include "translator/emit/spelling.h"
#include "translator/model/invariant.h"
#include "translator/model/promise.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm::emit {
namespace {

using namespace model;

constexpr const char* loopPattern = R"({0}{{
{0}    const auto {lanes}_range = indexRange<{type}>({first}, {limit}, static_cast<i{bits}>({step}), {inclusive});
{reductions}{0}    auto {lanes} = {spread};
{0}    {head} {{
{0}        const auto {lanes}_index = {lanes}.index();
{declarations}{open}{0}        do {{
{body}{0}        }} while (false);
{close}{0}        {lanes}.advance();
{0}    }}
{0}    {lanes}.end();
{finish}{0}}}
)";

/// Whether an iteration makes a few loads and no store, so that the next ones can begin before it ends. Functions such
/// as `fabs` and `fmax` count as arithmetic.
bool isLightReduction(const Statement& loop) {
    constexpr int mostLoads = 6;
    int loads = 0;
    bool simple = !loop.loop->reductions.empty();
    walk(
        *loop.children[0],
        [&](const Statement& s) { simple &= s.value == nullptr || s.kind == Statement::Kind::Evaluate; },
        [&](const Expression& e) {
            using enum Expression::Kind;
            loads += e.kind == Memory ? 1 : 0;
            simple &= e.kind != Call && e.kind != Atomic && (e.kind != Library || e.name.starts_with('f')) &&
                      (e.kind != Assign || e.operands[0]->kind == Variable);
        });
    return simple && loads <= mostLoads;
}

} // namespace

std::string CodePrinter::laneLoop(const Statement& statement, int depth) {
    const For& loop = *statement.loop;
    if (loop.axes.size() != 1)
        brokenInvariant("a loop for lanes has {} axes, and not one", loop.axes.size());
    const Axis& axis = loop.axes[0];
    const std::string lanes = nameOf(*axis.index) + "_lanes";
    const std::string margin = indent(depth);
    const Position position = axis.directive ? axis.directive->position : statement.value->position;

    // The host adds up the terms of an optional loop just as a GPU does, so that a comparison can reproduce its sums.
    const bool dealt = !loop.levels.any() && std::ranges::any_of(loop.reductions, rounds);
    std::string reductions;
    std::string open = fmt::format("{}        {};\n", margin, initialize(scopes_, *axis.index, lanes + "_index"));
    std::string close;
    std::string finish;
    for (const Reduction& reduction : loop.reductions) {
        const Expression variable{.kind = Expression::Kind::Variable,
                                  .type = reduction.variable->type,
                                  .position = position,
                                  .variable = reduction.variable};
        const std::string name = nameOf(*reduction.copy) + "_lanes";
        updates_[&variable] = {dvmh::Role::Accumulates, reduction.operation};
        reductions += fmt::format("{}    auto {} = {}<{}, {}>(context, {});\n", margin, name,
                                  dealt ? "dealToLanes" : "reduceInLanes", operationName(reduction.operation),
                                  typeName(reduction.copy->type), value(variable));
        open += fmt::format("{}        {};\n", margin, initialize(scopes_, *reduction.copy, name + ".open()"));
        close += fmt::format("{}        {}.close({});\n", margin, name, nameOf(*reduction.copy));
        finish += fmt::format("{}    {} = {}.finish({});\n", margin, target(variable), name, lanes);
        updates_.erase(&variable);
    }

    const std::string first = value(*axis.first);
    const std::string limit = value(*axis.limit);
    const std::string step = value(*axis.step);
    const Scope& scope = scopes_.of(loop);
    const Scope* outer = std::exchange(scope_, &scope);
    const std::string declarations = declare(scopes_, scope, depth + 2) + watch(&loop, depth + 2);
    const std::string body = print(*statement.children[0], depth + 3);
    scope_ = outer;

    const bool inclusive = axis.comparison != dvmh::Comparison::Less && axis.comparison != dvmh::Comparison::Greater;
    const std::string spread =
        dealt ? fmt::format("spreadForwards(context, {}_range)", lanes)
              : fmt::format("spread<{}>(context, {}_range, {})", scope.byTeam, lanes, laneLoopTable(axis));
    const std::string head =
        isLightReduction(statement) ? fmt::format("DVMH_IN_TURNS({})", lanes) : fmt::format("while ({}.more())", lanes);
    using fmt::arg;
    return fmt::format(fmt::runtime(loopPattern), margin, arg("lanes", lanes), arg("type", typeName(axis.index->type)),
                       arg("first", first), arg("limit", limit), arg("step", step),
                       arg("bits", 8 * axis.step->type->size), arg("inclusive", inclusive), arg("spread", spread),
                       arg("head", head), arg("reductions", reductions), arg("declarations", declarations),
                       arg("open", open), arg("body", body), arg("close", close), arg("finish", finish));
}

std::string CodePrinter::promisedLoop(const Statement& statement, const std::string& header, int depth) {
    const Promise& promise = *statement.children[0]->promise;
    const std::string table =
        initializer({{"directive", places_.place(promise.directive)},
                     {"index", "\"\""},
                     {"unshared", stringLiteral(fmt::format(" {} ", fmt::join(promise.unshared, " ")))}});
    return fmt::format("{{ auto promise = testPromise(context, DVMH_LANE_LOOP({})); {}{{ promise.next(); {} }} }}",
                       table, header, braced(*statement.children[0], depth));
}

void CodePrinter::watchCopies(const For& loop, const Statement& body) {
    for (const auto& [copy, original] : loop.firstPrivates) {
        starts_[copy] = dvmh::startsCopied;
        // Taking a first value is no use of that value.
        forEachExpression(body, [&](const Expression& e) {
            if (e.kind == Expression::Kind::Assign && e.operands[0]->variable == copy &&
                e.operands[1]->kind == Expression::Kind::Variable && e.operands[1]->variable == original)
                updates_[e.operands[1]] = {dvmh::Role::Copies};
        });
    }
}

std::string CodePrinter::laneLoopTable(const Axis& axis) {
    if (!axis.directive)
        return "nullptr";
    return fmt::format("DVMH_LANE_LOOP({})", initializer({{"directive", places_.place(*axis.directive)},
                                                          {"index", stringLiteral(axis.index->name)}}));
}

std::string CodePrinter::initialize(const Scopes& scopes, const Variable& variable, const std::string& value) {
    const std::string name = nameOf(variable);
    return fmt::format("{} = {}", scopes.isShared(variable) ? fmt::format("once(context, {})", name) : name, value);
}

std::string CodePrinter::target(const Expression& e) {
    std::string text = cellOrPlace(e, "write");
    if (e.bits.width > 0)
        text = fmt::format("bitsOf({}, {}, {})", text, e.bits.shift, e.bits.width);
    const bool shared = e.kind == Expression::Kind::Memory || inMemory(*e.variable) || scopes_.isScratch(*e.variable);
    return scope_->byTeam && shared ? fmt::format("once(context, {})", text) : text;
}

std::string CodePrinter::byLeader(const std::string& function) const {
    return scope_->byTeam ? fmt::format("DVMH_BY_LEADER({})", function) : function;
}

} // namespace dvm::emit
