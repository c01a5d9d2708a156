#include "compare/engine/access/access_proof.h"

#include "compare/engine/access/dependence_lengths.h"
#include "compare/engine/access/in_parallel.h"
#include "compare/engine/access/private_proof.h"

#include <algorithm>
#include <atomic>
#include <set>

namespace dvm {
namespace {

bool isZero(const SymbolDistance& distance) {
    return std::ranges::count(distance, 0) == std::ssize(distance);
}

/// Proves the accesses to one storage.
class StorageProof {
public:
    StorageProof(const SymbolicRun& run, const StepRun& step, const ScratchArea& area)
        : run_(run), step_(step), name_(*area.operand) {
        for (const SymbolicAccess& access : run.accesses) {
            const auto isRepeatedBy = [&](const SymbolicAccess* earlier) {
                return earlier->place == access.place && earlier->write == access.write &&
                       earlier->loops == access.loops && (earlier->certain || !access.certain);
            };
            if (access.area == &area && std::ranges::none_of(accesses_, isRepeatedBy))
                accesses_.push_back(&access);
        }
    }

    /// Returns false if the iterations may conflict, or if some access has no simple shape.
    bool addTo(AccessProof& proof) {
        const Folding folding = footprintFolding(name_.view);
        Footprint::Accesses possible;
        Footprint::Accesses certain;
        for (const SymbolicAccess* access : accesses_) {
            if (!access->write)
                continue;
            std::optional<ByteSet> bytes = access->place.covered(folding);
            const auto isApart = [&](const Write& other) {
                return orderOf(*other.access, *access) == Order::SameIteration;
            };
            if (!bytes)
                return false;
            writes_.push_back({access, std::move(*bytes), followsOpposite(*access)});
            if (!std::ranges::all_of(writes_, isApart))
                return false;
            possible.written |= writes_.back().bytes;
            certain.written |= access->certain ? writes_.back().bytes : ByteSet();
        }
        for (const SymbolicAccess* access : accesses_)
            if (!access->write && !addRead(*access, folding, possible.read, certain.read))
                return false;
        proof.exact = proof.exact && possible.written.size() == certain.written.size() &&
                      possible.read.size() == certain.read.size();
        proof.footprint.ofStorage[name_.storage->range.begin] = std::move(possible);
        return true;
    }

private:
    /// Which iteration writes the bytes that an access shares with a write.
    enum class Order : char {
        SameIteration, ///< Also if they share none.
        Earlier,
        Later,
        Unknown, ///< They may conflict.
    };

    struct Write {
        const SymbolicAccess* access;
        ByteSet bytes;
        bool followsRead;
    };

    /// Whether its iteration is sure to have written what it reads, or to have read what it writes.
    [[nodiscard]] bool followsOpposite(const SymbolicAccess& access) const {
        return std::ranges::any_of(accesses_, [&](const SymbolicAccess* earlier) {
            return earlier < &access && earlier->certain && earlier->write != access.write &&
                   earlier->place == access.place;
        });
    }

    /// Whether the step's declared dependences order a read and a write that lie so far apart.
    [[nodiscard]] bool isDeclared(const SymbolDistance& distance) const {
        if (step_.step.carried.count == 0)
            return false;
        Relation relation{.earlier = {.write = false}, .later = {.write = true}};
        auto next = distance.begin();
        for (const IterationSpace::Axis& axis : step_.space.axes)
            relation.least.push_back(axis.count > 1 ? *next++ : 0);
        relation.greatest = relation.least;
        const Conflict conflict{.operand = &name_, .relations = {relation}};
        return uncoveredRelations(conflict, step_).empty();
    }

    [[nodiscard]] Order orderOf(const SymbolicAccess& access, const SymbolicAccess& write) const {
        if (mayConflictInLanes(access, write, run_, step_.step))
            return Order::Unknown;
        if (run_.axes.empty())
            return Order::SameIteration;
        const auto meetings = findMeetings(access.place, write.place, {}, run_.axes);
        if (meetings && std::ranges::all_of(*meetings, isZero))
            return Order::SameIteration;
        if (!meetings || !std::ranges::all_of(*meetings, [&](const SymbolDistance& d) { return isDeclared(d); }))
            return Order::Unknown;
        // The set is sorted as the iterations are.
        const SymbolDistance zero(run_.axes.size());
        if (*meetings->begin() > zero)
            return Order::Later;
        return *meetings->rbegin() < zero ? Order::Earlier : Order::Unknown;
    }

    /// Adds the bytes that the access may read before the step has written them, and those that it is sure to.
    bool addRead(const SymbolicAccess& read, const Folding& folding, ByteSet& possible, ByteSet& certain) const {
        std::optional<ByteSet> mayRead = followsOpposite(read) ? ByteSet() : read.place.covered(folding);
        if (!mayRead)
            return false;
        ByteSet mustRead = read.certain ? *mayRead : ByteSet();
        for (const Write& write : writes_) {
            const Order order = orderOf(read, *write.access);
            if (order == Order::Unknown)
                return false;
            if (order == Order::Earlier && write.access->certain)
                *mayRead = *mayRead - write.bytes;
            if (order == Order::Earlier || (order == Order::SameIteration && !write.followsRead))
                mustRead = mustRead - write.bytes;
        }
        possible |= *mayRead;
        certain |= mustRead;
        return true;
    }

    const SymbolicRun& run_;
    const StepRun& step_;
    const Operand& name_;
    std::vector<const SymbolicAccess*> accesses_; ///< In the order of an iteration, without repeats.
    std::vector<Write> writes_;
};

std::optional<AccessProof> provePiece(const FormulaInputs& inputs, const IterationSpace& space,
                                      const std::set<const Storage*>& traced) {
    const StepRun& step = inputs.step;
    const std::optional<SymbolicRun> run = evaluateFormulas(inputs, space);
    if (!run || !provePrivateArrays(*run, step.step))
        return std::nullopt;
    // The number of accesses bounds the terms of a sum, and so its tolerance.
    constexpr Index mostAccesses = Index{1} << 44;
    AccessProof proof{.exact = run->countIsTight || step.reductions.empty(),
                      .accesses = std::min(run->accessesPerIteration, (mostAccesses / step.space.iterations) + 1) *
                                  space.iterations};
    for (const SymbolicAccess& access : run->accesses) {
        const ScratchArea* area = access.area;
        if (area != nullptr && (area->writable || traced.contains(area->storage)) &&
            !proof.footprint.ofStorage.contains(area->range.begin) && !StorageProof(*run, step, *area).addTo(proof))
            return std::nullopt;
    }
    return proof;
}

/// Adds the proof for other iterations. Returns false if those conflict with the ones so far.
bool joinProofs(AccessProof& proof, const AccessProof& other) {
    proof.exact &= other.exact;
    proof.accesses += other.accesses;
    for (const auto& [begin, theirs] : other.footprint.ofStorage) {
        Footprint::Accesses& ours = proof.footprint.ofStorage[begin];
        if (!(theirs.written & ours.written).empty() || !(theirs.written & ours.read).empty() ||
            !(theirs.read & ours.written).empty())
            return false;
        ours.read |= theirs.read;
        ours.written |= theirs.written;
    }
    return true;
}

/// Proves the iterations at each position of the `fixed` axes by themselves.
std::optional<AccessProof> proveInPieces(const FormulaInputs& inputs, const std::vector<int>& fixed,
                                         const std::set<const Storage*>& traced, int threads) {
    const IterationSpace& space = inputs.step.space;
    Index pieces = 1;
    for (const int axis : fixed)
        pieces *= space.axes[axis].count;
    const auto pieceAt = [&](Index number) {
        Box positions;
        for (const IterationSpace::Axis& axis : space.axes)
            positions.push_back({0, axis.count - 1});
        for (auto axis = fixed.rbegin(); axis != fixed.rend(); number /= space.axes[*axis++].count)
            positions[*axis].first = positions[*axis].last = number % space.axes[*axis].count;
        return space.piece(positions);
    };
    // Running a piece with fewer accesses costs less than proving it.
    constexpr Index accessesWorthProof = 2000;
    constexpr Index piecesPerBatch = 64;
    const std::optional<AccessProof> sample = provePiece(inputs, pieceAt(0), traced);
    if (!sample || (pieces > piecesPerBatch && sample->accesses < accessesWorthProof))
        return std::nullopt;
    std::vector<AccessProof> batches(divideUp(pieces, piecesPerBatch));
    std::atomic<bool> holds = true;
    forEachInParallel(std::ssize(batches), threads, [&](Index batch) {
        const Index end = std::min((batch + 1) * piecesPerBatch, pieces);
        for (Index number = batch * piecesPerBatch; number < end && holds; ++number)
            if (const auto piece = provePiece(inputs, pieceAt(number), traced);
                !piece || !joinProofs(batches[batch], *piece))
                holds = false;
    });
    AccessProof proof;
    const auto joins = [&](const AccessProof& batch) { return joinProofs(proof, batch); };
    return holds && std::ranges::all_of(batches, joins) ? std::optional(std::move(proof)) : std::nullopt;
}

} // namespace

std::optional<AccessProof> proveAccesses(const StepRun& step, const std::vector<const Storage*>& traced,
                                         Knowledge knowledge, int threads) {
    if (step.step.formulas.count == 0)
        return std::nullopt;
    const FormulaInputs inputs{step, knowledge};
    const std::set<const Storage*> tracedSet(traced.begin(), traced.end());
    const std::vector<int> fixed = axesThatSelectPointers(step.step);
    if (fixed.empty())
        return provePiece(inputs, step.space, tracedSet);
    return step.step.carried.count == 0 ? proveInPieces(inputs, fixed, tracedSet, threads) : std::nullopt;
}

} // namespace dvm
