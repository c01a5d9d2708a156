// The routines of openacc_lib.h that take gfortran's descriptors. Each passes its arguments on to openacc.h.
#include "core-runtime/entry/openacc/library_call.h"
#include "core-runtime/fortran/external_names.h"
#include "core-runtime/fortran/fortran_array.h"
#include "core-runtime/include/openacc.h"

#include <algorithm>
#include <cstring>

namespace {

using dvm::ByteRange;
using dvm::bytesAt;
using dvm::FortranArray;
using dvm::Index;
/// Null for an absent argument.
using Descriptor = const void*;
using DeviceAddress = void*;

Index integerAt(ByteRange bytes) {
    const auto read = [&]<class T>(T value) {
        std::memcpy(&value, bytesAt(bytes.begin), sizeof value);
        return Index{value};
    };
    switch (bytes.size()) {
    case sizeof(std::int8_t): return read(std::int8_t{});
    case sizeof(std::int16_t): return read(std::int16_t{});
    case sizeof(std::int32_t): return read(std::int32_t{});
    default: return read(std::int64_t{});
    }
}

Index integer(Descriptor scalar) {
    return integerAt(FortranArray(scalar).element(0));
}

int smallInteger(Descriptor scalar) {
    return static_cast<int>(integer(scalar));
}

void* address(Descriptor onHost) {
    return bytesAt(FortranArray(onHost).base());
}

void* address(DeviceAddress onDevice) {
    return onDevice;
}

ByteRange rangeOf(Descriptor data, Descriptor bytes) {
    const FortranArray array(data);
    return bytes != nullptr ? ByteRange{array.base(), array.base() + integer(bytes)} : array.hull();
}

/// A mapping includes the gaps between the elements of a section, but an update must leave them alone.
enum class Gaps : char { Included, Skipped };

void apply(void (*routine)(void*, std::size_t, int), Gaps gaps, Descriptor data, Descriptor bytes, int queue) {
    const auto call = [&](ByteRange range) { routine(bytesAt(range.begin), range.size(), queue); };
    if (bytes == nullptr && gaps == Gaps::Skipped)
        FortranArray(data).forEachRun(call);
    else
        call(rangeOf(data, bytes));
}

int waitForAny(Descriptor count, Descriptor queues, const std::function<int(int, int*)>& wait) {
    std::vector<int> list;
    for (Index n = 0; n < integer(count); ++n)
        list.push_back(static_cast<int>(integerAt(FortranArray(queues).element(n))));
    const int index = wait(static_cast<int>(list.size()), list.data());
    return index < 0 ? index : index + 1;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): gfortran chooses these names
extern "C" {

/// Defines a routine on data, and its asynchronous form.
#define DVMH_DATA_ROUTINE(name, routine, gaps)                                                                         \
    void name##_(Descriptor data, Descriptor bytes) {                                                                  \
        DVMH_FORWARD_CALL;                                                                                             \
        apply(routine, gaps, data, bytes, acc_async_sync);                                                             \
    }                                                                                                                  \
    void name##_async_(Descriptor data, Descriptor bytes, Descriptor queue) {                                          \
        DVMH_FORWARD_CALL;                                                                                             \
        const bool sized = bytes != nullptr && queue != nullptr;                                                       \
        const Descriptor given = queue != nullptr ? queue : bytes;                                                     \
        apply(routine, gaps, data, sized ? bytes : nullptr, given != nullptr ? smallInteger(given) : acc_async_noval); \
    }                                                                                                                  \
    DVMH_OTHER_NAMES(name);                                                                                            \
    DVMH_OTHER_NAMES(name##_async)

DVMH_DATA_ROUTINE(dvmh_acc_copyin, acc_copyin_async, Gaps::Included);
DVMH_DATA_ROUTINE(dvmh_acc_create, acc_create_async, Gaps::Included);
DVMH_DATA_ROUTINE(dvmh_acc_copyout, acc_copyout_async, Gaps::Included);
DVMH_DATA_ROUTINE(dvmh_acc_copyout_last, acc_copyout_finalize_async, Gaps::Included);
DVMH_DATA_ROUTINE(dvmh_acc_delete, acc_delete_async, Gaps::Included);
DVMH_DATA_ROUTINE(dvmh_acc_delete_last, acc_delete_finalize_async, Gaps::Included);
DVMH_DATA_ROUTINE(dvmh_acc_update_device, acc_update_device_async, Gaps::Skipped);
DVMH_DATA_ROUTINE(dvmh_acc_update_self, acc_update_self_async, Gaps::Skipped);

/// Defines a routine that copies bytes, and its asynchronous form.
#define DVMH_COPY_ROUTINE(name, To, From)                                                                              \
    void dvmh_##name##_(To to, From from, Descriptor bytes) {                                                          \
        DVMH_FORWARD_CALL;                                                                                             \
        name(address(to), address(from), integer(bytes));                                                              \
    }                                                                                                                  \
    void dvmh_##name##_async_(To to, From from, Descriptor bytes, Descriptor queue) {                                  \
        DVMH_FORWARD_CALL;                                                                                             \
        name##_async(address(to), address(from), integer(bytes), smallInteger(queue));                                 \
    }                                                                                                                  \
    DVMH_OTHER_NAMES(dvmh_##name);                                                                                     \
    DVMH_OTHER_NAMES(dvmh_##name##_async)

DVMH_COPY_ROUTINE(acc_memcpy_to_device, DeviceAddress, Descriptor);
DVMH_COPY_ROUTINE(acc_memcpy_from_device, Descriptor, DeviceAddress);
DVMH_COPY_ROUTINE(acc_memcpy_device, DeviceAddress, DeviceAddress);

void dvmh_acc_memcpy_d2d_(Descriptor to, Descriptor from, Descriptor bytes, Descriptor toDevice,
                          Descriptor fromDevice) {
    DVMH_FORWARD_CALL;
    acc_memcpy_d2d(address(to), address(from), integer(bytes), smallInteger(toDevice), smallInteger(fromDevice));
}

void dvmh_acc_memcpy_d2d_async_(Descriptor to, Descriptor from, Descriptor bytes, Descriptor toDevice,
                                Descriptor fromDevice, Descriptor queue) {
    DVMH_FORWARD_CALL;
    acc_memcpy_d2d_async(address(to), address(from), integer(bytes), smallInteger(toDevice), smallInteger(fromDevice),
                         smallInteger(queue));
}

int dvmh_acc_is_present_(Descriptor data, Descriptor bytes) {
    DVMH_FORWARD_CALL;
    const ByteRange range = rangeOf(data, bytes);
    return static_cast<int>(acc_is_present(bytesAt(range.begin), range.size()) != 0);
}

void* dvmh_acc_deviceptr_(Descriptor data) {
    DVMH_FORWARD_CALL;
    return acc_deviceptr(address(data));
}

void* dvmh_acc_malloc_(Descriptor bytes) {
    DVMH_FORWARD_CALL;
    return acc_malloc(integer(bytes));
}

void dvmh_acc_map_data_(Descriptor data, DeviceAddress onDevice, Descriptor bytes) {
    DVMH_FORWARD_CALL;
    acc_map_data(address(data), onDevice, integer(bytes));
}

void dvmh_acc_unmap_data_(Descriptor data) {
    DVMH_FORWARD_CALL;
    acc_unmap_data(address(data));
}

void dvmh_acc_get_property_string_(int number, acc_device_t type, acc_device_property_t property, Descriptor string) {
    DVMH_FORWARD_CALL;
    const char* value = acc_get_property_string(number, type, property);
    const ByteRange bytes = FortranArray(string).element(0);
    std::string text = value != nullptr ? value : "";
    text.resize(bytes.size(), ' ');
    std::memcpy(bytesAt(bytes.begin), text.data(), text.size());
}

int dvmh_acc_wait_any_(Descriptor count, Descriptor queues) {
    DVMH_FORWARD_CALL;
    return waitForAny(count, queues, acc_wait_any);
}

int dvmh_acc_wait_any_device_(Descriptor count, Descriptor queues, Descriptor device) {
    DVMH_FORWARD_CALL;
    return waitForAny(count, queues,
                      [&](int size, int* list) { return acc_wait_any_device(size, list, smallInteger(device)); });
}

DVMH_OTHER_NAMES(dvmh_acc_memcpy_d2d);
DVMH_OTHER_NAMES(dvmh_acc_memcpy_d2d_async);
DVMH_OTHER_NAMES(dvmh_acc_is_present);
DVMH_OTHER_NAMES(dvmh_acc_deviceptr);
DVMH_OTHER_NAMES(dvmh_acc_malloc);
DVMH_OTHER_NAMES(dvmh_acc_map_data);
DVMH_OTHER_NAMES(dvmh_acc_unmap_data);
DVMH_OTHER_NAMES(dvmh_acc_get_property_string);
DVMH_OTHER_NAMES(dvmh_acc_wait_any);
DVMH_OTHER_NAMES(dvmh_acc_wait_any_device);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
