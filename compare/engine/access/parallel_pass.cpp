#include "compare/engine/access/parallel_pass.h"

#include "compare/engine/access/byte_marks.h"
#include "compare/engine/access/in_parallel.h"
#include "compare/engine/access/instrumented_run.h"
#include "compare/engine/access/shared_cells.h"
#include "core-runtime/devices/host_kernel.h"

#include <algorithm>
#include <mutex>

namespace dvm {
namespace {

/// What all workers know of one area. A writable one has cells, and the first access to another creates its marks.
struct SharedArea {
    std::once_flag opening;
    bool accessed = false;
    std::optional<SharedCells> cells;
    std::optional<ByteMarks> reads;
};

/// The part of the pass that its workers share.
struct SharedState {
    const ScratchMemory& memory;
    std::vector<char> wanted;
    /// For each area, the bitwise or of the numbers that its granule must divide.
    std::vector<std::atomic<Index>>& multiples;
    bool concurrent;
    std::vector<SharedArea> areas{memory.areas().size()};
    std::atomic<bool> abandoned = false;
    std::atomic<bool> needsFinerGranules = false;
    std::optional<WorkMemory> cellMemory{};

    /// One block serves all areas, so that many small ones get huge pages too.
    void createCells() {
        const auto granuleOf = [&](const ScratchArea& area) {
            return multiples[area.number] & -multiples[area.number];
        };
        Index bytes = 0;
        for (const ScratchArea& area : memory.areas())
            bytes += area.writable ? SharedCells::bytesFor(area, granuleOf(area)) : 0;
        std::byte* next = cellMemory.emplace(bytes, WorkMemory::Contents::Zeros).data();
        for (const ScratchArea& area : memory.areas())
            if (area.writable) {
                areas[area.number].cells.emplace(area, granuleOf(area), concurrent, next);
                next += SharedCells::bytesFor(area, granuleOf(area));
            }
    }
};

/// How atomic accesses have used one area.
struct AtomicUses {
    bool contended = false; ///< Several iterations have accessed one cell.
    bool unordered = false;
    bool observed = false;
    bool reads = false;
    bool stores = false; ///< Without having read the value.

    void add(const AtomicUses& other) {
        contended |= other.contended;
        unordered |= other.unordered;
        observed |= other.observed;
        reads |= other.reads;
        stores |= other.stores;
    }
};

/// Runs one range of the iterations.
class alignas(128) PassWorker final : AccessObserver {
public:
    PassWorker(SharedState& shared, Interval iterations, bool takesAllBranches)
        : shared_(shared), iterations_(iterations), run_(shared.memory), areas_(shared.areas.size()) {
        run_.takesAllBranches = takesAllBranches;
        run_.prepare(this, {}, hasLoopsToTrace(shared.memory.step()) ? &lanes_ : nullptr);
    }

    void run() {
        if (!run_.runTentatively(iterations_) || !lanes_.conflicts().empty()) {
            shared_.abandoned = true;
            return;
        }
        for (const PendingRead& read : pendingReads_)
            read.mark();
    }

    [[nodiscard]] const InstrumentedRun& instrumented() const { return run_; }
    [[nodiscard]] const LaneTracer& lanes() const { return lanes_; }
    [[nodiscard]] const AtomicUses& atomicsIn(const ScratchArea& area) const { return areas_[area.number].atomics; }

private:
    struct OwnArea {
        SharedCells* cells = nullptr;
        ByteMarks* reads = nullptr;
        AtomicUses atomics;
    };

    /// Most sites read adjacent elements one after the other, and those are marked together.
    struct PendingRead {
        ByteMarks* marks = nullptr;
        ByteRange offsets;

        void mark() const {
            if (marks != nullptr)
                marks->mark(offsets.begin, offsets.size());
        }
    };

    [[nodiscard]] bool wants(const ScratchArea& area) const override { return shared_.wanted[area.number] != 0; }

    void onAccess(const Access& access) override {
        OwnArea& area = areas_[access.state.area->number];
        if (area.cells == nullptr && area.reads == nullptr) [[unlikely]]
            open(*access.state.area, area);
        if (area.reads != nullptr) {
            noteRead(access, *area.reads);
            return;
        }
        const Index granule = area.cells->granule();
        const bool isPlain = !dvmh::isAtomic(access.state.site->role);
        if (access.bytes != granule || (access.offset & (granule - 1)) != 0 || !isPlain) [[unlikely]]
            noteAnyAccess(access, area);
        else if (area.cells->note(access.offset, access.iteration, access.write, true).inConflict())
            run_.abandon();
        if (shared_.abandoned.load(std::memory_order_relaxed)) [[unlikely]]
            run_.abandon();
    }

    [[gnu::noinline]] void open(const ScratchArea& area, OwnArea& own) {
        SharedArea& shared = shared_.areas[area.number];
        std::call_once(shared.opening, [&] {
            shared.accessed = true;
            try {
                if (!area.writable)
                    shared.reads.emplace(area.range.size());
            } catch (const Fault&) {
                shared_.abandoned = true;
            }
        });
        if (!shared.cells && !shared.reads)
            run_.abandon();
        own = {.cells = shared.cells ? &*shared.cells : nullptr, .reads = shared.reads ? &*shared.reads : nullptr};
    }

    void noteRead(const Access& access, ByteMarks& marks) {
        if (access.state.number >= std::ssize(pendingReads_)) [[unlikely]]
            pendingReads_.resize(access.state.number + 1);
        PendingRead& pending = pendingReads_[access.state.number];
        const ByteRange offsets{access.offset, access.offset + access.bytes};
        if (pending.marks == &marks && offsets.begin <= pending.offsets.end && pending.offsets.begin <= offsets.end) {
            pending.offsets = {std::min(pending.offsets.begin, offsets.begin),
                               std::max(pending.offsets.end, offsets.end)};
        } else {
            pending.mark();
            pending = {&marks, offsets};
        }
    }

    [[gnu::noinline]] void noteAnyAccess(const Access& access, OwnArea& area) {
        const Index granule = area.cells->granule();
        if (((access.offset | access.bytes) & (granule - 1)) != 0) {
            shared_.multiples[access.state.area->number] |= access.offset | access.bytes;
            shared_.needsFinerGranules = true;
            run_.abandon();
        }
        const dvmh::Role role = access.state.site->role;
        if (dvmh::isAtomic(role))
            noteAtomic(access, area.atomics);
        for (Index offset = access.offset; offset < access.offset + access.bytes; offset += granule) {
            const Cell cell = area.cells->note(offset, access.iteration, access.write, !dvmh::isAtomic(role));
            const bool contended = dvmh::isAtomic(role) && cell.has(Cell::Written | Cell::Shared);
            area.atomics.contended |= contended;
            if (cell.inConflict() || (contended && role == dvmh::Role::AtomicObserved))
                run_.abandon();
        }
    }

    void noteAtomic(const Access& access, AtomicUses& uses) {
        const Address address = access.state.area->range.begin + access.offset;
        uses.unordered |= access.state.site->role == dvmh::Role::AtomicUnordered;
        uses.observed |= access.state.site->role == dvmh::Role::AtomicObserved;
        uses.reads |= !access.write;
        uses.stores |= access.write && latestAtomicRead_ != address;
        latestAtomicRead_ = access.write ? 0 : address;
    }

    SharedState& shared_;
    Interval iterations_;
    InstrumentedRun run_;
    LaneTracer lanes_;
    std::vector<OwnArea> areas_;
    std::vector<PendingRead> pendingReads_; ///< By the number of the site.
    Address latestAtomicRead_ = 0;
};

/// Gives nothing if the order of atomic accesses may have changed the footprint.
std::optional<AtomicOrder> atomicOrderOf(const std::deque<PassWorker>& workers, const ScratchMemory& memory) {
    AtomicOrder order;
    for (const PassWorker& worker : workers)
        order.add(worker.lanes().atomicOrder());
    for (const ScratchArea& area : memory.areas()) {
        AtomicUses uses;
        for (const PassWorker& worker : workers)
            uses.add(worker.atomicsIn(area));
        if (uses.contended && (uses.observed || (uses.reads && uses.stores)))
            return std::nullopt;
        if (uses.contended && uses.unordered)
            for (const Operand* name : memory.step().namesOf(*area.storage, dvmh::Written))
                order.variables.insert(name->name());
    }
    return order;
}

Footprint takeFootprint(SharedState& shared, int threads) {
    struct Part {
        const ScratchArea* area;
        Index number;
        Footprint::Accesses accesses{};
    };
    std::vector<Part> parts;
    for (const ScratchArea& area : shared.memory.areas()) {
        const SharedArea& record = shared.areas[area.number];
        if (!record.accessed)
            continue;
        const Index count = record.cells ? record.cells->partCount() : record.reads->partCount();
        for (Index number = 0; number < count; ++number)
            parts.push_back({&area, number});
    }
    forEachInParallel(std::ssize(parts), shared.concurrent ? threads : 1, [&](Index number) {
        Part& part = parts[number];
        SharedArea& record = shared.areas[part.area->number];
        if (record.cells)
            part.accesses = record.cells->takePart(part.number);
        else
            part.accesses.read = record.reads->gather(part.number, part.area->storage->range.begin,
                                                      footprintFolding(part.area->operand->view));
    });
    Footprint footprint;
    for (Part& part : parts) {
        const auto [entry, isNew] = footprint.ofStorage.try_emplace(part.area->storage->range.begin);
        if (isNew) {
            entry->second = std::move(part.accesses);
        } else {
            entry->second.read |= part.accesses.read;
            entry->second.written |= part.accesses.written;
        }
    }
    shared.cellMemory->limitChangesTo({});
    return footprint;
}

/// The iterations of one of `count` workers.
Interval shareOf(Index worker, Index count, const ScratchMemory& memory) {
    const Index iterations = memory.step().space.iterations;
    return {iterations * worker / count, (iterations * (worker + 1) / count) - 1};
}

/// Calls `work` with each worker's number. A crash ends only the tentative run that it happens in.
void runWorkers(const KernelCall& call, Index count, int threads, std::function<void(Index)> work) {
    const auto runOne = [](const dvmh::Launch*, dvmh::Word worker, void* function) {
        (*static_cast<decltype(work)*>(function))(worker);
    };
    const CrashHandler usual = onKernelCrash([](const dvmh::Place&, KernelFailure) { InstrumentedRun::abandonHere(); });
    runOnHost({runOne, [](const dvmh::Launch*) {}, 0}, call, count, count > 1 ? threads : 1, &work);
    onKernelCrash(usual);
}

} // namespace

std::optional<FaultlessRun> runInParallel(const ScratchMemory& memory, const std::vector<const Storage*>& traced,
                                          bool takesAllBranches, int threads) {
    std::vector<std::atomic<Index>> multiples(memory.areas().size());
    for (const ScratchArea& area : memory.areas())
        multiples[area.number] = std::max<Index>(area.operand->view.element->size, 1);
    const Index count = std::min<Index>(threads, memory.step().space.iterations);
    for (;;) {
        SharedState shared{memory, memory.recordedAreas(traced), multiples, count > 1};
        shared.createCells();
        std::deque<PassWorker> workers;
        for (Index number = 0; number < count; ++number)
            workers.emplace_back(shared, shareOf(number, count, memory), takesAllBranches);
        runWorkers(workers.front().instrumented().call(), count, threads, [&](Index number) { workers[number].run(); });
        if (shared.needsFinerGranules)
            continue;
        const std::optional<AtomicOrder> order = shared.abandoned ? std::nullopt : atomicOrderOf(workers, memory);
        if (!order)
            return std::nullopt;
        FaultlessRun faultless{takeFootprint(shared, threads), *order};
        for (const PassWorker& worker : workers)
            faultless.accesses += worker.instrumented().plainAccesses();
        return faultless;
    }
}

bool observeInParallel(const ScratchMemory& memory, AccessObserver& observer, int threads) {
    struct alignas(128) Worker : InstrumentedRun {
        using InstrumentedRun::InstrumentedRun;
    };
    const Index count = std::min<Index>(threads, memory.step().space.iterations);
    std::deque<Worker> workers;
    for (Index number = 0; number < count; ++number)
        workers.emplace_back(memory).prepare(&observer, {}, nullptr);
    std::atomic<bool> finished = true;
    runWorkers(workers.front().call(), count, threads, [&](Index number) {
        if (!workers[number].runTentatively(shareOf(number, count, memory)))
            finished = false;
    });
    return finished;
}

} // namespace dvm
