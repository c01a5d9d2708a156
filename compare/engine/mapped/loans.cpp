#include "compare/engine/mapped/loans.h"

namespace dvm {
namespace {

/// The marked ones among the bytes, which lose their marks.
ByteSet takeMarked(SparseBits& marks, const ByteSet& bytes, const Folding& folding) {
    ByteSetBuilder marked(folding);
    bytes.forEachRun([&](ByteRange run) {
        marks.forEachSet(run, [&](ByteRange set) { marked.add(set); });
        marks.clear(run);
    });
    return marked.finish();
}

/// The runtime itself writes such a variable, unobserved, when it delivers a result.
bool isNumber(const Operand& operand) {
    return operand.view.dimensions.empty() && operand.view.element->kind != dvmh::TypeKind::Record;
}

} // namespace

void Loans::borrow(MappedCopy& copy, const Loan& loan, const DataUse& use) {
    const ByteSet& bytes = loan.part.bytes;
    if (loan.read) {
        waits_.accessesDevice(copy, bytes, false, use);
        values_.deviceReads(copy, bytes, use);
    }
    if (loan.written)
        values_.deviceMayWrite(copy, bytes, use);
    const ByteSet suspect = copy.suspect() & bytes;
    const ByteSet reads = suspect | (waits_.contested(copy, false, use.queue) & bytes);
    const ByteSet writes = loan.written ? reads | (waits_.contested(copy, true, use.queue) & bytes) : ByteSet();
    reads.forEachRun([&](ByteRange run) { guards.reads.set(run); });
    writes.forEachRun([&](ByteRange run) { guards.writes.set(run); });
    guarded_.emplace(&copy, reads | writes);
    ++open_;
}

/// A byte's first read matters only before its first write, and no later access does.
void Loans::touched(const GuardedAccess& access) {
    SparseBits& guarded = access.writes ? guards.writes : guards.reads;
    guarded.forEachSet(access.bytes, [&](ByteRange run) { (access.writes ? written_ : read_).set(run); });
    guarded.clear(access.bytes);
    guards.reads.clear(access.bytes);
}

void Loans::giveBack(MappedCopy& copy, const Loan& loan, const DataUse& use) {
    const ByteSet guarded = std::move(guarded_.extract(std::prev(guarded_.upper_bound(&copy))).mapped());
    --open_;
    ByteSet written = loan.written && isNumber(use.operand) ? loan.part.bytes : ByteSet();
    if (!guarded.empty()) {
        const Folding folding = use.operand.view.folding();
        const ByteSet read = takeMarked(read_, guarded, folding);
        written |= takeMarked(written_, guarded, folding);
        waits_.accessesDevice(copy, read, false, use);
        values_.deviceReads(copy, read, use);
    }
    if (!guarded_.contains(&copy))
        for (SparseBits* bits : {&guards.reads, &guards.writes})
            bits->clear(copy.storage->range);
    if (!loan.written)
        return;
    waits_.accessesDevice(copy, written, true, use);
    ValueJudge::deviceOverwrites(copy, written, use);
    copy.takeFromHost(loan.part.bytes);
    copy.storage->coherence.deviceWrites(loan.part.bytes);
}

} // namespace dvm
