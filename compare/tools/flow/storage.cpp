#include "compare/tools/flow/storage.h"

#include "compare/tools/flow/library_calls.h"

namespace dvm::flow {
namespace {

using outline::Type;
using VariableKind = outline::Variable::Kind;

constexpr int deepestCallChain = 8;

void include(Data& data, const Data& more) {
    data.insert(more.begin(), more.end());
}

bool isZero(const Expression& expression) {
    return expression.kind == Expression::Kind::Number && expression.value == 0;
}

bool mayBeInterior(const Expression& address) {
    using enum Expression::Kind;
    switch (address.kind) {
    case Add:
    case Subtract:
    case Modify: return true;
    case Element:
        return (address.type != Type::Pointer && !isZero(address.operands.back())) ||
               (address.operands[0].type == Type::Array && mayBeInterior(address.operands[0]));
    case Address:
    case Reinterpret:
    case Choice: return std::ranges::any_of(address.operands, mayBeInterior);
    default: return false;
    }
}

} // namespace

bool overlap(const Data& data, Datum datum) {
    const auto first = data.lower_bound({datum.object, Datum::allMembers});
    return first != data.end() && first->object == datum.object &&
           (datum.member == Datum::allMembers || first->member == Datum::allMembers || data.contains(datum));
}

bool overlap(const Data& some, const Data& others) {
    if (some.size() < others.size())
        return overlap(others, some);
    return std::ranges::any_of(others, [&](Datum datum) { return overlap(some, datum); });
}

Storage::Storage(const WholeProgram& program) : program_(program) {
    for (const Routine& routine : program.routines())
        results_[&routine] = -1 - static_cast<int>(results_.size());
    for (int number = 0; number < program.variableCount(); ++number)
        if (const Expression& initial = program.variable(number).initial; isAddress(initial))
            flows_.push_back({nullptr, program.identity(number), &initial, false, false});
    for (const auto& [identity, others] : program.overlays())
        for (const int other : others)
            contents_[identity].insert({other});
    for (const Routine& routine : program.routines())
        for (const Statement& outer : routine.procedure->body)
            forEachStatement(outer, [&](const Statement& statement) { collect(statement); });
    for (bool grown = true; grown;) {
        grown = false;
        for (const Flow& flow : flows_)
            grown |= apply(flow);
    }
    for (const Flow& flow : flows_)
        if (mayBeInterior(*flow.source) || (flow.byReference && flow.source->kind == Expression::Kind::Element))
            for (const Datum datum : passedBy(*flow.source, flow.byReference))
                interior_.insert(datum.object);
}

int Storage::newBlock(const Statement& statement) {
    allocations_.push_back(&statement);
    return program_.variableCount() + static_cast<int>(allocations_.size()) - 1;
}

void Storage::collect(const Statement& statement) {
    const Routine& routine = program_.routineOf(statement);
    if (statement.kind == Statement::Kind::Return && !routine.isFortran())
        for (const Expression& value : statement.expressions)
            flows_.push_back({nullptr, results_.at(&routine), &value, false, false});
    forEachExpression(statement, [&](const Expression& part) {
        if (program_.isExternal(part))
            collectLibraryCall(part, statement);
        else if (isCall(part))
            collectCall(part, statement);
        else if (part.kind == Expression::Kind::Point)
            flows_.push_back({part.operands.data(), 0, &part.operands[1], true, false});
        else if (part.kind == Expression::Kind::Assign && part.operands[0].type == Type::Pointer)
            flows_.push_back({part.operands.data(), 0, &part.operands[1], false, false});
        else if (part.kind == Expression::Kind::Modify && part.operands[0].type == Type::Pointer)
            flows_.push_back({part.operands.data(), 0, &part, false, false});
    });
}

void Storage::collectLibraryCall(const Expression& call, const Statement& statement) {
    const bool setsPointer = libraryName(call) == "posix_memalign" && !call.operands.empty();
    if (call.type == Type::Pointer || setsPointer)
        blocks_[&call] = newBlock(statement);
    if (!setsPointer)
        return;
    const Expression* pointer = call.operands.data();
    while (pointer->kind == Expression::Kind::Reinterpret)
        pointer = pointer->operands.data();
    if (pointer->kind == Expression::Kind::Address)
        flows_.push_back({pointer->operands.data(), 0, &call, false, false});
}

void Storage::collectCall(const Expression& call, const Statement& statement) {
    const bool inFortran = program_.routineOf(statement).isFortran();
    for (const Routine* target : program_.targetsOf(call)) {
        // Each call of a function that wraps `malloc` gives a block of its own, which may be a table of rows.
        if (call.type == Type::Pointer && call.kind == Expression::Kind::Call && onlyAllocates(*target, 0)) {
            blocks_[&call] = newBlock(statement);
            contents_[blocks_[&call]] = {{newBlock(statement)}};
        }
        const std::vector<int>& parameters = target->procedure->parameters;
        for (std::size_t position = 0; position < std::min(parameters.size(), call.operands.size()); ++position) {
            if (parameters[position] < 0)
                continue;
            const outline::Variable& parameter = program_.variable(parameters[position]);
            if (target->isFortran() ? !parameter.isByValue : parameter.type == Type::Pointer)
                flows_.push_back({nullptr, program_.identity(parameters[position]), &call.operands[position], inFortran,
                                  parameter.isPointer || parameter.isAllocatable});
        }
    }
}

/// Whether all pointers that the routine sees are its own, so that what it returns is new and known nowhere else.
bool Storage::onlyAllocates(const Routine& routine, int depth) const {
    bool isPlain = depth < deepestCallChain && !routine.isFortran();
    const auto check = [&](const Expression& part) {
        if (isNamed(part) && isAddress(part)) {
            const outline::Variable& variable = program_.variable(part.value);
            isPlain &= variable.kind == VariableKind::Local || variable.elementBytes == 1 || variable.name == "stderr";
        }
        if (isPlain && isCall(part) && part.type == Type::Pointer && !program_.isExternal(part))
            isPlain = part.kind == Expression::Kind::Call && onlyAllocates(*program_.targetsOf(part)[0], depth + 1);
    };
    for (const Statement& outer : routine.procedure->body)
        forEachStatement(outer, [&](const Statement& statement) {
            isPlain &= statement.listings.empty() && statement.kind != Statement::Kind::Region;
            forEachExpression(statement, check);
        });
    return isPlain;
}

bool Storage::apply(const Flow& flow) {
    const Data value = passedBy(*flow.source, flow.byReference);
    bool grown = false;
    for (const int cell : flow.target != nullptr ? cellsOf(*flow.target) : std::set{flow.cell})
        grown |= add(cell, value);
    if (flow.flowsBack && isNamed(*flow.source))
        grown |= add(program_.identity(flow.source->value), Data(contentsOf(flow.cell)));
    return grown;
}

bool Storage::add(int cell, const Data& data) {
    Data& contents = contents_[cell];
    const std::size_t before = contents.size();
    include(contents, data);
    return contents.size() != before;
}

const Data& Storage::contentsOf(int cell) const {
    static const Data none;
    const auto found = contents_.find(cell);
    return found == contents_.end() ? none : found->second;
}

std::set<int> Storage::cellsOf(const Expression& pointer) const {
    if (isNamed(pointer))
        return {program_.identity(pointer.value)};
    if (pointer.kind != Expression::Kind::Element)
        return {};
    const Expression& base = pointer.operands[0];
    if (base.type == Type::Array)
        return cellsOf(base);
    std::set<int> cells;
    for (const Datum datum : targetsOf(base))
        cells.insert(datum.member == Datum::allMembers ? datum.object : datum.member);
    return cells;
}

Data Storage::placesOfVariable(const Expression& name) const {
    const int identity = program_.identity(name.value);
    if (!program_.isFortran(name.value))
        return {{identity}};
    Data data = contentsOf(identity);
    const outline::Variable& variable = program_.variable(name.value);
    const Routine* owner = program_.ownerOf(name.value);
    // A scalar's argument may be an expression, which is no datum.
    const bool isBorrowed = variable.kind == VariableKind::Parameter && owner != nullptr && !owner->callers.empty() &&
                            !variable.isByValue && !variable.isPointer &&
                            (variable.type == Type::Array || variable.type == Type::Record);
    if (!isBorrowed)
        data.insert({identity});
    return data;
}

Data Storage::placesOfMember(const Expression& member) const {
    const int identity = program_.identity(member.value);
    const outline::Variable& variable = program_.variable(member.value);
    Data data;
    if (variable.isPointer || variable.isAllocatable) {
        data = contentsOf(identity);
        data.insert({identity});
        return data;
    }
    const bool holdsRecords =
        variable.type == Type::Record || (variable.type == Type::Array && variable.elementType == Type::Record);
    for (const Datum record : placesOf(member.operands[0]))
        data.insert({record.object, holdsRecords ? Datum::allMembers : identity});
    if (data.empty())
        data.insert({identity, identity});
    return data;
}

Data Storage::placesOf(const Expression& designator) const {
    switch (designator.kind) {
    case Expression::Kind::Variable: return placesOfVariable(designator);
    case Expression::Kind::Member: return placesOfMember(designator);
    case Expression::Kind::Element: return targetsOf(designator.operands[0]);
    default: return {};
    }
}

Data Storage::targetsOf(const Expression& address) const {
    Data data;
    if (isDesignator(address)) {
        if (address.type != Type::Pointer)
            return address.type == Type::Array ? placesOf(address) : data;
        for (const int cell : cellsOf(address))
            include(data, contentsOf(cell));
        return data;
    }
    if (address.kind == Expression::Kind::Address)
        return placesOf(address.operands[0]);
    if (isCall(address))
        return resultOf(address);
    if (address.kind != Expression::Kind::Inquiry && isAddress(address))
        for (const Expression& operand : address.operands)
            include(data, targetsOf(operand));
    return data;
}

Data Storage::resultOf(const Expression& call) const {
    Data data = allocatedBy(call);
    if (program_.isExternal(call)) {
        if (libraryCall(call).returnsArgument && !call.operands.empty())
            include(data, targetsOf(call.operands[0]));
        return data;
    }
    if (data.empty())
        for (const Routine* target : program_.targetsOf(call)) {
            const int result = target->procedure->result;
            if (result >= 0 && program_.variable(result).isPointer)
                data.insert({result});
            include(data, contentsOf(result >= 0 ? result : results_.at(target)));
        }
    return data;
}

Data Storage::allocatedBy(const Expression& call) const {
    const auto block = blocks_.find(&call);
    return block == blocks_.end() ? Data() : Data{{block->second}};
}

Data Storage::passedBy(const Expression& argument, bool inFortran) const {
    if (!inFortran || argument.kind == Expression::Kind::Address || isCall(argument))
        return targetsOf(argument);
    return placesOf(argument);
}

Data Storage::listedBy(const Expression& listed) const {
    return listed.type == Type::Pointer && listed.kind != Expression::Kind::Element ? targetsOf(listed)
                                                                                    : placesOf(listed);
}

Data Storage::behind(const Data& data) const {
    Data targets;
    for (const Datum datum : data)
        include(targets, contentsOf(datum.member == Datum::allMembers ? datum.object : datum.member));
    return targets;
}

bool Storage::runsOnce(const Statement& statement, int depth) const {
    for (const Statement* at = &statement; at != nullptr; at = program_.siteOf(*at).parent)
        if (isLoop(*at))
            return false;
    const Routine& routine = program_.routineOf(statement);
    return routine.procedure->isMain ||
           (depth < deepestCallChain && routine.callers.size() == 1 && runsOnce(*routine.callers[0], depth + 1));
}

bool Storage::isSingle(Datum datum) const {
    if (datum.member != Datum::allMembers)
        return false;
    if (datum.object >= program_.variableCount()) {
        const auto block = static_cast<std::size_t>(datum.object - program_.variableCount());
        const bool isRows = block > 0 && contentsOf(datum.object - 1).contains(datum);
        return !isRows && runsOnce(*allocations_[block], 0);
    }
    const outline::Variable& variable = program_.variable(datum.object);
    return variable.kind != VariableKind::Member && !variable.isPointer && !variable.isOverlaid;
}

bool Storage::standsForAll(const Expression& name, Datum datum) const {
    if (!isNamed(name))
        return false;
    if (program_.identity(name.value) == datum.object && name.type != Type::Pointer)
        return true;
    // A Fortran array with bounds of its own may be shorter than its argument, or than what it overlays.
    const std::vector<outline::Variable::Bounds>& bounds = program_.declarationOf(name.value).bounds;
    return !hasInteriorPointers(datum) &&
           (!program_.isFortran(name.value) || bounds.empty() || isAbsent(bounds.back().last));
}

} // namespace dvm::flow
