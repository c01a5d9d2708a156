// The functions of openacc.h that do what data clauses do.
#include "core-runtime/entry/openacc/library_call.h"
#include "core-runtime/entry/openacc/program_addresses.h"

using dvm::addressOf;
using dvm::ByteRange;
using dvm::Execution;
using dvm::Index;
using dvm::LibraryCall;
using dvm::ListedData;
using dvm::MappedData;
using dvm::MappedRange;
using dvm::noQueue;
using dvmh::Direction;

namespace {

enum class Drop : char { One, All };

ByteRange rangeOf(const void* data, std::size_t bytes) {
    return {addressOf(data), addressOf(data) + static_cast<Index>(bytes)};
}

/// Runs `action(mappedData, items)` for a clause that lists the bytes, unless memory is shared.
template <class Action>
void runClause(LibraryCall call, Direction direction, ByteRange bytes, Index queue, const Action& action) {
    const auto run = [&](MappedData& data, Execution execution) {
        if (data.device() == nullptr || bytes.begin == 0)
            return;
        dvm::Operand operand = dvm::operandOfCall(bytes, direction, data.space());
        if (direction == Direction::Attach || direction == Direction::Detach)
            operand.sections.front().storedPointer = bytes;
        dvm::DataList list = data.newList(execution);
        list.add(operand, operand.sections.front());
        action(data, std::span(list.items));
    };
    const bool updates = direction == Direction::ToDevice || direction == Direction::ToHost;
    call.run(queue, run, updates ? dvm::Activity::Update : dvm::Activity::Mapping);
}

void enter(LibraryCall call, Direction direction, ByteRange bytes, Index queue) {
    runClause(call, direction, bytes, queue,
              [](MappedData& data, std::span<ListedData> items) { data.enter(items, dvm::Reference::Dynamic); });
}

/// Returns the address of the device's copy.
void* enterNow(LibraryCall call, Direction direction, ByteRange bytes) {
    dvm::Address address = bytes.begin;
    runClause(call, direction, bytes, noQueue, [&](MappedData& data, std::span<ListedData> items) {
        data.enter(items, dvm::Reference::Dynamic);
        const MappedRange* mapped = data.table().holding({bytes.begin, bytes.begin});
        address = mapped != nullptr ? dvm::deviceAddressOf(*mapped, bytes.begin) : 0;
    });
    return dvm::bytesAt(address);
}

void leave(LibraryCall call, Direction direction, ByteRange bytes, Index queue, Drop drop) {
    runClause(call, direction, bytes, queue,
              [&](MappedData& data, std::span<ListedData> items) { data.exit(items, drop == Drop::All); });
}

void update(LibraryCall call, Direction direction, ByteRange bytes, Index queue) {
    runClause(call, direction, bytes, queue,
              [](MappedData& data, std::span<ListedData> items) { data.update(items, false); });
}

} // namespace

extern "C" {

void* acc_copyin(void* data, size_t bytes) {
    return enterNow(DVMH_THIS_CALL, Direction::MapTo, rangeOf(data, bytes));
}

void* acc_pcopyin(void* data, size_t bytes) {
    return enterNow(DVMH_THIS_CALL, Direction::MapTo, rangeOf(data, bytes));
}

void* acc_present_or_copyin(void* data, size_t bytes) {
    return enterNow(DVMH_THIS_CALL, Direction::MapTo, rangeOf(data, bytes));
}

void* acc_create(void* data, size_t bytes) {
    return enterNow(DVMH_THIS_CALL, Direction::MapOnly, rangeOf(data, bytes));
}

void* acc_pcreate(void* data, size_t bytes) {
    return enterNow(DVMH_THIS_CALL, Direction::MapOnly, rangeOf(data, bytes));
}

void* acc_present_or_create(void* data, size_t bytes) {
    return enterNow(DVMH_THIS_CALL, Direction::MapOnly, rangeOf(data, bytes));
}

void acc_copyin_async(void* data, size_t bytes, int queue) {
    enter(DVMH_THIS_CALL, Direction::MapTo, rangeOf(data, bytes), queue);
}

void acc_create_async(void* data, size_t bytes, int queue) {
    enter(DVMH_THIS_CALL, Direction::MapOnly, rangeOf(data, bytes), queue);
}

void acc_copyout(void* data, size_t bytes) {
    leave(DVMH_THIS_CALL, Direction::MapFrom, rangeOf(data, bytes), noQueue, Drop::One);
}

void acc_copyout_async(void* data, size_t bytes, int queue) {
    leave(DVMH_THIS_CALL, Direction::MapFrom, rangeOf(data, bytes), queue, Drop::One);
}

void acc_copyout_finalize(void* data, size_t bytes) {
    leave(DVMH_THIS_CALL, Direction::MapFrom, rangeOf(data, bytes), noQueue, Drop::All);
}

void acc_copyout_finalize_async(void* data, size_t bytes, int queue) {
    leave(DVMH_THIS_CALL, Direction::MapFrom, rangeOf(data, bytes), queue, Drop::All);
}

void acc_delete(void* data, size_t bytes) {
    leave(DVMH_THIS_CALL, Direction::Unmap, rangeOf(data, bytes), noQueue, Drop::One);
}

void acc_delete_async(void* data, size_t bytes, int queue) {
    leave(DVMH_THIS_CALL, Direction::Unmap, rangeOf(data, bytes), queue, Drop::One);
}

void acc_delete_finalize(void* data, size_t bytes) {
    leave(DVMH_THIS_CALL, Direction::Unmap, rangeOf(data, bytes), noQueue, Drop::All);
}

void acc_delete_finalize_async(void* data, size_t bytes, int queue) {
    leave(DVMH_THIS_CALL, Direction::Unmap, rangeOf(data, bytes), queue, Drop::All);
}

void acc_update_device(void* data, size_t bytes) {
    update(DVMH_THIS_CALL, Direction::ToDevice, rangeOf(data, bytes), noQueue);
}

void acc_update_device_async(void* data, size_t bytes, int queue) {
    update(DVMH_THIS_CALL, Direction::ToDevice, rangeOf(data, bytes), queue);
}

void acc_update_self(void* data, size_t bytes) {
    update(DVMH_THIS_CALL, Direction::ToHost, rangeOf(data, bytes), noQueue);
}

void acc_update_self_async(void* data, size_t bytes, int queue) {
    update(DVMH_THIS_CALL, Direction::ToHost, rangeOf(data, bytes), queue);
}

void acc_attach(void** pointer) {
    enter(DVMH_THIS_CALL, Direction::Attach, rangeOf(pointer, sizeof *pointer), noQueue);
}

void acc_attach_async(void** pointer, int queue) {
    enter(DVMH_THIS_CALL, Direction::Attach, rangeOf(pointer, sizeof *pointer), queue);
}

void acc_detach(void** pointer) {
    leave(DVMH_THIS_CALL, Direction::Detach, rangeOf(pointer, sizeof *pointer), noQueue, Drop::One);
}

void acc_detach_async(void** pointer, int queue) {
    leave(DVMH_THIS_CALL, Direction::Detach, rangeOf(pointer, sizeof *pointer), queue, Drop::One);
}

void acc_detach_finalize(void** pointer) {
    leave(DVMH_THIS_CALL, Direction::Detach, rangeOf(pointer, sizeof *pointer), noQueue, Drop::All);
}

void acc_detach_finalize_async(void** pointer, int queue) {
    leave(DVMH_THIS_CALL, Direction::Detach, rangeOf(pointer, sizeof *pointer), queue, Drop::All);
}

int acc_is_present(void* data, size_t bytes) {
    bool present = true;
    DVMH_THIS_CALL.run(noQueue, [&](MappedData& mapped, Execution) {
        present = mapped.device() == nullptr || mapped.table().holding(rangeOf(data, bytes)) != nullptr;
    });
    return present ? 1 : 0;
}

void acc_map_data(void* data, void* onDevice, size_t bytes) {
    const LibraryCall call = DVMH_THIS_CALL;
    call.run(noQueue, [&](MappedData& mapped, Execution execution) {
        if (mapped.device() == nullptr || bytes == 0)
            return;
        if (data == nullptr || onDevice == nullptr)
            throw dvm::Fault(*execution.place, "a null pointer cannot be mapped");
        dvm::mapOnto(rangeOf(data, bytes), addressOf(onDevice), mapped, execution, {call.function, call.returnAddress});
    });
}

void acc_unmap_data(void* data) {
    const LibraryCall call = DVMH_THIS_CALL;
    call.run(noQueue, [&](MappedData& mapped, Execution execution) {
        if (mapped.device() == nullptr || data == nullptr)
            return;
        MappedRange* range = mapped.table().holding(rangeOf(data, 0));
        if (range == nullptr || range->suppliedMemory == 0 || range->range.begin != addressOf(data))
            throw dvm::Fault(*execution.place, "acc_map_data has not mapped data that begins at this address");
        if (range->structuredCount > 1)
            throw dvm::Fault(*execution.place, "the data cannot be unmapped, as a construct still holds it");
        dvm::unmapFrom(*range, mapped, execution, {call.function, call.returnAddress});
    });
}
}
