#pragma once

#include "core-runtime/execution/map_transfers.h"
#include "core-runtime/execution/plain/copy_observer.h"

namespace dvm {

/// Mapped data in a normal run. Each range has a storage of just its size, and every copy that is asked for is made.
class PlainMapTransfers final : public MapTransfers {
public:
    /// `observer` may be null.
    explicit PlainMapTransfers(CopyObserver* observer) : observer_(observer) {}

    void useDevice(Device* device) { device_ = device; }

    void beginMapping(MappedRange& mapped) override;
    /// The storage ends with its range.
    void endMapping(const MappedRange& /*mapped*/, MappingEnd /*end*/, const DataClause* /*clause*/) override {}

    void copyToDevice(std::span<const Part> parts, CopyReason reason) override;
    void copyToHost(std::span<const Part> parts, CopyReason reason) override;
    void fillWithZeros(const Part& part) override;
    void copySkipped(const MappedRange& /*mapped*/, const DataClause& /*clause*/) override {}

    void reportAbsent(const Absence& absence) override;
    std::shared_ptr<Storage> storageForAbsent(const Operand& /*operand*/) override { return nullptr; }

    void borrow(std::span<const Loan> loans) override;
    void giveBack(std::span<const Loan> loans) override;
    void deviceMayWrite(Storage& storage) override;

    void useQueue(QueueNumber queue) override { device_->useQueue(queue); }
    void await(QueueNumber awaited, QueueNumber waiting, Execution execution) override;
    bool isIdle(QueueNumber queue) override { return device_->isIdle(queue); }

    const dvmh::Place* placeOfCall(const void* /*returnAddress*/) override { return nullptr; }

private:
    CopyObserver* observer_;
    Device* device_ = nullptr;
    /// For each loan that has not been given back, the host's own bytes; empty if the loan has left them in place.
    std::vector<std::vector<std::byte>> saved_;
};

} // namespace dvm
