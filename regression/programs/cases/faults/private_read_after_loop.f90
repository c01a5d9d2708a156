! The variable is read after the loop, so the clause that dvm fix adds must keep its last value.
program outlet
  implicit none
  real :: x(100), flux
  integer :: i
  x = 1
!DVM$ REGION
! expect: missing-private flux
!DVM$ PARALLEL (i)
  do i = 1, 100
    flux = x(i) * i
    x(i) = flux / 2
  end do
!DVM$ END REGION
  print *, flux
end program outlet
