! Addresses on the device pass from host_data to deviceptr, and the routines of the module openacc move data.
! flags: -fopenacc
! prints: 202211 T F
! prints: 30 60 90 120
! prints: 1 -2 3 -4
! prints: 2 4 6 8
! prints: 1 2 3 4
! prints: T F
module scaling
  implicit none
  type :: holder
    integer, allocatable :: r(:)
    integer, pointer :: p(:)
  end type
contains
  subroutine multiply(a, n, factor)
    integer :: n, factor, i
    integer :: a(n)
    !$acc parallel loop deviceptr(a)
    do i = 1, n
      a(i) = a(i) * factor
    end do
  end subroutine

  subroutine negate(a)
    integer :: a(:)
    !$acc host_data use_device(a) if_present
    call negate_on_device(a)
    !$acc end host_data
  end subroutine

  subroutine negate_on_device(a)
    integer :: a(:), i
    !$acc declare deviceptr(a)
    !$acc parallel loop
    do i = 1, size(a)
      a(i) = -a(i)
    end do
  end subroutine
end module

program device_addresses
  use, intrinsic :: iso_c_binding
  !@acc use, intrinsic :: openacc
  use scaling
  implicit none
  type(holder) :: h
  integer, target :: a(0:3), b(4)
  type(c_ptr) :: memory
  logical :: before
  integer :: i

  call acc_init(acc_get_device_type())
  print '(i0, 2l2)', _OPENACC, openacc_version == _OPENACC, acc_on_device(acc_device_nvidia)

  h%r = [1, 2, 3, 4]
  !$acc data &
#ifdef _OPENACC
  !$acc copy(h%r) &
#endif
  !$acc if(.true.)
  !$acc host_data use_device(h%r) if(allocated(h%r))
  if (allocated(h%r)) call multiply(h%r, size(h%r), 10)
  call multiply(h%r(1), 4, 3)
  !$acc end host_data
  !$acc end data
  print '(*(i0, :, 1x))', h%r

  a = [1, 2, 3, 4]
  call acc_copyin(a)
  call negate(a(1:3:2))
  call acc_update_self(a(1:3:2))
  print '(*(i0, :, 1x))', a

  b = [1, 2, 3, 4]
  h%p => b
  call acc_copyin_async(b(1), 16_8, 1)
  call acc_wait(1)
  !$acc enter data copyin(h)
  if (associated(h%p)) call acc_attach(h%p)
  !$acc parallel loop present(h)
  do i = 1, 4
    h%p(i) = 2 * h%p(i)
  end do
  call acc_detach(h%p)
  !$acc exit data delete(h)
  call acc_copyout(b)
  print '(*(i0, :, 1x))', b

  a = [1, 2, 3, 4]
  memory = acc_malloc(16)
  call acc_memcpy_to_device(memory, a, 16)
  call acc_memcpy_from_device(b, memory, 16)
  call acc_free(memory)
  print '(*(i0, :, 1x))', b

  before = acc_is_present(a)
  call acc_delete_finalize(a)
  print '(l1, l2)', before, acc_is_present(a, 16) .and. acc_get_device_type() /= acc_device_host
end program
