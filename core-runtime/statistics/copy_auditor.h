#pragma once

#include "core-runtime/data/part.h"

namespace dvm {

/// Finds the copies that move nothing new, by comparing both sides just before some of them.
class CopyAuditor {
public:
    /// A check costs as much as its copy, so checks get ever rarer unless `checksAll` is set.
    explicit CopyAuditor(bool checksAll) : checksAll_(checksAll) {}

    /// A directive is about to outdate the device's copy.
    void declared(const Part& part);
    void sending(const Part& part, const ByteSet& bytes);
    void fetching(const Part& part, const ByteSet& bytes);
    void updating(const Part& part, bool toDevice);

    [[nodiscard]] std::vector<CopyAudit> audits() const;

private:
    CopyAudit& auditOf(const Part& part, bool toDevice);
    void count(CopyAudit& audit, const Storage& storage, const ByteSet& bytes) const;

    bool checksAll_;
    std::map<std::pair<const dvmh::Place*, std::string>, CopyAudit> audits_;
};

} // namespace dvm
