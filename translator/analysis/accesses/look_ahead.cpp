#include "translator/analysis/accesses/look_ahead.h"

#include "translator/model/variable_uses.h"

#include <algorithm>
#include <array>
#include <span>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;
using Places = std::set<const Expression*>;
using Accesses = std::vector<const ElementAccess*>;

/// Each early read occupies a register until its value is used.
constexpr std::size_t mostEarlyReads = 16;
/// Most are repeats of each other, which share a register.
constexpr std::size_t mostRowValues = 128;

bool writesMemory(const Expression& e) {
    if (e.kind == Kind::Assign)
        return e.operands[0]->kind == Kind::Memory || e.operands[0]->variable->outer;
    return e.kind == Kind::CopyBytes || e.kind == Kind::FillBytes || e.kind == Kind::Output;
}

/// Finds the places that every iteration reads (`certain`), and those that it may read after a write to memory
/// (`late`).
class ReadOrder {
public:
    Places certain, late;

    void add(const Statement& statement) {
        if (statement.kind == Statement::Kind::Block) {
            for (const Statement* child : statement.children)
                add(*child);
            return;
        }
        if (statement.value != nullptr)
            addCertainReads(*statement.value, certain);
        // An assignment that is a whole statement comes after all its reads. Any other write may come before some.
        const Expression* last = statement.kind == Statement::Kind::Evaluate ? statement.value : nullptr;
        forEachExpression(statement, [&](const Expression& e) { written_ |= &e != last && writesMemory(e); });
        if (written_)
            forEachExpression(statement, [&](const Expression& e) { late.insert(&e); });
        written_ |= last != nullptr && writesMemory(*last);
    }

private:
    bool written_ = false;
};

bool isPlainValue(const Expression& place) {
    return place.bits.width == 0 && !place.type->isAggregate();
}

/// Only the access checker uses the extent of a subscript.
std::span<const Expression* const> evaluatedOperands(const Expression& e) {
    return std::span(e.operands).first(e.kind == Kind::Subscript ? 2 : e.operands.size());
}

/// Tells which values can be had before an iteration: from its indices, from outer variables, and from row values.
class KnownValues {
public:
    KnownValues(const Step& step, int fastestAxis) : step_(step), fastest_(step.axes[fastestAxis].index) {}

    void add(const RowValues::Item& item) {
        if (item.expression->kind == Kind::Assign)
            variables_.emplace(item.expression->operands[0]->variable, item);
        else
            places_.emplace(item.expression, item);
    }

    [[nodiscard]] bool isRowValue(const Expression& e) const { return places_.contains(&e); }

    /// When the value is known, and whether it varies; nothing if only the iteration can compute it.
    [[nodiscard]] std::optional<RowValues::Item> find(const Expression& e) const {
        constexpr std::array computing = {Kind::Variable,  Kind::AddressOf, Kind::Integer, Kind::Extent, Kind::Offset,
                                          Kind::Subscript, Kind::Unary,     Kind::Binary,  Kind::Convert};
        if (isRowValue(e))
            return places_.at(&e);
        if (e.kind == Kind::Variable && variables_.contains(e.variable))
            return variables_.at(e.variable);
        const bool isExtent = e.kind == Kind::Intrinsic && e.name == "maximum" && !places_.empty();
        if ((std::ranges::count(computing, e.kind) == 0 && !isExtent) ||
            (e.variable != nullptr && !e.variable->outer &&
             (e.kind != Kind::Variable || std::ranges::count(step_.axes, e.variable, &Axis::index) == 0)))
            return std::nullopt;
        RowValues::Item whole{&e, 0, e.variable == fastest_};
        for (const Expression* operand : evaluatedOperands(e)) {
            const std::optional<RowValues::Item> part = find(*operand);
            if (!part)
                return std::nullopt;
            whole.round = std::max(whole.round, part->round);
            whole.varies |= part->varies;
        }
        return whole;
    }

private:
    const Step& step_;
    const Variable* fastest_;
    std::map<const Expression*, RowValues::Item> places_;
    VariableMap<RowValues::Item> variables_;
};

class RowValueFinder {
public:
    RowValueFinder(const Step& step, const AccessPatterns& patterns)
        : accesses_(patterns.accesses), known_(step, patterns.order.back()) {
        order_.add(*step.body.code);
        forEachExpression(*step.body.code, [&](const Expression& e) {
            storesOnlyReals_ &= !writesMemory(e) || (e.kind == Kind::Assign && e.type->isFloating());
        });
    }

    RowValues run(const Statement& code) {
        for (const Statement* statement : flatten(code)) {
            forEachStatement(*statement, [&](const Statement& s) {
                if (s.value != nullptr)
                    visit(*s.value);
            });
            if (statement->kind == Statement::Kind::Evaluate)
                addDefinition(*statement->value);
        }
        const auto isLoad = [](const RowValues::Item& item) { return item.expression->kind == Kind::Memory; };
        return std::ranges::any_of(row_.items, isLoad) ? std::move(row_) : RowValues();
    }

private:
    void visit(const Expression& e) {
        if (e.statement != nullptr)
            row_.otherAccesses += std::ssize(accesses_.elements);
        for (const Expression* operand : evaluatedOperands(e))
            visit(*operand);
        if (e.kind != Kind::Memory || !seen_.insert(&e).second)
            return;
        // A store of a real changes no pointer or subscript.
        const bool staysSame = !order_.late.contains(&e) || (storesOnlyReals_ && !e.type->isFloating());
        const std::optional<RowValues::Item> address = known_.find(*e.operands[0]);
        if (address && !address->varies && staysSame && order_.certain.contains(&e) && isPlainValue(e) &&
            row_.items.size() < mostRowValues)
            known_.add(row_.items.emplace_back(RowValues::Item{&e, address->round + 1}));
        else
            ++row_.otherAccesses;
    }

    void addDefinition(const Expression& e) {
        if (e.kind != Kind::Assign || e.operands[0]->kind != Kind::Variable || e.type->isFloating() ||
            e.type->isAggregate() || !accesses_.definitions.contains(e.operands[0]->variable))
            return;
        if (const std::optional<RowValues::Item> value = known_.find(*e.operands[1]))
            known_.add(row_.items.emplace_back(RowValues::Item{&e, value->round, value->varies}));
    }

    const LoopAccesses& accesses_;
    KnownValues known_;
    ReadOrder order_;
    bool storesOnlyReals_ = true;
    Places seen_;
    RowValues row_;
};

bool areNeighbours(const ElementAccess& a, const ElementAccess& b) {
    const auto parallel = [](const Subscript& x, const Subscript& y) {
        return x.pitch == y.pitch && x.index.isParallelTo(y.index) &&
               (!x.index.ofAxis.empty() || x.index.constant == y.index.constant);
    };
    return a.array == b.array && std::ranges::equal(a.subscripts, b.subscripts, parallel);
}

bool movesWith(const Subscript& subscript, int axis) {
    return subscript.index.ofAxis.contains(axis);
}

std::vector<const Expression*> leadingAddresses(const Accesses& accesses) {
    const auto constantOf = [](const Subscript& subscript) { return subscript.index.constant; };
    Accesses leaders;
    for (const ElementAccess* access : accesses) {
        const auto neighbour =
            std::ranges::find_if(leaders, [&](const ElementAccess* leader) { return areNeighbours(*leader, *access); });
        if (neighbour == leaders.end())
            leaders.push_back(access);
        else if (std::ranges::lexicographical_compare((*neighbour)->subscripts, access->subscripts, {}, constantOf,
                                                      constantOf))
            *neighbour = access;
    }
    std::vector<const Expression*> addresses;
    addresses.reserve(leaders.size());
    for (const ElementAccess* leader : leaders)
        addresses.push_back(leader->place->operands[0]);
    return addresses;
}

bool isReadOnce(const ElementAccess& access, const AccessPatterns& patterns) {
    const auto variesWith = [&](int axis) {
        return std::ranges::any_of(access.subscripts, [&](const Subscript& s) { return movesWith(s, axis); });
    };
    const auto isNeighbour = [&](const ElementAccess& other) { return areNeighbours(access, other); };
    return std::ranges::all_of(patterns.order, variesWith) &&
           std::ranges::count_if(patterns.accesses.elements, isNeighbour) == 1;
}

bool readsNeighbouringPlanes(const AccessPatterns& patterns) {
    const auto sameUnlessSlowest = [&](const Subscript& x, const Subscript& y) {
        return !movesWith(x, patterns.order.front()) || x.index.constant == y.index.constant;
    };
    const std::vector<ElementAccess>& all = patterns.accesses.elements;
    return std::ranges::any_of(all, [&](const ElementAccess& a) {
        return std::ranges::any_of(all, [&](const ElementAccess& b) {
            return areNeighbours(a, b) && !std::ranges::equal(a.subscripts, b.subscripts, sameUnlessSlowest);
        });
    });
}

} // namespace

void addCertainReads(const Expression& e, Places& reads) {
    const bool branches = e.kind == Kind::Choice ||
                          (e.kind == Kind::Binary && (e.operation == Operator::And || e.operation == Operator::Or));
    if (e.kind == Kind::Memory)
        reads.insert(&e);
    if (e.kind == Kind::Assign && e.operands[0]->kind == Kind::Memory)
        addCertainReads(*e.operands[0]->operands[0], reads);
    if (e.kind == Kind::Assign || branches)
        addCertainReads(*e.operands[branches ? 0 : 1], reads);
    else if (e.statement == nullptr)
        for (const Expression* operand : e.operands)
            addCertainReads(*operand, reads);
}

RowValues findRowValues(const Step& step, const AccessPatterns& patterns) {
    if (!step.carried.empty() || std::ranges::none_of(patterns.accesses.elements, &ElementAccess::indirect))
        return {};
    return RowValueFinder(step, patterns).run(*step.body.code);
}

LookAhead planLookAhead(const Step& step, const AccessPatterns& patterns, int iterationsPerThread, RowValues row) {
    KnownValues known(step, patterns.order.back());
    for (const RowValues::Item& item : row.items)
        known.add(item);
    ReadOrder order;
    order.add(*step.body.code);
    LookAhead ahead{std::move(row)};
    Accesses others;
    for (const ElementAccess& access : patterns.accesses.elements) {
        if (access.array == nullptr || (access.array->rank == 0 && !access.indirect) || access.subscripts.empty() ||
            !movesWith(access.subscripts.back(), patterns.order.back()) || known.isRowValue(*access.place) ||
            !known.find(*access.place->operands[0]) || order.certain.erase(access.place) == 0)
            continue;
        const bool early = step.carried.empty() && !order.late.contains(access.place) && isPlainValue(*access.place) &&
                           access.place->type->kind != TypeKind::Pointer && ahead.reads.size() < mostEarlyReads;
        if (early && (iterationsPerThread > 1 || isReadOnce(access, patterns)))
            ahead.reads.push_back(access.place);
        else if (iterationsPerThread > 1)
            others.push_back(&access);
    }
    ahead.prefetches = leadingAddresses(others);
    if (iterationsPerThread == 1 && !ahead.reads.empty() && readsNeighbouringPlanes(patterns))
        for (const Expression* place : ahead.reads)
            ahead.singleUseBytes += place->type->size;
    return ahead;
}

} // namespace dvm::analysis
