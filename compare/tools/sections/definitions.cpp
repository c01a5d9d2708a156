#include "compare/tools/sections/definitions.h"

#include "compare/tools/flow/flow_graph.h"

#include <limits>

namespace dvm::sections {

using flow::Touch;

namespace {

/// Whether they are, or point to, elements of one vector with different constant subscripts.
bool areOtherElements(const Expression& written, const Expression& read) {
    const Expression& element = written.kind == Expression::Kind::Address ? written.operands[0] : written;
    const auto isFixed = [](const Expression& each) {
        return each.kind == Expression::Kind::Element && each.operands.size() == 2 &&
               each.operands[0].type == outline::Type::Array && each.operands[1].kind == Expression::Kind::Number;
    };
    return isFixed(element) && isFixed(read) && element.operands[0] == read.operands[0] &&
           element.operands[1] != read.operands[1];
}

} // namespace

const Expression* assignedBy(const flow::Use& write) {
    for (const Expression& expression : write.statement->expressions)
        if (expression.kind == Expression::Kind::Assign && expression.operands.data() == write.expression)
            return &expression.operands[1];
    return nullptr;
}

/// True only if `earlier` stands before `place` in a list that holds both.
bool Definitions::staysBetween(const Statement& earlier, const Statement& place, const flow::Data& data) const {
    const flow::WholeProgram& program = effects_.program();
    const flow::Site& from = program.siteOf(earlier);
    const Statement* outer = &place;
    while (outer != nullptr && program.siteOf(*outer).list != from.list)
        outer = program.siteOf(*outer).parent;
    if (outer == nullptr || outer <= &earlier)
        return false;
    const auto changes = [&](const Statement& statement) { return flow::overlap(effects_.changedBy(statement), data); };
    const auto isLabelled = [](const Statement& statement) { return statement.label != 0; };
    const Statement* end = outer == &place ? outer : outer + 1;
    if (std::any_of(&earlier + 1, outer + 1, isLabelled))
        end = from.list->data() + from.list->size();
    return std::none_of(&earlier + 1, end, changes);
}

bool Definitions::isSettledAfter(const Statement& statement, const flow::Data& data) {
    const auto [entry, isNew] = settled_.try_emplace({&statement, data});
    if (!isNew)
        return entry->second;
    std::vector<const Statement*> writers;
    for (const flow::Datum datum : data)
        for (const flow::Use* use : effects_.usesOf(datum))
            if (use->touch == Touch::Write)
                writers.push_back(use->statement);
    std::vector<const Statement*> landmarks = writers;
    landmarks.push_back(&statement);
    const flow::FlowGraph graph(effects_, {std::numeric_limits<int>::max()}, landmarks);
    const auto later = graph.after(
        [&](const flow::Node& node) { return node.statement == &statement && node.kind == flow::Node::Kind::Leave; },
        [](const flow::Node&) { return false; });
    entry->second = !graph.nodesOf(statement, flow::Node::Kind::Leave).empty() &&
                    std::ranges::none_of(writers, [&](const Statement* writer) {
                        return std::ranges::any_of(graph.nodesOf(*writer, flow::Node::Kind::Enter),
                                                   [&](const flow::Node* node) { return later(*node); });
                    });
    return entry->second;
}

Expression Definitions::carried(const Expression& expression, const Statement& earlier, const Statement& place) {
    if (!isSpellable(expression))
        return {};
    const flow::WholeProgram& program = effects_.program();
    const flow::Data inputs = effects_.inputsOf(expression);
    if (staysBetween(earlier, place, inputs))
        return expression;
    const bool isGlobal = !flow::anyPart(expression, [&](const Expression& part) {
        return part.kind == Expression::Kind::Variable && program.ownerOf(part.value) != nullptr;
    });
    return isGlobal && isSettledAfter(earlier, inputs) ? names_.in(program.routineOf(place), expression) : Expression();
}

const flow::Use* Definitions::soleWrite(const Expression& variable) const {
    std::set<const flow::Use*> writes;
    for (const flow::Datum datum : effects_.storage().placesOf(variable))
        for (const flow::Use* use : effects_.usesOf(datum))
            if (use->touch == Touch::Write && !areOtherElements(*use->expression, variable))
                writes.insert(use);
    return writes.size() == 1 ? *writes.begin() : nullptr;
}

Expression Definitions::expand(Expression expression, const Statement& place, int depth) {
    constexpr int deepest = 4;
    if (expression.kind != Expression::Kind::Variable) {
        if (expression.text.empty() && !flow::isDesignator(expression))
            for (Expression& operand : expression.operands)
                operand = expand(std::move(operand), place, depth);
        return expression;
    }
    const flow::WholeProgram& program = effects_.program();
    const outline::Variable& variable = program.variable(expression.value);
    const flow::Use* write = soleWrite(expression);
    const Expression* value = write != nullptr ? assignedBy(*write) : nullptr;
    if (value == nullptr || depth == deepest || value->type != outline::Type::Integer ||
        !flow::isAbsent(variable.initial) || variable.kind == outline::Variable::Kind::Parameter)
        return expression;
    Expression defined = carried(*value, *write->statement, place);
    return flow::isAbsent(defined) ? expression : expand(std::move(defined), place, depth + 1);
}

std::vector<Extent> Definitions::allocatedBounds(const Expression& array, const Statement& place) {
    const flow::WholeProgram& program = effects_.program();
    const flow::Data data = effects_.storage().placesOf(array);
    std::vector<Extent> bounds;
    int allocations = 0;
    for (const flow::Use* use : data.size() == 1 ? effects_.usesOf(*data.begin()) : std::vector<const flow::Use*>()) {
        // An assignment of an array to the whole variable may allocate it anew.
        const Expression* value = use->touch == Touch::Write ? assignedBy(*use) : nullptr;
        if (value != nullptr && value->type == outline::Type::Array && flow::isNamed(*use->expression) &&
            program.variable(use->expression->value).isAllocatable)
            return {};
        for (const Expression& statement : use->statement->expressions) {
            if (statement.kind != Expression::Kind::Allocate || statement.operands.data() != use->expression)
                continue;
            ++allocations;
            for (const Expression& range : statement.operands)
                if (range.kind == Expression::Kind::Range)
                    bounds.push_back({carried(range.operands[0], *use->statement, place),
                                      carried(range.operands[1], *use->statement, place)});
        }
    }
    return allocations == 1 ? bounds : std::vector<Extent>();
}

std::vector<Extent> Definitions::boundsOf(const Expression& array, const Statement& place) {
    const flow::WholeProgram& program = effects_.program();
    const flow::Routine& routine = program.routineOf(place);
    const outline::Variable& variable = program.declarationOf(array.value);
    std::vector<Extent> bounds = variable.isAllocatable ? allocatedBounds(array, place) : std::vector<Extent>();
    if (bounds.size() == variable.bounds.size())
        return bounds;
    // In C, a size is often a local that has its one value before the array is declared.
    const auto mayChange = [&](const Expression& part) {
        if (!flow::isDesignator(part))
            return false;
        const bool isSetOnce = part.kind == Expression::Kind::Variable && !routine.isFortran() &&
                               program.variable(part.value).kind == outline::Variable::Kind::Local &&
                               soleWrite(part) != nullptr;
        return !isSetOnce && flow::overlap(effects_.changedBy(routine), effects_.storage().placesOf(part));
    };
    const auto known = [&](const Expression& bound) {
        return isSpellable(bound) && !flow::anyPart(bound, mayChange) ? names_.in(routine, bound) : Expression();
    };
    bounds.clear();
    for (const auto& [first, last] : variable.bounds)
        bounds.push_back({known(first), known(last)});
    return bounds;
}

} // namespace dvm::sections
