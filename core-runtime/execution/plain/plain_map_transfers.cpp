#include "core-runtime/execution/plain/plain_map_transfers.h"

#include "core-runtime/data/device_addresses.h"

#include <cstring>
#include <ranges>

namespace dvm {
namespace {

constexpr Index mostCachedBytes = 4096;

/// Remembers enough of the device's values that most loans need not wait for the device.
struct MappedStorage final : Storage {
    explicit MappedStorage(ByteRange bytes)
        : Storage(bytes), cache(bytes.size() <= mostCachedBytes ? bytes.size() : 0) {}

    static MappedStorage& of(Storage& storage) { return static_cast<MappedStorage&>(storage); }

    /// Added to a host address, it gives the address in the cache.
    [[nodiscard]] Index cacheOffset() const { return addressOf(cache.data()) - range.begin; }
    /// Whether the device may hold values that neither the host nor the cache has had.
    [[nodiscard]] bool hasNewValues() const { return written || DeviceAddresses::ofProgram().exposes(range.begin); }

    void noteWrite() {
        const QueueNumber queue = copy.device().queue();
        writingQueue = written && writingQueue != noQueue && writingQueue != queue ? allQueues : queue;
        written = true;
    }

    /// Whether a download in the current queue is sure to see all writes so far.
    [[nodiscard]] bool writesComeFirst() const {
        return writingQueue == noQueue || writingQueue == copy.device().queue();
    }

    std::vector<std::byte> cache; ///< The device's bytes, if they are few.
    bool written = false;
    QueueNumber writingQueue = noQueue; ///< `allQueues` if there are several.
};

void copyRuns(const ByteSet& bytes, Index fromOffset, Index toOffset) {
    bytes.forEachRun([&](ByteRange run) {
        std::memcpy(bytesAt(run.begin + toOffset), bytesAt(run.begin + fromOffset), run.size());
    });
}

bool differs(ByteRange bytes, Index offset) {
    return std::memcmp(bytesAt(bytes.begin), bytesAt(bytes.begin + offset), bytes.size()) != 0;
}

/// Puts the device's values into the host's memory, and returns the bytes that were there, unless they may stay.
///
/// A large range that the device has not written is taken to be equal on both sides. If the host has changed it, the
/// program lacks a directive, which comparison reports.
std::vector<std::byte> lend(const Loan& loan) {
    MappedStorage& storage = MappedStorage::of(loan.part.storage);
    const ByteRange hull = loan.part.bytes.hull();
    const bool cached = !storage.cache.empty();
    storage.copy.device().awaitDownloadsTo(hull);
    if (cached && storage.hasNewValues()) {
        CopyList copies;
        storage.addTo(copies, ByteSet(storage.range), storage.cacheOffset());
        copies.download();
        storage.written = !storage.writesComeFirst();
        storage.coherence.noteHostAccess();
    }
    if (!loan.written && !(cached ? differs(hull, storage.cacheOffset()) : storage.hasNewValues()))
        return {};
    std::vector<std::byte> own(bytesAt(hull.begin), bytesAt(hull.end));
    if (cached)
        copyRuns(loan.part.bytes, storage.cacheOffset(), 0);
    else
        storage.download(loan.part.bytes);
    return own;
}

void sendBack(const Loan& loan) {
    MappedStorage& storage = MappedStorage::of(loan.part.storage);
    const bool cached = !storage.cache.empty();
    if (cached && !differs(loan.part.bytes.hull(), storage.cacheOffset()))
        return;
    storage.upload(loan.part.bytes);
    if (cached)
        copyRuns(loan.part.bytes, 0, storage.cacheOffset());
    else
        storage.noteWrite();
}

} // namespace

void PlainMapTransfers::beginMapping(MappedRange& mapped) {
    auto storage = std::make_shared<MappedStorage>(mapped.range);
    if (mapped.suppliedMemory != 0) {
        storage->copy =
            DeviceBuffer::viewOf(*device_, {mapped.suppliedMemory, mapped.suppliedMemory + mapped.range.size()});
        storage->shift = mapped.suppliedMemory - mapped.range.begin;
    } else {
        storage->allocateOn(*device_);
        // The cache must give the device's garbage too.
        storage->written = !storage->cache.empty();
    }
    mapped.storage = std::move(storage);
}

void PlainMapTransfers::copyToDevice(std::span<const Part> parts, CopyReason reason) {
    CopyList copies;
    for (const Part& part : parts) {
        if (observer_ != nullptr)
            observer_->copyingMapped(part, true, reason);
        part.storage.addTo(copies, part.bytes);
    }
    copies.upload();
    for (const Part& part : parts) {
        MappedStorage& storage = MappedStorage::of(part.storage);
        storage.written &= part.bytes.size() < storage.range.size();
        storage.coherence.noteHostAccess();
        if (storage.hasNewValues())
            storage.noteWrite();
        if (!storage.cache.empty())
            copyRuns(part.bytes, 0, storage.cacheOffset());
    }
}

void PlainMapTransfers::copyToHost(std::span<const Part> parts, CopyReason reason) {
    CopyList copies;
    for (const Part& part : parts) {
        if (observer_ != nullptr)
            observer_->copyingMapped(part, false, reason);
        MappedStorage& storage = MappedStorage::of(part.storage);
        storage.addTo(copies, part.bytes);
        if (storage.cache.empty() && part.bytes.size() == storage.range.size())
            storage.written = false;
        storage.coherence.noteHostAccess();
    }
    copies.downloadLater();
}

void PlainMapTransfers::fillWithZeros(const Part& part) {
    const ByteRange hull = part.bytes.hull();
    device_->fillWithZeros({hull.begin + part.storage.shift, hull.end + part.storage.shift});
    deviceMayWrite(part.storage);
}

void PlainMapTransfers::reportAbsent(const Absence& absence) {
    if (absence.kind != Absence::Kind::BeyondObject)
        throw Fault(*absence.clause.execution.place, absence.message);
}

void PlainMapTransfers::borrow(std::span<const Loan> loans) {
    for (const Loan& loan : loans)
        saved_.push_back(lend(loan));
}

/// Loans may overlap, so nothing is restored until all has been sent.
void PlainMapTransfers::giveBack(std::span<const Loan> loans) {
    for (const Loan& loan : loans)
        if (loan.written)
            sendBack(loan);
    for (const Loan& loan : std::views::reverse(loans)) {
        std::ranges::copy(saved_.back(), bytesAt(loan.part.bytes.hull().begin));
        saved_.pop_back();
    }
}

void PlainMapTransfers::deviceMayWrite(Storage& storage) {
    MappedStorage::of(storage).noteWrite();
}

void PlainMapTransfers::await(QueueNumber awaited, QueueNumber waiting, Execution /*execution*/) {
    device_->await(awaited, waiting);
    // The host runs ahead of kernels that are in no queue too, which a timer after this wait must not see.
    if (awaited == allQueues && waiting == noQueue)
        device_->wait();
}

} // namespace dvm
