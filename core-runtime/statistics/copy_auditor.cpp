#include "core-runtime/statistics/copy_auditor.h"

#include "core-runtime/statistics/storage_notes.h"

#include <bit>
#include <cstring>

namespace dvm {
namespace {

constexpr Index windowBytes = Index{16} << 20;
constexpr Index wordBytes = 8;

/// Checks the 2nd, 16th, 128th copy and so on: a copy that is made only once is not worth the cost.
bool isDue(long copy) {
    const auto number = static_cast<unsigned long>(copy);
    return std::has_single_bit(number) && std::countr_zero(number) % 3 == 1;
}

Index unchangedIn(const Storage& storage, const ByteSet& bytes) {
    const ByteRange hull = bytes.hull();
    const auto window = std::make_unique_for_overwrite<std::byte[]>(std::min(windowBytes, hull.size()));
    Index unchanged = 0;
    for (Address begin = hull.begin; begin < hull.end; begin += windowBytes) {
        const ByteSet some = bytes & ByteSet(ByteRange{begin, begin + windowBytes});
        const Index offset = addressOf(window.get()) - begin;
        storage.peek(some, offset);
        some.forEachRun([&](ByteRange run) {
            for (Address at = run.begin; at + wordBytes <= run.end; at += wordBytes)
                unchanged += std::memcmp(bytesAt(at), bytesAt(at + offset), wordBytes) == 0 ? wordBytes : 0;
            const Index rest = run.size() % wordBytes;
            unchanged += std::memcmp(bytesAt(run.end - rest), bytesAt(run.end - rest + offset), rest) == 0 ? rest : 0;
        });
    }
    return unchanged;
}

} // namespace

CopyAudit& CopyAuditor::auditOf(const Part& part, bool toDevice) {
    const dvmh::Place& place = *part.execution.place;
    const std::string variable = part.operand != nullptr ? part.operand->name() : "";
    const auto [entry, isNew] = audits_.try_emplace({&place, variable});
    if (isNew)
        entry->second = {SourceLine::of(place), variable, toDevice};
    return entry->second;
}

void CopyAuditor::declared(const Part& part) {
    const ByteSet held = part.bytes & part.storage.coherence.onDevice();
    if (!held.empty())
        StatisticsNotes::of(part.storage).outdatedBy[&auditOf(part, true)] |= held;
}

void CopyAuditor::sending(const Part& part, const ByteSet& bytes) {
    if (!part.storage.notes || bytes.empty())
        return;
    for (auto& [audit, outdated] : StatisticsNotes::of(part.storage).outdatedBy) {
        if (const ByteSet sent = outdated & bytes; !sent.empty()) {
            count(*audit, part.storage, sent);
            outdated -= sent;
        }
    }
}

void CopyAuditor::fetching(const Part& part, const ByteSet& bytes) {
    if (!bytes.empty())
        count(auditOf(part, false), part.storage, bytes);
}

void CopyAuditor::updating(const Part& part, bool toDevice) {
    count(auditOf(part, toDevice), part.storage, part.bytes);
}

void CopyAuditor::count(CopyAudit& audit, const Storage& storage, const ByteSet& bytes) const {
    audit.bytes += bytes.size();
    if (!isDue(++audit.copies) && !checksAll_)
        return;
    const Timed timed(Activity::CheckingCopies);
    ++audit.checkedCopies;
    audit.checkedBytes += bytes.size();
    audit.unchangedBytes += unchangedIn(storage, bytes);
}

std::vector<CopyAudit> CopyAuditor::audits() const {
    std::vector<CopyAudit> all;
    for (const auto& [key, audit] : audits_)
        if (audit.copies > 0)
            all.push_back(audit);
    return all;
}

} // namespace dvm
