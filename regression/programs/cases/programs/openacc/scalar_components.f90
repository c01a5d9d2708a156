! A scalar component follows its structure, mapped or not, and is never firstprivate.
! flags: -fopenacc
program scalar_components
  implicit none
  type :: state
    real(8) :: gain
    integer :: count
  end type state
  type(state) :: mapped, unlisted
  real(8) :: x(20)
  integer :: i

  mapped = state(1, 5)
  unlisted = state(1, 5)
  x = 0
  !$acc data copy(mapped, x)
  !$acc serial
  mapped%gain = 3
  mapped%count = 12
  unlisted%gain = 7
  !$acc end serial
  !$acc parallel loop
  do i = 1, mapped%count
    x(i) = mapped%gain * i + unlisted%gain
  end do
  !$acc end data
  print '(3f8.1, i4)', sum(x), mapped%gain, unlisted%gain, mapped%count
end program scalar_components
