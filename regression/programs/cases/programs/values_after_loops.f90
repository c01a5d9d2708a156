! Indices and private variables have their serial values after a loop: locals, dummies, results and a module's.
module shared_names
  implicit none
  integer :: row, level
  real(8) :: column(5) = -1
contains
  subroutine smooth(x, n, flux)
    integer, intent(in) :: n
    real(8) :: x(n), flux
!DVM$ REGION
!DVM$ PARALLEL (row), PRIVATE(level, column, flux)
    do row = 1, n
      do level = 1, 4
        column(level) = x(row) * level
      end do
      flux = column(3) + row
      x(row) = flux / 2
    end do
!DVM$ END REGION
  end subroutine smooth

  integer function last_above(x, limit)
    real(8), intent(in) :: x(:), limit
    integer :: i
    last_above = 0
!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(last_above)
    do i = 1, size(x)
      if (x(i) > limit .and. mod(i, 7) == 0) last_above = i
    end do
!DVM$ END REGION
  end function last_above
end module shared_names

program values_after_loops
  use shared_names
  implicit none
  integer, parameter :: n = 600
  real(8) :: x(n + 1), flux, slots(20)
  complex :: wave
  logical :: even
  integer :: i, j, step

  x = 1;  flux = -1;  slots = -1;  even = .false.;  wave = 0
  call smooth(x, n, flux)
  print *, row, level, flux, column
  call smooth(x, 0, flux)
  print *, row, level, flux, last_above(x, 100d0), last_above(x, 1d9)

  j = -5;  step = -4
!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(flux, slots, even, wave)
  do i = n, 1, step
    flux = x(i) + 1
    if (i > 100) even = mod(i, 8) == 0
    if (i > 300) wave = cmplx(i, 1)
    if (i > 40) slots(1 + mod(i * i, 17)) = flux
  end do
  x(n + 1) = flux + i + slots(2)
!DVM$ PARALLEL (i, j)
  do i = 5, 4
    do j = 1, 3
      x(i) = j
    end do
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (x)
  print *, i, j, flux, even, wave, x(n + 1), slots

!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(flux)
  do i = 1, n
    flux = x(i) * 2
    x(i) = flux + 1
  end do
!DVM$ END REGION
  if (flux > 0) goto 10
  flux = 0
10 print *, flux
end program values_after_loops
