#include "core-runtime/execution/region_run.h"

#include "core-runtime/process/fault.h"

#include <algorithm>

namespace dvm {
namespace {

bool sameVariable(const Operand& a, const Operand& b) {
    return a.fileScope == b.fileScope && a.view.base == b.view.base && a.distributionKind == b.distributionKind &&
           a.view.name == b.view.name && a.view.dimensions.size() == b.view.dimensions.size();
}

/// What a copy for one execution must hold.
ByteRange transientRange(const Operand& operand) {
    if (operand.holding != Holding::Tracked)
        return (operand.kept | operand.local).hull();
    return operand.knownObject().value_or((operand.in | operand.out | operand.local).hull());
}

} // namespace

RegionRun::RegionRun(LinkedRegion& region, RegionTarget where, const Terms& dialect, DirectiveWords given,
                     AddressSpace& space)
    : linked(region), target(where), terms(dialect), operands(std::move(given.operands)),
      clauses(std::move(given.clauses)), levelSizes(clauses.levelSizes),
      execution_(isHostCode() ? 0 : ++region.executions) {
    bind(space);
}

Operand RegionRun::bindGlobal(const GlobalUse& use) {
    const dvmh_unit& unit = *use.owner->unit;
    const dvmh::Variable& variable = unit.globals[use.global];
    std::vector<dvmh_word> words(1 + (3 * static_cast<std::size_t>(variable.rank)));
    use.owner->binder(use.global, words.data());
    WordReader reader(words.data());
    return Operand(HostVariable::read(variable, unit.language, reader));
}

void RegionRun::bind(AddressSpace& space) {
    addUses();
    refusePrivateGlobals();
    firstReached_ = operands.size();
    for (Operand& operand : operands)
        if (operand.has(dvmh::InMemory) || operand.has(dvmh::Followed) || operand.form != dvmh::Form::Scalar)
            operand.locate(space);
}

void RegionRun::followStoredPointers(AddressSpace& space) {
    if ((target.device != nullptr || space.hasStorage()) && !region().implicit)
        if (const std::vector<const Operand*> roots = pointerHolders(); !roots.empty())
            addReachedBlocks(followPointers(roots, operands, space, usedMembers()));
    if (region().hostSections.count > 0)
        pointersWhenBound_ = hashOfPointers();
}

void RegionRun::followStoredPointers(const BlockFinder& finder, AddressSpace& space) {
    if (const std::vector<const Operand*> roots = pointerHolders(); !roots.empty())
        addReachedBlocks(followPointersTo(roots, finder, space, usedMembers()));
}

const Operand& RegionRun::operandOf(const GlobalUse& use) const {
    return operands[operandOfGlobal_.at(use.number())];
}

bool RegionRun::reduces(const Operand& operand) const {
    const auto number = &operand - operands.data();
    for (const dvmh::Step& step : region().steps)
        for (const dvmh::Reduction& reduction : step.reductions)
            if (reduction.variable == number || reduction.location == number)
                return true;
    return false;
}

bool RegionRun::listsAsResident(const Operand& variable) const {
    return std::ranges::any_of(region().operands.sections, [&](const dvmh::Section& section) {
        return section.direction == dvmh::Direction::Resident && &operands[section.variable] == &variable;
    });
}

UsedMembers RegionRun::usedMembers() const {
    if (!linked.noDevice.empty())
        return UsedMembers::all();
    UsedMembers members;
    members.add(region().members);
    for (const auto& functions : linked.functionsOfStep)
        for (const auto& [owner, function] : functions)
            members.add(function->members);
    return members;
}

void RegionRun::addUses() {
    for (const dvmh::Step& step : region().steps)
        for (const dvmh::Use& use : step.uses)
            // A use by the host alone does not give the variable a copy on the device.
            operands[use.variable].access |=
                (use.access & (dvmh::ByValue | dvmh::InMemory)) != 0 ? use.access : unsigned{dvmh::OnHost};
    for (const std::vector<GlobalUse>& uses : linked.globalsOfStep)
        for (const GlobalUse& use : uses)
            addGlobal(use);
    // Code that dvm has not seen may use any of the listed variables.
    if (!linked.noDevice.empty())
        for (Operand& operand : operands)
            if ((operand.access & ~dvmh::OnHost) == 0 && !operand.sections.empty())
                operand.access = dvmh::InMemory | dvmh::Written;
}

void RegionRun::addGlobal(const GlobalUse& use) {
    const auto [entry, isNew] = operandOfGlobal_.try_emplace(use.number());
    if (isNew) {
        Operand global = bindGlobal(use);
        const auto same = std::ranges::find_if(operands, [&](const Operand& o) { return sameVariable(o, global); });
        entry->second = same - operands.begin();
        if (same == operands.end())
            operands.push_back(std::move(global));
    }
    operands[entry->second].access |= use.access;
}

void RegionRun::refusePrivateGlobals() const {
    for (int number = 0; number < region().steps.count; ++number) {
        const dvmh::Step& step = region().steps[number];
        for (const int variable : step.privateGlobals)
            for (const GlobalUse& use : linked.globalsOfStep[number])
                if (operandOf(use).view.base == operands[variable].view.base && operands[variable].view.base != 0)
                    throw Fault(step.place, "'" + operands[variable].view.name +
                                                "' is private to each iteration, but a function that the loop calls "
                                                "uses the shared variable: pass it as an argument");
    }
}

std::vector<const Operand*> RegionRun::pointerHolders() const {
    std::vector<const Operand*> roots;
    for (const Operand& operand : operands)
        if (operand.has(dvmh::Followed))
            roots.insert(listsAsResident(operand) ? roots.begin() : roots.end(), &operand);
    return roots;
}

void RegionRun::addReachedBlocks(ReachedBlocks blocks) {
    operands.reserve(operands.size() + blocks.operands.size());
    std::ranges::move(blocks.operands, std::back_inserter(operands));
    strayPointers = std::move(blocks.strayPointers);
    storedPointers = std::move(blocks.pointers);
}

void RegionRun::allocate(AddressSpace& space) {
    std::vector<Operand*> withoutBlock;
    for (Operand& operand : operands) {
        if (!operand.has(dvmh::InMemory) || operand.view.base == 0)
            continue;
        if (operand.block && operand.hasLastingStorage() && !target.apart)
            assignStorage(operand.isRows() ? space.storageOf(rowsOf(operand)) : space.storageOf(*operand.block),
                          operand);
        else if (!transientRange(operand).empty())
            withoutBlock.push_back(&operand);
    }
    allocateTransients(std::move(withoutBlock));
    sortUnique(storages);
}

void RegionRun::allocateUnmapped() {
    std::vector<Operand*> unmapped;
    for (Operand& operand : operands)
        if (operand.isTracked() && operand.has(dvmh::InMemory) && !(operand.kept.empty() && operand.local.empty()))
            unmapped.push_back(&operand);
    allocateTransients(std::move(unmapped));
    sortUnique(storages);
}

void RegionRun::allocateLate(Operand& operand) {
    assignStorage(transients.emplace_back(operand.view.declared()), operand);
    sortUnique(storages);
}

/// Variables that overlap share one copy, so that each sees what is written through the other.
void RegionRun::allocateTransients(std::vector<Operand*> withoutBlock) {
    std::ranges::sort(withoutBlock, {}, [](const Operand* operand) { return transientRange(*operand).begin; });
    for (std::size_t first = 0; first < withoutBlock.size();) {
        ByteRange range = transientRange(*withoutBlock[first]);
        std::size_t end = first + 1;
        for (; end < withoutBlock.size() && transientRange(*withoutBlock[end]).begin < range.end; ++end)
            range.end = std::max(range.end, transientRange(*withoutBlock[end]).end);
        Storage& storage = transients.emplace_back(range);
        for (; first < end; ++first) {
            Operand& operand = *withoutBlock[first];
            if (operand.holding == Holding::Tracked && operand.knownObject())
                operand.kept = ByteSet(transientRange(operand));
            assignStorage(storage, operand);
        }
    }
}

void RegionRun::assignStorage(Storage& storage, Operand& operand) {
    operand.storage = &storage;
    storages.push_back(&storage);
    try {
        if (!storage.copy)
            storage.allocateOn(*target.device);
    } catch (const OutOfDeviceMemory& shortage) {
        throw Fault(region().place, "'" + operand.view.name + "' does not fit: " + shortage.what());
    }
}

} // namespace dvm
