#include "compare/engine/mapped/compared_mappings.h"

#include "compare/engine/host/naming.h"
#include "compare/engine/mapped/mapping_audit.h"
#include "compare/engine/mapped/mapping_wording.h"
#include "core-runtime/include/dvmh_watch.h"
#include "core-runtime/process/guard.h"
#include "core-runtime/process/read_only_memory.h"
#include "core-runtime/rules/openacc/region_data.h"

#include <algorithm>
#include <ranges>

namespace dvm {
namespace {

using Certainty = WaitJudge::Certainty;

bool hasSection(const Operand& operand, dvmh::Direction direction) {
    return std::ranges::count(operand.sections, direction, &Operand::Section::direction) > 0;
}

/// The bytes of an operand that is not mapped.
ByteSet hostBytesOf(const Operand& operand) {
    return operand.view.dimensions.empty() ? ByteSet(operand.view.declared()) : operand.kept;
}

bool hasLastValue(const RegionRun& run, const Operand& operand) {
    const auto number = &operand - run.operands.data();
    return std::ranges::any_of(run.region().steps, [&](const dvmh::Step& step) {
        return std::ranges::count(step.lastValues, number, &dvmh::LastValue::variable) > 0 ||
               std::ranges::count(step.axes, number, &dvmh::Axis::variable) > 0;
    });
}

} // namespace

ComparedMappings::ComparedMappings(const Context& context)
    : judges(context.process, context.journal, context.hostCopies, context.latent, context.blame, context.watch,
             context.requests),
      context_(context) {
    DeviceAddresses::ofProgram().watch(*this);
}

const dvmh::Place& ComparedMappings::placeOf(const CallSite& site) {
    const dvmh::Place& place = places_
                                   .try_emplace(&site, dvmh::Place{.file = site.file.c_str(),
                                                                   .line = site.statement.line,
                                                                   .text = site.statement.firstLine.c_str(),
                                                                   .path = site.path.c_str(),
                                                                   .dialect = mappingDialect})
                                   .first->second;
    calls_.try_emplace(&place, &site);
    return place;
}

const dvmh::Place* ComparedMappings::placeOfCall(const void* returnAddress) {
    const auto paused = context_.watch.pause();
    return &placeOf(context_.blame.sites.of(returnAddress));
}

void ComparedMappings::withUse(const MappedCopy* copy, const Operand* operand, Execution execution, bool ending,
                               const std::function<void(const DataUse&)>& act) {
    const auto call = calls_.find(execution.place);
    if (operand != nullptr && call == calls_.end()) {
        act({operand->name().empty() && copy != nullptr ? copy->mirror().lastName : *operand, execution, queue_,
             "the directive", true, ending && judges.remedies.isDataConstruct(*execution.place)});
        return;
    }
    Operand named = copy != nullptr ? copy->mirror().lastName : *operand;
    if (const std::string name = call != calls_.end() ? argumentIn(call->second->statement, 0) : ""; !name.empty()) {
        named.reachedFrom.clear();
        named.view.name = name;
    }
    act({named, execution, queue_, "the call", false});
}

void ComparedMappings::withUse(MappedCopy& copy, const DeviceCall& call,
                               const std::function<void(const DataUse&)>& act) {
    Operand named = copy.mirror().lastName;
    const CallSite& site = context_.watch.siteOfMpiCall({call.function, call.returnAddress}, named.name());
    if (const std::string name = nameIn(site.statement, call.argument, named, context_.hostCopies);
        name != named.name()) {
        if (const Operand* mapped = copy.operandNamed(name))
            named = *mapped;
        named.reachedFrom.clear();
        named.view.name = name;
    }
    const dvmh::Place& place = placeOf(site);
    act({named, {&place, ++callCounts_[&place]}, queue_, call.function, false});
}

void ComparedMappings::deferCopy(ByteRange bytes, Execution declaration) {
    const auto paused = context_.watch.pause();
    if (!isReadOnlyMemory(bytes.begin))
        declaredValues_[{declaration.place, bytes.begin}].assign(bytesAt(bytes.begin), bytesAt(bytes.end));
}

bool ComparedMappings::swapDeclaredValues(const MappedRange& mapped) {
    const auto kept = declaredValues_.find({mapped.execution.place, mapped.range.begin});
    if (kept == declaredValues_.end() || std::ssize(kept->second) != mapped.range.size())
        return false;
    std::swap_ranges(kept->second.begin(), kept->second.end(), bytesAt(mapped.range.begin));
    return true;
}

void ComparedMappings::beginMapping(MappedRange& mapped) {
    const auto paused = context_.watch.pause();
    activeMappings = this;
    swapDeclaredValues(mapped);
    MappedCopy& copy = judges.copies.begin(mapped, *context_.device, context_.spare);
    copy.synchronizedIn = directives_;
    judges.values.mappingBegins(copy);
    if (mapped.direction == dvmh::Direction::MapTo || mapped.direction == dvmh::Direction::MapToFrom)
        judges.scalars.sends(mapped.range, *mapped.execution.place);
    else
        judges.scalars.forget(mapped.range);
}

void ComparedMappings::endMapping(const MappedRange& mapped, MappingEnd end, const DataClause* clause) {
    const auto paused = context_.watch.pause();
    MappedCopy& copy = judges.copies.of(*mapped.storage);
    copy.freed |= end == MappingEnd::Freed;
    if (!copy.freed)
        withUse(&copy, clause != nullptr ? clause->operand : &mapped.operand,
                clause != nullptr ? clause->execution : mapped.execution, true, [&](const DataUse& use) {
                    if (clause != nullptr)
                        judges.waits.accessesDevice(copy, ByteSet(mapped.range), true, use);
                    judges.values.mappingEnds(copy, use, clause);
                });
    judges.copies.end(copy);
}

void ComparedMappings::copyToDevice(std::span<const Part> parts, CopyReason reason) {
    const auto paused = context_.watch.pause();
    for (const Part& part : parts) {
        MappedCopy& copy = judges.copies.of(part.storage);
        // The operand of such a copy is what the pointer leads to.
        const Operand* operand = reason == CopyReason::Pointer ? &copy.mirror().lastName : part.operand;
        withUse(&copy, operand, part.execution, false, [&](const DataUse& use) {
            if (reason != CopyReason::Pointer)
                judges.waits.accessesHost(part.bytes, false, use, Certainty::Asked);
            judges.waits.accessesDevice(copy, part.bytes, true, use);
            judges.values.copiesToDevice(copy, part.bytes, use, reason);
        });
        if (reason == CopyReason::Mapping && swapDeclaredValues(*copy.mapped)) {
            declaredValues_.erase({copy.mapped->execution.place, copy.mapped->range.begin});
            copy.synchronize(part.bytes);
        }
    }
}

void ComparedMappings::copyToHost(std::span<const Part> parts, CopyReason reason) {
    const auto paused = context_.watch.pause();
    for (const Part& part : parts) {
        MappedCopy& copy = judges.copies.of(part.storage);
        if (!isSynchronized(part.storage))
            copy.synchronize(part.bytes);
        withUse(&copy, part.operand, part.execution, reason == CopyReason::Mapping, [&](const DataUse& use) {
            judges.waits.accessesDevice(copy, part.bytes, false, use);
            judges.waits.accessesHost(part.bytes, true, use, Certainty::Asked);
            context_.watch.fetching(use.partOf(part.storage, part.bytes & part.storage.coherence.staleOnHost()),
                                    copy.mirror().hostCopy);
            judges.values.copiesToHost(copy, part.bytes, use);
            judges.scalars.copiesToHost(part.bytes, use.operand, use.execution);
        });
    }
}

/// The program means the zeros, so the host's memory gets them as a write by the device.
void ComparedMappings::fillWithZeros(const Part& part) {
    const auto paused = context_.watch.pause();
    MappedCopy& copy = judges.copies.of(part.storage);
    withUse(&copy, part.operand, part.execution, false, [&](const DataUse& use) {
        judges.writeAsDevice(copy, part.bytes, use, [&] {
            part.bytes.forEachRun([](ByteRange run) { std::fill_n(bytesAt(run.begin), run.size(), std::byte{}); });
        });
    });
}

void ComparedMappings::copySkipped(const MappedRange& mapped, const DataClause& clause) {
    const auto paused = context_.watch.pause();
    MappedCopy& copy = judges.copies.of(*mapped.storage);
    if (clause.implicit)
        return;
    if (clause.direction != dvmh::Direction::MapFrom)
        copy.skippedSend = clause.execution.place;
    if (clause.direction != dvmh::Direction::MapTo)
        copy.skippedFetch = clause.execution.place;
}

void ComparedMappings::reportAbsent(const Absence& absence) {
    const auto paused = context_.watch.pause();
    activeMappings = this;
    const DataClause& clause = absence.clause;
    withUse(nullptr, clause.operand, clause.execution, false, [&](const DataUse& use) {
        Finding finding = describeAbsence(absence, use);
        if (absence.kind == Absence::Kind::Unmapped)
            finding.remedies = judges.remedies.copyAbsent(clause);
        judges.journal.record(std::move(finding), judges.mistakes.inExtentOf(*clause.operand));
    });
    if (absence.kind != Absence::Kind::BeyondObject)
        absent_[clause.operand->view.base] = absence.bytes;
}

/// Only reported data gets a storage. An access to other absent data is for the access checker to find.
std::shared_ptr<Storage> ComparedMappings::storageForAbsent(const Operand& operand) {
    const auto paused = context_.watch.pause();
    const auto asked = absent_.find(operand.view.base);
    const ByteRange range = asked != absent_.end() ? operand.knownObject().value_or(asked->second) : ByteRange{};
    if (range.empty())
        return nullptr;
    for (const std::weak_ptr<Storage>& known : standIns_)
        if (std::shared_ptr<Storage> storage = known.lock(); storage && storage->range == range)
            return storage;
    for (const MappedCopy* copy : judges.copies.overlapping(range))
        copy->synchronize(ByteSet(copy->storage->range));
    auto storage = std::make_shared<Storage>(range);
    storage->allocateOn(*context_.device);
    standIns_.push_back(storage);
    return storage;
}

DataUse ComparedMappings::useOf(const Loan& loan, const MappedCopy& copy) const {
    const Operand& operand = loan.part.operand != nullptr ? *loan.part.operand : copy.mirror().lastName;
    return {.operand = operand,
            .execution = loan.part.execution,
            .queue = queue_,
            .nameable = loan.part.operand != nullptr && context_.latent.canName(loan.part)};
}

void ComparedMappings::borrow(std::span<const Loan> loans) {
    const auto paused = context_.watch.pause();
    for (const Loan& loan : loans) {
        MappedCopy& copy = judges.copies.of(loan.part.storage);
        if (running_ == nullptr || copy.mirror().mirroringStopped())
            copy.synchronize(loan.part.bytes);
        judges.loans.borrow(copy, loan, useOf(loan, copy));
    }
    switchWatch();
}

void ComparedMappings::giveBack(std::span<const Loan> loans) {
    const auto paused = context_.watch.pause();
    for (const Loan& loan : std::views::reverse(loans)) {
        MappedCopy& copy = judges.copies.of(loan.part.storage);
        judges.loans.giveBack(copy, loan, useOf(loan, copy));
    }
    switchWatch();
}

void ComparedMappings::switchWatch() {
    context_.watch.guardDeviceCode(running_ != nullptr || judges.loans.any() ? &judges.loans : nullptr);
}

void ComparedMappings::useQueue(QueueNumber queue) {
    const auto paused = context_.watch.pause();
    queue_ = queue;
    if (queue == noQueue)
        return;
    activeMappings = this;
    judges.order.enqueue(queue);
}

void ComparedMappings::await(QueueNumber awaited, QueueNumber waiting, Execution /*execution*/) {
    const auto paused = context_.watch.pause();
    judges.waits.await(awaited, waiting);
}

bool ComparedMappings::isIdle(QueueNumber queue) {
    const auto paused = context_.watch.pause();
    return judges.waits.poll(queue);
}

void ComparedMappings::readsDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call) {
    const auto paused = context_.watch.pause();
    MappedCopy& copy = judges.copies.of(storage);
    if (copy.mapped == nullptr)
        return;
    copy.synchronize(bytes);
    withUse(copy, call, [&](const DataUse& use) {
        judges.waits.accessesDevice(copy, bytes, false, use);
        judges.values.deviceReads(copy, bytes, use);
    });
}

void ComparedMappings::mayWriteDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call) {
    const auto paused = context_.watch.pause();
    MappedCopy& copy = judges.copies.of(storage);
    if (!judges.waits.contested(copy, true, queue_).empty())
        withUse(copy, call, [&](const DataUse& use) { judges.waits.accessesDevice(copy, bytes, true, use); });
}

void ComparedMappings::writesDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call,
                                    const std::function<void()>& write) {
    const auto paused = context_.watch.pause();
    MappedCopy& copy = judges.copies.of(storage);
    if (copy.mapped != nullptr)
        withUse(copy, call, [&](const DataUse& use) { judges.writeAsDevice(copy, bytes, use, write); });
}

void ComparedMappings::copiesHostBytes(ByteRange bytes, bool writes, const DeviceCall& call) {
    const auto paused = context_.watch.pause();
    const CallSite& site = context_.blame.sites.of(call.returnAddress);
    const dvmh::Place& place = placeOf(site);
    Operand operand =
        operandOfCall(bytes, writes ? dvmh::Direction::ToHost : dvmh::Direction::ToDevice, AddressSpace::ofProgram());
    operand.view.name = argumentIn(site.statement, call.argument.value_or(0));
    const DataUse use{operand, {&place, ++callCounts_[&place]}, queue_, call.function, false};
    judges.waits.accessesHost(ByteSet(bytes), writes, use, Certainty::Asked);
    if (LastWriters::Number writer = LastWriters::none; writes)
        instrumentation::noteWriteOfRun(bytes, writer);
    else
        judges.values.takesFromHost(ByteSet(bytes), use);
}

ByteSet ComparedMappings::unsetOnDevice(Storage& storage) {
    const auto paused = context_.watch.pause();
    return judges.copies.of(storage).unset();
}

void ComparedMappings::warnOfPresentData(ByteRange block, const char* function, const void* caller) {
    for (const MappedCopy* copy : judges.copies.overlapping(block)) {
        if (copy->mapped == nullptr || copy->freed || copy->mapped->declared)
            continue;
        const dvmh::Place& place = placeOf(context_.blame.sites.of(caller));
        const Execution execution{place.line > 0 ? &place : copy->mapped->execution.place, ++callCounts_[&place]};
        const Operand& named = copy->mapped->operand.name().empty() ? copy->mirror().lastName : copy->mapped->operand;
        judges.journal.record(freedWhilePresent({named, execution, noQueue, function}, *copy->mapped));
    }
}

void ComparedMappings::blockEnds(ByteRange block, const char* function, const void* caller) {
    context_.watch.aboutToFree(block, function, caller);
    // Most blocks have never been mapped, and need not wait for the lock.
    if (!context_.blame.lastWriters.watchesAny(block) && context_.hostCopies.hostIsWatched &&
        !judges.journal.foundFault())
        return;
    const auto paused = context_.watch.pause();
    warnOfPresentData(block, function, caller);
    judges.copies.blockEnds(block);
    judges.mistakes.blockEnds(block);
}

bool ComparedMappings::isSynchronized(const Storage& storage) {
    const Mirror& mirror = Mirror::of(storage);
    return mirror.hostCopy.owner != nullptr && !mirror.mirroringStopped() &&
           judges.copies.of(storage).synchronizedIn == directives_;
}

void ComparedMappings::directiveReached() {
    ++directives_;
    judges.copies.dropFreed();
    absent_.clear();
    standIns_.clear();
}

/// A value that the region only takes is read at once, even if the region is queued. One that it copies follows the
/// queue. Which elements of an array are read shows only in the steps.
void ComparedMappings::takesUnmapped(const RegionRun& run, const Operand& operand) {
    const bool isScalar = operand.view.dimensions.empty();
    const bool reduced = run.reduces(operand);
    const bool isResult =
        operand.holding == Holding::Copied && (operand.has(dvmh::Written) || hasLastValue(run, operand));
    const bool isTaken = operand.holding == Holding::Private ||
                         (isScalar && !reduced && !isResult && run.region().kind != dvmh::RegionKind::Kernels);
    const ByteSet bytes = hostBytesOf(operand);
    DataUse use = useBy(run, operand);
    use.queue = isTaken ? noQueue : run.queue;
    const bool mayBeTemporary = isScalar && !reduced && (operand.has(dvmh::Written) || hasLastValue(run, operand));
    if (!mayBeTemporary && !hasSection(operand, dvmh::Direction::Private)) {
        if (isScalar || !operand.has(dvmh::InMemory))
            judges.waits.checkHost(bytes, false, use);
        else
            judges.waits.accessesHost(bytes, false, use, Certainty::Implied);
        if (reduced || !operand.has(dvmh::InMemory))
            judges.values.takesFromHost(bytes, use);
    }
    if (const std::optional<dvmh::Direction> hint = hintOf(operand);
        isScalar &&
        (hint ? hint == dvmh::Direction::InLocal : !mayBeTemporary && !hasSection(operand, dvmh::Direction::Private)))
        judges.scalars.reads(bytes.hull(), use.place());
    if (isScalar && isResult)
        judges.scalars.forget(bytes.hull());
    if (reduced || isResult)
        judges.waits.accessesHost(bytes, true, use, mayBeTemporary ? Certainty::IfRead : Certainty::Implied);
}

void ComparedMappings::regionBegins(const RegionRun& run) {
    running_ = &run;
    judges.scalars.regionBegins(run);
    for (const Operand& operand : run.operands) {
        if (operand.mapped != nullptr) {
            MappedCopy& copy = judges.copies.of(*operand.storage);
            copy.synchronizedIn = directives_;
            judges.remedies.regionTakes(operand, run);
            judges.values.regionTakes(copy, useBy(run, operand));
            if (isScalar(operand) && (operand.has(dvmh::Written) || run.reduces(operand)))
                judges.scalars.forget(operand.view.declared());
        } else if ((operand.holding == Holding::Copied || operand.holding == Holding::Private) &&
                   operand.view.base != 0 && judges.joinedIn(operand).empty()) {
            takesUnmapped(run, operand);
        }
    }
    switchWatch();
}

void ComparedMappings::regionEnds(const RegionRun& run, bool audited) {
    for (const Operand& operand : run.operands) {
        const bool written = operand.has(dvmh::Written) && !(audited && operand.has(dvmh::InMemory));
        if (operand.holding == Holding::Copied && operand.view.base != 0 && judges.joinedIn(operand).empty() &&
            (written || run.reduces(operand) || hasLastValue(run, operand)))
            judges.values.writesOnHost(hostBytesOf(operand));
        // Mapped parts of data that was reported as absent are not judged by what this region has done to them.
        if (operand.holding == Holding::Absent && operand.has(dvmh::Written) && absent_.contains(operand.view.base))
            for (MappedCopy* copy :
                 judges.copies.overlapping(operand.knownObject().value_or(absent_[operand.view.base])))
                copy->forgetFaults();
    }
    judges.scalars.regionEnds(run);
    running_ = nullptr;
    switchWatch();
}

/// The loans cover reductions of single numbers.
void ComparedMappings::stepStarts(const StepRun& step) {
    for (const BoundReduction& reduction : step.reductions) {
        const Operand& variable = *reduction.variable;
        if (variable.mapped == nullptr || variable.view.dimensions.empty())
            continue;
        MappedCopy& copy = judges.copies.of(*variable.mapped->storage);
        const ByteSet bytes(reduction.values & copy.storage->range);
        const DataUse use = useBy(step.region, variable);
        judges.waits.accessesDevice(copy, bytes, true, use);
        if (!reduction.isLastValue())
            judges.values.deviceReads(copy, bytes, use);
        ValueJudge::deviceOverwrites(copy, bytes, use);
    }
}

void ComparedMappings::stepRunsAlone(const StepRun& step) {
    for (const StepRun::Use& use : step.uses)
        if (const Operand& operand = *use.operand; use.has(dvmh::Written) && operand.mapped != nullptr)
            ValueJudge::deviceRunsAlone(judges.copies.of(*operand.storage), useBy(step.region, operand));
}

void ComparedMappings::finish() {
    activeMappings = nullptr;
    judges.waits.finish();
}

} // namespace dvm

extern "C" void dvmh_block_ending(const void* block, const char* function, const void* caller) {
    dvm::ComparedMappings* mappings = dvm::ComparedMappings::active();
    if (mappings == nullptr || dvm::RuntimeScope::isActive())
        return;
    dvm::guarded([&] {
        if (const auto known = dvm::AddressSpace::ofProgram().blockAt(dvm::addressOf(block)))
            mappings->blockEnds(known->range, function, caller);
    });
}
