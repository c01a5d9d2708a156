! The flow turns late, and only then does an iteration read the element that its neighbour writes.
program upwind
  implicit none
  integer, parameter :: n = 100000
  real(8) :: speed(n), u(n)
  integer :: i, donor, step
  speed = 90.5d0
  u = 1
  do step = 1, 100
!DVM$ REGION
! expect: missing-across u
!DVM$ PARALLEL (i), PRIVATE(donor)
    do i = 1, n - 1
      speed(i) = speed(i) - 1
      donor = i
      if (speed(i) < 0) donor = i + 1
      u(i) = u(donor)
    end do
!DVM$ END REGION
  end do
!DVM$ GET_ACTUAL (u)
  print *, sum(u)
end program
