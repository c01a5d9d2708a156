! The routines and constants of OpenACC 3.3, for INCLUDE and for the
! module openacc. Each line suits both source forms.

! The values are those of openacc.h.
      integer, parameter :: acc_device_kind = 4
      integer, parameter :: acc_handle_kind = 4
      integer, parameter :: acc_device_property = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: openacc_version = 202211
      integer(4), parameter :: acc_device_none = 0
      integer(4), parameter :: acc_device_default = 1
      integer(4), parameter :: acc_device_host = 2
      integer(4), parameter :: acc_device_not_host = 3
      integer(4), parameter :: acc_device_nvidia = 4
      integer(4), parameter :: acc_device_radeon = 5
      integer(4), parameter :: acc_device_current = 10
      integer(4), parameter :: acc_async_noval = -1
      integer(4), parameter :: acc_async_sync = -2
      integer(4), parameter :: acc_async_default = -3
      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539

! These are the functions of openacc.h themselves.
      interface
      function acc_get_num_devices(dev_type) bind(C)
        integer(4), value :: dev_type
        integer(4) :: acc_get_num_devices
      end function
      subroutine acc_set_device_type(dev_type) bind(C)
        integer(4), value :: dev_type
      end subroutine
      function acc_get_device_type() bind(C)
        integer(4) :: acc_get_device_type
      end function
      subroutine acc_set_device_num(dev_num, dev_type) bind(C)
        integer(4), value :: dev_num, dev_type
      end subroutine
      function acc_get_device_num(dev_type) bind(C)
        integer(4), value :: dev_type
        integer(4) :: acc_get_device_num
      end function
      function acc_get_property(dev_num, dev_type, property) bind(C)
        integer(4), value :: dev_num, dev_type, property
        integer(8) :: acc_get_property
      end function
      subroutine acc_init(dev_type) bind(C)
        integer(4), value :: dev_type
      end subroutine
      subroutine acc_init_device(dev_num, dev_type) bind(C)
        integer(4), value :: dev_num, dev_type
      end subroutine
      subroutine acc_shutdown(dev_type) bind(C)
        integer(4), value :: dev_type
      end subroutine
      subroutine acc_shutdown_device(dev_num, dev_type) bind(C)
        integer(4), value :: dev_num, dev_type
      end subroutine
      function acc_async_test(wait_arg) bind(C)
        integer(4), value :: wait_arg
        logical(4) :: acc_async_test
      end function
      function acc_async_test_device(wait_arg, dev_num) bind(C)
        integer(4), value :: wait_arg, dev_num
        logical(4) :: acc_async_test_device
      end function
      function acc_async_test_all() bind(C)
        logical(4) :: acc_async_test_all
      end function
      function acc_async_test_all_device(dev_num) bind(C)
        integer(4), value :: dev_num
        logical(4) :: acc_async_test_all_device
      end function
      subroutine acc_wait(wait_arg) bind(C)
        integer(4), value :: wait_arg
      end subroutine
      subroutine acc_wait_device(wait_arg, dev_num) bind(C)
        integer(4), value :: wait_arg, dev_num
      end subroutine
      subroutine acc_wait_async(wait_arg, async_arg) bind(C)
        integer(4), value :: wait_arg, async_arg
      end subroutine
      subroutine acc_wait_device_async(wait_arg, async, dev_num) bind(C)
        integer(4), value :: wait_arg, async, dev_num
      end subroutine
      subroutine acc_wait_all() bind(C)
      end subroutine
      subroutine acc_wait_all_device(dev_num) bind(C)
        integer(4), value :: dev_num
      end subroutine
      subroutine acc_wait_all_async(async_arg) bind(C)
        integer(4), value :: async_arg
      end subroutine
      subroutine acc_wait_all_device_async(async_arg, dev_num) bind(C)
        integer(4), value :: async_arg, dev_num
      end subroutine
      function acc_get_default_async() bind(C)
        integer(4) :: acc_get_default_async
      end function
      subroutine acc_set_default_async(async_arg) bind(C)
        integer(4), value :: async_arg
      end subroutine
      pure function acc_on_device(dev_type) bind(C)
        integer(4), value :: dev_type
        logical(4) :: acc_on_device
      end function
      subroutine acc_free(data_dev) bind(C)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: data_dev
      end subroutine
      function acc_hostptr(data_dev) bind(C)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: data_dev
        type(c_ptr) :: acc_hostptr
      end function
      function acc_get_cuda_stream(async_arg) bind(C)
        integer(4), value :: async_arg
        integer(8) :: acc_get_cuda_stream
      end function
      function acc_set_cuda_stream(async_arg, stream) bind(C)
        integer(4), value :: async_arg
        integer(8), value :: stream
        integer(4) :: acc_set_cuda_stream
      end function
      end interface

! These take gfortran's descriptors, and so integers of any kind. If an
! asynchronous routine has two arguments, the second is the queue.
      interface acc_copyin
      subroutine dvmh_acc_copyin(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_copyin_async
      subroutine dvmh_acc_copyin_async(data_arg, bytes, async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_create
      subroutine dvmh_acc_create(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_create_async
      subroutine dvmh_acc_create_async(data_arg, bytes, async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_copyout
      subroutine dvmh_acc_copyout(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_copyout_async
      subroutine dvmh_acc_copyout_async(data_arg, bytes, async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_copyout_finalize
      subroutine dvmh_acc_copyout_last(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_copyout_finalize_async
      subroutine dvmh_acc_copyout_last_async(data_arg, bytes, async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_delete
      subroutine dvmh_acc_delete(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_delete_async
      subroutine dvmh_acc_delete_async(data_arg, bytes, async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_delete_finalize
      subroutine dvmh_acc_delete_last(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_delete_finalize_async
      subroutine dvmh_acc_delete_last_async(data_arg, bytes, async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_update_device
      subroutine dvmh_acc_update_device(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_update_device_async
      subroutine dvmh_acc_update_device_async(data_arg,bytes,async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_update_self
      subroutine dvmh_acc_update_self(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_update_self_async
      subroutine dvmh_acc_update_self_async(data_arg, bytes, async_arg)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes, async_arg
      end subroutine
      end interface
      interface acc_is_present
      function dvmh_acc_is_present(data_arg, bytes)
        type(*), dimension(..) :: data_arg
        type(*), optional, dimension(..) :: bytes
        logical(4) :: dvmh_acc_is_present
      end function
      end interface
      interface acc_deviceptr
      function dvmh_acc_deviceptr(data_arg)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(*), dimension(..) :: data_arg
        type(c_ptr) :: dvmh_acc_deviceptr
      end function
      end interface
      interface acc_malloc
      function dvmh_acc_malloc(bytes)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(*), dimension(..) :: bytes
        type(c_ptr) :: dvmh_acc_malloc
      end function
      end interface
      interface acc_map_data
      subroutine dvmh_acc_map_data(data_arg, data_dev, bytes)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: data_dev
        type(*), dimension(..) :: data_arg, bytes
      end subroutine
      end interface
      interface acc_unmap_data
      subroutine dvmh_acc_unmap_data(data_arg)
        type(*), dimension(..) :: data_arg
      end subroutine
      end interface
      interface acc_memcpy_to_device
      subroutine dvmh_acc_memcpy_to_device(dest, src, bytes)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: dest
        type(*), dimension(..) :: src, bytes
      end subroutine
      end interface
      interface acc_memcpy_to_device_async
      subroutine dvmh_acc_memcpy_to_device_async(dest,src,bytes,async)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: dest
        type(*), dimension(..) :: src, bytes, async
      end subroutine
      end interface
      interface acc_memcpy_from_device
      subroutine dvmh_acc_memcpy_from_device(dest, src, bytes)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: src
        type(*), dimension(..) :: dest, bytes
      end subroutine
      end interface
      interface acc_memcpy_from_device_async
      subroutine dvmh_acc_memcpy_from_device_async(dest,src,bytes,async)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: src
        type(*), dimension(..) :: dest, bytes, async
      end subroutine
      end interface
      interface acc_memcpy_device
      subroutine dvmh_acc_memcpy_device(dest, src, bytes)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: dest, src
        type(*), dimension(..) :: bytes
      end subroutine
      end interface
      interface acc_memcpy_device_async
      subroutine dvmh_acc_memcpy_device_async(dest, src, bytes, async)
        use, intrinsic :: iso_c_binding, only: c_ptr
        type(c_ptr), value :: dest, src
        type(*), dimension(..) :: bytes, async
      end subroutine
      end interface
      interface acc_memcpy_d2d
      subroutine dvmh_acc_memcpy_d2d(dest, src, bytes, to, from)
        type(*), dimension(..) :: dest, src, bytes, to, from
      end subroutine
      end interface
      interface acc_memcpy_d2d_async
      subroutine dvmh_acc_memcpy_d2d_async(dest,src,bytes,to,from,async)
        type(*), dimension(..) :: dest, src, bytes, to, from, async
      end subroutine
      end interface
      interface acc_attach
      subroutine dvmh_acc_attach(ptr_addr)
        type(*), dimension(..) :: ptr_addr
      end subroutine
      end interface
      interface acc_attach_async
      subroutine dvmh_acc_attach_async(ptr_addr, async_arg)
        type(*), dimension(..) :: ptr_addr, async_arg
      end subroutine
      end interface
      interface acc_detach
      subroutine dvmh_acc_detach(ptr_addr)
        type(*), dimension(..) :: ptr_addr
      end subroutine
      end interface
      interface acc_detach_async
      subroutine dvmh_acc_detach_async(ptr_addr, async_arg)
        type(*), dimension(..) :: ptr_addr, async_arg
      end subroutine
      end interface
      interface acc_detach_finalize
      subroutine dvmh_acc_detach_last(ptr_addr)
        type(*), dimension(..) :: ptr_addr
      end subroutine
      end interface
      interface acc_detach_finalize_async
      subroutine dvmh_acc_detach_last_async(ptr_addr, async_arg)
        type(*), dimension(..) :: ptr_addr, async_arg
      end subroutine
      end interface
      interface acc_get_property_string
      subroutine dvmh_acc_get_property_string(num,dev,property,string)
        integer(4), value :: num, dev, property
        type(*), dimension(..) :: string
      end subroutine
      end interface
      interface acc_wait_any
      function dvmh_acc_wait_any(count, wait_arg)
        type(*), dimension(..) :: count, wait_arg
        integer(4) :: dvmh_acc_wait_any
      end function
      end interface
      interface acc_wait_any_device
      function dvmh_acc_wait_any_device(count, wait_arg, dev_num)
        type(*), dimension(..) :: count, wait_arg, dev_num
        integer(4) :: dvmh_acc_wait_any_device
      end function
      end interface

! Older names.
      interface acc_pcopyin
        procedure dvmh_acc_copyin
      end interface
      interface acc_present_or_copyin
        procedure dvmh_acc_copyin
      end interface
      interface acc_pcreate
        procedure dvmh_acc_create
      end interface
      interface acc_present_or_create
        procedure dvmh_acc_create
      end interface
      interface acc_update_host
        procedure dvmh_acc_update_self
      end interface
      interface acc_async_wait
        procedure acc_wait
      end interface
      interface acc_async_wait_all
        procedure acc_wait_all
      end interface
      interface acc_set_device
        procedure acc_set_device_type
      end interface
      interface acc_get_device
        procedure acc_get_device_type
      end interface
