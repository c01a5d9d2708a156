#include "compare/engine/access/access_proof.h"

#include "compare/engine/access/dependence_lengths.h"
#include "compare/engine/access/formula_values.h"
#include "compare/engine/access/private_proof.h"

#include <algorithm>
#include <set>

namespace dvm {
namespace {

bool isZero(const SymbolDistance& distance) {
    return std::ranges::count(distance, 0) == std::ssize(distance);
}

/// Proves the accesses to one storage.
class StorageProof {
public:
    StorageProof(const SymbolicRun& run, const StepRun& step, const Operand& name)
        : run_(run), step_(step), name_(name) {
        for (const SymbolicAccess& access : run.accesses) {
            const auto isRepeatedBy = [&](const SymbolicAccess* earlier) {
                return earlier->place == access.place && earlier->write == access.write &&
                       earlier->loops == access.loops && (earlier->certain || !access.certain);
            };
            if (access.storage == name.storage && std::ranges::none_of(accesses_, isRepeatedBy))
                accesses_.push_back(&access);
        }
    }

    /// Returns false if the iterations may conflict, or if some access has no simple shape.
    bool addTo(AccessProof& proof) {
        if (accesses_.empty())
            return true;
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

} // namespace

std::optional<AccessProof> proveAccesses(const StepRun& step, const std::vector<const Storage*>& traced) {
    const std::optional<SymbolicRun> run = evaluateFormulas(step);
    if (!run || !provePrivateArrays(*run, step.step))
        return std::nullopt;
    // The number of accesses bounds the terms of a sum, and so its tolerance.
    constexpr Index mostAccesses = Index{1} << 44;
    AccessProof proof{.exact = run->countIsTight || step.reductions.empty(),
                      .accesses = std::min(run->accessesPerIteration, (mostAccesses / step.space.iterations) + 1) *
                                  step.space.iterations};
    const std::vector<Storage*> written = step.writtenStorages();
    std::set<const Storage*> recorded(traced.begin(), traced.end());
    recorded.insert(written.begin(), written.end());
    for (const Storage* storage : recorded) {
        // A run of the checker takes the storage's shape from the same name.
        const std::vector<const Operand*> names =
            step.namesOf(*storage, std::ranges::count(written, storage) > 0 ? dvmh::Written : dvmh::InMemory);
        if (!names.empty() && !StorageProof(*run, step, *names.front()).addTo(proof))
            return std::nullopt;
    }
    return proof;
}

} // namespace dvm
