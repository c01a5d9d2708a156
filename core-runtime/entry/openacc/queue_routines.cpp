// The functions of openacc.h that wait for queues. A process has one device, so the number of a device is ignored.
#include "core-runtime/entry/openacc/library_call.h"

using dvm::allQueues;
using dvm::Execution;
using dvm::Index;
using dvm::LibraryCall;
using dvm::MappedData;
using dvm::noQueue;
using dvm::Runtime;

namespace {

bool isIdle(MappedData& data, Index argument) {
    const dvm::QueueNumber queue = data.resolve(argument);
    return data.device() == nullptr || queue == noQueue || data.transfers().isIdle(queue);
}

int test(LibraryCall call, Index awaited) {
    bool idle = true;
    call.run(noQueue, [&](MappedData& data, Execution) { idle = isIdle(data, awaited); }, dvm::Activity::QueueWait);
    return idle ? 1 : 0;
}

void await(LibraryCall call, Index awaited, Index waiting) {
    call.run(
        noQueue,
        [&](MappedData& data, Execution execution) { data.await({&awaited, 1}, data.resolve(waiting), execution); },
        dvm::Activity::QueueWait);
}

int awaitAny(LibraryCall call, std::span<const int> queues) {
    auto found = std::ranges::find_if(queues, [](int queue) { return queue != noQueue; });
    if (found == queues.end())
        return -1;
    call.run(
        noQueue,
        [&](MappedData& data, Execution execution) {
            const auto idle =
                std::ranges::find_if(queues, [&](int queue) { return queue != noQueue && isIdle(data, queue); });
            if (idle != queues.end())
                found = idle;
            else
                data.await(std::array{Index{*found}}, noQueue, execution);
        },
        dvm::Activity::QueueWait);
    return static_cast<int>(found - queues.begin());
}

} // namespace

extern "C" {

int acc_async_test(int awaited) {
    return test(DVMH_THIS_CALL, awaited);
}

int acc_async_test_device(int awaited, int /*device*/) {
    return test(DVMH_THIS_CALL, awaited);
}

int acc_async_test_all(void) {
    return test(DVMH_THIS_CALL, allQueues);
}

int acc_async_test_all_device(int /*device*/) {
    return test(DVMH_THIS_CALL, allQueues);
}

void acc_wait(int awaited) {
    await(DVMH_THIS_CALL, awaited, noQueue);
}

void acc_async_wait(int awaited) {
    await(DVMH_THIS_CALL, awaited, noQueue);
}

void acc_wait_device(int awaited, int /*device*/) {
    await(DVMH_THIS_CALL, awaited, noQueue);
}

void acc_wait_async(int awaited, int queue) {
    await(DVMH_THIS_CALL, awaited, queue);
}

void acc_wait_device_async(int awaited, int queue, int /*device*/) {
    await(DVMH_THIS_CALL, awaited, queue);
}

void acc_wait_all(void) {
    await(DVMH_THIS_CALL, allQueues, noQueue);
}

void acc_async_wait_all(void) {
    await(DVMH_THIS_CALL, allQueues, noQueue);
}

void acc_wait_all_device(int /*device*/) {
    await(DVMH_THIS_CALL, allQueues, noQueue);
}

void acc_wait_all_async(int queue) {
    await(DVMH_THIS_CALL, allQueues, queue);
}

void acc_wait_all_device_async(int queue, int /*device*/) {
    await(DVMH_THIS_CALL, allQueues, queue);
}

int acc_wait_any(int count, int awaited[]) {
    return awaitAny(DVMH_THIS_CALL, {awaited, awaited + std::max(count, 0)});
}

int acc_wait_any_device(int count, int awaited[], int /*device*/) {
    return awaitAny(DVMH_THIS_CALL, {awaited, awaited + std::max(count, 0)});
}

int acc_get_default_async(void) {
    return Runtime::callLocked(
        [](Runtime& runtime) { return static_cast<int>(runtime.openAcc().mappedData().defaultQueue()); });
}

void acc_set_default_async(int queue) {
    Runtime::callLocked([&](Runtime& runtime) { runtime.openAcc().mappedData().setDefaultQueue(queue); });
}
}
