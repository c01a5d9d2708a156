#include "compare/engine/mapped/mapped_copies.h"

#include "compare/engine/data/data_judge.h"
#include "compare/engine/instrumentation/instrumentation.h"
#include "compare/engine/mapped/mapping_wording.h"
#include "compare/report/speller.h"

#include <fmt/format.h>

namespace dvm {

MappedCopy::MappedCopy(std::shared_ptr<Storage> memory, MappingRemedies& remedies)
    : storage(std::move(memory)), remedies_(remedies) {
    mirror().hostCopy.owner = this;
}

MappedCopy::~MappedCopy() {
    storage->notes.reset();
}

ByteSet MappedCopy::unset() const {
    ByteSet bytes;
    for (const UndefinedBytes& undefined : mirror().undefinedBytes())
        bytes |= undefined.bytes;
    return bytes;
}

void MappedCopy::synchronize(const ByteSet& bytes) const {
    if (mirror().mirroringStopped())
        mirror().hostCopy.fetchDeviceOnly(bytes);
    else
        mirror().refresh(bytes);
}

void MappedCopy::takeFromHost(const ByteSet& bytes) const {
    storage->coherence.hostWrites(bytes);
    mirror().sendAlone(bytes);
}

void MappedCopy::forgetFaults() const {
    const ByteSet all(storage->range);
    mirror().overwritten(all);
    mirror().latent.overwritten(all);
    mirror().becomesCurrent(all);
    if (mapped != nullptr)
        takeFromHost(all);
}

const Operand* MappedCopy::operandNamed(const std::string& name) const {
    return mapped != nullptr && !name.empty() && mapped->operand.name() == name ? &mapped->operand : nullptr;
}

/// If some of the values are still on the device, the finding is about those. The others show once that is fixed.
Mistake MappedCopy::explainStale(Finding& finding, const ByteSet& bytes) const {
    finding.dialect = mappingDialect;
    const HostCopy& copy = mirror().hostCopy;
    traceDeviceWriters(finding, copy, bytes);
    if (mapped != nullptr)
        traceUse(finding, *mapped->execution.place, mapped->operand);
    const Writer* loser = nullptr;
    bool onDevice = false;
    for (const Writer& writer : copy.writers()) {
        if ((writer.bytes & bytes).empty())
            continue;
        if (writer.dropped) {
            loser = &writer;
            continue;
        }
        onDevice = true;
        const std::string& name = writer.operand.name();
        finding.details.push_back(fmt::format("last written on the device at {}{}", spellPlace(*writer.execution.place),
                                              name == finding.variable || name.empty() ? "" : ", as " + name));
    }
    Mistake mistake = noMistake;
    if (onDevice) {
        if (skippedFetch != nullptr)
            finding.details.push_back(describeSkippedCopy(*skippedFetch, false));
        finding.remedies = remedies_.fetchAfterWriters(*mapped, copy, bytes);
        if (finding.remedies.empty())
            finding.remedies = remedies_.fetchBefore(finding, *mapped);
    } else if (loser != nullptr) {
        blameEndOfMapping(finding, *loser->execution.place);
        const Loss& loss = losses.at(loser->execution.place);
        finding.remedies = *loss.remedies;
        mistake = loss.mistake;
    }
    if (finding.remedies.empty())
        finding.advice = spell(onDevice ? Wording::UpdateHostBeforeRead : Wording::UpdateHostBeforeUnmapping,
                               finding.variable, mappingDialect);
    return mistake;
}

std::vector<MappedCopy*> MappedCopies::overlapping(ByteRange range) {
    std::vector<MappedCopy*> found;
    auto entry = copies_.upper_bound(range.begin);
    if (entry != copies_.begin())
        --entry;
    for (; entry != copies_.end() && entry->first < range.end; ++entry)
        if (entry->second.storage->range.overlaps(range))
            found.push_back(&entry->second);
    return found;
}

std::shared_ptr<Storage> MappedCopies::allocate(ByteRange range, Device& device) {
    auto storage = std::make_shared<Storage>(range);
    storage->allocateOn(device);
    return storage;
}

MappedCopy& MappedCopies::add(const std::shared_ptr<Storage>& storage, const Retired& retired) {
    storage->notes = std::make_unique<Mirror>(*storage, hostCopies_, threads_);
    const ByteRange range = storage->range;
    MappedCopy& copy = copies_.try_emplace(range.begin, storage, remedies_).first->second;
    for (const auto& node : retired) {
        const MappedCopy& earlier = node.mapped();
        if (!earlier.storage->range.overlaps(range))
            continue;
        copy.mirror().hostCopy.takeOver(earlier.mirror().hostCopy);
        copy.mirror().latent.takeOver(earlier.mirror().latent, range);
        copy.mirror().lastName = earlier.mirror().lastName;
        copy.losses.insert(earlier.losses.begin(), earlier.losses.end());
        copy.frame = earlier.frame;
    }
    copy.mirror().refresh(range);
    return copy;
}

MappedCopies::Retired MappedCopies::retire(ByteRange range) {
    Retired retired;
    for (MappedCopy* copy : overlapping(range)) {
        if (copy->mapped != nullptr)
            throw std::logic_error(fmt::format("a new mapping overlaps the one at {:#x}", copy->storage->begin()));
        auto node = copies_.extract(copy->storage->begin());
        if (copy->hasEnded() || !hostCopies_.outdated.hasAny(copy->storage->range))
            continue;
        copy->mirror().hostCopy.retire();
        retired.push_back(std::move(node));
    }
    return retired;
}

void MappedCopies::vacate(const Device& device, Device& spare) {
    std::vector<ByteRange> ranges;
    for (const auto& [begin, copy] : copies_)
        if (copy.mapped == nullptr && &copy.storage->copy.device() == &device)
            ranges.push_back(copy.storage->range);
    for (const ByteRange range : ranges)
        if (const Retired retired = retire(range); !retired.empty())
            add(allocate(range, spare), retired);
}

MappedCopy& MappedCopies::begin(MappedRange& mapped, Device& device, Device& spare) {
    const ByteRange range = mapped.range;
    const auto known = copies_.find(range.begin);
    MappedCopy* copy = known != copies_.end() ? &known->second : nullptr;
    if (copy != nullptr && copy->storage->range == range && !copy->hasEnded() &&
        &copy->storage->copy.device() == &device) {
        copy->mirror().refresh(range);
    } else {
        std::shared_ptr<Storage> storage;
        try {
            storage = allocate(range, device);
        } catch (const OutOfDeviceMemory&) {
            vacate(device, spare);
            storage = allocate(range, device);
        }
        const Retired retired = retire(range);
        for (const auto& node : retired) {
            const ByteRange old = node.mapped().storage->range;
            for (const ByteRange rest : {ByteRange{old.begin, range.begin}, ByteRange{range.end, old.end}})
                if (!rest.empty() && hostCopies_.outdated.hasAny(rest))
                    add(allocate(rest, spare), retired);
        }
        copy = &add(storage, retired);
    }
    if (!mapped.operand.block || mapped.operand.block->keptCurrent()) {
        instrumentation::watchWriters(range);
        instrumentation::markInUse(range, true);
    }
    copy->mapped = &mapped;
    copy->frame.reset();
    mapped.storage = copy->storage;
    return *copy;
}

void MappedCopies::end(MappedCopy& copy) {
    const ByteRange range = copy.storage->range;
    if (const std::optional<Block>& block = copy.mapped->operand.block; !block || block->keptCurrent())
        instrumentation::markInUse(range, false);
    if (copy.freed) {
        copies_.erase(range.begin);
        return;
    }
    copy.mapped = nullptr;
    copy.queued = {};
    copy.hostChanges.clear();
    copy.skippedSend = copy.skippedFetch = nullptr;
    copy.pointersSetOnDevice = false;
    if (hostCopies_.outdated.hasAny(range))
        copy.frame = StackFrame::holding(range.begin);
}

void MappedCopies::blockEnds(ByteRange block) {
    for (MappedCopy* copy : overlapping(block)) {
        copy->freed = anyFreed_ = true;
        copy->mirror().hostCopy.release();
        instrumentation::forgetWriters(copy->storage->range);
    }
}

void MappedCopies::dropFreed() {
    if (std::exchange(anyFreed_, false))
        std::erase_if(copies_, [](const auto& entry) { return entry.second.freed && entry.second.mapped == nullptr; });
}

} // namespace dvm
