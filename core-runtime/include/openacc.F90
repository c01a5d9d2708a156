! The user's compiler makes a module file of this, which dvm caches. It has no code.
module openacc
  ! NVIDIA's compiler has a type of its own for addresses on the device.
  use, intrinsic :: iso_c_binding, only: c_devptr => c_ptr
  implicit none
  include 'openacc_lib.h'
end module
