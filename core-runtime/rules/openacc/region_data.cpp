// A compute construct's clauses, private variables and loans. region_binding.cpp finds each variable's data.
#include "core-runtime/rules/openacc/region_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace dvm {
namespace {

using dvmh::Direction;

bool makesPrivate(const Operand::Section& section) {
    return section.direction == Direction::Private || section.direction == Direction::FirstPrivate;
}

bool isReal(const dvmh::Type& type) {
    return type.kind == dvmh::TypeKind::Real || type.kind == dvmh::TypeKind::Complex;
}

} // namespace

bool isScalar(const Operand& operand) {
    const dvmh::TypeKind kind = operand.view.element->kind;
    return operand.form == dvmh::Form::Scalar && !operand.allocatable && kind != dvmh::TypeKind::Record &&
           kind != dvmh::TypeKind::Array;
}

std::optional<Direction> hintOf(const Operand& operand) {
    const bool isHint = operand.sections.size() == 1 && operand.sections.front().direction < Direction::MapToFrom;
    return isHint ? std::optional(operand.sections.front().direction) : std::nullopt;
}

RegionData::RegionData(RegionRun& run, MappedData& data)
    : run_(run), data_(data), list_(data.newList(run.execution())) {
    findUsage();
    for (Operand& operand : run_.operands)
        if (usageOf(operand).used && operand.view.base != 0 &&
            (std::ranges::any_of(operand.sections, makesPrivate) || isFirstPrivateByDefault(operand)))
            makePrivate(operand);

    const bool usesDevice = data_.device() != nullptr && !run_.isHostCode();
    run_.queue = usesDevice ? data_.resolve(run_.clauses.queue) : noQueue;
    data_.beginWork(run_.queue);
    data_.await(run_.clauses.awaitedQueues, run_.queue, run_.execution());
    if (!usesDevice)
        return;
    applyClauses();
    bindVariables();
    // The operands have moved if blocks were added to them.
    for (std::size_t item = 0; item < list_.items.size(); ++item)
        if (variableOfItem_[item] >= 0)
            list_.items[item].clause.operand = &run_.operands[variableOfItem_[item]];
}

void RegionData::findUsage() {
    usage_.resize(run_.operands.size());
    const auto noteWritten = [&](int variable) {
        if (variable >= 0)
            usage_[variable].used = usage_[variable].written = true;
    };
    for (const dvmh::Step& step : run_.region().steps) {
        for (const dvmh::Use& use : step.uses)
            if ((use.access & dvmh::Written) != 0)
                noteWritten(use.variable);
        for (const dvmh::Reduction& reduction : step.reductions) {
            noteWritten(reduction.variable);
            noteWritten(reduction.location);
        }
        for (const dvmh::LastValue& last : step.lastValues)
            noteWritten(last.variable);
        for (const dvmh::Axis& axis : step.axes)
            noteWritten(axis.variable);
    }
    for (const std::vector<GlobalUse>& uses : run_.linked.globalsOfStep)
        for (const GlobalUse& use : uses)
            usageOf(run_.operandOf(use)).byCallee = true;
    for (const Operand& operand : run_.operands) {
        Usage& usage = usageOf(operand);
        usage.used |= operand.access != 0;
        usage.written = (usage.written || operand.has(dvmh::Written)) && !operand.constant;
    }
}

bool RegionData::isFirstPrivateByDefault(const Operand& operand) {
    if (run_.region().kind == dvmh::RegionKind::Kernels || !isScalar(operand) ||
        (!operand.sections.empty() && !hintOf(operand)) || usageOf(operand).byCallee)
        return false;
    // A kernel takes `s.n` as a variable of its own, but it has the defaults of its structure.
    const dvmh::List<dvmh::Variable> variables = run_.region().operands.variables;
    if (const auto number = static_cast<int>(&operand - run_.operands.data());
        number < variables.count && variables[number].member)
        return false;
    const MappedRange* mapped = operand.fileScope ? data_.table().holding(operand.view.declared()) : nullptr;
    return mapped == nullptr || !mapped->declared;
}

void RegionData::makePrivate(Operand& operand) {
    operand.holding = Holding::Private;
    const bool written = usageOf(operand).written;
    if (!written && !operand.has(dvmh::InMemory))
        return;
    ByteSet bytes = std::ranges::none_of(operand.sections, makesPrivate) ? ByteSet(operand.view.declared()) : ByteSet();
    for (const Operand::Section& section : operand.sections) {
        const std::optional<ByteSet> selected = makesPrivate(section) ? list_.select(operand, section) : ByteSet();
        if (!selected)
            throw Fault(
                run_.region().place,
                fmt::format("the extent of the private '{}' is not known: list it with a section", operand.view.name));
        bytes |= *selected;
    }
    // The translator's own arrays have no values before the region, and none after it.
    if (!isScalar(operand) && !operand.sections.empty() && operand.sections.front().implicit &&
        operand.sections.front().direction == Direction::Private && operand.has(dvmh::InMemory) &&
        !run_.reduces(operand)) {
        operand.local = bytes;
        return;
    }
    holdCopied(operand, bytes, Holding::Private);
    if (operand.out.empty())
        return;
    bytes.forEachRun([&](ByteRange run) { saved_.push_back({run.begin, {bytesAt(run.begin), bytesAt(run.end)}}); });
}

TargetCache::Key RegionData::keyOfListedRows() const {
    TargetCache::Key key;
    for (const Operand& operand : run_.operands)
        for (const Operand::Section& section : operand.sections) {
            if (section.beyondPointers.empty())
                continue;
            key.insert(key.end(), {addressOf(&run_.region().operands), operand.view.base});
            for (const Box& box : {section.subscripts.value_or(Box()), section.beyondPointers})
                for (const Interval bounds : box) {
                    // Such a section ends where its mapped range does.
                    if (bounds.last == DVMH_UNKNOWN)
                        return {};
                    key.insert(key.end(), {bounds.first, bounds.last});
                }
        }
    return key;
}

/// Rows that are present and stay attached anyway would only have their counts raised and lowered again.
void RegionData::rememberListedRows(TargetCache::Key key) {
    auto known = std::make_shared<KnownTargets>();
    for (const ListedData& item : list_.items) {
        if (!item.isRow)
            continue;
        const MappedRange* mapped = data_.table().find(item.heldRange, item.heldSerial);
        const MappedRange* table = data_.table().holding(item.storedPointer);
        const auto attachment = data_.table().attachments().find(item.storedPointer.begin);
        const bool isEmpty = item.hull.empty();
        if (table == nullptr || (!isEmpty && (mapped == nullptr || !item.attached || attachment->second.count < 2)))
            return;
        known->pointers.add(item.storedPointer.begin, valueIn<Address>(item.storedPointer.begin));
        table->storage->isKnownTarget = true;
        if (!isEmpty)
            mapped->storage->isKnownTarget = true;
    }
    data_.targetCache()->add(std::move(key), std::move(known));
}

void RegionData::applyClauses() {
    TargetCache::Key rows = data_.targetCache() != nullptr ? keyOfListedRows() : TargetCache::Key();
    list_.omitsRows = !rows.empty() && data_.targetCache()->find(rows, [](const KnownTargets&) { return true; });
    for (Operand& operand : run_.operands) {
        // A scalar that is copied both ways needs no range, and its reductions then need no wait.
        const auto isCopy = [](const Operand::Section& section) {
            return section.direction == Direction::MapToFrom && !section.implicit;
        };
        if (isScalar(operand) && operand.view.element->kind != dvmh::TypeKind::Pointer &&
            std::ranges::any_of(operand.sections, isCopy))
            continue;
        for (const Operand::Section& section : operand.sections) {
            if (!section.storedPointer.empty())
                listedPointers_.push_back(section.storedPointer.begin);
            if (!section.implicit && !makesPrivate(section))
                list_.add(operand, section);
        }
    }
    std::ranges::sort(listedPointers_);
    for (const ListedData& item : list_.items)
        variableOfItem_.push_back(item.isRow ? -1 : item.clause.operand - run_.operands.data());
    data_.enter(list_.items, Reference::Structured);
    if (!rows.empty() && !list_.omitsRows)
        rememberListedRows(std::move(rows));
}

void RegionData::borrowFor(const StepRun& step, bool isControl) {
    const auto lend = [&](const Operand& operand, ByteRange bytes, bool read, bool written) {
        if (operand.holding != Holding::Mapped || operand.mapped->readOnly)
            return;
        if (const ByteRange lent = bytes & operand.mapped->range; !lent.empty())
            stepLoans_.push_back({{*operand.storage, ByteSet(lent), &operand, run_.execution()}, read, written});
    };
    const bool headerFollows = std::ranges::any_of(
        step.uses, [](const StepRun::Use& use) { return use.has(dvmh::OnHost) && use.has(dvmh::Followed); });
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        // A header does not say which pointers it follows, but bounds are not made of reals.
        const bool inHeader =
            use.has(dvmh::OnHost) || (headerFollows && !operand.reachedFrom.empty() && !isReal(*operand.view.element));
        if (operand.holding == Holding::Mapped && (isControl || inHeader || use.has(dvmh::ByValue)))
            lend(operand, operand.in.hull(), isScalar(operand) && !use.has(dvmh::Written),
                 isControl && use.has(dvmh::Written));
    }
    for (const BoundReduction& reduction : step.reductions) {
        lend(*reduction.variable, reduction.values, !reduction.isLastValue(), true);
        if (reduction.location != nullptr)
            lend(*reduction.location, reduction.wholeLocation, false, true);
    }
    for (const dvmh::Axis& axis : step.step.axes)
        if (axis.variable >= 0)
            lend(run_.operands[axis.variable], run_.operands[axis.variable].view.declared(), false, true);
    if (!stepLoans_.empty())
        data_.transfers().borrow(stepLoans_);
}

void RegionData::giveBack() {
    if (!stepLoans_.empty())
        data_.transfers().giveBack(std::exchange(stepLoans_, {}));
}

void RegionData::noteWrites(const StepRun& step) const {
    for (const StepRun::Use& use : step.uses)
        if (use.operand->holding == Holding::Mapped && use.has(dvmh::Written))
            data_.transfers().deviceMayWrite(*use.operand->storage);
}

void RegionData::end() {
    if (!regionLoans_.empty())
        data_.transfers().giveBack(regionLoans_);
    for (const SavedBytes& saved : std::views::reverse(saved_))
        std::ranges::copy(saved.bytes, bytesAt(saved.place));
    run_.storages.clear();
    run_.transients.clear();
    absentStorages_.clear();
    data_.leave(list_.items);
    data_.endWork();
}

bool RegionData::isNamedAndAbsent(const Operand& operand) const {
    return operand.holding == Holding::Absent ||
           (!operand.sections.empty() && std::ranges::binary_search(run_.strayPointers, operand.view.base));
}

void RegionData::awaitIfDataIsAbsent() const {
    Device* device = run_.target.device;
    if (device == nullptr || !device->isGpu() ||
        std::ranges::none_of(run_.operands, [&](const Operand& operand) { return isNamedAndAbsent(operand); }))
        return;
    try {
        if (run_.queue == noQueue)
            device->wait();
        else
            device->await(run_.queue, noQueue);
    } catch (const Fault& failure) {
        throw Fault(run_.region().place, fmt::format("{}; {}", failure.what(), describeAbsent()));
    }
}

std::string RegionData::describeAbsent() const {
    std::set<std::string> names;
    for (const Operand& operand : run_.operands)
        if (isNamedAndAbsent(operand))
            names.insert("'" + operand.view.name + "'");
    if (!names.empty())
        return fmt::format("{} {} not present on the device", fmt::join(names, ", "), names.size() == 1 ? "is" : "are");
    for (const Operand& operand : run_.operands)
        if (operand.has(dvmh::Followed) && !run_.strayPointers.empty())
            names.insert("'" + operand.view.name + "'");
    return names.empty() ? ""
                         : fmt::format("a pointer in {} leads to data that is not present on the device",
                                       fmt::join(names, " or "));
}

} // namespace dvm
