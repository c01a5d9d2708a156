! A small structure is only created on the device, and a kernel reads it. The member that the kernel sets is no fault.
! flags: -fopenacc
program unset_structure
  implicit none
  type :: tuning
    real(8) :: gain, bias
  end type tuning
  type(tuning) :: unset, half_set
  real(8) :: x(20)
  integer :: i

  unset = tuning(2, 1)
  !$acc data create(unset, half_set) copyout(x)
  !$acc serial
  half_set%gain = 3
  !$acc end serial
  ! expect: missing-copyin unset%gain
  !$acc parallel loop
  do i = 1, 20
    x(i) = unset%gain * i + half_set%gain
  end do
  !$acc end data
  print '(f8.1)', sum(x)
end program unset_structure
