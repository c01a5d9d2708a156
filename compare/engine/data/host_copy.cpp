#include "compare/engine/data/host_copy.h"

#include "compare/engine/instrumentation/instrumentation.h"
#include "compare/engine/values/value_rule.h"
#include "core-runtime/distributed/pending_receives.h"

#include <cstring>
#include <ranges>
#include <sys/mman.h>

namespace dvm {
namespace {

/// Runs are compared in pieces of this size, since a region usually changes either all or none of a piece.
constexpr Index pieceBytes = Index{256} << 10;

bool sameBytes(ByteRange bytes, Index offset) {
    return std::memcmp(bytesAt(bytes.begin), bytesAt(bytes.begin + offset), bytes.size()) == 0;
}

/// Page faults cost more than the copying, so a long run gets huge pages and all threads.
void copyToFreshMemory(ByteRange bytes, Index offset, int threads) {
    constexpr Index hugePage = Index{2} << 20;
    const ByteRange target{bytes.begin + offset, bytes.end + offset};
    if (bytes.size() < 2 * hugePage) {
        std::memcpy(bytesAt(target.begin), bytesAt(bytes.begin), bytes.size());
        return;
    }
    const ByteRange wholePages{roundUp(target.begin, hugePage), target.end & -hugePage};
    madvise(bytesAt(wholePages.begin), wholePages.size(), MADV_HUGEPAGE);
#pragma omp parallel for schedule(static) num_threads(threads)
    for (Address page = target.begin & -hugePage; page < target.end; page += hugePage) {
        const ByteRange part = target & ByteRange{page, page + hugePage};
        std::memcpy(bytesAt(part.begin), bytesAt(part.begin - offset), part.size());
    }
}

/// Visits the scalar members of `member` that overlap `bytes`. Here a member's offset is its address.
template <class Visit>
void forEachMemberIn(ByteRange bytes, const Member& member, const Visit& visit) {
    const dvmh::Type& type = *member.type;
    bytes = bytes & ByteRange{member.offset, member.offset + type.size};
    if (bytes.empty())
        return;
    if (type.kind == dvmh::TypeKind::Array) {
        const Index size = type.inner->size;
        for (Address item = bytes.begin - ((bytes.begin - member.offset) % size); item < bytes.end; item += size)
            forEachMemberIn(bytes, {type.inner, item, 0}, visit);
    } else if (type.kind == dvmh::TypeKind::Record) {
        for (const dvmh::Field& field : type.fields)
            forEachMemberIn(bytes, {field.type, member.offset + field.offset, field.mask}, visit);
    } else {
        visit(member);
    }
}

template <class Visit>
void forEachMemberIn(ByteRange bytes, const ArrayView& view, const Visit& visit) {
    for (Address at = view.addressOfElement(view.elementAt(bytes.begin)); at < bytes.end; at += view.element->size)
        forEachMemberIn(bytes, {view.element, at, 0}, visit);
}

/// Merges ascending ranges that touch, and passes the merged ranges on.
class RangeMerger {
public:
    explicit RangeMerger(SparseBits::Visit visit) : visit_(std::move(visit)) {}

    void add(ByteRange range) {
        if (range.begin > run_.end) {
            finish();
            run_.begin = range.begin;
        }
        run_.end = range.end;
    }

    void finish() const {
        if (!run_.empty())
            visit_(run_);
    }

private:
    SparseBits::Visit visit_;
    ByteRange run_;
};

} // namespace

HostCopy* HostCopies::firstIn(ByteRange range) const {
    auto entry = byBegin.upper_bound(range.begin);
    if (entry != byBegin.begin() && std::prev(entry)->second->storage().range.end > range.begin)
        --entry;
    return entry != byBegin.end() && entry->second->storage().range.overlaps(range) ? entry->second : nullptr;
}

HostCopy::HostCopy(Storage& storage, HostCopies& all) : storage_(storage), all_(all) {
    if (!all.withinRegion)
        instrumentation::watchWriters(storage.range);
}

HostCopy::~HostCopy() {
    if (retired_)
        return;
    release();
    if (!all_.withinRegion)
        instrumentation::forgetWriters(storage_.range);
}

bool HostCopy::hasEnded() const {
    return owner != nullptr ? owner->hasEnded() : AddressSpace::ofProgram().hasEnded(storage_);
}

void HostCopy::retire() {
    retired_ = true;
    if (aside_)
        all_.byBegin.erase(storage_.begin());
}

void HostCopy::takeOver(const HostCopy& retired) {
    const ByteRange common = storage_.range & retired.storage_.range;
    if (!retired.aside_ || common.empty())
        return;
    allocateAside();
    all_.outdated.forEachSet(common, [&](ByteRange run) {
        std::memcpy(bytesAt(run.begin + asideOffset()), bytesAt(run.begin + retired.asideOffset()), run.size());
    });
    for (Writer writer : retired.writers()) {
        writer.hull = writer.hull & common;
        writer.bytes = writer.bytes & ByteSet(common);
        if (!writer.hull.empty())
            writers_.addLast(std::move(writer));
    }
}

void HostCopy::release() {
    if (!aside_)
        return;
    const std::lock_guard lock(all_.mutex);
    all_.outdated.clear(storage_.range);
    all_.byBegin.erase(storage_.begin());
    aside_.reset();
    setAside_ = {};
}

void HostCopy::allocateAside() {
    if (aside_)
        return;
    aside_ = std::make_unique_for_overwrite<std::byte[]>(storage_.range.size());
    all_.byBegin[storage_.begin()] = this;
}

void HostCopy::setAside(ByteRange bytes) {
    allocateAside();
    copyToFreshMemory(bytes, asideOffset(), all_.threads);
    all_.outdated.set(bytes);
}

void HostCopy::deviceClaims(const Part& part, bool nameable) {
    const ByteSet bytes = part.bytes - part.operand->kept;
    const SparseBits::Visit putAside = [this](ByteRange run) { setAside(run); };
    if (const Index now = all_.outdated.clearings(); std::exchange(clearings_, now) != now)
        setAside_ = {};
    (bytes - setAside_).forEachRun([&](ByteRange run) { all_.outdated.forEachUnset(run, putAside); });
    setAside_ |= bytes;
    noteWriter(part, bytes, nameable);
}

/// In a series of such executions only the first sets values aside, so the others cost no more than in a normal run.
void HostCopy::deviceClaimsAlone(const Part& part, bool nameable) {
    const ByteSet lasting = part.bytes - part.operand->kept - part.operand->local;
    const ByteSet fresh = lasting - saved_;
    const ByteSet guarded = (fresh | liveInputs_) & lasting & part.operand->in;
    fresh.forEachRun([this](ByteRange run) { setAside(run); });
    dropDeviceValues(part.bytes - lasting);
    noteWriter(part, lasting, nameable);
    deviceOnly_ |= part.bytes;
    saved_ |= lasting;
    liveInputs_ |= guarded;
}

void HostCopy::fetchDeviceOnly(const ByteSet& bytes) {
    const ByteSet lacking = bytes & deviceOnly_;
    if (lacking.empty())
        return;
    std::vector<ByteRange> rewritten;
    RangeMerger merger([&](ByteRange run) { rewritten.push_back(run); });
    (lacking & liveInputs_).forEachRun([&](ByteRange run) {
        if (!sameBytes(run, asideOffset()))
            forEachMemberIn(run, writerAt(run.begin)->operand.view, [&](const Member& member) {
                if (const ByteRange place = ByteRange{member.offset, member.offset + member.type->size} & run;
                    !sameBytes(place, asideOffset()))
                    merger.add(place);
            });
    });
    merger.finish();
    // A region claims all that is mapped, so the host may well have written a part of it, even with the old values.
    const ByteSet hostsOwn = owner != nullptr ? currentAmong(lacking) : ByteSet();
    storage_.download(lacking - unite(rewritten) - hostsOwn - PendingReceives::ofProgram().within(lacking.hull()));
    for (ByteSet* set : {&deviceOnly_, &saved_, &liveInputs_})
        *set -= lacking;
}

void HostCopy::noteName(const Part& part) {
    const ByteRange hull = part.bytes.hull();
    if (std::ranges::none_of(writers(), [&](const Writer& writer) { return (writer.hull & hull) == hull; }))
        writers_.addFirst({part.execution, *part.operand, false, storage_.range, {}});
}

/// Values that an earlier mapping has lost stay with the directive that lost them.
void HostCopy::dropMapping(const Part& part) {
    ByteSet lost;
    for (const Writer& writer : writers())
        if (!writer.dropped)
            lost |= writer.bytes;
    noteWriter(part, lost, true, true);
}

void HostCopy::noteWriter(const Part& part, const ByteSet& bytes, bool nameable, bool dropped) {
    if (bytes.empty())
        return;
    Writer writer{part.execution, *part.operand, nameable, bytes.hull(), bytes, dropped};
    writers_.absorbEarlier(writer);
    dropDeviceValues(bytes);
    writers_.addLast(std::move(writer));
}

void HostCopy::markWrong(const ByteSet& bytes) {
    bytes.forEachRun([&](ByteRange run) {
        setAside(run);
        for (std::byte& byte : std::span(bytesAt(run.begin + asideOffset()), run.size()))
            byte = ~byte;
    });
}

/// Bytes with newer values on the device stay outdated, since even the fixed program's host would have old values.
void HostCopy::unmarkWrong(const ByteSet& bytes) {
    (bytes - storage_.coherence.staleOnHost()).forEachRun([&](ByteRange run) { all_.outdated.clear(run); });
}

ByteSet HostCopy::currentAmong(const ByteSet& bytes) const {
    if (bytes.empty() || writers().empty())
        return bytes;
    ByteSetBuilder current(writers().back().operand.view.folding());
    const SparseBits::Visit add = [&](ByteRange run) { current.add(run); };
    bytes.forEachRun([&](ByteRange run) { all_.outdated.forEachUnset(run, add); });
    return current.finish();
}

void HostCopy::becomesCurrent(const ByteSet& bytes, const ByteSet& wrong) {
    if (aside_)
        (wrong.empty() ? bytes : bytes - wrong).forEachRun([&](ByteRange run) { all_.outdated.clearUncounted(run); });
    if (!setAside_.empty())
        setAside_ -= bytes;
    dropDeviceValues(bytes);
}

void HostCopy::dropDeviceValues(const ByteSet& bytes) {
    for (ByteSet* set : {&deviceOnly_, &saved_, &liveInputs_})
        if (!set->empty())
            *set -= bytes;
    writers_.drop(bytes);
}

const Writer* HostCopy::writerAt(Address address) const {
    for (const Writer& writer : std::views::reverse(writers()))
        if (writer.hull.contains(address))
            return &writer;
    return nullptr;
}

void HostCopy::forEachStale(ByteRange range, const SparseBits::Visit& visit, bool readIsPending) {
    if (!aside_)
        return;
    all_.outdated.forEachSet(range & storage_.range, [&](ByteRange run) {
        while (!run.empty()) {
            const Writer& writer = *writerAt(run.begin);
            const ByteRange piece{run.begin, std::min({run.end, writer.hull.end, roundUp(run.begin + 1, pieceBytes)})};
            if (!deviceOnly_.empty() && !(deviceOnly_ & ByteSet(piece)).empty())
                (saved_ & ByteSet(piece)).forEachRun([&](ByteRange own) {
                    examineDeviceOnly(writer.operand.view, own, visit);
                });
            else if (sameBytes(piece, asideOffset()))
                all_.outdated.clear(piece);
            else
                examine(writer.operand.view, piece, visit, readIsPending);
            run.begin = piece.end;
        }
    });
}

ByteSet HostCopy::staleAmong(const ByteSet& bytes, const Folding& folding, std::string& example) {
    ByteSetBuilder stale(folding);
    bytes.forEachRun([&](ByteRange run) {
        if (all_.outdated.hasAny(run))
            forEachStale(run, [&](ByteRange values) {
                if (example.empty())
                    example = describe(values.begin);
                stale.add(values);
            });
    });
    dropCache();
    return stale.finish();
}

void HostCopy::forgetUnchanged(ByteRange range) {
    if (!aside_ || !deviceOnly_.empty())
        return;
    all_.outdated.forEachSet(range & storage_.range, [&](ByteRange run) {
        if (sameBytes(run, asideOffset())) {
            all_.outdated.clear(run);
            return;
        }
        forEachMemberIn(run, writerAt(run.begin)->operand.view, [&](const Member& member) {
            if (const ByteRange place = run & ByteRange{member.offset, member.offset + member.type->size};
                sameBytes(place, asideOffset()))
                all_.outdated.clear(place);
        });
    });
}

/// The device's copy holds what the host computed, so a value that differs from it was written unobserved, for example
/// by a signal handler or a network card.
void HostCopy::examine(const ArrayView& view, ByteRange bytes, const SparseBits::Visit& visit, bool readIsPending) {
    constexpr Index widestNumber = 32;
    const ByteRange around = ByteRange{bytes.begin - widestNumber, bytes.end + widestNumber} & storage_.range;
    const Index deviceOffset = cacheDeviceValues(around);
    RangeMerger stale(visit);
    RangeMerger rewritten([&](ByteRange run) { all_.outdated.clear(run); });
    forEachMemberIn(bytes, view, [&](const Member& member) {
        const ByteRange whole{member.offset, member.offset + member.type->size};
        const ByteRange place = whole & around;
        const ByteRange onDevice{(whole & bytes).begin + deviceOffset, (whole & bytes).end + deviceOffset};
        if (readIsPending && !sameBytes(place, deviceOffset))
            rewritten.add(place);
        else if (!sameBytes(onDevice, asideOffset() - deviceOffset) &&
                 (place != whole ||
                  !agree(member, whole.begin + deviceOffset, whole.begin + asideOffset(), noTolerance)))
            stale.add(place == whole ? whole : whole & bytes);
    });
    stale.finish();
    rewritten.finish();
}

/// For bytes that only the device has computed, the host's memory is as in a normal run. A value is stale if the host
/// has not changed it and the device has.
void HostCopy::examineDeviceOnly(const ArrayView& view, ByteRange bytes, const SparseBits::Visit& visit) {
    const Index deviceOffset = cacheDeviceValues(bytes);
    RangeMerger stale(visit);
    forEachMemberIn(bytes, view, [&](const Member& member) {
        const ByteRange place{member.offset, member.offset + member.type->size};
        if ((place & bytes) == place && sameBytes(place, asideOffset()) &&
            !agree(member, place.begin, place.begin + deviceOffset, noTolerance))
            stale.add(place);
    });
    stale.finish();
}

Index HostCopy::cacheDeviceValues(ByteRange bytes) {
    if (!cache_) {
        cache_ = std::make_unique_for_overwrite<std::byte[]>(storage_.range.size());
        cachedChunks_.assign(chunkCount(storage_.range), false);
    }
    const Index offset = addressOf(cache_.get()) - storage_.begin();
    Index first = (bytes.begin - storage_.begin()) / chunkBytes;
    const Index last = (bytes.end - 1 - storage_.begin()) / chunkBytes;
    while (first <= last && cachedChunks_[first])
        ++first;
    if (first <= last) {
        storage_.peek(ByteSet({chunkOf(storage_.range, first).begin, chunkOf(storage_.range, last).end}), offset);
        std::fill(cachedChunks_.begin() + first, cachedChunks_.begin() + last + 1, true);
    }
    return offset;
}

void HostCopy::dropCache() {
    cache_.reset();
}

std::string HostCopy::describe(Address address) const {
    const ArrayView& view = writerAt(address)->operand.view;
    const Index number = view.elementAt(address);
    const bool isDeviceOnly = cache_ && !(deviceOnly_ & ByteSet({address, address + 1})).empty();
    const Index deviceOffset = isDeviceOnly ? addressOf(cache_.get()) - storage_.begin() : 0;
    std::string text;
    forEachMemberIn({address, address + 1}, view, [&](Member member) {
        const Address place = std::exchange(member.offset, member.offset - view.addressOfElement(number));
        if (text.empty() && !agree(member, place + deviceOffset, place + asideOffset(), noTolerance))
            text = view.spell(number) + spellMember(*view.element, member) + " is " +
                   spellValue(member, place + asideOffset()) + " on the CPU, " +
                   spellValue(member, place + deviceOffset) + " on the device";
    });
    return text;
}

} // namespace dvm
