#include "translator/analysis/leading_reads.h"

#include <algorithm>
#include <array>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;
using Places = std::set<const Expression*>;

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

/// The code must have no jumps.
void addCertainReads(const Statement& statement, Places& reads) {
    if (statement.value != nullptr)
        addCertainReads(*statement.value, reads);
    if (statement.kind == Statement::Kind::Block)
        for (const Statement* child : statement.children)
            addCertainReads(*child, reads);
}

bool followsFromIndices(const Expression& address, const Step& step) {
    constexpr std::array computing = {Kind::Variable,  Kind::AddressOf, Kind::Integer, Kind::Extent, Kind::Offset,
                                      Kind::Subscript, Kind::Unary,     Kind::Binary,  Kind::Convert};
    bool follows = true;
    forEachExpression(address, [&](const Expression& e) {
        follows &=
            std::ranges::count(computing, e.kind) > 0 &&
            (e.variable == nullptr || e.variable->outer || std::ranges::count(step.axes, e.variable, &Axis::index) > 0);
    });
    return follows;
}

bool areNeighbours(const ElementAccess& a, const ElementAccess& b) {
    const auto parallel = [](const Subscript& x, const Subscript& y) {
        return x.pitch == y.pitch && x.index.isParallelTo(y.index) &&
               (!x.index.ofAxis.empty() || x.index.constant == y.index.constant);
    };
    return a.array == b.array && std::ranges::equal(a.subscripts, b.subscripts, parallel);
}

} // namespace

std::vector<const Expression*> findLeadingReads(const Step& step, const AccessPatterns& patterns) {
    Places reads;
    addCertainReads(*step.body.code, reads);
    const auto constantOf = [](const Subscript& subscript) { return subscript.index.constant; };
    std::vector<const ElementAccess*> leaders;
    for (const ElementAccess& access : patterns.accesses.elements) {
        if (!reads.contains(access.place) || access.array == nullptr || access.array->rank == 0 ||
            access.subscripts.empty() || !access.subscripts.back().index.ofAxis.contains(patterns.order.back()) ||
            !followsFromIndices(*access.place->operands[0], step))
            continue;
        const auto rival =
            std::ranges::find_if(leaders, [&](const ElementAccess* leader) { return areNeighbours(*leader, access); });
        if (rival == leaders.end())
            leaders.push_back(&access);
        else if (std::ranges::lexicographical_compare((*rival)->subscripts, access.subscripts, {}, constantOf,
                                                      constantOf))
            *rival = &access;
    }
    std::vector<const Expression*> addresses;
    addresses.reserve(leaders.size());
    for (const ElementAccess* leader : leaders)
        addresses.push_back(leader->place->operands[0]);
    return addresses;
}

} // namespace dvm::analysis
