/* The library of OpenACC 3.3, with the names of earlier versions and NVIDIA's functions for CUDA streams. */
#ifndef DVMH_OPENACC_H
#define DVMH_OPENACC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The emulated device counts as acc_device_nvidia. There are never any devices of the type acc_device_radeon. */
typedef enum acc_device_t {
    acc_device_none = 0,
    acc_device_default = 1,
    acc_device_host = 2,
    acc_device_not_host = 3,
    acc_device_nvidia = 4,
    acc_device_radeon = 5,
    acc_device_current = 10
} acc_device_t;

typedef enum acc_device_property_t {
    acc_property_memory = 1,
    acc_property_free_memory = 2,
    acc_property_shared_memory_support = 3,
    acc_property_name = 0x10001,
    acc_property_vendor = 0x10002,
    acc_property_driver = 0x10003
} acc_device_property_t;

#define acc_async_noval (-1)
#define acc_async_sync (-2)
#define acc_async_default (-3)

/* Devices. */
int acc_get_num_devices(acc_device_t type);
void acc_set_device_type(acc_device_t type);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int number, acc_device_t type);
int acc_get_device_num(acc_device_t type);
size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property);
const char* acc_get_property_string(int number, acc_device_t type, acc_device_property_t property);
void acc_init(acc_device_t type);
void acc_init_device(int number, acc_device_t type);
void acc_shutdown(acc_device_t type);
void acc_shutdown_device(int number, acc_device_t type);
int acc_on_device(acc_device_t type);

/* Queues. */
int acc_async_test(int awaited);
int acc_async_test_device(int awaited, int device);
int acc_async_test_all(void);
int acc_async_test_all_device(int device);
void acc_wait(int awaited);
void acc_wait_device(int awaited, int device);
void acc_wait_async(int awaited, int queue);
void acc_wait_device_async(int awaited, int queue, int device);
void acc_wait_all(void);
void acc_wait_all_device(int device);
void acc_wait_all_async(int queue);
void acc_wait_all_device_async(int queue, int device);
int acc_wait_any(int count, int awaited[]);
int acc_wait_any_device(int count, int awaited[], int device);
int acc_get_default_async(void);
void acc_set_default_async(int queue);
void* acc_get_cuda_stream(int queue);
int acc_set_cuda_stream(int queue, void* stream);

/* Mapped data. */
void* acc_copyin(void* data, size_t bytes);
void acc_copyin_async(void* data, size_t bytes, int queue);
void* acc_create(void* data, size_t bytes);
void acc_create_async(void* data, size_t bytes, int queue);
void acc_copyout(void* data, size_t bytes);
void acc_copyout_async(void* data, size_t bytes, int queue);
void acc_copyout_finalize(void* data, size_t bytes);
void acc_copyout_finalize_async(void* data, size_t bytes, int queue);
void acc_delete(void* data, size_t bytes);
void acc_delete_async(void* data, size_t bytes, int queue);
void acc_delete_finalize(void* data, size_t bytes);
void acc_delete_finalize_async(void* data, size_t bytes, int queue);
void acc_update_device(void* data, size_t bytes);
void acc_update_device_async(void* data, size_t bytes, int queue);
void acc_update_self(void* data, size_t bytes);
void acc_update_self_async(void* data, size_t bytes, int queue);
void acc_attach(void** pointer);
void acc_attach_async(void** pointer, int queue);
void acc_detach(void** pointer);
void acc_detach_async(void** pointer, int queue);
void acc_detach_finalize(void** pointer);
void acc_detach_finalize_async(void** pointer, int queue);
int acc_is_present(void* data, size_t bytes);
void acc_map_data(void* data, void* onDevice, size_t bytes);
void acc_unmap_data(void* data);

/* Device memory. */
void* acc_malloc(size_t bytes);
void acc_free(void* onDevice);
void* acc_deviceptr(void* data);
void* acc_hostptr(void* onDevice);
void acc_memcpy_to_device(void* target, void* source, size_t bytes);
void acc_memcpy_to_device_async(void* target, void* source, size_t bytes, int queue);
void acc_memcpy_from_device(void* target, void* source, size_t bytes);
void acc_memcpy_from_device_async(void* target, void* source, size_t bytes, int queue);
void acc_memcpy_device(void* target, void* source, size_t bytes);
void acc_memcpy_device_async(void* target, void* source, size_t bytes, int queue);
void acc_memcpy_d2d(void* target, void* source, size_t bytes, int targetDevice, int sourceDevice);
void acc_memcpy_d2d_async(void* target, void* source, size_t bytes, int targetDevice, int sourceDevice, int queue);

/* Earlier names. */
void* acc_pcopyin(void* data, size_t bytes);
void* acc_present_or_copyin(void* data, size_t bytes);
void* acc_pcreate(void* data, size_t bytes);
void* acc_present_or_create(void* data, size_t bytes);
void acc_async_wait(int awaited);
void acc_async_wait_all(void);

#ifdef __cplusplus
}
#endif

#endif
