#include "core-runtime/distributed/requests.h"

#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::mpi {

std::optional<Index> bytesArrived(Transfer::Amount amount, const MPI_Status* status) {
    if (amount == Transfer::Amount::Whole || amount == Transfer::Amount::Unknown || status == nullptr)
        return std::nullopt;
    int cancelled = 0;
    if (amount == Transfer::Amount::MessageStatus)
        DVMH_MPI(Test_cancelled)(status, &cancelled);
    MPI_Count bytes = 0;
    if (cancelled == 0)
        DVMH_MPI(Get_elements_x)(status, MPI_BYTE, &bytes);
    return std::max<Index>(bytes, 0);
}

void StagedTransfer::begin(const MpiCall& call) const {
    PendingReceives::ofProgram().read(onHost.read, call);
    PendingReceives::ofProgram().aboutToWrite(onHost.written, call);
    if (onDevice)
        onDevice->fetch(call);
}

std::vector<PendingBuffer> StagedTransfer::pendingBuffers(const MpiCall& call) const {
    std::vector<PendingBuffer> buffers = onDevice ? onDevice->pendingBuffers(call) : std::vector<PendingBuffer>();
    for (const bool written : {false, true}) {
        std::vector<ByteRange> runs = runsOf(written ? onHost.written : onHost.read);
        std::ranges::sort(runs, {}, &ByteRange::begin);
        buffers.push_back({unite(runs), written, false});
    }
    return buffers;
}

Requests& Requests::ofProgram() {
    static auto* const requests = new Requests; // Never destroyed: exit handlers may call MPI.
    return *requests;
}

void Requests::onCompletion(Handle request, Completion completion) {
    const std::lock_guard lock(mutex_);
    active_.emplace(std::pair(request, count_++), std::move(completion));
}

void Requests::post(Handle request, StagedTransfer transfer, const MpiCall& start) {
    if (RequestObserver* observer = RequestObserver::ofProgram)
        onCompletion(request, [observer, number = observer->requestBegins(transfer.pendingBuffers(start), start)](
                                  const MPI_Status*, const MpiCall&) { observer->requestEnds(number); });
    if (transfer.onHost.written.empty() && !transfer.onDevice)
        return;
    const PendingReceives::Ticket ticket = PendingReceives::ofProgram().post(std::move(transfer.onHost.written));
    onCompletion(request, [ticket, amount = transfer.onHost.amount,
                           onDevice = std::move(transfer.onDevice)](const MPI_Status* status, MpiCall call) {
        const std::optional<Index> bytes = bytesArrived(amount, status);
        PendingReceives::ofProgram().complete(ticket, bytes);
        if (!onDevice || !onDevice->receives())
            return;
        if (status == nullptr)
            throw Fault(fmt::format("{} frees a pending receive into device memory, which could then never be "
                                    "copied there; wait for the request instead",
                                    call.function));
        call.hasBuffers = false;
        onDevice->deliver(bytes, call);
    });
}

void Requests::prepare(Handle request, StagedTransfer transfer) {
    const std::lock_guard lock(mutex_);
    persistent_[request] = std::move(transfer);
}

void Requests::start(Handle request, const MpiCall& call) {
    StagedTransfer transfer;
    {
        const std::lock_guard lock(mutex_);
        const auto prepared = persistent_.find(request);
        // A request that is older than the program's first device address has none.
        if (prepared == persistent_.end() && PendingReceives::ofProgram().observer() == nullptr)
            return;
        if (prepared == persistent_.end())
            throw SetupFault("a persistent MPI request cannot be checked if it is for partitioned communication, or "
                             "was made before the DVMH runtime met MPI");
        transfer = prepared->second;
    }
    transfer.begin(call);
    post(request, std::move(transfer), call);
}

void Requests::rename(Handle old, Handle request) {
    const std::lock_guard lock(mutex_);
    if (auto entry = persistent_.extract(old))
        persistent_[request] = std::move(entry.mapped());
    for (auto next = active_.lower_bound({old, 0});
         old != request && next != active_.end() && next->first.first == old;) {
        auto entry = active_.extract(next++);
        entry.key().first = request;
        active_.insert(std::move(entry));
    }
}

void Requests::complete(Handle request, const MPI_Status* status, Index countBefore, const MpiCall& call) {
    std::vector<Completion> completions;
    {
        const std::lock_guard lock(mutex_);
        const auto last = active_.lower_bound({request, countBefore});
        for (auto entry = active_.lower_bound({request, 0}); entry != last; entry = active_.erase(entry))
            completions.push_back(std::move(entry->second));
    }
    for (const Completion& completion : completions)
        completion(status, call);
}

void Requests::forget(Handle request, const MpiCall& call) {
    complete(request, nullptr, count(), call);
    const std::lock_guard lock(mutex_);
    persistent_.erase(request);
}

} // namespace dvm::mpi
