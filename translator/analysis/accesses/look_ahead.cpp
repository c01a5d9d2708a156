#include "translator/analysis/accesses/look_ahead.h"

#include <algorithm>
#include <array>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;
using Places = std::set<const Expression*>;
using Accesses = std::vector<const ElementAccess*>;

/// Each early read occupies a register until its value is used.
constexpr std::size_t mostEarlyReads = 16;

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

bool dependsOnlyOnIndices(const Expression& address, const Step& step) {
    constexpr std::array computing = {Kind::Variable,  Kind::AddressOf, Kind::Integer, Kind::Extent, Kind::Offset,
                                      Kind::Subscript, Kind::Unary,     Kind::Binary,  Kind::Convert};
    bool onlyIndices = true;
    forEachExpression(address, [&](const Expression& e) {
        onlyIndices &=
            std::ranges::count(computing, e.kind) > 0 &&
            (e.variable == nullptr || e.variable->outer || std::ranges::count(step.axes, e.variable, &Axis::index) > 0);
    });
    return onlyIndices;
}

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

bool isPlainValue(const Expression& place) {
    return place.bits.width == 0 && !place.type->isAggregate() && place.type->kind != TypeKind::Pointer;
}

} // namespace

void addCertainReads(const Expression& e, Places& reads) {
    const bool branches = e.kind == Kind::Choice ||
                          (e.kind == Kind::Binary && (e.operation == Operator::And || e.operation == Operator::Or));
    if (e.kind == Kind::Memory)
        reads.insert(&e);
    if (e.kind == Kind::Assign || branches)
        addCertainReads(*e.operands[branches ? 0 : 1], reads);
    else if (e.statement == nullptr)
        for (const Expression* operand : e.operands)
            addCertainReads(*operand, reads);
}

LookAhead planLookAhead(const Step& step, const AccessPatterns& patterns, int iterationsPerThread) {
    ReadOrder order;
    order.add(*step.body.code);
    LookAhead ahead;
    Accesses others;
    for (const ElementAccess& access : patterns.accesses.elements) {
        if (access.array == nullptr || access.array->rank == 0 || access.subscripts.empty() ||
            !movesWith(access.subscripts.back(), patterns.order.back()) ||
            !dependsOnlyOnIndices(*access.place->operands[0], step) || order.certain.erase(access.place) == 0)
            continue;
        const bool early = step.carried.empty() && !order.late.contains(access.place) && isPlainValue(*access.place) &&
                           ahead.reads.size() < mostEarlyReads;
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
