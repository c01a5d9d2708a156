#include "core-runtime/distributed/requests.h"

#include "core-runtime/process/fault.h"

namespace dvm::mpi {

std::optional<Index> bytesArrived(Transfer::Amount amount, const MPI_Status* status) {
    if (amount == Transfer::Amount::Whole || status == nullptr)
        return std::nullopt;
    int cancelled = 0;
    if (amount == Transfer::Amount::MessageStatus)
        DVMH_MPI(Test_cancelled)(status, &cancelled);
    MPI_Count bytes = 0;
    if (cancelled == 0)
        DVMH_MPI(Get_elements_x)(status, MPI_BYTE, &bytes);
    return std::max<Index>(bytes, 0);
}

Requests& Requests::ofProgram() {
    static auto* const requests = new Requests; // Never destroyed: exit handlers may call MPI.
    return *requests;
}

void Requests::onCompletion(Handle request, Completion completion) {
    const std::lock_guard lock(mutex_);
    active_.emplace(std::pair(request, count_++), std::move(completion));
}

void Requests::post(Handle request, Transfer transfer) {
    if (transfer.written.empty())
        return;
    const PendingReceives::Ticket ticket = PendingReceives::ofProgram().post(std::move(transfer.written));
    onCompletion(request, [ticket, amount = transfer.amount](const MPI_Status* status) {
        PendingReceives::ofProgram().complete(ticket, bytesArrived(amount, status));
    });
}

void Requests::prepare(Handle request, Transfer transfer) {
    const std::lock_guard lock(mutex_);
    persistent_[request] = std::move(transfer);
}

void Requests::start(Handle request, const MpiCall& call) {
    Transfer transfer;
    {
        const std::lock_guard lock(mutex_);
        const auto prepared = persistent_.find(request);
        if (prepared == persistent_.end())
            throw SetupFault("a persistent MPI request cannot be checked if it is for partitioned communication, or "
                             "was made before the DVMH runtime met MPI");
        transfer = prepared->second;
    }
    PendingReceives::ofProgram().read(transfer.read, call);
    PendingReceives::ofProgram().aboutToWrite(transfer.written, call);
    post(request, std::move(transfer));
}

void Requests::rename(Handle old, Handle request) {
    const std::lock_guard lock(mutex_);
    if (auto entry = persistent_.extract(old))
        persistent_[request] = std::move(entry.mapped());
}

void Requests::complete(Handle request, const MPI_Status* status, Index countBefore) {
    std::vector<Completion> completions;
    {
        const std::lock_guard lock(mutex_);
        const auto last = active_.lower_bound({request, countBefore});
        for (auto entry = active_.lower_bound({request, 0}); entry != last; entry = active_.erase(entry))
            completions.push_back(std::move(entry->second));
    }
    for (const Completion& completion : completions)
        completion(status);
}

void Requests::forget(Handle request) {
    complete(request, nullptr, count());
    const std::lock_guard lock(mutex_);
    persistent_.erase(request);
}

} // namespace dvm::mpi
